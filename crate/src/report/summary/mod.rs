//! Many requests in a few figures.

mod tasks;
mod throughput;

pub use tasks::Tasks;
pub use throughput::SteadyState;

use super::conditions::{self, Conditions, count, share};
use super::findings::TrustedAdvice;
use super::paths::{self, PathVerdict};
use super::request::{Ending, distributions};
use super::run::{Members, Run};
use super::targets::{Budget, Targets};
use super::{Distribution, Error, FindingTotal, Metric, Options};
use crate::record::GaugeRecord;
use serde::Serialize;
use std::collections::BTreeMap;
use tasks::Spending;

/// The requests that share a key. Background requests and the warm-up are in no figure, and a record
/// that was sent twice counts once.
///
/// Later releases may add fields to it and to its parts.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Group {
    pub key: BTreeMap<String, Option<String>>,
    pub requests: usize,
    /// Questions, each with all the requests that answer it. A turn is in the group of its last request.
    pub turns: usize,
    /// Turns that ended with no answer. One whose retry worked did not fail.
    pub failed_turns: usize,
    /// How many requests there were before sampling, estimated from each record's `sample_rate`.
    pub estimated_requests: f64,
    /// The share of the turns that have a screen time, from 0 to 1.
    pub measured: Option<f64>,
    /// Errors and truncated responses.
    pub failures: usize,
    pub aborted: usize,
    /// Requests left out as the warm-up.
    pub warmup: usize,
    /// By field name. A figure that no request had is absent.
    pub metrics: BTreeMap<String, Distribution>,
    /// All output tokens, from the first request's start to the last response's end. Capacity, not reading speed.
    pub aggregate_tps: Option<f64>,
    pub steady_state: Option<SteadyState>,
    /// The share of turns that completed and met every target that has no percentile.
    pub within_targets: Option<f64>,
    /// Those turns per second.
    pub goodput_rps: Option<f64>,
    /// Those whose last attempt is in this group.
    pub tasks: Option<Tasks>,
    /// The cost of every request, retries and rejected tasks included, per accepted task.
    pub cost_per_accepted_task: Option<f64>,
    pub budgets: Vec<Budget>,
    /// What made readers wait, costliest first.
    pub findings: Vec<FindingTotal>,
    /// A verdict for each of its endpoints, from that endpoint's requests in all groups.
    pub paths: Vec<PathVerdict>,
    pub conditions: Conditions,
    /// What else a reader of the figures should know.
    pub notes: Vec<String>,
}

/// Summarises records by group, in the order of the groups' keys.
pub fn summarize(records: &[GaugeRecord], options: &Options) -> Result<Vec<Group>, Error> {
    Run::of(records, options)?.summarize()
}

impl Run {
    /// As [`summarize`].
    pub fn summarize(&self) -> Result<Vec<Group>, Error> {
        self.targets.refuse_ratios()?;
        self.summarize_groups(&self.groups()?, &self.targets)
    }

    pub(super) fn summarize_groups(
        &self,
        groups: &[Members],
        targets: &Targets,
    ) -> Result<Vec<Group>, Error> {
        let spending = tasks::by_group(groups, &self.prices);
        let paths = paths::by_endpoint(groups.iter().flat_map(|group| group.requests.iter().copied()));
        let trusted = self.advice.trusted(groups);
        groups
            .iter()
            .zip(spending)
            .map(|(members, spending)| self.group(members, spending, &paths, targets, &trusted))
            .collect()
    }

    fn group(
        &self,
        members: &Members,
        spending: Spending,
        paths: &BTreeMap<&str, PathVerdict>,
        targets: &Targets,
        trusted: &TrustedAdvice,
    ) -> Result<Group, Error> {
        let requests = &members.requests;
        let conditions = Conditions::of(requests, members.shared_labels.clone());
        let mut notes = conditions::notes(requests, members.copies, &conditions);
        notes.extend_from_slice(&members.set_aside);
        let turns = conditions::count_turns(requests);
        let seconds =
            conditions::window(requests).map(|(from, to)| (to - from) / 1000.0).filter(|s| *s > 0.0);
        let aggregate_tps = throughput::output_tokens(requests, &mut notes).zip(seconds).map(|(n, s)| n / s);
        let within = targets.turns_within(requests);
        let goodput_rps = within.zip(seconds).map(|(within, seconds)| within as f64 / seconds);
        let cost_per_accepted_task =
            if self.prices.is_empty() { None } else { spending.per_accepted_task(&mut notes) };
        let mut budgets = targets.budgets(requests, &[], &|total| match total {
            "aggregate_tps" => Ok(aggregate_tps),
            "goodput_rps" => Ok(goodput_rps),
            _ => Ok(cost_per_accepted_task),
        })?;
        // A group whose turns were all warm-up, or ended in another group, has nothing to hold to a target.
        budgets.retain(|_| turns > 0);
        let has_turns = requests.iter().any(|request| request.has_turn());
        let metrics: Vec<_> = Metric::all().filter(|metric| has_turns || !metric.is_of_turn()).collect();
        Ok(Group {
            key: members.key.clone(),
            requests: requests.len(),
            turns,
            failed_turns: conditions::failed_turns(requests),
            estimated_requests: conditions::estimated_requests(requests),
            measured: conditions::measured(requests),
            failures: count(requests, Ending::Failed),
            aborted: count(requests, Ending::Aborted),
            warmup: members.warmup,
            metrics: distributions(requests, &metrics),
            aggregate_tps,
            steady_state: throughput::steady_state(requests),
            within_targets: within.and_then(|within| share(within, turns)),
            goodput_rps,
            tasks: (spending.tasks.count > 0).then_some(spending.tasks),
            cost_per_accepted_task,
            budgets,
            findings: members.examples.totals(requests, trusted),
            paths: conditions
                .workload
                .endpoints
                .keys()
                .filter_map(|name| paths.get(name.as_str()))
                .cloned()
                .collect(),
            conditions,
            notes,
        })
    }
}
