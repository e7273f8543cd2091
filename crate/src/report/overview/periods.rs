//! What changed against the period before, and why.

use super::cohorts::{Cohort, Difference, TRAITS, by_value};
use crate::report::request::{Request, turns};
use crate::report::text::{capitalized, duration, out_of, percent};
use crate::report::verdict::causes;
use crate::report::{Metric, findings, time};

const WEEK_DAYS: i64 = 7;
/// A kind of finding explains a change if it costs each turn this much more or less than it did.
const EXPLAINING_MS: f64 = 20.0;
/// A release, browser, page or model can explain a change only if it has this share of the turns.
const EXPLAINING_SHARE: f64 = 0.02;
/// More causes than these are no answer.
const MOST_CAUSES: usize = 2;

pub(in crate::report) struct Periods {
    /// Each is named by its dates.
    pub before: Cohort,
    pub now: Cohort,
    pub changes: Vec<Difference>,
    /// The kinds of finding whose cost changed most: each with its requests and its cost per turn, before and now.
    causes: Vec<(String, [(f64, f64); 2])>,
    /// Where the first of the changes is, if it is not everywhere.
    location: Option<String>,
}

impl Periods {
    /// Both lists are in the order that their requests started. If there is no `earlier` period, it is the log's
    /// last week against the one before, or the halves of a shorter log. None for a log of one day.
    pub fn of(earlier: &[&Request], requests: &[&Request], wait: Metric) -> Option<Self> {
        let (before, now) = if earlier.is_empty() { divided(requests)? } else { (earlier, requests) };
        let (turns_before, turns_now) = (turns(before), turns(now));
        let cohort = |turns: &[&Request]| {
            let [from, to] =
                [turns.first()?, turns.last()?].map(|turn| turn.day().and_then(time::format_day));
            Some(Cohort::of(if from == to { from? } else { format!("{} to {}", from?, to?) }, turns, wait))
        };
        let (cohort_before, cohort_now) = (cohort(&turns_before)?, cohort(&turns_now)?);
        let mut changes = cohort_now.differences(&[&cohort_before]);
        changes.sort_by_key(|change| !change.is_worse());
        let is_worse = changes.first().map(Difference::is_worse);
        Some(Self {
            causes: is_worse
                .map(|worse| causes([before, now], [&cohort_before, &cohort_now], worse))
                .unwrap_or_default(),
            location: changes.first().and_then(|change| location(change, &cohort_before, &turns_now, wait)),
            before: cohort_before,
            now: cohort_now,
            changes,
        })
    }

    /// Such as "The longest silence (p95) rose from 1.20 s to 3.40 s", with no full stop.
    pub fn in_words(change: &Difference) -> String {
        let ([now, before], verb) = (change.values(), if change.is_worse() { "rose" } else { "fell" });
        format!("{} {verb} from {before} to {now}", capitalized(&change.name()))
    }

    /// What explains the first of the changes.
    pub fn reasons(&self) -> Vec<String> {
        let causes = self.causes.iter().map(|(kind, [before, now])| {
            format!(
                "In {} of requests, against {} before, {} ({kind}). That costs the average turn {}, against {}.",
                percent(now.0),
                percent(before.0),
                causes::clause(kind, &"app".into()),
                causes::cost(kind, now.1),
                duration(before.1)
            )
        });
        let mut why: Vec<_> = self.location.clone().into_iter().chain(causes).collect();
        if why.is_empty() {
            why.push("No one finding, release, browser, page or model explains it.".to_owned());
        }
        why
    }
}

fn divided<'r, 'a>(requests: &'r [&'a Request]) -> Option<(&'r [&'a Request], &'r [&'a Request])> {
    let (first, last) = (requests.iter().find_map(|request| request.day())?, requests.last()?.day()?);
    let length = ((last - first + 2) / 2).min(WEEK_DAYS);
    let from = |day: i64| requests.partition_point(|request| request.day() < Some(day));
    let (start, middle) = (from(last + 1 - 2 * length), from(last + 1 - length));
    (start < middle).then(|| (&requests[start..middle], &requests[middle..]))
}

fn causes(
    requests: [&[&Request]; 2],
    cohorts: [&Cohort; 2],
    is_worse: bool,
) -> Vec<(String, [(f64, f64); 2])> {
    let sums = requests.map(findings::sums);
    let extent = |kind: &str| {
        [0, 1].map(|side| {
            let total = sums[side]
                .binary_search_by(|total| total.kind.as_str().cmp(kind))
                .ok()
                .map(|at| &sums[side][at]);
            let (found, ms) =
                total.map_or((0, 0.0), |total| (total.requests, total.total_cost_ms.unwrap_or(0.0)));
            (found as f64 / requests[side].len() as f64, ms / cohorts[side].turns as f64)
        })
    };
    let growth = |[before, now]: &[(f64, f64); 2]| if is_worse { now.1 - before.1 } else { before.1 - now.1 };
    let kinds = sums[usize::from(is_worse)].iter().map(|total| (total.kind.clone(), extent(&total.kind)));
    let mut causes: Vec<_> = kinds.filter(|(_, extent)| growth(extent) >= EXPLAINING_MS).collect();
    causes.sort_by(|a, b| growth(&b.1).total_cmp(&growth(&a.1)));
    causes.truncate(MOST_CAUSES);
    causes
}

/// The smallest release, browser, page or model without whose turns the figure has not changed.
fn location(change: &Difference, before: &Cohort, turns: &[&Request], wait: Metric) -> Option<String> {
    let has_change = |turns: &[&Request]| {
        let differences = Cohort::of(String::new(), turns, wait).differences(&[before]);
        differences.into_iter().find(|it| it.series == change.series && it.is_worse() == change.is_worse())
    };
    let candidates = TRAITS.iter().flat_map(|&(by, read)| {
        let sets = by_value(turns, read).into_iter();
        let sets = sets.filter(|(_, own)| own.len() as f64 >= turns.len() as f64 * EXPLAINING_SHARE);
        sets.filter_map(move |(name, own)| Some((by, read, name?, own)))
    });
    let mut candidates: Vec<_> = candidates.filter(|(.., own)| own.len() < turns.len()).collect();
    candidates.sort_by_key(|(.., own)| own.len());
    candidates.into_iter().find_map(|(by, read, name, own)| {
        let difference = has_change(&own)?;
        let rest: Vec<_> = turns.iter().copied().filter(|turn| read(&turn.traits) != Some(name)).collect();
        has_change(&rest).is_none().then(|| {
            let (share, [value, _]) = (out_of(own.len(), turns.len(), "turn"), difference.values());
            let (by, figure) = (by.to_lowercase(), difference.name());
            format!("The change is in the {by} {name}, which has {share}: there {figure} is {value}. The rest has not clearly changed.")
        })
    })
}
