use super::document::{Block, Document, Fact};
use super::text::{counted, number, percent};
use super::{Detail, facts, trend};
use crate::report::percentile::is_unstable;
use crate::report::{Distribution, Group, PathVerdict};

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
            blocks.extend(facts::findings(&group.findings, group.requests));
            blocks.extend([facts::budgets(&group.budgets), Block::Bullets(group.notes.clone())]);
        }
        blocks.extend(
            PathVerdict::of_groups(groups).into_iter().map(|path| {
                Block::Facts(vec![("Endpoint", path.endpoint.clone()), ("Path", path.sentences())])
            }),
        );
        if groups.iter().flat_map(|group| group.metrics.values()).any(|figure| !figure.unstable.is_empty()) {
            blocks.push(Block::Prose(UNSTABLE_LEGEND.to_owned()));
        }
        blocks.push(Block::Prose(format!("Timing boundaries: {}", first.conditions.boundaries)));
        // Last, since that is what a terminal leaves in view.
        blocks.extend(trend::by_day(groups));
        Self(blocks)
    }
}

fn group_facts(group: &Group) -> Vec<Fact> {
    let mut lines = Vec::from_iter(wait(group));
    lines.push(facts::requests(group.requests, group.failures, group.aborted, group.warmup));
    if group.estimated_requests > group.requests as f64 {
        lines.push(("Estimated", format!("{} requests before sampling", group.estimated_requests)));
    }
    lines.extend(facts::measured(group.measured));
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

/// The headline. Where no action of the user's is known, it says that it starts later.
fn wait(group: &Group) -> Option<Fact> {
    let starts = [("perceived_ms", "the user's action"), ("first_visible_ms", "the request")];
    let (figure, start) =
        starts.into_iter().find_map(|(name, start)| Some((group.metrics.get(name)?, start)))?;
    let percentiles = [(50, figure.p50), (75, figure.p75), (95, figure.p95)]
        .map(|(percent, value)| format!("p{percent} {} ms{}", number(value), mark(figure, percent).trim()));
    Some(("Wait", format!("{}, from {start} to the first text on screen", percentiles.join(", "))))
}

pub(super) fn mark(figure: &Distribution, percent: u8) -> &'static str {
    if is_unstable(figure.n, percent.into()) { "*" } else { " " }
}

fn table(group: &Group, detail: Detail) -> Option<Block> {
    let mut header = ["metric", "n", "min"].map(String::from).to_vec();
    header.extend(percentiles(detail).map(|(percent, _)| format!("p{percent} ")));
    header.push("max".to_owned());
    let numbers = 1..header.len();
    let mut rows = vec![header];
    for metric in detail.metrics(&group.budgets) {
        rows.extend(group.metrics.get(metric.name()).map(|figure| row(metric.name(), figure, detail)));
    }
    (rows.len() > 1).then_some(Block::Table { rows, numbers })
}

type Percentile = (u8, fn(&Distribution) -> f64);

/// Scripts read the short table by its columns, so p75 is only in the long one.
fn percentiles(detail: Detail) -> impl Iterator<Item = Percentile> {
    let all: [Percentile; 5] =
        [(50, |of| of.p50), (75, |of| of.p75), (90, |of| of.p90), (95, |of| of.p95), (99, |of| of.p99)];
    all.into_iter().filter(move |(percent, _)| *percent != 75 || detail == Detail::All)
}

fn row(name: &str, figure: &Distribution, detail: Detail) -> Vec<String> {
    let mut row = vec![name.to_owned(), figure.n.to_string(), number(figure.min)];
    row.extend(percentiles(detail).map(|(percent, read)| number(read(figure)) + mark(figure, percent)));
    row.push(number(figure.max));
    row
}
