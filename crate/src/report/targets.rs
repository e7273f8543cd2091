//! Limits on each request and on a group's figures.

use super::conditions::{count, share};
use super::error::{Error, quoted};
use super::metric::Metric;
use super::percentile::{is_unstable, percentile};
use super::request::{Ending, Request, samples, values};
use serde::Serialize;
use std::collections::BTreeMap;

/// Figures of a whole group, and whether their limit is a minimum.
const TOTALS: [(&str, bool); 5] = [
    ("failure_rate", false),
    ("within_targets", true),
    ("goodput_rps", true),
    ("aggregate_tps", true),
    ("cost_per_accepted_task", false),
];

/// How a group did against one target.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Budget {
    pub target: String,
    pub limit: f64,
    /// Whether the limit is a minimum.
    pub at_least: bool,
    /// Null if it was not measured, which misses.
    pub value: Option<f64>,
    pub met: bool,
    /// A percentile with fewer than five samples beyond it.
    pub unstable: bool,
    /// Set if too few requests had the figure, which misses whatever its value.
    pub shortfall: Option<Shortfall>,
}

/// How few requests a figure rests on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Shortfall {
    pub measured: usize,
    pub requests: usize,
    /// The share that must be measured.
    pub required: f64,
    /// Whether the requests are those of run A, which a ratio rests on too.
    pub in_baseline: bool,
}

/// A figure of a group or a comparison that only its maker can give.
pub(super) enum Figure {
    Total(&'static str),
    Ratio(Metric),
}

enum Subject {
    EachRequest(Metric),
    Percentile(Metric, f64),
    Figure(Figure),
}

struct Target {
    name: String,
    subject: Subject,
    limit: f64,
}

pub(super) struct Targets {
    list: Vec<Target>,
    min_measured: f64,
}

impl Targets {
    pub fn new(limits: &BTreeMap<String, f64>, min_measured: f64) -> Result<Self, Error> {
        let mut targets = Vec::new();
        for (name, &limit) in limits {
            let subject = Subject::named(name).ok_or_else(|| unknown_target(name))?;
            if !limit.is_finite() {
                return Err(Error::new(format!("the target {name} needs a number")));
            }
            targets.push(Target { name: name.clone(), subject, limit });
        }
        let targets = Self { list: targets, min_measured };
        match ["within_targets", "goodput_rps"].into_iter().find(|name| limits.contains_key(*name)) {
            Some(name) if targets.for_each_request().next().is_none() => Err(Error::new(format!(
                "the target {name} needs a target for each request beside it, such as perceived_ms"
            ))),
            _ => Ok(targets),
        }
    }

    fn for_each_request(&self) -> impl Iterator<Item = (Metric, &Target)> {
        self.list.iter().filter_map(|target| match target.subject {
            Subject::EachRequest(metric) => Some((metric, target)),
            _ => None,
        })
    }

    /// How many requests completed and met every target for each request. None if there is no such target.
    pub fn requests_within(&self, requests: &[&Request]) -> Option<usize> {
        let targets: Vec<_> = self
            .for_each_request()
            .map(|(metric, target)| (metric, target.at_least(), target.limit))
            .collect();
        let within = |request: &Request| {
            targets.iter().all(|&(metric, at_least, limit)| meets(request.number(metric.0), at_least, limit))
        };
        (!targets.is_empty()).then(|| requests.iter().filter(|r| r.is_complete() && within(r)).count())
    }

    fn shortfall(&self, requests: &[&Request], metric: Metric, in_baseline: bool) -> Option<Shortfall> {
        let (measured, required) = (values(requests, metric).count(), self.min_measured);
        let shortfall = Shortfall { measured, requests: requests.len(), required, in_baseline };
        (share(measured, requests.len())? < required).then_some(shortfall)
    }

    /// `baseline` is run A of a comparison. `figure` fails for what the caller's kind of report does not have.
    pub fn budgets(
        &self,
        requests: &[&Request],
        baseline: &[&Request],
        figure: &dyn Fn(&Figure) -> Result<Option<f64>, Error>,
    ) -> Result<Vec<Budget>, Error> {
        // Unless told what share or rate is enough, every request must be within its targets.
        let every_request = Target {
            name: "within_targets".to_owned(),
            subject: Subject::Figure(Figure::Total("within_targets")),
            limit: 1.0,
        };
        let implied = self.for_each_request().next().is_some()
            && !self
                .list
                .iter()
                .any(|target| matches!(target.name.as_str(), "within_targets" | "goodput_rps"));
        let mut budgets = Vec::new();
        for target in self.list.iter().chain(implied.then_some(&every_request)) {
            let (value, unstable) = match &target.subject {
                Subject::EachRequest(_) => continue,
                &Subject::Percentile(metric, percent) => {
                    let samples = samples(requests, metric);
                    let is_extreme = percent == 0.0 || percent == 100.0;
                    (percentile(&samples, percent), !is_extreme && is_unstable(samples.len(), percent))
                }
                Subject::Figure(Figure::Total("failure_rate")) => {
                    (share(count(requests, Ending::Failed), requests.len()), false)
                }
                Subject::Figure(Figure::Total("within_targets")) => {
                    (self.requests_within(requests).and_then(|within| share(within, requests.len())), false)
                }
                Subject::Figure(wanted) => (figure(wanted)?, false),
            };
            let (limit, at_least) = (target.limit, target.at_least());
            let shortfall = match target.subject {
                Subject::Percentile(metric, _) => self.shortfall(requests, metric, false),
                Subject::Figure(Figure::Ratio(metric)) => {
                    self.shortfall(requests, metric, false).or_else(|| self.shortfall(baseline, metric, true))
                }
                // The other targets already count a request that was not measured against the group.
                _ => None,
            };
            let met = meets(value, at_least, limit) && shortfall.is_none();
            let unstable = unstable && value.is_some();
            budgets.push(Budget {
                target: target.name.clone(),
                limit,
                at_least,
                value,
                met,
                unstable,
                shortfall,
            });
        }
        Ok(budgets)
    }
}

fn meets(value: Option<f64>, at_least: bool, limit: f64) -> bool {
    value.is_some_and(|value| if at_least { value >= limit } else { value <= limit })
}

impl Target {
    fn at_least(&self) -> bool {
        match self.subject {
            Subject::EachRequest(metric)
            | Subject::Percentile(metric, _)
            | Subject::Figure(Figure::Ratio(metric)) => metric.sense().more_is_better(),
            Subject::Figure(Figure::Total(name)) => TOTALS.contains(&(name, true)),
        }
    }
}

impl Subject {
    fn named(name: &str) -> Option<Self> {
        if let Some((total, _)) = TOTALS.into_iter().find(|(total, _)| *total == name) {
            return Some(Self::Figure(Figure::Total(total)));
        }
        if let Some(metric) = Metric::named(name) {
            return Some(Self::EachRequest(metric));
        }
        // Both the metric (render.fluidity) and the statistic (p99.9) may hold a dot.
        let (metric, statistic) = name
            .match_indices('.')
            .find_map(|(dot, _)| Some((Metric::named(&name[..dot])?, &name[dot + 1..])))?;
        let percent = match statistic {
            "ratio" => return Some(Self::Figure(Figure::Ratio(metric))),
            "min" => 0.0,
            "max" => 100.0,
            _ => {
                statistic.strip_prefix('p')?.parse().ok().filter(|percent| (0.0..=100.0).contains(percent))?
            }
        };
        Some(Self::Percentile(metric, percent))
    }
}

fn unknown_target(name: &str) -> Error {
    let metrics: Vec<_> = Metric::all().map(Metric::name).collect();
    let totals = TOTALS.map(|(total, _)| total).join(", ");
    Error::new(format!(
        "{} is no target. Name a metric, alone or followed by .min, .max or a percentile such as .p95, or one \
         of {totals}. The metrics: {}",
        quoted(name),
        metrics.join(", ")
    ))
}
