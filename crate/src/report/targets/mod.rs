//! Limits on each turn and on a group's figures.

mod budget;

pub use budget::{Budget, Shortfall, TurnLimit};

use super::comparison::{DOUBT, FALSE_ALARMS, Readings};
use super::conditions::{count_turns, failed_turns, share};
use super::error::{Error, quoted};
use super::metric::Metric;
use super::percentile::{is_unstable, percentile};
use super::request::{Request, samples, turns, values};
use std::collections::BTreeMap;

/// Figures of a whole group, and whether their limit is a minimum.
const TOTALS: [(&str, bool); 5] = [
    ("failure_rate", false),
    ("within_targets", true),
    ("goodput_rps", true),
    ("aggregate_tps", true),
    ("cost_per_accepted_task", false),
];

/// No number of runs can rule out a smaller change, whatever the limit.
const LEAST_TOLERATED: f64 = 0.03;

#[derive(Clone, Copy)]
enum Subject {
    EachTurn(Metric),
    Percentile(Metric, f64),
    Total(&'static str),
    Ratio(Metric),
}

#[derive(Clone)]
struct Target {
    name: String,
    subject: Subject,
    limit: f64,
}

pub(super) struct Targets {
    list: Vec<Target>,
    pub min_measured: f64,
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
            Some(name) if targets.for_each_turn().next().is_none() => Err(Error::new(format!(
                "the target {name} needs a target without a percentile beside it, such as perceived_ms"
            ))),
            _ => Ok(targets),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// Those that one run is held to, and the ratios, which need a baseline.
    pub fn split(&self) -> (Self, Self) {
        let (ratios, own) = self.list.iter().cloned().partition(Target::is_ratio);
        (Self { list: own, ..*self }, Self { list: ratios, ..*self })
    }

    pub fn refuse_ratios(&self) -> Result<(), Error> {
        match self.list.iter().find(|target| target.is_ratio()) {
            Some(ratio) => Err(Error::new(format!("the target {} needs two runs to compare", ratio.name))),
            None => Ok(()),
        }
    }

    fn for_each_turn(&self) -> impl Iterator<Item = (Metric, &Target)> {
        self.list.iter().filter_map(|target| match target.subject {
            Subject::EachTurn(metric) => Some((metric, target)),
            _ => None,
        })
    }

    /// How many turns completed and met every target for each turn. None if there is no such target.
    pub fn turns_within(&self, requests: &[&Request]) -> Option<usize> {
        self.for_each_turn().next()?;
        let is_within = |turn: &&&Request| {
            self.for_each_turn().all(|(metric, target)| target.is_met_by(figure_of_answered(turn, metric)))
        };
        Some(turns(requests).iter().filter(is_within).count())
    }

    fn turn_limits(&self, requests: &[&Request]) -> Vec<TurnLimit> {
        let turns = turns(requests);
        let limit = |(metric, target): (Metric, &Target)| {
            let figures = || turns.iter().map(move |turn| figure_of_answered(turn, metric));
            TurnLimit {
                target: target.name.clone(),
                limit: target.limit,
                at_least: target.at_least(),
                worst: figures().flatten().reduce(if target.at_least() { f64::min } else { f64::max }),
                missed: figures().filter(|figure| !target.is_met_by(*figure)).count(),
                unmeasured: figures().filter(Option::is_none).count(),
                turns: turns.len(),
            }
        };
        self.for_each_turn().map(limit).collect()
    }

    /// A request that only called a tool, or was tried again, need not have the figure.
    fn shortfall(&self, requests: &[&Request], metric: Metric, in_baseline: bool) -> Option<Shortfall> {
        let (measured, required) = (values(requests, metric).count(), self.min_measured);
        let earlier_steps = values(requests, metric).filter(|(request, _)| !request.ends_turn()).count();
        let requests = count_turns(requests) + earlier_steps;
        (share(measured, requests)? < required).then_some(Shortfall {
            measured,
            requests,
            required,
            in_baseline,
        })
    }

    /// `baseline` is run A of a comparison. `total` gives the figures of a whole group, or fails if there is none.
    pub fn budgets(
        &self,
        requests: &[&Request],
        baseline: &[&Request],
        total: &dyn Fn(&str) -> Result<Option<f64>, Error>,
    ) -> Result<Vec<Budget>, Error> {
        // Unless told what share or rate is enough, every turn must be within its targets.
        let every_turn = Target {
            name: "within_targets".to_owned(),
            subject: Subject::Total("within_targets"),
            limit: 1.0,
        };
        let implied = self.for_each_turn().next().is_some()
            && !self
                .list
                .iter()
                .any(|target| matches!(target.name.as_str(), "within_targets" | "goodput_rps"));
        let share_of_turns = |part: usize| share(part, count_turns(requests));
        let mut budgets = Vec::new();
        for target in self.list.iter().chain(implied.then_some(&every_turn)) {
            let mut budget = match target.subject {
                Subject::EachTurn(_) => continue,
                Subject::Percentile(metric, percent) => {
                    let samples = samples(requests, metric);
                    let is_extreme = percent == 0.0 || percent == 100.0;
                    Budget {
                        unstable: !samples.is_empty() && !is_extreme && is_unstable(samples.len(), percent),
                        shortfall: self.shortfall(requests, metric, false),
                        ..target.judge(percentile(&samples, percent))
                    }
                }
                Subject::Ratio(metric) => Budget {
                    shortfall: (self.shortfall(requests, metric, false))
                        .or_else(|| self.shortfall(baseline, metric, true)),
                    ..self.judge_ratio(target, &Readings::of(baseline, requests, metric))
                },
                // The totals need no shortfall, since they count a turn that was not measured against the group.
                Subject::Total("failure_rate") => target.judge(share_of_turns(failed_turns(requests))),
                Subject::Total("within_targets") => Budget {
                    turn_limits: self.turn_limits(requests),
                    ..target.judge(self.turns_within(requests).and_then(share_of_turns))
                },
                Subject::Total(name) => target.judge(total(name)?),
            };
            budget.met &= budget.shortfall.is_none();
            budgets.push(budget);
        }
        Ok(budgets)
    }

    /// A ratio beyond its limit misses only if the change is also beyond chance. Otherwise identical builds would.
    fn judge_ratio(&self, target: &Target, readings: &Readings) -> Budget {
        let medians = readings.medians();
        let ratio = medians.map(|(a, b)| if a == b { 1.0 } else { b / a });
        let budget = Budget { medians, ..target.judge(ratio.filter(|ratio| ratio.is_finite())) };
        let (Some((a, _)), Some(shift)) = (medians, readings.shift()) else { return budget };
        let towards_worse = if target.at_least() { -1.0 } else { 1.0 };
        let (change, tolerated) =
            (shift.estimate * towards_worse, readings.size_of_move(a, a * target.limit) * towards_worse);
        let chance = FALSE_ALARMS / self.list.iter().filter(|target| target.is_ratio()).count() as f64;
        // A limit that demands an improvement is not met by doubt.
        let demands_improvement = (target.limit - 1.0) * towards_worse < 0.0;
        let is_settled = match budget.met {
            true => change + shift.margin(DOUBT) <= tolerated.max(LEAST_TOLERATED),
            false => change > shift.margin(chance),
        };
        if is_settled || demands_improvement || budget.value.is_none() {
            return budget;
        }
        let runs_needed = shift.runs_to_show(change.max(tolerated).max(LEAST_TOLERATED), chance);
        Budget { met: true, runs_needed: Some(runs_needed), ..budget }
    }
}

/// A figure of a turn that completed. One about a request is that of the turn's last request.
fn figure_of_answered(turn: &Request, metric: Metric) -> Option<f64> {
    turn.turn_figure(metric.0).filter(|_| turn.is_complete() && !turn.fails_turn())
}

impl Target {
    fn is_ratio(&self) -> bool {
        matches!(self.subject, Subject::Ratio(_))
    }

    fn at_least(&self) -> bool {
        match self.subject {
            Subject::EachTurn(metric) | Subject::Percentile(metric, _) | Subject::Ratio(metric) => {
                metric.sense().more_is_better()
            }
            Subject::Total(name) => TOTALS.contains(&(name, true)),
        }
    }

    fn is_met_by(&self, value: Option<f64>) -> bool {
        value.is_some_and(|value| if self.at_least() { value >= self.limit } else { value <= self.limit })
    }

    fn judge(&self, value: Option<f64>) -> Budget {
        Budget {
            target: self.name.clone(),
            limit: self.limit,
            at_least: self.at_least(),
            value,
            met: self.is_met_by(value),
            ..Budget::default()
        }
    }
}

impl Subject {
    fn named(name: &str) -> Option<Self> {
        if let Some((total, _)) = TOTALS.into_iter().find(|(total, _)| *total == name) {
            return Some(Self::Total(total));
        }
        if let Some(metric) = Metric::named(name) {
            return Some(Self::EachTurn(metric));
        }
        // Both the metric (render.fluidity) and the statistic (p99.9) may hold a dot.
        let (metric, statistic) = name
            .match_indices('.')
            .find_map(|(dot, _)| Some((Metric::named(&name[..dot])?, &name[dot + 1..])))?;
        let percent = match statistic {
            "ratio" => return Some(Self::Ratio(metric)),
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
