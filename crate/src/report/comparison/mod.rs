//! Did the change help?

mod bootstrap;
mod caveats;
mod change;

pub use change::{Change, Medians, Verdict};

use super::conditions::{self, Conditions, count};
use super::percentile::median;
use super::request::{Ending, Request, samples};
use super::run::{Load, Members, Run};
use super::targets::{Budget, Figure};
use super::{Error, FindingTotal, Metric, Options, findings};
use crate::record::GaugeRecord;
use serde::Serialize;
use std::collections::BTreeMap;

/// With fewer, resampling says nothing of the spread.
const MIN_RUNS: usize = 3;

/// The wait for the first text, from the whole of it to its part on the network.
const HEADLINES: [&str; 3] = ["perceived_ms", "first_visible_ms", "first_answer_ms"];

/// Later releases may add fields to it and to its parts.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Comparison {
    /// The metric that says whether readers wait less: `perceived_ms`, or the nearest to it that both runs have.
    pub headline: Option<String>,
    /// What differs between the two runs and makes them unlike: prompts, lengths, token source, load.
    pub caveats: Vec<String>,
    /// By field name.
    pub metrics: BTreeMap<String, Change>,
    /// Figures that only one run has, or that rose from a median of 0.
    pub without_ratio: BTreeMap<String, Medians>,
    /// How the second run did against its targets.
    pub budgets: Vec<Budget>,
    pub a: Side,
    pub b: Side,
}

/// One of the two runs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Side {
    pub requests: usize,
    /// The share of them that have a screen time.
    pub measured: Option<f64>,
    pub failures: usize,
    pub aborted: usize,
    /// Requests left out as the warm-up.
    pub warmup: usize,
    pub findings: Vec<FindingTotal>,
    pub conditions: Conditions,
    pub notes: Vec<String>,
}

/// Compares the medians of run `b` with those of run `a`. For a warm-up or targets, use [`Run::compare`].
pub fn compare(a: &[GaugeRecord], b: &[GaugeRecord]) -> Result<Comparison, Error> {
    let options = Options::default();
    Run::of(a, &options)?.compare(&Run::of(b, &options)?)
}

/// The requests that stand for a run.
struct Chosen<'a> {
    requests: Vec<&'a Request>,
    side: Side,
    load: Load,
    /// Requests under the other load.
    set_aside: usize,
}

impl Run {
    /// As [`compare`], with this run as `a`. The targets are those of `b`.
    pub fn compare(&self, b: &Run) -> Result<Comparison, Error> {
        let targets = &b.targets;
        let (a, b) = (self.groups()?, b.groups()?);
        let (load_a, load_b) = loads_to_compare(&a, &b);
        let (a, b) = (Chosen::new(&a, load_a), Chosen::new(&b, load_b));
        let (mut metrics, mut without_ratio) = (BTreeMap::new(), BTreeMap::new());
        for metric in Metric::all() {
            let (name, a, b) =
                (metric.name().to_owned(), samples(&a.requests, metric), samples(&b.requests, metric));
            if let Some(change) = Change::between(&a, &b, metric.sense()) {
                metrics.insert(name, change);
            } else if !(a.is_empty() && b.is_empty()) {
                without_ratio.insert(name, Medians { a: median(&a), b: median(&b) });
            }
        }
        let budgets = targets.budgets(&b.requests, &a.requests, &|figure| match figure {
            Figure::Ratio(metric) => Ok(metrics.get(metric.name()).map(|change| change.ratio)),
            Figure::Total(name) => Err(Error::new(format!("the target {name} is for a report of one run"))),
        })?;
        Ok(Comparison {
            headline: HEADLINES.into_iter().find(|name| metrics.contains_key(*name)).map(String::from),
            caveats: caveats::between(&a, &b),
            metrics,
            without_ratio,
            budgets,
            a: a.side,
            b: b.side,
        })
    }
}

/// Requests that ran alone are never pooled with loaded ones, so each run gives one kind:
/// the kind of which both have most, or else the only one that it has.
fn loads_to_compare(a: &[Members], b: &[Members]) -> (Load, Load) {
    let size = |groups: &[Members], load| -> usize {
        groups.iter().filter(|group| group.load == load).map(|group| group.requests.len()).sum()
    };
    let commonest = |size: &dyn Fn(Load) -> usize| {
        [Load::Loaded, Load::Alone].into_iter().filter(|load| size(*load) > 0).max_by_key(|load| size(*load))
    };
    let shared = commonest(&|load| size(a, load).min(size(b, load)));
    let choose = |groups| shared.or_else(|| commonest(&|load| size(groups, load))).unwrap_or(Load::Alone);
    (choose(a), choose(b))
}

impl<'a> Chosen<'a> {
    fn new(groups: &[Members<'a>], load: Load) -> Self {
        let (kept, others): (Vec<_>, Vec<_>) = groups.iter().partition(|group| group.load == load);
        let requests: Vec<_> = kept.iter().flat_map(|group| group.requests.iter().copied()).collect();
        let mut labels = kept.first().map(|group| group.shared_labels.clone()).unwrap_or_default();
        labels.retain(|key, value| kept.iter().all(|group| group.shared_labels.get(key) == Some(value)));
        let conditions = Conditions::of(&requests, labels);
        let side = Side {
            requests: requests.len(),
            measured: conditions::measured(&requests),
            failures: count(&requests, Ending::Failed),
            aborted: count(&requests, Ending::Aborted),
            warmup: kept.iter().map(|group| group.warmup).sum(),
            findings: findings::merged(kept.iter().flat_map(|group| group.examples.totals(&group.requests))),
            notes: conditions::notes(&requests, kept.iter().map(|group| group.copies).sum(), &conditions),
            conditions,
        };
        Self { requests, side, load, set_aside: others.iter().map(|group| group.requests.len()).sum() }
    }
}
