//! The screen stopped short of the text that arrived.

use crate::diagnosis::inferred;
use crate::record::{Finding, Outcome, Place, Visibility};
use crate::trace::Trace;

pub fn find(trace: &Trace) -> Option<Finding> {
    let &(_, shown) = trace.visible.last()?;
    let received = trace.reads.iter().fold(0_u32, |chars, read| chars.saturating_add(read.answer_chars));
    // A user who presses Stop means the page to stop.
    let stopped = trace.outcome == Outcome::Aborted;
    if trace.visibility != Visibility::Seen || trace.all_shown || stopped || shown >= received {
        return None;
    }
    let seen =
        format!("The screen showed {shown} of the {received} characters that arrived, then nothing more.");
    let advice = "Look for an exception in the code that reads the stream, an event split between two reads, a last \
                  update that a throttle dropped, or an element that clips or collapses the answer.";
    Some(inferred("not-all-shown", Place::Page, None, seen, advice))
}
