use super::document::{Block, Document, Fact};
use super::text::{counted, number, percent};
use super::{Detail, facts};
use crate::report::{Distribution, Group};

const UNSTABLE_LEGEND: &str = "* unstable: fewer than five samples lie beyond this percentile.";

impl Group {
    /// Its key, such as "endpoint=/chat, model=small".
    pub fn title(&self) -> String {
        let pair = |(name, value): (&String, &Option<String>)| {
            format!("{name}={}", value.as_deref().unwrap_or("(none)"))
        };
        if self.key.is_empty() {
            "All requests".to_owned()
        } else {
            self.key.iter().map(pair).collect::<Vec<_>>().join(", ")
        }
    }
}

impl Document {
    pub fn of_summary(groups: &[Group], detail: Detail) -> Self {
        let Some(first) = groups.first() else { return Self(vec![Block::Prose("No requests.".to_owned())]) };
        let mut blocks = Vec::new();
        for group in groups {
            blocks.extend([Block::Heading(group.title()), Block::Facts(group_facts(group))]);
            blocks.extend(table(group, detail));
            blocks.extend([facts::budgets(&group.budgets), Block::Bullets(group.notes.clone())]);
        }
        if groups.iter().flat_map(|group| group.metrics.values()).any(|figure| !figure.unstable.is_empty()) {
            blocks.push(Block::Prose(UNSTABLE_LEGEND.to_owned()));
        }
        blocks.push(Block::Prose(format!("Timing boundaries: {}", first.conditions.boundaries)));
        Self(blocks)
    }
}

fn group_facts(group: &Group) -> Vec<Fact> {
    let mut lines = vec![facts::requests(group.requests, group.failures, group.aborted, group.warmup)];
    if !group.key.contains_key("model") {
        lines.extend(facts::tallies([("Models", &group.conditions.workload.models)]));
    }
    lines.extend(facts::conditions(&group.conditions));
    if let Some(tps) = group.aggregate_tps {
        lines
            .push(("Throughput", format!("{} tokens/s over the period, all requests together", number(tps))));
    }
    // With one request at a time there is no ramp to drop.
    if let Some(steady) = group.steady_state.as_ref().filter(|steady| steady.concurrency > 1) {
        let (tps, open, from, to) =
            (number(steady.aggregate_tps), steady.concurrency, &steady.from, &steady.to);
        lines.push(("Steady state", format!("{tps} tokens/s with {open} open, from {from} to {to}")));
    }
    if let Some(share) = group.within_targets {
        let goodput = group.goodput_rps.map(|rps| format!(", {} a second", number(rps))).unwrap_or_default();
        lines.push(("Goodput", format!("{} of requests within their targets{goodput}", percent(share))));
    }
    if let Some(tasks) = group.tasks {
        let attempts = counted(tasks.attempts, "attempt");
        lines.push(("Tasks", format!("{} in {attempts}, {} accepted", tasks.count, tasks.accepted)));
    }
    lines.extend(
        group.cost_per_accepted_task.map(|cost| ("Cost", format!("{} per accepted task", number(cost)))),
    );
    lines
}

fn table(group: &Group, detail: Detail) -> Option<Block> {
    let header = ["metric", "n", "min", "p50 ", "p90 ", "p95 ", "p99 ", "max"];
    let mut rows = vec![header.map(String::from).into()];
    for metric in detail.metrics(&group.budgets) {
        rows.extend(group.metrics.get(metric.name()).map(|figure| row(metric.name(), figure)));
    }
    (rows.len() > 1).then_some(Block::Table { rows, numbers: 1..header.len() })
}

fn row(name: &str, figure: &Distribution) -> Vec<String> {
    let marked = |(percentile, value): (&str, f64)| {
        number(value) + if figure.unstable.iter().any(|unstable| unstable == percentile) { "*" } else { " " }
    };
    let mut row = vec![name.to_owned(), figure.n.to_string(), number(figure.min)];
    row.extend(
        [("p50", figure.p50), ("p90", figure.p90), ("p95", figure.p95), ("p99", figure.p99)].map(marked),
    );
    row.push(number(figure.max));
    row
}
