//! Everything came at the end.

use super::advice::{self, APACHE, IIS, NGINX};
use crate::diagnosis::evidence::{Evidence, sum};
use crate::diagnosis::{NOTICEABLE_MS, inferred, whole};
use crate::record::{Finding, Place};
use crate::trace::Trace;

/// A reply that comes sooner may be cached, and kept nobody waiting.
const MIN_WAIT_MS: f64 = 300.0;
/// A fast model writes fewer deltas than this within one packet's time...
const MIN_DELTAS: f64 = 20.0;
/// ...unless they are large ones. Plain text, whose deltas cannot be counted, needs this much too.
const MIN_CHARS: f64 = 240.0;
/// A large body needs several round trips. This is 2 Mbit/s after the first, which may be slow.
const DOWNLOAD_BYTES_PER_MS: f64 = 250.0;
const ROUND_TRIP_MS: f64 = 150.0;
/// A thread that was busy for this long for each delta may have gathered a fast model's whole answer.
const BLOCKED_MS_PER_DELTA: f64 = 0.7;

pub fn find(evidence: &Evidence) -> Option<Finding> {
    // An earlier burst, even a comment, shows that the path lets a part of the body through.
    let first = evidence.bursts.first()?;
    let (bytes, chars) = (sum(&evidence.bursts, &|b| b.bytes), sum(&evidence.bursts, &|b| b.chars));
    let took = evidence.bursts.last()?.end - first.at;

    let proved = evidence.stamps.as_ref().is_some_and(|stamps| {
        stamps.longest_until(first.end) >= MIN_WAIT_MS && took <= stamps.written_ms / 4.0 && first.is_dense()
    });
    let long =
        (evidence.framed && evidence.deltas >= MIN_DELTAS) || (evidence.deltas >= 4.0 && chars >= MIN_CHARS);
    let at_once =
        first.bytes >= bytes * 0.9 || (first.bytes >= FIRST_WINDOW_BYTES && is_download(bytes, took));
    let by_page = first.blocked >= (evidence.deltas * BLOCKED_MS_PER_DELTA).max(NOTICEABLE_MS / 2.0);
    let seen =
        long && first.is_dense() && at_once && took <= first.wait && first.idle >= MIN_WAIT_MS && !by_page;
    if !seen && !proved {
        return None;
    }

    let amount = if evidence.framed { (evidence.deltas, "deltas") } else { (chars, "characters") };
    let mut seen = format!(
        "Nothing came for {} ms, then all {} {} within {} ms.",
        whole(first.wait),
        whole(amount.0),
        amount.1,
        whole(took)
    );
    if evidence.stamps.is_none() {
        seen += " The cost is at most that wait, which includes the model's own start.";
    }
    Some(inferred("whole-body", Place::Path, Some(first.idle), seen, &advise(evidence.trace)))
}

/// TCP sends ten packets before it waits for the first acknowledgement. Loss or TLS can make that a little less.
const FIRST_WINDOW_BYTES: f64 = 10_000.0;

fn is_download(bytes: f64, took: f64) -> bool {
    took <= ROUND_TRIP_MS + bytes / DOWNLOAD_BYTES_PER_MS
}

fn advise(trace: &Trace) -> String {
    if advice::is_compressed(trace) {
        return format!("The response is compressed. {}", advice::for_compression(trace));
    }
    let mut advice = String::new();
    if trace.hints.content_length.is_some() {
        advice += "It has a Content-Length, so something had the whole body before it sent any. ";
    }
    if advice::is_typed(trace, "text/event-stream") == Some(false) {
        advice += "Many gateways stream only `Content-Type: text/event-stream`. ";
    }
    let gateways = [
        NGINX,
        APACHE,
        IIS,
        ("azure", "Azure API Management: `buffer-response=\"false\"`."),
        ("cloudfront", "Amazon API Gateway: `responseTransferMode: STREAM`."),
    ];
    advice += &advice::choose(trace, &gateways);
    advice
        + " Also possible: antivirus software, a script in the page, or a backend that awaits the whole reply."
}
