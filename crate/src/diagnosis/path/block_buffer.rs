//! Bursts of one size: something waits for its buffer to fill.
//!
//! nginx cuts at the buffer's last byte, inside an event. Apache lets go after the write that passes its limit,
//! so its blocks end with an event and differ by up to one.

use super::advice::{self, APACHE, IIS, NGINX};
use super::timer_flush;
use crate::diagnosis::evidence::{Burst, Evidence, largest, median, sum};
use crate::diagnosis::{NOTICEABLE_MS, inferred, whole};
use crate::record::{Finding, Place, Transport};

/// Smaller bursts of one size are just events of one size.
const MIN_BLOCK_BYTES: f64 = 500.0;
/// Blocks cut at the very same byte are a certain sign, worth telling below what a reader notices.
/// Quicker ones cannot be told from a slow link's packets.
const MIN_EXACT_HOLD_MS: f64 = 30.0;
/// A lost packet splits a block or joins two, so not every burst has the size.
const MIN_SHARE: f64 = 0.6;
/// The response's headers take up to this much of the first block.
const HEADER_BYTES: f64 = 700.0;
/// Chunked framing takes a few bytes of a block, and XHR counts characters.
const EXACT_WITHIN: f64 = 0.01;

pub fn find(evidence: &Evidence) -> Option<Finding> {
    // The last burst is what was left over.
    let (rest, blocks) = evidence.bursts.split_last()?;
    let first = blocks.first()?;
    let (size, count) =
        repeated_size(evidence, &blocks[1..]).or_else(|| round_size(evidence, blocks, rest))?;

    let later = &evidence.bursts[1..];
    let fill_ms = sum(later, &|burst| burst.wait) * size / sum(later, &|burst| burst.bytes).max(1.0);
    let cost = largest(later, &Burst::hold).max(fill_ms.min(first.idle));
    let cut = blocks.iter().filter(|burst| burst.cut).count() * 2 > blocks.len();
    if cost < if cut { MIN_EXACT_HOLD_MS } else { NOTICEABLE_MS } {
        return None;
    }

    let mut seen = format!(
        "The body came in blocks of about {} bytes{} ({count} of {} bursts), each taking about {} ms to fill.",
        whole(size),
        if cut { ", cut inside an event" } else { "" },
        evidence.bursts.len(),
        whole(fill_ms),
    );
    let mut advice = advice::choose(evidence.trace, &[NGINX, APACHE, IIS]);
    if !cut && timer_flush::period(evidence).is_some() {
        seen += " The period is steady too, so a flush timer fits as well.";
        advice += " If it is a timer, set the proxy's flush interval to flush at once.";
    }
    let advice = advice::or_compression(evidence.trace, advice);
    let finding = inferred("block-buffer", Place::Path, Some(cost), seen, &advice);
    Some(Finding { block_bytes: Some(whole(size)), ..finding })
}

/// The size that most bursts have, and how many have it.
fn repeated_size(evidence: &Evidence, blocks: &[Burst]) -> Option<(f64, usize)> {
    let size = median(blocks, &|burst| Some(burst.bytes));
    let matching = |fits: &dyn Fn(&Burst) -> bool| {
        let count = blocks.iter().filter(|burst| burst.is_bunched() && fits(burst)).count();
        (count >= 2 && count as f64 >= blocks.len() as f64 * MIN_SHARE).then_some((size, count))
    };
    if size < MIN_BLOCK_BYTES {
        return None;
    }
    // No busy page cuts events at equal distances, so this holds whatever the page did.
    let exact = matching(&|burst| {
        (burst.cut || !evidence.framed) && (burst.bytes - size).abs() <= size * EXACT_WITHIN
    });
    if exact.is_some() && (evidence.framed || is_round(size, 0.0, size * EXACT_WITHIN)) {
        return exact;
    }
    let event = evidence.event_bytes();
    let near = matching(&|burst| !burst.is_masked() && (burst.bytes - size).abs() <= event * 1.1)?;
    // A steady source behind a timer also gives bursts of nearly one size.
    let by_size = match timer_flush::period(evidence) {
        None => near.1 >= 4 || is_round(size, event, event),
        Some(period) => is_round(size, event / 2.0, event) && !period.is_sharp,
    };
    (evidence.framed && by_size).then_some(near)
}

/// A short answer fills a buffer once or twice, so there is only the size itself to go by.
fn round_size(evidence: &Evidence, blocks: &[Burst], rest: &Burst) -> Option<(f64, usize)> {
    let event = evidence.event_bytes();
    let slack = |burst: &Burst| if burst.cut || !evidence.framed { 0.0 } else { event };
    let fits = |burst: &Burst, headers: f64| {
        burst.is_dense() && burst.is_bunched() && !burst.is_masked() && {
            let approximate = evidence.trace.transport == Transport::EventSource;
            is_round(burst.bytes, headers + if approximate { slack(burst) } else { 0.0 }, slack(burst))
        }
    };
    let (size, fit) = match blocks {
        [only] => (only.bytes, only.bytes > 3000.0 && fits(only, HEADER_BYTES) && rest.deltas > 0.0),
        [first, second] => {
            let alike = (second.bytes - first.bytes).abs() <= HEADER_BYTES + slack(first);
            (second.bytes, alike && fits(first, HEADER_BYTES) && fits(second, 0.0))
        }
        _ => return None,
    };
    let rest_is_part = rest.bytes <= size + HEADER_BYTES + event && (rest.is_dense() || rest.deltas < 2.0);
    (fit && rest_is_part).then_some((size, blocks.len()))
}

/// Whether a size is at most `under` below a power of two, or `over` above. 4,000 passes for 4,096, as in Apache.
fn is_round(size: f64, under: f64, over: f64) -> bool {
    (0..8)
        .map(|doublings| f64::from(1 << doublings))
        .any(|k| size >= k * 1000.0 - under && size <= k * 1024.0 + over)
}
