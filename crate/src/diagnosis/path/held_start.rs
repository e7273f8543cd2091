//! The first kilobyte or so came at once, and the rest as it was written.

use super::advice;
use crate::diagnosis::evidence::{Evidence, median, sum};
use crate::diagnosis::{NOTICEABLE_MS, inferred, whole};
use crate::record::{Finding, Place};

pub const KIND: &str = "held-start";

/// Compressors and type sniffers wait for 512 to 2,048 bytes. EventSource's bytes are counted a little short.
const HELD_BYTES: std::ops::Range<f64> = 480.0..2100.0;
/// Providers often send their first few deltas together; without stamps that is told only from this cost.
const MIN_COST_MS: f64 = 200.0;
/// The later pace needs this many bursts to be known.
const MIN_LATER_BURSTS: usize = 3;
/// More than a provider sends together, so that a rough pace will do.
const MANY_DELTAS: f64 = 7.0;

pub fn find(evidence: &Evidence) -> Option<Finding> {
    let (first, later) = evidence.bursts.split_first()?;
    // The write that passes the limit goes out whole, and the next may join it.
    let in_range =
        first.bytes >= HELD_BYTES.start && first.bytes < HELD_BYTES.end + evidence.event_bytes() * 2.0;
    let usual_deltas = median(later, &|burst| (burst.deltas > 0.0).then_some(burst.deltas));
    let stands_out = first.deltas >= usual_deltas * if evidence.framed { 2.0 } else { 8.0 };
    if usual_deltas == 0.0
        || first.keep_alives > 0
        || !in_range
        || !stands_out
        || later.len() < if first.deltas >= MANY_DELTAS { 1 } else { MIN_LATER_BURSTS }
    {
        return None;
    }

    let usual_wait = median(later, &|burst| Some(burst.wait));
    let flowing = sum(later, &|burst| burst.wait.min(usual_wait * 4.0) + burst.duration());
    let delta_ms = flowing / sum(later, &|burst| burst.deltas).max(1.0);
    let estimate = ((first.deltas - usual_deltas) * delta_ms).min(first.wait);
    let cost =
        evidence.stamps.as_ref().map_or(estimate - first.blocked, |stamps| stamps.longest_until(first.end));
    let lumps_go_on =
        evidence.share(&|burst| burst.at > first.at && burst.is_lump()) > 0.4 && evidence.framed;
    let least_cost = if evidence.stamps.is_some() { NOTICEABLE_MS } else { MIN_COST_MS };
    let at_once = first.is_dense() || (evidence.is_by_event() && first.duration() < estimate / 20.0);
    if !at_once || cost < least_cost || first.blocked > estimate / 2.0 || lumps_go_on {
        return None;
    }

    let seen = format!(
        "The first {} bytes came at once; at the later pace they took {} ms to write. The rest flowed.",
        whole(first.bytes),
        whole(estimate)
    );
    let mut advice = "Something waits for a minimum length before it decides what to do with the body, as a \
                      compressor does: exclude this route."
        .to_owned();
    if advice::may_be_sniffed(evidence.trace) {
        advice += advice::NOSNIFF;
    }
    advice += &advice::for_buffer(evidence);
    Some(inferred(KIND, Place::Path, Some(cost), seen, &advice))
}
