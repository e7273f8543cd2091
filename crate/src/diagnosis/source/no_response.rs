//! No output, or no more, until the user or the app gave up.

use super::LONG_WAIT_MS;
use crate::diagnosis::evidence::{Evidence, PACKET_BYTES, median};
use crate::diagnosis::path::{Verdict, has_path};
use crate::diagnosis::{inferred, whole};
use crate::record::{Finding, Outcome, Place, Transport};

/// A slow stream, or one in blocks, that is stopped between two bursts had not gone silent.
const TIMES_USUAL_GAP: f64 = 3.0;

/// `in_page` is the time before the request left the browser.
pub fn find(evidence: &Evidence, verdict: &Verdict, in_page: f64) -> Option<Finding> {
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
    let advice = "Look in the backend's log for a model or a tool that hung. Give each a time limit, and send the \
                  reader an error or try again when it passes.";
    if !may_be_held(evidence, verdict) {
        return Some(inferred("no-response", Place::Source, Some(silence), seen, advice));
    }
    seen += " A silent backend cannot be told from a buffer that held what it wrote.";
    let advice = format!("{advice} If the backend was writing, test the path with `streamgauge path`.");
    Some(inferred("no-response", Place::SourceOrPath, Some(silence), seen, &advice))
}

/// Only a small piece that came through by itself shows that the path would have let more through.
fn may_be_held(evidence: &Evidence, verdict: &Verdict) -> bool {
    let trace = evidence.trace;
    let came_in_bulk =
        evidence.bursts.last().is_none_or(|last| last.bytes >= PACKET_BYTES && last.deltas >= 2.0);
    let may_buffer = has_path(trace) && trace.transport != Transport::WebSocket;
    verdict.holds_throughout() || may_buffer && came_in_bulk && !matches!(verdict, Verdict::Smooth)
}
