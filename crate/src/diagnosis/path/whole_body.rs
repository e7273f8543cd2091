//! Everything came at the end.

use super::{advice, block_size};
use crate::diagnosis::evidence::{Burst, Evidence, FIRST_WINDOW_BYTES, PACKET_BYTES, Stamps, sum};
use crate::diagnosis::{NOTICEABLE_MS, inferred, whole};
use crate::record::{Finding, Place};

pub const KIND: &str = "whole-body";

/// A reply that comes sooner may be cached, and kept nobody waiting.
const MIN_WAIT_MS: f64 = 300.0;
/// Speculative decoding, or a provider's first packet, brings fewer than these at once.
const MIN_DELTAS: f64 = 5.0;
const MIN_EVENTS: f64 = 7.0;
/// A few large deltas will do if they make this much text. So will plain text, whose deltas cannot be counted.
const MIN_CHARS: f64 = 40.0;
/// An answer with less of both than this is taken for held only if nothing at all came apart from it.
const LONG_DELTAS: f64 = 20.0;
const LONG_CHARS: f64 = 240.0;
/// A download takes no longer than a few slow round trips, and 2 Mbit/s.
const ROUND_TRIPS_MS: f64 = 400.0;
const DOWNLOAD_BYTES_PER_MS: f64 = 250.0;
/// A thread that was busy for this long for each delta may have gathered a fast model's whole answer.
const BLOCKED_MS_PER_DELTA: f64 = 0.4;
/// EventSource spreads a body over its handlers, as if a very fast model wrote it. Few such models start this late.
const LATE_FOR_A_FAST_MODEL_MS: f64 = 2000.0;

const LATE_FOR_ANY_MODEL_MS: f64 = 5000.0;
const MOST_OF_THE_WAIT: f64 = 0.8;

pub fn find(evidence: &Evidence) -> Option<Finding> {
    let first = evidence.bursts.first()?;
    let took = evidence.bursts.last()?.end - first.at;
    let chars = sum(&evidence.bursts, &|burst| burst.chars);
    let is_enough = |has_deltas: bool, least_chars: f64| {
        (evidence.framed && has_deltas) || (evidence.deltas >= 2.0 && chars >= least_chars)
    };
    let by_itself = evidence.bursts.len() == 1
        && (evidence.framed || evidence.trace.reads.iter().all(|read| read.at - first.at <= 1.0));
    let long = is_enough(evidence.deltas >= LONG_DELTAS, LONG_CHARS)
        || (by_itself && is_enough(first.deltas >= MIN_DELTAS && first.events >= MIN_EVENTS, MIN_CHARS))
        || (evidence.framed && evidence.deltas >= 2.0 && evidence.trace.hints.content_length.is_some());
    let cost = first.wait - gathered_by_page_ms(evidence, first);
    let by_page = first.wait - cost >= (first.deltas * BLOCKED_MS_PER_DELTA).max(NOTICEABLE_MS / 2.0);
    // One early event shows that something gets through, and makes a fast model the likelier cause.
    let least_wait = if first.keep_alives == 1 { LATE_FOR_A_FAST_MODEL_MS } else { MIN_WAIT_MS };
    let waited = cost >= least_wait && took <= first.wait && !by_page;
    let proved = evidence.stamps.as_ref().is_some_and(|stamps| is_proved(stamps, evidence, took));
    if !(proved || long && waited && is_one_download(evidence, first, took)) {
        return None;
    }

    let (amount, unit) = if evidence.framed { (evidence.deltas, "deltas") } else { (chars, "characters") };
    let (wait, amount, took) = (whole(first.wait), whole(amount), whole(took));
    let mut seen = format!("No output came for {wait} ms, then all {amount} {unit} within {took} ms.");
    if first.keep_alives > 0 {
        seen += " Whatever held them let comments or metadata through meanwhile.";
    }
    seen += &evidence.server_timing();
    if evidence.stamps.is_none() {
        seen += " A very fast model that started late would look the same, so the cost is at most that wait.";
    }
    Some(inferred(KIND, Place::Path, Some(cost), seen, &advise(evidence, first)))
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
fn gathered_by_page_ms(evidence: &Evidence, first: &Burst) -> f64 {
    let (clues, resource) = (evidence.clues, &evidence.trace.page.resource);
    let by_moments = clues.response_start_at.zip(clues.response_end_at);
    // What the browser had early, and the page took late, was never the path's.
    let untaken_ms = by_moments.map_or(0.0, |(_, end)| (first.at - end).max(0.0));
    let download_ms = by_moments
        .map(|(start, end)| end - start)
        .or(resource.as_ref().and_then(|timing| timing.download_ms));
    first.blocked.min(download_ms.unwrap_or(f64::INFINITY) + untaken_ms)
}

fn is_one_download(evidence: &Evidence, first: &Burst, took: f64) -> bool {
    let bytes = sum(&evidence.bursts, &|burst| burst.bytes);
    let by_event = evidence.is_by_event();
    let body = first.extended_to(first.at + took, evidence.deltas);
    let through_handlers = by_event
        && first.keep_alives != 1
        && ((first.idle >= LATE_FOR_A_FAST_MODEL_MS && body.is_through_quick_handlers())
            || (first.idle >= LATE_FOR_ANY_MODEL_MS && body.is_through_handlers()));
    // A packet ends anywhere, a flush at the end of an event.
    let in_packets = if evidence.framed && !by_event {
        let earlier = evidence.output().iter().rev().skip(1);
        let (cut, windows) = (earlier.clone().filter(|burst| burst.cut).count(), earlier.len());
        // Among many, one ends with an event by chance.
        cut == windows || (cut + 1 == windows && first.cut)
    } else {
        first.bytes >= FIRST_WINDOW_BYTES
    };
    let in_time = took <= ROUND_TRIPS_MS + bytes / DOWNLOAD_BYTES_PER_MS;
    let was_waiting = first.is_dense() || (first.cut && first.bytes >= PACKET_BYTES && in_packets);
    let is_all = first.bytes >= bytes * 0.9 || (in_packets && in_time && first.bytes >= PACKET_BYTES);
    (through_handlers || (was_waiting && is_all)) && !block_size::is_filling_quickly(evidence)
}

fn advise(evidence: &Evidence, first: &Burst) -> String {
    let trace = evidence.trace;
    if first.keep_alives > 0 {
        return "A plain buffer would hold the comments too. Look for something that reads the events: a content \
                filter or guardrail, an AI gateway, or a backend that awaits the whole reply."
            .to_owned();
    }
    let mut advice = String::new();
    // A header cannot time what comes after it.
    if evidence.clues.server_timing.values().any(|&ms| ms >= first.wait * MOST_OF_THE_WAIT) {
        advice += " Server-Timing covers the wait, so the server that wrote that header had \
                   already waited. Look there first.";
    }
    if trace.hints.content_length.is_some() {
        advice += " It has a Content-Length, so something collected the whole body before sending any of it.";
    }
    if advice::may_be_sniffed(trace) {
        advice += advice::NOSNIFF;
    }
    if advice::is_typed(trace, "text/event-stream") == Some(false) {
        advice += " Many gateways stream only `Content-Type: text/event-stream`.";
    }
    if !advice::is_compressed(trace) {
        advice += " Besides a proxy, suspect antivirus software, a script in the page, or a backend that awaits the whole reply.";
    }
    advice + &advice::for_whole_body(evidence)
}
