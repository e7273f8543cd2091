//! Bursts at a steady period: something flushes on a timer.

use super::advice;
use crate::diagnosis::evidence::{Burst, Evidence, FIRST_WINDOW_BYTES, ROUND_TRIP_MS, median, quantile};
use crate::diagnosis::{NOTICEABLE_MS, inferred, tenths, whole};
use crate::record::{Finding, Place};

/// A timer's period varies by the network's jitter, and by one delta where the next write starts it.
const JITTER_MS: f64 = 12.0;
const JITTER_SHARE: f64 = 0.04;
/// The source's pauses and lost packets spoil some periods.
const MIN_SHARE: f64 = 0.6;
/// Further than this many periods on, a burst is near a tick by chance.
const MAX_TICKS: f64 = 3.0;
/// A lost packet makes one burst late and the next one early.
const FITS_FOR_EACH_MISFIT: usize = 4;
const ROUND_MS: f64 = 50.0;
const ROUND_WITHIN_MS: f64 = 5.0;
/// Linux holds a corked socket's data for 200 ms, and HAProxy corks unless told not to.
pub const CORK_MS: std::ops::Range<f64> = 190.0..330.0;

pub struct Period {
    pub ms: f64,
    count: usize,
    /// How far it usually strays.
    pub waver_ms: f64,
}

impl Period {
    /// People set timers to round numbers, which a buffer's time to fill is only by chance.
    pub fn is_round(&self) -> bool {
        (self.ms - (self.ms / ROUND_MS).round() * ROUND_MS).abs() <= ROUND_WITHIN_MS
    }

    pub fn is_cork(&self) -> bool {
        CORK_MS.contains(&self.ms)
    }
}

/// The period that most bursts keep, if they are lumps that the page does not explain.
pub fn period(evidence: &Evidence) -> Option<Period> {
    // The close flushes the last burst early.
    let (_, bursts) = evidence.bursts.split_last()?;
    let intervals: Vec<f64> = bursts.windows(2).map(|pair| pair[1].at - pair[0].at).collect();
    let ms = quantile(intervals.clone(), 0.4);
    let delta_ms = ms / median(bursts.get(1..)?, &|burst| Some(burst.deltas)).max(1.0);
    let allowed = JITTER_MS + ms * JITTER_SHARE + (delta_ms / 2.0).min(ms / 8.0);
    // A tick with nothing to send makes no burst.
    let deviation = |interval: &f64| (interval - ms * (interval / ms).round().clamp(1.0, MAX_TICKS)).abs();
    let deviations: Vec<f64> = intervals.iter().map(deviation).collect();
    let count = deviations.iter().filter(|&&deviation| deviation <= allowed).count();

    let steady = count >= 2 && count as f64 >= intervals.len() as f64 * MIN_SHARE;
    let held = evidence.share(&|burst| burst.is_bunched() && !burst.is_masked() && burst.wait >= ms / 2.0);
    // Two or three runs of a fast model can be evenly spaced by chance.
    let lumps = count >= 4 || evidence.share(&|burst| burst.is_lump()) >= MIN_SHARE;
    let waver_ms = quantile(deviations, 0.5);
    // TCP's slow start doubles what it sends on every round trip.
    let doubles =
        |pair: &[Burst]| pair[0].bytes >= FIRST_WINDOW_BYTES && pair[1].bytes >= pair[0].bytes * 1.9;
    let by_tcp = ms <= ROUND_TRIP_MS + JITTER_MS && bursts.windows(2).any(doubles);
    (ms >= NOTICEABLE_MS && !by_tcp && steady && lumps && held >= MIN_SHARE).then_some(Period {
        ms,
        count,
        waver_ms,
    })
}

/// A few random gaps can fall near one period. But a timer holds no event for longer than its period, and lets
/// nothing go between two ticks.
fn fits_stamps(evidence: &Evidence, period: &Period) -> bool {
    let Some(stamps) = &evidence.stamps else { return true };
    let slack = JITTER_MS + period.ms * JITTER_SHARE;
    let misfits = evidence.bursts.windows(2).filter(|pair| {
        let first = stamps.holds.partition_point(|hold| hold.arrived < pair[1].at);
        let is_late = stamps.holds.get(first).is_some_and(|hold| hold.ms > period.ms + slack);
        let is_early =
            pair[1].at - pair[0].at < period.ms - slack && pair[1].end < evidence.trace.end_at - slack;
        // A busy page moves each burst to the end of its own task, and so gives it a period of its own.
        is_late || is_early || pair[1].blocked >= NOTICEABLE_MS
    });
    misfits.count() * FITS_FOR_EACH_MISFIT <= period.count
}

pub fn find(evidence: &Evidence) -> Option<Finding> {
    // Plain text written in large pieces looks just the same.
    let period = period(evidence).filter(|period| evidence.framed && fits_stamps(evidence, period))?;
    let mut seen = format!(
        "Bursts of about {} deltas came every {} ms ({} such periods).",
        whole(median(evidence.output(), &|burst| Some(burst.deltas))),
        whole(period.ms),
        period.count
    );
    if evidence.stamps.is_none() {
        seen += " A backend that writes in batches would look the same.";
    }
    let mut advice = if period.is_cork() { advice::HAPROXY } else { "" }.to_owned();
    advice += " Look for a timer that gathers writes in the backend, in its middleware or in a gateway, and flush \
               after each event.";
    let size = median(evidence.output(), &|burst| Some(burst.bytes));
    let size_spread = median(evidence.output(), &|burst| Some((burst.bytes - size).abs()));
    if size_spread <= evidence.event_bytes() {
        seen += " The bursts are nearly equal in size, as from a buffer that fills.";
    }
    advice += " It may also be a proxy's buffer.";
    advice += &advice::for_buffer(evidence);
    let finding = inferred("timer-flush", Place::Path, Some(period.ms), seen, &advice);
    Some(Finding { period_ms: Some(tenths(period.ms)), ..finding })
}
