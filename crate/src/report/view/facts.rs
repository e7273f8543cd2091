//! The parts that several kinds of report share.

use super::{Advice, Block, Section};
use crate::record::{Basis, Finding};
use crate::report::conditions::{Tally, share};
use crate::report::text::{capitalized, count, counted, listed, number, out_of, percent};
use crate::report::verdict::causes;
use crate::report::{Budget, Conditions, FindingTotal, Group, Portrait, Tone, Workload};

/// More targets that were met than these are only counted.
const MOST_MET: usize = 10;

pub(super) type Line = (&'static str, String);

pub(super) fn requests(requests: usize, failures: usize, aborted: usize, warmup: usize) -> Line {
    let [requests, failures, aborted] = [requests, failures, aborted].map(|it| count(it as f64));
    let warmup = if warmup > 0 { format!("; {warmup} more left out as warm-up") } else { String::new() };
    ("Requests", format!("{requests}, of which {failures} failed and {aborted} aborted{warmup}"))
}

/// Empty where each turn is one request.
pub(super) fn turns(turns: usize, failed: usize, requests: usize) -> Line {
    let text = format!("{}, of which {} failed", count(turns as f64), count(failed as f64));
    ("Turns", if turns == requests { String::new() } else { text })
}

pub(super) fn measured(shown: usize, turns: usize) -> String {
    measured_share(share(shown, turns))
}

pub(super) fn measured_share(share: Option<f64>) -> String {
    share.map(|share| format!("{} of turns have a screen time", percent(share))).unwrap_or_default()
}

/// Misses first.
pub(super) fn targets(groups: &[Group], others: &[Budget]) -> Section {
    let place =
        |group: &Group| if groups.len() > 1 { format!(", for {}", group.title()) } else { String::new() };
    let of_groups =
        groups.iter().flat_map(|group| group.budgets.iter().map(move |budget| (budget, place(group))));
    let line = |(budget, place): (&Budget, String)| {
        let tone = match (budget.met, budget.runs_needed) {
            (false, _) => Tone::Bad,
            (true, Some(_)) => Tone::Warn,
            (true, None) => Tone::Plain,
        };
        (tone, format!("{budget}{place}."))
    };
    let mut lines: Vec<_> =
        others.iter().map(|budget| (budget, String::new())).chain(of_groups).map(line).collect();
    lines.sort_by_key(|(tone, _)| std::cmp::Reverse(*tone));
    let met = lines.iter().filter(|(tone, _)| *tone == Tone::Plain).count();
    if met > MOST_MET {
        lines.truncate(lines.len() - met);
        lines.push((Tone::Plain, format!("{} were met.", counted(met, "target"))));
    }
    Section::new("Targets", [Block::Bullets(lines)])
}

pub(super) fn failures(portrait: &Portrait) -> Section {
    let readers = &portrait.readers;
    let advice = portrait.failures.iter().map(|failure| {
        Block::Advice(Advice {
            heading: capitalized(&failure.cause.name()),
            kind: String::new(),
            place: None,
            extent: out_of(failure.turns, readers.turns, readers.noun()),
            evidence: failure
                .error
                .as_ref()
                .map(|error| format!("The commonest error: {error}"))
                .unwrap_or_default(),
            fix: failure.cause.fix().to_owned(),
            code: Vec::new(),
        })
    });
    Section::new("Why answers failed", advice)
}

/// `among` says how many had it, as in "5 of 20 answers".
pub(super) fn finding(total: &FindingTotal, among: &str) -> Block {
    let (kind, place) = (&total.kind, total.party());
    let cost = match total.total_cost_ms {
        None => String::new(),
        Some(ms) if total.requests <= 1 => format!(", costing {}", causes::cost(kind, ms)),
        Some(ms) => format!(", costing {} on average", causes::cost(kind, ms / total.requests as f64)),
    };
    Block::Advice(Advice {
        heading: capitalized(causes::clause(kind, &place)),
        kind: kind.clone(),
        extent: format!("in the {}, {among}{cost}", causes::party(&place)),
        place: Some(place),
        evidence: total.evidence.clone(),
        fix: total.advice.clone(),
        code: Vec::new(),
    })
}

pub(super) fn findings(totals: &[FindingTotal], requests: usize) -> impl Iterator<Item = Block> {
    totals.iter().map(move |total| finding(total, &out_of(total.requests, requests, "request")))
}

impl Advice {
    /// Of one record's finding.
    pub fn of(Finding { kind, place, basis, cost_ms, evidence, advice, .. }: &Finding) -> Self {
        let basis = if *basis == Basis::Measured { "measured" } else { "inferred" };
        let cost = cost_ms.map(|ms| format!(", cost {}", causes::cost(kind, ms))).unwrap_or_default();
        Self {
            heading: capitalized(causes::clause(kind, place)),
            kind: kind.clone(),
            place: Some(place.clone()),
            extent: format!("in the {}, {basis}{cost}", causes::party(place)),
            evidence: evidence.clone(),
            fix: advice.clone(),
            code: Vec::new(),
        }
    }
}

pub(super) fn conditions(conditions: &Conditions) -> Vec<Line> {
    let concurrency = conditions.concurrency.map_or("not recorded".to_owned(), |open| {
        let [min, p50, max] = [open.min, open.p50, open.max].map(number);
        if min == max { min } else { format!("{min} to {max}, median {p50}") }
    });
    let mut sources = listed(&conditions.token_sources);
    if conditions.answer_token_sources != conditions.token_sources {
        sources += &format!("; of the answer alone, {}", listed(&conditions.answer_token_sources));
    }
    let mut facts = vec![
        ("Workload", workload(&conditions.workload)),
        ("Concurrency", concurrency),
        ("Token source", sources),
    ];
    if let (Some(from), Some(to)) = (&conditions.from, &conditions.to) {
        facts.push(("Period", format!("{from} to {to}")));
    }
    facts.extend(tallies([("Screen", &conditions.visibility), ("Delivery", &conditions.delivery)]));
    facts
}

pub(super) fn tallies<'a>(named: impl IntoIterator<Item = (&'static str, &'a Tally)>) -> Vec<Line> {
    named
        .into_iter()
        .filter(|(_, tally)| !tally.is_empty())
        .map(|(name, tally)| (name, listed(tally)))
        .collect()
}

fn workload(workload: &Workload) -> String {
    let labels: Vec<_> = workload.labels.iter().map(|(key, value)| format!("{key}={value}")).collect();
    let nonzero = |share: Option<f64>| share.filter(|share| *share > 0.0).map(percent);
    let parts = [
        Some(match (workload.prompts, workload.unknown_prompts) {
            (0, _) => "prompts unknown".to_owned(),
            (prompts, 0) => counted(prompts, "prompt"),
            (prompts, unknown) => {
                format!("{}, unknown for {}", counted(prompts, "prompt"), counted(unknown, "request"))
            }
        }),
        workload.input_tokens.map(|tokens| format!("median input {} tokens", number(tokens))),
        workload.output_tokens.map(|tokens| format!("median output {} tokens", number(tokens))),
        nonzero(workload.cached_share).map(|share| format!("{share} of input cached")),
        nonzero(workload.reasoning_share).map(|share| format!("{share} reasoned")),
        (!labels.is_empty()).then(|| labels.join(", ")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
}
