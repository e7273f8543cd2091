//! A long wait for the first output that neither the page nor a buffer explains.

use super::LONG_WAIT_MS;
use crate::diagnosis::evidence::Evidence;
use crate::diagnosis::{inferred, whole};
use crate::record::{Finding, Place};

/// `explained` is the part of the wait that other findings account for.
pub fn find(evidence: &Evidence, explained: f64) -> Option<Finding> {
    let (trace, first) = (evidence.trace, evidence.first_output_at()?);
    // A whole reply with no answer text, such as a tool call, is not one that streaming would have shown sooner.
    if !trace.streamed && evidence.first_answer().is_some() {
        return None;
    }
    let blocked = evidence.output().first().map_or(0.0, |burst| burst.blocked);
    let mut wait = first - explained - blocked;
    let mut seen = format!("The first output came {} ms after the request", whole(first));
    if evidence.clues.opaque_reads {
        let silence = evidence.silence_before_answer()?;
        wait = wait.min(silence.to - silence.from);
        seen = format!(
            "No message came for {} ms. The answer came {} ms after the request",
            whole(wait),
            whole(first)
        );
    }
    if wait < LONG_WAIT_MS {
        return None;
    }
    if let Some(headers_at) = trace.headers_at {
        seen += &format!(", and the headers after {} ms", whole(headers_at));
    }
    seen += ".";
    seen += &evidence.server_timing();
    if evidence.clues.opaque_reads {
        seen += " The format is unknown, so the backend may have been reasoning or running tools.";
    }
    if trace.streamed && evidence.output().len() == 1 && evidence.stamps.is_none() {
        seen += " It all came at once, so it could also be a buffer.";
    }
    let advice = "Time the backend's steps, and send them in a Server-Timing header: a cold start, retrieval, the \
                  model's queue, a long or uncached prompt, hidden reasoning. Show the reader that work is going on.";
    Some(inferred("slow-start", Place::Source, Some(wait), seen, advice))
}
