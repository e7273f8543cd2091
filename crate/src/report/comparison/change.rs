//! How one figure moved.

use super::{MIN_RUNS, bootstrap};
use crate::report::Sense;
use crate::report::percentile::median;
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Change {
    /// The first run's median.
    pub a: f64,
    pub b: f64,
    /// b / a.
    pub ratio: f64,
    /// Of the ratio: 95%, by a seeded bootstrap. Null if a side has under three values, or too many are 0.
    pub interval: Option<(f64, f64)>,
    /// The values behind `a`.
    pub n_a: usize,
    pub n_b: usize,
    /// From 30 to 50 tokens a second this is +66.7. Only times and rates have it.
    pub throughput_percent: Option<f64>,
    /// From 30 to 50 tokens a second this is -40.
    pub waiting_percent: Option<f64>,
    pub verdict: Verdict,
}

/// What the interval says of the second run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Better,
    Worse,
    /// An amount, which is neither good nor bad, changed.
    Different,
    /// The interval includes 1, or there is none.
    Unclear,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Medians {
    pub a: Option<f64>,
    pub b: Option<f64>,
}

/// Zero to zero is no change.
pub(super) fn ratio(a: f64, b: f64) -> f64 {
    if a == b { 1.0 } else { b / a }
}

impl Change {
    /// From sorted values. None if there is no ratio.
    pub(super) fn between(values_a: &[f64], values_b: &[f64], sense: Sense) -> Option<Self> {
        let (a, b, n_a, n_b) = (median(values_a)?, median(values_b)?, values_a.len(), values_b.len());
        let ratio = Some(ratio(a, b)).filter(|ratio| ratio.is_finite())?;
        let interval = if n_a.min(n_b) >= MIN_RUNS { bootstrap::interval(values_a, values_b) } else { None };
        let percent = |factor: f64| factor.is_finite().then_some((factor - 1.0) * 100.0);
        let (throughput_percent, waiting_percent) = match sense {
            Sense::Rate => (percent(ratio), percent(1.0 / ratio)),
            Sense::Wait => (percent(1.0 / ratio), percent(ratio)),
            _ => (None, None),
        };
        let verdict = match interval.filter(|(low, high)| *low > 1.0 || *high < 1.0) {
            None => Verdict::Unclear,
            Some(_) if sense == Sense::Amount => Verdict::Different,
            Some((low, _)) if (low > 1.0) == sense.more_is_better() => Verdict::Better,
            Some(_) => Verdict::Worse,
        };
        Some(Self { a, b, ratio, interval, n_a, n_b, throughput_percent, waiting_percent, verdict })
    }

    /// Such as "67% more throughput, 40% less waiting".
    pub fn in_words(&self, sense: Sense) -> String {
        let phrase = |percent: Option<f64>, more: &str, less: &str| {
            percent
                .map(|percent| format!("{:.0}% {}", percent.abs(), if percent < 0.0 { less } else { more }))
        };
        let waiting = phrase(self.waiting_percent, "more waiting", "less waiting");
        let phrases = match sense {
            _ if self.ratio == 1.0 => return "the same".to_owned(),
            Sense::Rate => [phrase(self.throughput_percent, "more throughput", "less throughput"), waiting],
            Sense::Wait => [waiting, phrase(self.throughput_percent, "faster", "slower")],
            _ => [phrase(Some((self.ratio - 1.0) * 100.0), "more", "less"), None],
        };
        phrases.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}
