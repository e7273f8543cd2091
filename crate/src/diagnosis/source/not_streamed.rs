//! The reply came whole, so the reader waited for its last word to see its first.

use crate::diagnosis::evidence::Evidence;
use crate::diagnosis::{inferred, whole};
use crate::record::{Finding, Place};

/// A stream's first words would seldom come much sooner than this.
const MIN_WAIT_MS: f64 = 1000.0;

/// `explained` is the part of the wait that other findings account for.
pub fn find(evidence: &Evidence, explained: f64) -> Option<Finding> {
    let answer = evidence.first_answer().filter(|_| !evidence.trace.streamed)?;
    let wait = Some(answer.at - explained - answer.blocked).filter(|&wait| wait >= MIN_WAIT_MS)?;

    let why = if evidence.clues.asked_for_no_stream {
        "The request has `stream: false`"
    } else {
        "The reply was not streamed"
    };
    let seen = format!(
        "{why}, so nothing came for {} ms. The model's own start is part of that, so streaming saves less.{}",
        whole(answer.at),
        evidence.server_timing()
    );
    let advice =
        "Stream the answer: ask the model with `stream: true`, pass each piece on as it comes, and show it.";
    Some(inferred("not-streamed", Place::Source, Some(wait), seen, advice))
}
