//! Figures over bursts. Each is 0 where there is nothing to go by.

use super::Burst;

pub fn sum(bursts: &[Burst], value: &dyn Fn(&Burst) -> f64) -> f64 {
    bursts.iter().map(value).sum()
}

pub fn largest(bursts: &[Burst], value: &dyn Fn(&Burst) -> f64) -> f64 {
    bursts.iter().map(value).fold(0.0, f64::max)
}

pub fn median(bursts: &[Burst], value: &dyn Fn(&Burst) -> Option<f64>) -> f64 {
    quantile(bursts.iter().filter_map(value).collect(), 0.5)
}

/// Always one of the values, so that a block's size is a size that was seen.
pub fn quantile(mut values: Vec<f64>, share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    let index = (values.len() as f64 * share) as usize;
    values.get(index).or(values.last()).copied().unwrap_or(0.0)
}
