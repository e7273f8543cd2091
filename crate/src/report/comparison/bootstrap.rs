//! A percentile bootstrap of the ratio of two medians.

use super::change::ratio;
use crate::report::percentile::{percentile, sorted};
use fastrand::Rng;

/// Leaves 100 resamples beyond each end of the interval.
const RESAMPLES: usize = 4000;
const ENDS_PERCENT: (f64, f64) = (2.5, 97.5);

/// Any fixed number: the same logs must give the same interval.
const SEED: u64 = 1;

/// From sorted values, neither list empty. None if an end is unbounded.
pub(super) fn interval(a: &[f64], b: &[f64]) -> Option<(f64, f64)> {
    // Many counts are the same in every run, and so in every resample.
    if a.first() == a.last() && b.first() == b.last() {
        return ends(std::iter::once(ratio(a[0], b[0])));
    }
    let rng = &mut Rng::with_seed(SEED);
    ends((0..RESAMPLES).map(|_| ratio(resampled_median(a, rng), resampled_median(b, rng))))
}

/// As [`interval`], but answers to one prompt are drawn together.
pub(super) fn paired_interval(pairs: &[(f64, f64)]) -> Option<(f64, f64)> {
    let rng = &mut Rng::with_seed(SEED);
    let (mut a, mut b) = (vec![0.0; pairs.len()], vec![0.0; pairs.len()]);
    ends((0..RESAMPLES).map(|_| {
        for (a, b) in a.iter_mut().zip(&mut b) {
            (*a, *b) = pairs[rng.u32(..pairs.len() as u32) as usize];
        }
        ratio(median_of_unsorted(&mut a), median_of_unsorted(&mut b))
    }))
}

fn median_of_unsorted(values: &mut [f64]) -> f64 {
    let (is_odd, middle) = (values.len() % 2 == 1, values.len() / 2);
    let (below, &mut upper, _) = values.select_nth_unstable_by(middle, f64::total_cmp);
    if is_odd { upper } else { upper.midpoint(below.iter().copied().fold(f64::MIN, f64::max)) }
}

fn ends(ratios: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    let ratios = sorted(ratios);
    let end = |percent| percentile(&ratios, percent).filter(|end| end.is_finite());
    end(ENDS_PERCENT.0).zip(end(ENDS_PERCENT.1))
}

/// The median of n values drawn with replacement, in constant time, so that a million cost as little as ten.
///
/// Drawing a value is drawing a uniform position in the sorted list, and the k-th smallest of n uniform
/// positions follows Beta(k, n + 1 - k). The next is the least of the n - k that lie above it.
fn resampled_median(sorted: &[f64], rng: &mut Rng) -> f64 {
    let (n, k) = (sorted.len(), sorted.len().div_ceil(2));
    let value_at = |position: f64| sorted[((position * n as f64) as usize).min(n - 1)];
    let position = beta(k, n + 1 - k, rng);
    if n % 2 == 1 {
        return value_at(position);
    }
    value_at(position).midpoint(value_at(position + (1.0 - position) * beta(1, n - k, rng)))
}

fn beta(alpha: usize, beta: usize, rng: &mut Rng) -> f64 {
    let (x, y) = (gamma(alpha as f64, rng), gamma(beta as f64, rng));
    x / (x + y)
}

/// Marsaglia and Tsang's rejection method, for a shape of 1 or more.
fn gamma(shape: f64, rng: &mut Rng) -> f64 {
    let d = shape - 1.0 / 3.0;
    loop {
        let x = normal(rng);
        let v = (1.0 + x / (9.0 * d).sqrt()).powi(3);
        if v > 0.0 && rng.f64().ln() < x * x / 2.0 + d * (1.0 - v + v.ln()) {
            return d * v;
        }
    }
}

/// The Box-Muller transform.
fn normal(rng: &mut Rng) -> f64 {
    (-2.0 * (1.0 - rng.f64()).ln()).sqrt() * (std::f64::consts::TAU * rng.f64()).cos()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::percentile::median;

    #[test]
    fn the_shortcut_draws_the_same_medians_as_resampling_does() {
        const DRAWS: usize = 20_000;
        let rng = &mut Rng::with_seed(7);
        for n in [3, 4, 5, 10, 31] {
            let values = sorted((0..n).map(|_| rng.f64()));
            let direct = sorted((0..DRAWS).map(|_| resampled_median(&values, rng)));
            let resample = |_| median(&sorted((0..n).map(|_| values[rng.usize(..n)]))).unwrap();
            let literal = sorted((0..DRAWS).map(resample));
            for limit in literal.iter().step_by(DRAWS / 100) {
                let below = |medians: &[f64]| medians.partition_point(|median| *median <= limit + 1e-12);
                assert!(below(&direct).abs_diff(below(&literal)) < DRAWS / 50, "{n} values, at {limit}");
            }
        }
    }
}
