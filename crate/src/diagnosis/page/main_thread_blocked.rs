//! The page's own work kept it from reading or showing text.

use crate::diagnosis::evidence::{Evidence, Stretches};
use crate::diagnosis::path::Verdict;
use crate::diagnosis::{inferred, whole};
use crate::record::{Basis, Finding, Place};
use crate::trace::Span;

/// One block of this length is a visible hitch: INP calls a longer one in need of improvement.
const LONG_BLOCK_MS: f64 = 200.0;
/// Shorter ones, from the length of a long task, count when they fill this share of the answer's time.
const SHORT_BLOCK_MS: f64 = 50.0;
const MIN_BUSY_SHARE: f64 = 0.4;
const MIN_SHORT_BLOCKS: usize = 4;

pub fn find(evidence: &Evidence, verdict: &Verdict) -> Option<Finding> {
    let trace = evidence.trace;
    let (mut count, mut total) = (0, 0.0);
    let (mut longest, mut worst) = (0.0, Span { from: 0.0, to: 0.0 });
    for (index, burst) in evidence.output().iter().enumerate() {
        // A lone first delta may have been written only as the block ended.
        if burst.blocked >= SHORT_BLOCK_MS && burst.deltas > if index == 0 { 1.0 } else { 0.0 } {
            count += 1;
            total += burst.blocked;
            let task = evidence.longest_task_before(burst);
            if task > longest {
                (longest, worst) = (task, Span { from: burst.at - burst.silence, to: burst.at });
            }
        }
    }
    // Behind a buffer, the text was not yet in the browser while short tasks ran.
    let recurring = count >= MIN_SHORT_BLOCKS
        && total >= evidence.output_ms() * MIN_BUSY_SHARE
        && !verdict.holds_throughout();
    for wait in waits_for_a_frame(evidence) {
        let blocked = evidence.busy.longest_within(wait.from, wait.to);
        if blocked > longest {
            (longest, worst) = (blocked, wait);
        }
    }
    if longest < LONG_BLOCK_MS && !recurring {
        return None;
    }

    let mut seen = format!("The main thread was busy for up to {} ms while text waited", whole(longest));
    if count > 1 {
        seen += &format!(", and delayed {count} chunks for {} ms in all", whole(total));
    }
    seen += ".";
    let proved = Stretches::of(&[&trace.page.long_frames]).within(worst.from, worst.to) >= longest / 2.0;
    if let Some(script) = trace.page.slowest_script.as_ref().filter(|_| proved) {
        seen += &format!(" The slowest script was {script}.");
    }
    let advice = "Render at most once a frame, parse and highlight only the block that is growing, and move or split \
                  long tasks. The text looks bursty because the page was busy, not because of a proxy.";
    let finding = inferred("main-thread-blocked", Place::Page, Some(longest), seen, advice);
    Some(if proved { Finding { basis: Basis::Measured, ..finding } } else { finding })
}

/// For each frame that showed more, the time since both its oldest text and the previous frame were there.
fn waits_for_a_frame<'a>(evidence: &'a Evidence) -> impl Iterator<Item = Span> + 'a {
    let mut bursts = evidence.bursts.iter();
    let (mut received, mut arrived, mut previous) = (0.0, 0.0, (0.0, 0));
    evidence.trace.visible.iter().map_while(move |&frame| {
        while received <= f64::from(previous.1) {
            let burst = bursts.next()?;
            (received, arrived) = (received + burst.answer_chars, burst.at);
        }
        let from = f64::max(arrived, previous.0);
        previous = frame;
        Some(Span { from, to: frame.0 })
    })
}
