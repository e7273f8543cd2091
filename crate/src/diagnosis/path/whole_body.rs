//! Everything came at the end.

use super::advice::{self, APACHE, IIS, NGINX};
use super::block_size;
use crate::diagnosis::evidence::{Burst, Evidence, PACKET_BYTES, Stamps, sum};
use crate::diagnosis::{NOTICEABLE_MS, inferred, whole};
use crate::record::{Finding, Place};
use crate::trace::Trace;

/// A reply that comes sooner may be cached, and kept nobody waiting.
const MIN_WAIT_MS: f64 = 300.0;
/// A fast model writes fewer deltas than this within one packet's time.
const MIN_DELTAS: f64 = 20.0;
/// A few large deltas will do if they make this much text. So will plain text, whose deltas cannot be counted.
const MIN_CHARS: f64 = 240.0;
const MIN_LARGE_DELTAS: f64 = 4.0;
/// TCP sends ten packets, then waits a round trip. TLS and headers make that a little less of the body.
const FIRST_WINDOW_BYTES: f64 = 12_000.0;
/// A download takes no longer than a few slow round trips, and 2 Mbit/s.
const ROUND_TRIPS_MS: f64 = 400.0;
const DOWNLOAD_BYTES_PER_MS: f64 = 250.0;
/// A thread that was busy for this long for each delta may have gathered a fast model's whole answer.
const BLOCKED_MS_PER_DELTA: f64 = 0.4;
/// EventSource spreads a body over its handlers, as if a very fast model wrote it. Few such models start this late.
const LATE_FOR_A_FAST_MODEL_MS: f64 = 2000.0;

pub fn find(evidence: &Evidence) -> Option<Finding> {
    // An earlier burst, even a comment, shows that the path lets a part of the body through.
    let first = evidence.bursts.first()?;
    let took = evidence.bursts.last()?.end - first.at;
    let chars = sum(&evidence.bursts, &|burst| burst.chars);
    let long = (evidence.framed && evidence.deltas >= MIN_DELTAS)
        || (evidence.deltas >= MIN_LARGE_DELTAS && chars >= MIN_CHARS);
    let waited = first.idle >= MIN_WAIT_MS && took <= first.wait && !is_by_page(evidence.trace, first);
    let proved = evidence.stamps.as_ref().is_some_and(|stamps| is_proved(stamps, evidence, took));
    if !(proved || long && waited && is_one_download(evidence, first, took)) {
        return None;
    }

    let (amount, unit) = if evidence.framed { (evidence.deltas, "deltas") } else { (chars, "characters") };
    let (wait, amount, took) = (whole(first.wait), whole(amount), whole(took));
    let mut seen = format!("Nothing came for {wait} ms, then all {amount} {unit} within {took} ms.");
    if evidence.stamps.is_none() {
        seen += " A very fast model that started late fits too: the cost is at most that wait.";
    }
    Some(inferred("whole-body", Place::Path, Some(first.idle), seen, &advise(evidence.trace)))
}

/// The first event was held until the last was written, or what was written slowly came in one quick run.
fn is_proved(stamps: &Stamps, evidence: &Evidence, took: f64) -> bool {
    let held = stamps.holds.first().map_or(0.0, |hold| hold.ms);
    let one_run = took <= stamps.written_ms * 0.7
        && evidence.bursts[1..].iter().all(|burst| burst.wait < NOTICEABLE_MS);
    stamps.written_ms >= MIN_WAIT_MS
        && held >= NOTICEABLE_MS
        && (one_run || held >= stamps.written_ms - NOTICEABLE_MS / 2.0)
}

/// The page cannot have gathered for longer than the network took to deliver.
fn is_by_page(trace: &Trace, first: &Burst) -> bool {
    let download_ms = trace.page.resource.as_ref().and_then(|resource| resource.download_ms);
    first.blocked.min(download_ms.unwrap_or(f64::INFINITY))
        >= (first.deltas * BLOCKED_MS_PER_DELTA).max(NOTICEABLE_MS / 2.0)
}

fn is_one_download(evidence: &Evidence, first: &Burst, took: f64) -> bool {
    let bytes = sum(&evidence.bursts, &|burst| burst.bytes);
    let by_event = evidence.is_by_event();
    let body = first.extended_to(first.at + took, evidence.deltas);
    let through_handlers = by_event && first.idle >= LATE_FOR_A_FAST_MODEL_MS && body.is_through_handlers();
    // A packet ends anywhere, a flush at the end of an event.

    let in_packets = if evidence.framed && !by_event {
        evidence.bursts.iter().rev().skip_while(|burst| burst.deltas == 0.0).skip(1).all(|burst| burst.cut)
    } else {
        first.bytes >= FIRST_WINDOW_BYTES
    };
    let in_time = took <= ROUND_TRIPS_MS + bytes / DOWNLOAD_BYTES_PER_MS;
    let was_waiting = first.is_dense() || (first.cut && first.bytes >= PACKET_BYTES && in_packets);
    let is_all = first.bytes >= bytes * 0.9 || (in_packets && in_time && first.bytes >= PACKET_BYTES);
    (through_handlers || (was_waiting && is_all)) && !block_size::is_filling_quickly(evidence)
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
