//! How one figure moved.

use super::{MIN_RUNS, Readings, bootstrap};
use crate::report::Sense;
use crate::report::text::number;
use serde::Serialize;

/// Identical builds drift apart by this share from one sitting to the next, however many runs each has.
const LEAST_CHANGE: f64 = 0.03;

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
    /// Whether answers to the same prompt were compared with each other.
    pub paired: bool,
    /// The values behind `a`.
    pub n_a: usize,
    pub n_b: usize,
    /// From 30 to 50 tokens a second this is +66.7. Only times and rates have it.
    pub throughput_percent: Option<f64>,
    /// From 30 to 50 tokens a second this is -40.
    pub waiting_percent: Option<f64>,
    pub verdict: Direction,
}

/// How the second run differs, beyond what chance explains among all the metrics.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Better,
    Worse,
    /// An amount, which is neither good nor bad, changed.
    Different,
    /// The change may be chance, or there are too few runs to tell.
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
    /// None if there is no ratio. `chance` is how often it may call an unchanged figure worse.
    pub(super) fn between(readings: &Readings, sense: Sense, chance: f64) -> Option<Self> {
        let ((a, b), n_a, n_b) = (readings.medians()?, readings.a.len(), readings.b.len());
        let ratio = Some(ratio(a, b)).filter(|ratio| ratio.is_finite())?;
        let shift = readings.shift()?;
        let interval = match shift.paired {
            _ if n_a.min(n_b) < MIN_RUNS => None,
            true => bootstrap::paired_interval(&readings.pairs),
            false => bootstrap::interval(&readings.a, &readings.b),
        };
        let percent = |factor: f64| factor.is_finite().then_some((factor - 1.0) * 100.0);
        let (throughput_percent, waiting_percent) = match sense {
            Sense::Rate => (percent(ratio), percent(1.0 / ratio)),
            Sense::Wait => (percent(1.0 / ratio), percent(ratio)),
            _ => (None, None),
        };
        let is_clear = shift.estimate.abs() > shift.margin(chance).max(LEAST_CHANGE);
        let verdict = match interval.filter(|(low, high)| is_clear && (*low > 1.0 || *high < 1.0)) {
            None => Direction::Unclear,
            Some(_) if sense == Sense::Amount => Direction::Different,
            Some((low, _)) if (low > 1.0) == sense.more_is_better() => Direction::Better,
            Some(_) => Direction::Worse,
        };
        let paired = shift.paired;
        Some(Self { a, b, ratio, interval, paired, n_a, n_b, throughput_percent, waiting_percent, verdict })
    }

    /// Such as "40% shorter" or "3.3 times as long".
    pub fn in_words(&self, sense: Sense) -> String {
        let [more, less, multiple] = match sense {
            Sense::Wait => ["longer", "shorter", "as long"],
            Sense::Rate => ["faster", "slower", "as fast"],
            _ => ["more", "less", "as much"],
        };
        match self.ratio {
            0.995..1.005 => "the same".to_owned(),
            1.995.. => format!("{} times {multiple}", number((self.ratio * 10.0).round() / 10.0)),
            ratio => format!("{:.0}% {}", (ratio - 1.0).abs() * 100.0, if ratio > 1.0 { more } else { less }),
        }
    }
}
