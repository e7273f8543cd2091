//! Whether a difference is more than chance.

use super::percentile::sorted;
use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::function::factorial::ln_binomial;

/// The share of values that is dropped at each end, so that one run on a busy machine decides nothing.
const TRIMMED: f64 = 0.1;
/// Runs vary by at least this share. Times come in whole frames, so a few runs can agree more closely by luck.
const LEAST_SPREAD: f64 = 0.02;
/// Taken for the spread where there are too few runs to show it. It is that of a busy hosted model.
const ASSUMED_SPREAD: f64 = 0.5;
/// Beyond this, Student's distribution is the normal one.
const MOST_FREEDOM: f64 = 1000.0;
/// Standard errors to spare, for a change to be seen in four tries of five.
const POWER_MARGIN: f64 = 0.84;

/// How far a figure moved from run A to run B, as the logarithm of a ratio.
///
/// It is Yuen's test (Welch's t-test on trimmed means) on logarithms, since waits vary by a factor and not by an amount.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shift {
    pub estimate: f64,
    pub paired: bool,
    error: f64,
    freedom: f64,
    /// Of the side that has fewer.
    runs: usize,
}

/// A trimmed mean, and the square of its standard error.
struct Mean {
    value: f64,
    variance: f64,
    freedom: f64,
}

impl Mean {
    fn of(sorted: &[f64], least_spread: f64) -> Self {
        let cut = (sorted.len() as f64 * TRIMMED) as usize;
        let kept = &sorted[cut..sorted.len() - cut];
        let clamped = || sorted.iter().map(|value| value.clamp(kept[0], kept[kept.len() - 1]));
        let centre = clamped().sum::<f64>() / sorted.len() as f64;
        let squares: f64 = clamped().map(|value| (value - centre).powi(2)).sum();
        let size = kept.len() as f64;
        let spread_squared = (squares / (size - 1.0).max(1.0)).max(least_spread.powi(2));
        Self { value: kept.iter().sum::<f64>() / size, variance: spread_squared / size, freedom: size - 1.0 }
    }
}

impl Shift {
    /// From sorted values, and the `pairs` among them that answered one prompt. `offset` is added to every value,
    /// so that from 1 to 3 ms does not count as a tripling. None if a side is empty.
    pub fn between(a: &[f64], b: &[f64], pairs: &[(f64, f64)], offset: f64) -> Option<Self> {
        let runs = Some(a.len().min(b.len())).filter(|runs| *runs > 0)?;
        let log = |value: f64| (value + offset).ln();
        let [mean_a, mean_b] =
            [a, b].map(|side| Mean::of(&Vec::from_iter(side.iter().copied().map(log)), LEAST_SPREAD));
        let sizes = 1.0 / a.len() as f64 + 1.0 / b.len() as f64;
        let (variance, freedom) = match mean_a.freedom + mean_b.freedom {
            ..2.0 => (ASSUMED_SPREAD.powi(2) * sizes, MOST_FREEDOM),
            // One or two runs cannot show their own spread, so both sides are taken to have the same.
            freedom if runs < 3 => {
                let squares = |mean: &Mean| mean.variance * (mean.freedom + 1.0) * mean.freedom;
                ((squares(&mean_a) + squares(&mean_b)) / freedom * sizes, freedom)
            }
            _ => {
                let variance = mean_a.variance + mean_b.variance;
                let part = |mean: &Mean| mean.variance.powi(2) / mean.freedom;
                (variance, variance.powi(2) / (part(&mean_a) + part(&mean_b)))
            }
        };
        let apart = Self {
            estimate: mean_b.value - mean_a.value,
            paired: false,
            error: variance.sqrt(),
            freedom,
            runs,
        };
        if pairs.len() < 3 {
            return Some(apart);
        }
        let differences = sorted(pairs.iter().map(|&(a, b)| log(b) - log(a)));
        let Mean { value, variance, freedom } = Mean::of(&differences, LEAST_SPREAD * 2f64.sqrt());
        let paired =
            Self { estimate: value, paired: true, error: variance.sqrt(), freedom, runs: pairs.len() };
        // Pairing pays if prompts differ in their times. If they do not, it only halves the evidence.
        Some(if paired.margin(0.001) < apart.margin(0.001) { paired } else { apart })
    }

    /// How far chance alone moves the estimate in one direction, in no more than this share of tries.
    pub fn margin(&self, chance: f64) -> f64 {
        critical(self.freedom, chance) * self.error
    }

    /// About how many runs of each build would show a shift of this size.
    pub fn runs_to_show(&self, size: f64, chance: f64) -> usize {
        let is_enough = |runs: &usize| {
            let growth = *runs as f64 / self.runs as f64;
            (critical(self.freedom * growth, chance) + POWER_MARGIN) * self.error / growth.sqrt() <= size
        };
        let counts = std::iter::successors(Some(self.runs + 1), |runs| Some(runs + runs.div_ceil(10)));
        counts.take(100).find(is_enough).unwrap_or(usize::MAX >> 1)
    }
}

fn critical(freedom: f64, chance: f64) -> f64 {
    StudentsT::new(0.0, 1.0, freedom.min(MOST_FREEDOM))
        .map_or(f64::INFINITY, |it| it.inverse_cdf(1.0 - chance))
}

/// A count out of a total.
pub(super) type Share = (usize, usize);

/// How often chance alone gives `own` so much more than `others`: Fisher's exact test, on one side.
pub(super) fn of_excess(own: Share, others: Share) -> f64 {
    /// Later terms of the sum are too small to matter, even among millions of records.
    const MOST_TERMS: usize = 3000;
    let [hits, total, other_hits, other_total] = [own.0, own.1, others.0, others.1].map(|it| it as u64);
    if hits * other_total <= other_hits * total {
        return 1.0;
    }
    let all_hits = hits + other_hits;
    let ways = ln_binomial(total + other_total, all_hits);
    let exactly = |hits| (ln_binomial(total, hits) + ln_binomial(other_total, all_hits - hits) - ways).exp();
    (hits..=total.min(all_hits)).take(MOST_TERMS).map(exactly).sum()
}

/// About how many runs of each build would show that two shares differ.
pub(super) fn runs_to_show_excess(a: f64, b: f64, chance: f64) -> usize {
    let spread = a * (1.0 - a) + b * (1.0 - b);
    // The second term is the correction for whole counts.
    ((critical(MOST_FREEDOM, chance) + POWER_MARGIN).powi(2) * spread / (b - a).powi(2) + 2.0 / (b - a))
        .ceil() as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tests_agree_with_the_tables() {
        assert!((critical(9.0, 0.025) - 2.262).abs() < 0.001);
        // Fisher's tea tasting: three of four cups right, and all four.
        assert!((of_excess((3, 4), (1, 4)) - 17.0 / 70.0).abs() < 1e-9);
        assert!((of_excess((4, 4), (0, 4)) - 1.0 / 70.0).abs() < 1e-9);
    }
}
