//! No output, or no more, until the user or the app gave up.

use super::LONG_WAIT_MS;
use crate::diagnosis::evidence::{Evidence, median};
use crate::diagnosis::{inferred, whole};
use crate::record::{Finding, Outcome, Place, Transport};

/// A slow stream, or one in blocks, that is stopped between two bursts had not gone silent.
const TIMES_USUAL_GAP: f64 = 3.0;

/// `in_page` is the time before the request left the browser.
pub fn find(evidence: &Evidence, in_page: f64) -> Option<Finding> {
    let (trace, output) = (evidence.trace, evidence.output());
    let gave_up = trace.outcome == Outcome::Aborted || evidence.clues.timed_out;
    // Where output cannot be recognised, its absence shows nothing.
    let is_blind = trace.transport == Transport::Screen
        || (evidence.clues.opaque_reads && output.is_empty() && !trace.reads.is_empty());
    let from = output.last().map_or(in_page, |last| last.end);
    let silence = trace.end_at - from - evidence.busy.leading_to(from, trace.end_at);
    let usual_gap = median(output.get(1..).unwrap_or_default(), &|burst| Some(burst.wait));
    if !gave_up || is_blind || silence < LONG_WAIT_MS.max(usual_gap * TIMES_USUAL_GAP) {
        return None;
    }

    let what = match (output.is_empty(), trace.headers_at) {
        (true, None) => "No response came",
        (true, Some(_)) => "The response began, but no output came",
        _ if evidence.tool_waits.within(from, trace.end_at) > 0.0 => "After a tool call no output came",
        _ => "The output stopped, and no more came",
    };
    let end = if evidence.clues.timed_out { "timed out" } else { "was stopped" };
    let mut seen = format!("{what} for {} ms, until the request {end}.", whole(silence));
    seen += &evidence.server_timing();
    if output.is_empty() {
        seen += " A proxy that holds the whole body fits too.";
    }
    let advice = "Look in the backend's log for a model or a tool that hung. Give each a time limit, and send the \
                  reader an error or try again when it passes.";
    Some(inferred("no-response", Place::Source, Some(silence), seen, advice))
}
