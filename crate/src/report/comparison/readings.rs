//! One figure's values in both runs.

use crate::report::chance::Shift;
use crate::report::percentile::{median, sorted};
use crate::report::request::{Request, samples, values};
use crate::report::{Metric, Sense};
use std::collections::{HashMap, VecDeque};

/// Runs are paired only if this share of each has a partner. Otherwise the pairs would stand for a part of them.
const LEAST_PAIRED: f64 = 0.8;
/// Pairs matter for the few runs of a probe. Many runs show a change without them.
const MOST_PAIRS: usize = 500;

/// Added to a time before its logarithm is taken. No reader notices less.
pub(super) const OFFSET_MS: f64 = 50.0;

#[derive(PartialEq)]
pub(in crate::report) struct Readings {
    /// Sorted.
    pub a: Vec<f64>,
    pub b: Vec<f64>,
    /// The values of answers to the same prompt.
    pub pairs: Vec<(f64, f64)>,
    offset: f64,
}

impl Readings {
    pub fn of(a: &[&Request], b: &[&Request], metric: Metric) -> Self {
        let offset = match metric.sense() {
            Sense::Wait => OFFSET_MS,
            Sense::Score => 0.1,
            _ => 1.0,
        };
        let (sorted_a, sorted_b) = (samples(a, metric), samples(b, metric));
        let pairs = pairs(values(a, metric), values(b, metric), sorted_a.len().max(sorted_b.len()));
        Self { a: sorted_a, b: sorted_b, pairs, offset }
    }

    /// Of a time that is worked out from a request's figures.
    pub fn of_time(a: &[&Request], b: &[&Request], time: fn(&Request) -> Option<f64>) -> Self {
        let [a, b] = [a, b].map(|side| Vec::from_iter(side.iter().filter_map(|&it| Some((it, time(it)?)))));
        let pairs = pairs(a.iter().copied(), b.iter().copied(), a.len().max(b.len()));
        let [a, b] = [a, b].map(|side| sorted(side.into_iter().map(|(_, ms)| ms)));
        Self { a, b, pairs, offset: OFFSET_MS }
    }

    pub fn medians(&self) -> Option<(f64, f64)> {
        median(&self.a).zip(median(&self.b))
    }

    pub fn shift(&self) -> Option<Shift> {
        Shift::between(&self.a, &self.b, &self.pairs, self.offset)
    }

    /// The shift that a move between these two values would be.
    pub fn size_of_move(&self, from: f64, to: f64) -> f64 {
        ((to + self.offset) / (from + self.offset)).ln()
    }
}

/// Joins the first answer to a prompt in A with the first in B, and so on. `runs` is the size of the larger side.
fn pairs<'a>(
    a: impl Iterator<Item = (&'a Request, f64)>,
    b: impl Iterator<Item = (&'a Request, f64)>,
    runs: usize,
) -> Vec<(f64, f64)> {
    if runs > MOST_PAIRS {
        return Vec::new();
    }
    let mut waiting = HashMap::<_, VecDeque<f64>>::new();
    for (prompt, value) in a.filter_map(|(request, value)| Some((request.prompt?, value))) {
        waiting.entry(prompt).or_default().push_back(value);
    }
    let has_several_prompts = waiting.len() > 1;
    let pairs: Vec<_> = b
        .filter_map(|(request, value)| Some((waiting.get_mut(&request.prompt?)?.pop_front()?, value)))
        .collect();
    if has_several_prompts && pairs.len() as f64 >= runs as f64 * LEAST_PAIRED { pairs } else { Vec::new() }
}
