//! Whether a busy page, and not the network, decided when the answer's first and last pieces were read.
//!
//! A rate runs from the first read to the last. A page that takes 50 ms over each message reads 20 a second,
//! however fast they came.

use crate::diagnosis::NOTICEABLE_MS;
use crate::diagnosis::evidence::Evidence;

/// A rate may be off by this share of itself.
const TOLERANCE: f64 = 0.1;
/// A late timer sees only a part of a thread's work. A thread that it finds busy this much may have no idle time.
const CROWDED_SHARE: f64 = 0.4;

pub fn set_by_page(evidence: &Evidence) -> bool {
    let Some((first, last)) = evidence.output().first().zip(evidence.output().last()) else { return false };
    let window = last.end - first.at;
    let error = if let Some(stamps) = &evidence.stamps {
        let waited_for_page = |at: f64| {
            let hold = stamps.holds.iter().rfind(|hold| hold.arrived <= at);
            hold.map_or(0.0, |hold| (evidence.busy.within(hold.due, at) / CROWDED_SHARE).min(at - hold.due))
        };
        (waited_for_page(last.end) - waited_for_page(first.at)).abs()
    } else {
        // One read of a fetch takes all that is waiting, and a rate leaves out the first read's text.
        let is_queued = evidence.is_by_event() || first.duration() > 0.0;
        let late_start = if is_queued { first.blocked } else { 0.0 };
        late_start.max(late_end(evidence, first.at, last.end))
    };
    error >= NOTICEABLE_MS.max(window * TOLERANCE)
}

/// How late the last read can have been.
fn late_end(evidence: &Evidence, from: f64, to: f64) -> f64 {
    let busy = evidence.busy.within(from, to);
    let backlog = if busy >= (to - from) * CROWDED_SHARE { busy } else { evidence.busy.leading_to(from, to) };
    let last_block = evidence.output().last().map_or(0.0, |last| last.blocked);
    match evidence.clues.response_end_at.filter(|_| !evidence.is_by_event()) {
        // Where the response stayed open long after its last text, its end says nothing of that text.
        Some(end) if end < to + NOTICEABLE_MS => backlog.min(last_block.max(to - end)),
        _ => backlog,
    }
}
