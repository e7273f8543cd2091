//! A pause in the answer with no catching up after it: nothing was written meanwhile.

use crate::diagnosis::evidence::{Burst, Evidence, Hold, STALL_MS, Stamps, median, quantile};
use crate::diagnosis::path::Verdict;
use crate::diagnosis::{inferred, whole};
use crate::record::{Basis, Finding, Place};

/// A source that is always slow, or coarse, has not paused.
const TIMES_USUAL_GAP: f64 = 3.0;

pub fn find(evidence: &Evidence, verdict: &Verdict) -> Option<Finding> {
    let bursts = &evidence.bursts;
    let first = bursts.iter().position(|burst| burst.answer_chars > 0.0)?;
    let last = bursts.iter().rposition(|burst| burst.answer_chars > 0.0)?;
    let answer = &bursts[first..=last];
    let (pauses, basis) = match (&evidence.stamps, verdict) {
        (_, Verdict::WrittenInLumps) => return None,
        (Some(stamps), _) => (stamped_pauses(evidence, stamps, answer), Basis::Measured),
        // A buffer hides when the source wrote.
        (None, _) if verdict.holds_throughout() => return None,
        (None, _) => (seen_pauses(evidence, answer), Basis::Inferred),
    };
    if pauses.is_empty() || !evidence.trace.streamed {
        return None;
    }
    let seen = format!(
        "The answer paused {} time{}, for up to {} ms, {}.",
        pauses.len(),
        if pauses.len() == 1 { "" } else { "s" },
        whole(pauses.iter().copied().fold(0.0, f64::max)),
        if basis == Basis::Measured {
            "by the server's timestamps"
        } else {
            "and did not catch up afterwards"
        }
    );
    let advice = "Look at the model server or the backend: a full batch or cache, a rate limit, hidden reasoning, \
                  or blocking work between two writes. Show the reader that work is going on.";
    // Each pause delays all the text after it, so they add up.
    Some(Finding {
        basis,
        ..inferred("source-stall", Place::Source, Some(pauses.iter().sum()), seen, advice)
    })
}

fn shortest_pause(usual_gap: f64) -> f64 {
    STALL_MS.max(usual_gap * TIMES_USUAL_GAP)
}

fn seen_pauses(evidence: &Evidence, answer: &[Burst]) -> Vec<f64> {
    let later = &answer[1..];
    let mut pauses = Vec::new();
    // With few bursts the median would be the pause itself.
    let usual_gap =
        if later.len() >= 4 { median(later, &|burst| Some(burst.wait)) } else { evidence.delta_ms };
    let (mut wait, mut idle) = (0.0, 0.0);
    for burst in later {
        // Keep-alive comments do not end a pause.
        wait += burst.wait;
        idle += burst.idle;
        if burst.deltas > 0.0 {
            let pace_known = evidence.delta_ms > 0.0;
            if pace_known && idle > shortest_pause(usual_gap) && !evidence.caught_up(burst, wait) {
                pauses.push(idle);
            }
            (wait, idle) = (0.0, 0.0);
        }
    }
    pauses
}

fn stamped_pauses(evidence: &Evidence, stamps: &Stamps, answer: &[Burst]) -> Vec<f64> {
    let (from, to) = (answer[0].at, answer[answer.len() - 1].end);
    // Within the first and last burst, a stamp may be that of an event before or after the answer.
    let during = stamps.holds.iter().filter(|hold| hold.arrived >= from && hold.arrived <= to);
    let skipped = (answer[0].events - answer[0].deltas) as usize;
    let mut moments: Vec<_> = during.skip(skipped).collect();
    let last = &answer[answer.len() - 1];
    moments.truncate(moments.len().saturating_sub((last.events - last.deltas) as usize));
    let gap = |pair: &[&Hold]| {
        let tool = evidence.tool_waits.within(pair[0].arrived, pair[1].arrived);
        pair[1].due - pair[0].due - tool
    };
    let mut gaps: Vec<f64> = moments.windows(2).map(gap).collect();
    let shortest = shortest_pause(quantile(gaps.clone(), 0.5));
    gaps.retain(|&gap| gap > shortest);
    gaps
}
