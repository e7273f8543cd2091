//! Text had arrived and the main thread was free, yet the page did not show it.

use crate::diagnosis::evidence::{Evidence, quantile};
use crate::diagnosis::{inferred, whole};
use crate::record::{Finding, Place};
use crate::trace::{Span, Trace};

/// Well above a frame or two, a 100 ms throttle, or a short fade.
const MIN_LAG_MS: f64 = 250.0;
/// A quarter of the text must be that late: Markdown holds back a link or a table row now and then.
const LATE_QUANTILE: f64 = 0.75;
/// The start is late by itself at this lag.
const MIN_START_LAG_MS: f64 = 500.0;
/// The start is timed this far in, past any white space or markup that shows nothing.
const START_CHARS: u32 = 12;
const SAMPLES: u64 = 200;

pub fn find(evidence: &Evidence) -> Option<Finding> {
    let trace = evidence.trace;
    let (&(_, first_shown), &(_, shown)) = (trace.visible.first()?, trace.visible.last()?);
    let free = |wait: &Span| wait.to - wait.from - evidence.busy.within(wait.from, wait.to);
    let start = waits(trace, &mut [first_shown.min(START_CHARS)].into_iter()).first().map_or(0.0, free);
    let spread = waits(trace, &mut (1..=SAMPLES).map(|n| (u64::from(shown) * n).div_ceil(SAMPLES) as u32));
    let lags: Vec<f64> = spread.iter().map(free).collect();
    let (usual, longest) = (quantile(lags.clone(), LATE_QUANTILE), quantile(lags, 1.0).max(start));
    if usual < MIN_LAG_MS && start < MIN_START_LAG_MS {
        return None;
    }
    let seen = format!(
        "With the main thread free, the first text waited {} ms to be shown, and a quarter of the text {} ms or more.",
        whole(start),
        whole(usual.max(0.0))
    );
    let advice = "Show text as it arrives. Let a typewriter effect speed up when it falls behind, shorten a throttle, \
                  debounce or fade, and do not await the whole body before rendering.";
    Some(inferred("render-lag", Place::Page, Some(longest), seen, advice))
}

/// From arrival to screen, for the characters at these rising positions, counted from 1.
fn waits(trace: &Trace, positions: &mut dyn Iterator<Item = u32>) -> Vec<Span> {
    let mut reads = trace.reads.iter();
    let (mut received, mut from) = (0_u32, 0.0);
    let wait = |position: u32| {
        while received < position.max(1) {
            let read = reads.next()?;
            (received, from) = (received.saturating_add(read.answer_chars), read.at);
        }
        let frame = trace.visible.partition_point(|&(_, shown)| shown < position);
        Some(Span { from, to: trace.visible.get(frame)?.0 })
    };
    positions.map_while(wait).collect()
}
