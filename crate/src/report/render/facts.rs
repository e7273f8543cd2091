//! The lines that summaries and comparisons share.

use super::document::{Block, Fact};
use super::text::{counted, duration, listed, number, percent};
use crate::report::conditions::Tally;
use crate::report::{Budget, Conditions, FindingTotal, Shortfall, Workload};

pub(super) fn requests(requests: usize, failures: usize, aborted: usize, warmup: usize) -> Fact {
    let warmup = if warmup > 0 { format!("; {warmup} more left out as warm-up") } else { String::new() };
    ("Requests", format!("{requests}, of which {failures} failed and {aborted} aborted{warmup}"))
}

pub(super) fn measured(share: Option<f64>) -> Option<Fact> {
    Some(("Measured", format!("{} of requests have a screen time", percent(share?))))
}

/// A block for each kind. `requests` is the number that they were found among.
pub(super) fn findings(totals: &[FindingTotal], requests: usize) -> impl Iterator<Item = Block> {
    totals.iter().map(move |total| {
        let place = total.place.as_ref().map(|place| format!(" ({place})")).unwrap_or_default();
        let mut summary =
            format!("{}{place} in {} of {}", total.kind, total.requests, counted(requests, "request"));
        match total.total_cost_ms.zip(total.worst_cost_ms) {
            Some((sum, _)) if total.requests == 1 => summary += &format!(", which cost {}", duration(sum)),
            Some((sum, worst)) => {
                summary += &format!(", which cost {} in all and {} at worst", duration(sum), duration(worst));
            }
            None => {}
        }
        let lines =
            [("Finding", summary), ("Evidence", total.evidence.clone()), ("Fix", total.advice.clone())];
        Block::Facts(lines.into_iter().filter(|(_, text)| !text.is_empty()).collect())
    })
}

pub(super) fn conditions(conditions: &Conditions) -> Vec<Fact> {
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

pub(super) fn tallies<'a>(named: impl IntoIterator<Item = (&'static str, &'a Tally)>) -> Vec<Fact> {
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

pub(super) fn budgets(budgets: &[Budget]) -> Block {
    Block::Bullets(budgets.iter().map(ToString::to_string).collect())
}

impl std::fmt::Display for Budget {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let value = match self.value {
            None => "was not measured".to_owned(),
            // Rounded, a near miss would read as the limit itself.
            Some(value) if number(value) == number(self.limit) => format!("is {value}"),
            Some(value) => format!("is {}", number(value)),
        };
        write!(
            formatter,
            "Target {}: {} {value}{}, and must be at {} {}",
            if self.met { "met" } else { "MISSED" },
            self.target,
            if self.unstable { " (unstable)" } else { "" },
            if self.at_least { "least" } else { "most" },
            self.limit,
        )?;
        let Some(Shortfall { measured, requests, required, in_baseline }) = self.shortfall else {
            return Ok(());
        };
        let (run, required) = (if in_baseline { " of A" } else { "" }, percent(required));
        write!(
            formatter,
            "; only {measured} of {requests} requests{run} were measured, and {required} must be"
        )
    }
}
