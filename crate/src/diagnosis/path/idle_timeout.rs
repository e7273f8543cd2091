//! Silence, then a close without the format's ending.

use super::Verdict;
use crate::diagnosis::evidence::{Evidence, median};
use crate::diagnosis::{NOTICEABLE_MS, inferred, whole};
use crate::record::{Finding, Outcome, Place, Transport};

/// Timeouts are set in whole seconds, so this admits the shortest.
const MIN_SILENCE_MS: f64 = 950.0;
/// A slow stream that breaks between two deltas was not idle.
const TIMES_USUAL_GAP: f64 = 3.0;

pub fn find(evidence: &Evidence, verdict: &Verdict) -> Option<Finding> {
    let trace = evidence.trace;
    let by_page = evidence.clues.timed_out || evidence.clues.closed_by_page;
    if by_page || !super::has_path(trace) || !matches!(trace.outcome, Outcome::Truncated | Outcome::Error) {
        return None;
    }
    let last_sign = evidence.bursts.last().map(|burst| burst.end).or(trace.headers_at)?;
    let mut silence = trace.end_at - last_sign - evidence.busy.leading_to(last_sign, trace.end_at);
    let mut earlier = evidence.bursts.get(1..).unwrap_or_default();
    // A buffering proxy lets go of what it holds as it closes. An error event there is the backend's own word.
    if let [before @ .., last] = earlier
        && silence < NOTICEABLE_MS
        && !before.is_empty()
        && last.deltas > 0.0
        && last.deltas == last.events
    {
        (silence, earlier) = (last.silence - last.blocked, before);
    }
    if silence < MIN_SILENCE_MS.max(median(earlier, &|burst| Some(burst.silence)) * TIMES_USUAL_GAP) {
        return None;
    }
    let mut seen = format!(
        "Nothing came for {} ms, then the connection closed without the stream's ending. \
         A backend that hung and then crashed would look the same.",
        whole(silence)
    );
    if verdict.holds_throughout() {
        seen +=
            " A buffer held this stream, so a silent backend cannot be told from text that was on its way.";
    }
    let advice = if trace.transport == Transport::WebSocket {
        "Send a ping frame every 15 s or well within that silence, or raise the proxy's idle timeout."
    } else {
        "Send a comment line, such as `: ping`, every 15 s or well within that silence. Or raise the idle \
         timeout: `proxy_read_timeout` in nginx, `timeout server` in HAProxy, `ProxyTimeout` in Apache."
    };
    Some(inferred("idle-timeout", Place::Path, Some(silence), seen, advice))
}
