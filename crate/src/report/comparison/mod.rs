//! Did the change help?

mod bootstrap;
mod caveats;
mod change;
mod gate;
mod readings;

pub use change::{Change, Direction, Medians};
pub use gate::{Check, CheckStatus};
pub(super) use gate::{DOUBT, FALSE_ALARMS};
pub(super) use readings::Readings;

use super::conditions::{self, Conditions, count};
use super::percentile::median;
use super::request::{Ending, Request, sort_by_start};
use super::run::{Load, Members, Run};
use super::targets::{Budget, Targets};
use super::{Error, FindingTotal, Metric, Options, findings};
use crate::record::GaugeRecord;
use serde::Serialize;
use std::collections::BTreeMap;

/// With fewer, resampling says nothing of the spread.
const MIN_RUNS: usize = 3;

/// How often identical runs may show any metric as better or worse. The metrics share it equally, in both directions.
const FALSE_CHANGES: f64 = 0.05;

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
    /// What the default gate makes of the second run: the wait, the page's share of it, freezes and failures.
    pub checks: Vec<Check>,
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
    pub turns: usize,
    pub failed_turns: usize,
    /// The share of the turns that have a screen time.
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
        self.compare_by(b, &b.targets)
    }

    pub(super) fn compare_by(&self, run_b: &Run, targets: &Targets) -> Result<Comparison, Error> {
        let (a, b) = (self.groups()?, run_b.groups()?);
        let (load_a, load_b) = loads_to_compare(&a, &b);
        let (a, b) = (Chosen::new(self, &a, load_a), Chosen::new(run_b, &b, load_b));
        let checks = gate::checks(&a.requests, &b.requests);
        let has_turns = a.requests.iter().chain(&b.requests).any(|request| request.has_turn());
        let chance = FALSE_CHANGES / 2.0 / Metric::all().count() as f64;
        let (mut metrics, mut without_ratio) = (BTreeMap::new(), BTreeMap::new());
        for metric in Metric::all().filter(|metric| has_turns || !metric.is_of_turn()) {
            let (name, readings) = (metric.name().to_owned(), Readings::of(&a.requests, &b.requests, metric));
            if let Some(mut change) = Change::between(&readings, metric.sense(), chance) {
                // The gate asks fewer questions, so it can be sure sooner, and the two must not disagree.
                let is_failed = |check: &Check| check.metric == name && check.status == CheckStatus::Worse;
                if change.interval.is_some() && checks.iter().any(is_failed) {
                    change.verdict = Direction::Worse;
                }
                metrics.insert(name, change);
            } else if !(readings.a.is_empty() && readings.b.is_empty()) {
                without_ratio.insert(name, Medians { a: median(&readings.a), b: median(&readings.b) });
            }
        }
        let budgets = targets.budgets(&b.requests, &a.requests, &|total| {
            Err(Error::new(format!("the target {total} is for a report of one run")))
        })?;
        Ok(Comparison {
            headline: HEADLINES.into_iter().find(|name| metrics.contains_key(*name)).map(String::from),
            caveats: caveats::between(&a, &b),
            metrics,
            without_ratio,
            checks,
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
    fn new(run: &Run, groups: &[Members<'a>], load: Load) -> Self {
        let (kept, others): (Vec<_>, Vec<_>) = groups.iter().partition(|group| group.load == load);
        let mut requests: Vec<_> = kept.iter().flat_map(|group| group.requests.iter().copied()).collect();
        sort_by_start(&mut requests);
        let mut labels = kept.first().map(|group| group.shared_labels.clone()).unwrap_or_default();
        labels.retain(|key, value| kept.iter().all(|group| group.shared_labels.get(key) == Some(value)));
        let conditions = Conditions::of(&requests, labels);
        let trusted = run.advice.trusted(groups);
        let mut notes =
            conditions::notes(&requests, kept.iter().map(|group| group.copies).sum(), &conditions);
        notes.extend(groups.iter().flat_map(|group| group.set_aside.iter().cloned()));
        let side = Side {
            requests: requests.len(),
            turns: conditions::count_turns(&requests),
            failed_turns: conditions::failed_turns(&requests),
            measured: conditions::measured(&requests),
            failures: count(&requests, Ending::Failed),
            aborted: count(&requests, Ending::Aborted),
            warmup: kept.iter().map(|group| group.warmup).sum(),
            findings: findings::merged(
                kept.iter().flat_map(|group| group.examples.totals(&group.requests, &trusted)),
            ),
            notes,
            conditions,
        };
        Self { requests, side, load, set_aside: others.iter().map(|group| group.requests.len()).sum() }
    }
}
