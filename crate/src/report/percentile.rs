use serde::Serialize;

/// With fewer samples beyond a percentile, one more request can move it far.
const STABLE_SAMPLES_BEYOND: usize = 5;

/// One figure over many requests.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Distribution {
    /// The requests that had the figure.
    pub n: usize,
    pub min: f64,
    pub p50: f64,
    pub p75: f64,
    pub p90: f64,
    pub p95: f64,
    pub p99: f64,
    pub max: f64,
    /// Which of p50, p90, p95 and p99 have fewer than five samples beyond them. p75 has five from 18 samples on.
    pub unstable: Vec<String>,
}

impl Distribution {
    pub(super) fn of(sorted: &[f64]) -> Option<Self> {
        let at = |percent| percentile(sorted, percent);
        let unstable =
            [50, 90, 95, 99].into_iter().filter(|&percent| is_unstable(sorted.len(), percent.into()));
        Some(Self {
            n: sorted.len(),
            min: at(0.0)?,
            p50: at(50.0)?,
            p75: at(75.0)?,
            p90: at(90.0)?,
            p95: at(95.0)?,
            p99: at(99.0)?,
            max: at(100.0)?,
            unstable: unstable.map(|percent: u8| format!("p{percent}")).collect(),
        })
    }
}

/// Interpolates linearly between ranks, as NumPy does by default. None without samples, or outside 0 to 100.
pub fn percentile(sorted: &[f64], percent: f64) -> Option<f64> {
    let last = sorted.len().checked_sub(1).filter(|_| (0.0..=100.0).contains(&percent))?;
    let rank = last as f64 * (percent / 100.0);
    let (below, above, share) = (sorted[rank as usize], sorted[(rank as usize + 1).min(last)], rank.fract());
    // Measured from the nearer sample, so that rounding cannot carry it past the other.
    Some(if share < 0.5 { below + (above - below) * share } else { above - (above - below) * (1.0 - share) })
}

pub(super) fn median(sorted: &[f64]) -> Option<f64> {
    percentile(sorted, 50.0)
}

/// "Beyond" is towards the nearer end: above p95, below p5.
pub(super) fn is_unstable(samples: usize, percent: f64) -> bool {
    let last = samples.saturating_sub(1);
    let rank = last as f64 * percent.max(100.0 - percent) / 100.0;
    last - (rank as usize) < STABLE_SAMPLES_BEYOND
}

pub(super) fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_unstable_by(f64::total_cmp);
    values
}
