//! What made readers wait, added up over many requests.

use super::Group;
use super::fields::Found;
use super::request::Request;
use super::run::Members;
use super::verdict::general_advice;
use crate::record::Place;
use serde::Serialize;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

/// How many records must give the same advice: one for each ten in the log, and at most three.
const QUORUM: usize = 3;
const REQUESTS_PER_VOTE: usize = 10;

/// The findings of one kind.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct FindingTotal {
    pub kind: String,
    #[serde(rename = "where")]
    pub place: Option<Place>,
    /// The requests that had it, failed ones included.
    pub requests: usize,
    /// The sum of its `cost_ms`. Null if none had a cost.
    pub total_cost_ms: Option<f64>,
    /// The cost of the costliest one.
    pub worst_cost_ms: Option<f64>,
    /// Of the costliest one among those that gave `advice`.
    pub evidence: String,
    /// What most of them advise. If too few records agree, it is general advice, and there is no evidence.
    pub advice: String,
}

/// The findings of all these groups together, costliest first.
pub fn costliest_findings(groups: &[Group]) -> Vec<FindingTotal> {
    merged(groups.iter().flat_map(|group| group.findings.iter().cloned()))
}

pub(super) fn merged(totals: impl Iterator<Item = FindingTotal>) -> Vec<FindingTotal> {
    let mut by_kind = BTreeMap::<String, FindingTotal>::new();
    for mut total in totals {
        if let Some(other) = by_kind.remove(&total.kind) {
            let requests = total.requests + other.requests;
            let total_cost_ms = add(total.total_cost_ms, other.total_cost_ms);
            let worst_cost_ms = greater(total.worst_cost_ms, other.worst_cost_ms);
            // The words are those of the group that has the finding most often.
            let rank = |it: &FindingTotal| (!it.evidence.is_empty(), it.requests, it.worst_cost_ms);
            let words = if rank(&total) > rank(&other) { total } else { other };
            total = FindingTotal { requests, total_cost_ms, worst_cost_ms, ..words };
        }
        by_kind.insert(total.kind.clone(), total);
    }
    let mut totals: Vec<_> = by_kind.into_values().collect();
    let cost = |total: &FindingTotal| total.total_cost_ms.unwrap_or(0.0);
    totals.sort_by(|a, b| cost(b).total_cmp(&cost(a)).then(b.requests.cmp(&a.requests)));
    totals
}

fn greater(a: Option<f64>, b: Option<f64>) -> Option<f64> {
    if b > a { b } else { a }
}

fn add(a: Option<f64>, b: Option<f64>) -> Option<f64> {
    a.into_iter().chain(b).reduce(|a, b| a + b).map(crate::metrics::tenth)
}

/// One wording of a finding's advice.
type Wording = Rc<str>;

/// A collector takes records from any browser, so a report prints a record's words only if others agree with them.
#[derive(Default)]
pub(super) struct AdviceVotes(HashMap<Wording, usize>);

/// The wordings that enough records gave.
pub(super) struct TrustedAdvice(HashSet<Wording>);

impl AdviceVotes {
    pub fn count(&mut self, found: &Found) -> Wording {
        let advice = found.advice.as_deref().unwrap_or_default();
        let wording = self.0.get_key_value(advice).map_or_else(|| advice.into(), |(known, _)| known.clone());
        *self.0.entry(wording.clone()).or_default() += 1;
        wording
    }

    /// In a log as short as a probe's, one record is enough.
    pub fn trusted(&self, groups: &[Members]) -> TrustedAdvice {
        let requests: usize = groups.iter().map(|group| group.requests.len()).sum();
        let quorum = requests.div_ceil(REQUESTS_PER_VOTE).min(QUORUM);
        TrustedAdvice(
            self.0.iter().filter(|(_, votes)| **votes >= quorum).map(|(it, _)| it.clone()).collect(),
        )
    }
}

struct Example {
    start_ms: Option<f64>,
    cost_ms: Option<f64>,
    place: Option<Place>,
    evidence: String,
}

/// The findings of one kind that gave the same advice.
#[derive(Default)]
struct Alike {
    findings: usize,
    costliest: Vec<Example>,
}

/// The words of a group's costliest findings, by kind and advice. Those of all its findings would not fit in memory.
#[derive(Default)]
pub(super) struct Examples(BTreeMap<String, BTreeMap<Wording, Alike>>);

impl Examples {
    /// Which records are warm-up or set aside is known only at the end, so a few more are kept than one.
    pub fn offer(&mut self, found: &Found, advice: Wording, start_ms: Option<f64>, warmup: usize) {
        let alike = self.0.entry(found.kind.to_string()).or_default().entry(advice).or_default();
        let most = warmup.saturating_add(3);
        alike.findings += 1;
        let rank = alike.costliest.partition_point(|example| example.cost_ms >= found.cost_ms);
        if rank < most {
            let (place, evidence) = (found.place.as_deref().map(Place::from), found.evidence.as_deref());
            let evidence = evidence.unwrap_or_default().to_owned();
            alike.costliest.insert(rank, Example { start_ms, cost_ms: found.cost_ms, place, evidence });
            alike.costliest.truncate(most);
        }
    }

    /// Adds up the findings of `requests`, which are in the order that they started.
    pub fn totals(&self, requests: &[&Request], trusted: &TrustedAdvice) -> Vec<FindingTotal> {
        let (Some(first), Some(last)) = (requests.first(), requests.last()) else { return Vec::new() };
        let among_them =
            |example: &&Example| (first.start_ms()..=last.start_ms()).contains(&example.start_ms);
        merged(sums(requests).into_iter().map(|total| {
            let wordings = &self.0[&total.kind];
            let most = wordings.values().map(|alike| alike.findings).max();
            let commonest: Vec<_> =
                wordings.iter().filter(|(_, alike)| Some(alike.findings) == most).collect();
            let example = commonest.first().and_then(|(_, alike)| alike.costliest.iter().find(among_them));
            let place = example.and_then(|example| example.place.clone());
            let (evidence, advice) = match commonest[..] {
                [(advice, _)] if trusted.0.contains(advice) => {
                    (example.map(|example| example.evidence.clone()).unwrap_or_default(), advice.to_string())
                }
                _ => (String::new(), general_advice(&total.kind).to_owned()),
            };
            FindingTotal { place, evidence, advice, ..total }
        }))
    }
}

/// The counts and costs of each kind, without their words, in the order of the kinds' names.
pub(super) fn sums(requests: &[&Request]) -> Vec<FindingTotal> {
    let mut sums = BTreeMap::<&str, FindingTotal>::new();
    for request in requests {
        let kinds = &request.traits.finding_kinds;
        for (index, (kind, &cost)) in kinds.iter().zip(&request.finding_costs).enumerate() {
            let sum =
                sums.entry(kind).or_insert_with(|| FindingTotal { kind: kind.clone(), ..Default::default() });
            sum.requests += usize::from(!kinds[..index].contains(kind));
            sum.total_cost_ms = add(sum.total_cost_ms, cost);
            sum.worst_cost_ms = greater(sum.worst_cost_ms, cost);
        }
    }
    sums.into_values().collect()
}
