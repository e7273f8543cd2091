//! What made readers wait, added up over many requests.

use super::Group;
use super::fields::Found;
use super::request::Request;
use crate::record::Place;
use serde::Serialize;
use std::collections::BTreeMap;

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
    /// The cost of the costliest one, whose evidence and advice follow.
    pub worst_cost_ms: Option<f64>,
    pub evidence: String,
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
            let worst = if total.worst_cost_ms > other.worst_cost_ms { total } else { other };
            total = FindingTotal { requests, total_cost_ms, ..worst };
        }
        by_kind.insert(total.kind.clone(), total);
    }
    let mut totals: Vec<_> = by_kind.into_values().collect();
    let cost = |total: &FindingTotal| total.total_cost_ms.unwrap_or(0.0);
    totals.sort_by(|a, b| cost(b).total_cmp(&cost(a)).then(b.requests.cmp(&a.requests)));
    totals
}

fn add(a: Option<f64>, b: Option<f64>) -> Option<f64> {
    a.into_iter().chain(b).reduce(|a, b| a + b).map(crate::metrics::tenth)
}

struct Example {
    start_ms: Option<f64>,
    finding: FindingTotal,
}

/// The words of a group's costliest findings, by kind and UTC day. Those of all its findings would not fit in
/// memory.
#[derive(Default)]
pub(super) struct Examples(BTreeMap<String, BTreeMap<Option<i64>, Vec<Example>>>);

impl Examples {
    /// The warm-up is known only at the end, so one more is kept than it could take away.
    pub fn offer(&mut self, found: &Found, request: &Request, warmup: usize) {
        let kept = self.0.entry(found.kind.to_string()).or_default().entry(request.day()).or_default();
        let rank = kept.partition_point(|example| example.finding.worst_cost_ms >= found.cost_ms);
        if rank <= warmup {
            let finding = FindingTotal {
                kind: found.kind.to_string(),
                place: found.place.as_deref().map(Place::from),
                worst_cost_ms: found.cost_ms,
                evidence: found.evidence.clone().unwrap_or_default(),
                advice: found.advice.clone().unwrap_or_default(),
                ..FindingTotal::default()
            };
            kept.insert(rank, Example { start_ms: request.start_ms, finding });
            kept.truncate(warmup.saturating_add(1));
        }
    }

    /// Adds up the findings of `requests`, which are in the order that they started.
    pub fn totals(&self, requests: &[&Request]) -> Vec<FindingTotal> {
        let (Some(first), Some(last)) = (requests.first(), requests.last()) else { return Vec::new() };
        let mut sums = BTreeMap::<&str, (usize, Option<f64>)>::new();
        for request in requests {
            let kinds = &request.traits.finding_kinds;
            for (index, (kind, cost)) in kinds.iter().zip(&request.finding_costs).enumerate() {
                let sum = sums.entry(kind).or_default();
                *sum = (sum.0 + usize::from(!kinds[..index].contains(kind)), add(sum.1, *cost));
            }
        }
        let among_them = |example: &&Example| (first.start_ms..=last.start_ms).contains(&example.start_ms);
        merged(sums.into_iter().map(|(kind, (requests, total_cost_ms))| {
            let examples = self.0[kind].values().flatten().filter(among_them).map(|example| &example.finding);
            let worst = examples.reduce(|a, b| if b.worst_cost_ms > a.worst_cost_ms { b } else { a });
            FindingTotal {
                kind: kind.to_owned(),
                requests,
                total_cost_ms,
                ..worst.cloned().unwrap_or_default()
            }
        }))
    }
}
