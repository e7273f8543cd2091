//! A log group by group, with every figure.

use super::facts::{self, Line};
use super::{Block, Detail, Document, Section};
use crate::report::percentile::is_unstable;
use crate::report::text::{count, counted, duration, number, or_dash, percent, rate};
use crate::report::{Distribution, Group, Metric, Overview, PathVerdict};

const UNSTABLE_LEGEND: &str = "* unstable: fewer than five samples lie beyond this percentile.";

/// With more groups than this, only the largest are shown. JSON and CSV have them all.
const MOST_GROUPS: usize = 400;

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
    /// The verdict and a row for each group come first, and then each group's figures.
    pub fn of_summary(overview: &Overview, detail: Detail) -> Self {
        let groups = overview.groups();
        let mut sections = vec![
            facts::targets(groups, &[]),
            groups_at_a_glance(groups, overview.portrait.readers.wait),
            facts::failures(&overview.portrait),
        ];
        sections.extend(largest(groups).into_iter().map(|group| {
            let mut blocks = vec![Block::facts(group_facts(group)), table(group, detail)];
            blocks.extend(facts::findings(&group.findings, group.requests));
            blocks.push(Block::bullets(group.notes.clone()));
            Section::new(group.title(), blocks)
        }));
        let paths = PathVerdict::of_groups(groups).into_iter().take(MOST_GROUPS);
        let mut closing: Vec<_> = paths
            .map(|path| Block::facts([("Endpoint", path.endpoint.clone()), ("Path", path.sentences())]))
            .collect();
        if groups.iter().flat_map(|group| group.metrics.values()).any(|figure| !figure.unstable.is_empty()) {
            closing.push(Block::Note(UNSTABLE_LEGEND.to_owned()));
        }
        closing.extend(
            groups.first().map(|it| Block::Note(format!("Timing boundaries: {}", it.conditions.boundaries))),
        );
        sections.push(Section::new("", closing));
        Self { sections, ..Self::headed_by(overview) }
    }
}

/// In their own order.
fn largest(groups: &[Group]) -> Vec<&Group> {
    let mut indices: Vec<_> = (0..groups.len()).collect();
    indices.sort_by_key(|&index| std::cmp::Reverse(groups[index].requests));
    indices.truncate(MOST_GROUPS);
    indices.sort_unstable();
    indices.into_iter().map(|index| &groups[index]).collect()
}

/// A row for each group. Empty for a single one.
pub(super) fn groups_at_a_glance(all: &[Group], wait: Metric) -> Section {
    let groups = if all.len() > 1 { largest(all) } else { Vec::new() };
    // What every group has in common does not tell them apart.
    let differs =
        |name: &&String| groups.iter().any(|group| group.key.get(*name) != groups[0].key.get(*name));
    let names: std::collections::BTreeSet<_> = groups.iter().flat_map(|group| group.key.keys()).collect();
    let names: Vec<_> = names.into_iter().filter(differs).collect();
    let row = |group: &&Group| {
        let key = |name: &&String| {
            group.key.get(*name).map_or("", |value| value.as_deref().unwrap_or("(none)")).to_owned()
        };
        let (waits, pace) = (
            group.metrics.get(wait.name()),
            group.metrics.get("visible_tps").or(group.metrics.get("decode_tps")),
        );
        let mut row: Vec<_> = names.iter().map(key).collect();
        row.extend([
            count(group.turns as f64),
            count(group.failed_turns as f64),
            or_dash(group.measured, percent),
        ]);
        row.extend(waits.map_or_else(|| ["–"; 3].map(String::from), marked_waits));
        row.push(or_dash(pace.map(|pace| pace.p50), rate));
        row
    };
    let figures = ["Turns", "Failed", "Measured", "Wait p50", "Wait p75", "Wait p95", "Tokens/s"];
    let header = names.iter().map(|name| name.as_str()).chain(figures);
    let table =
        Block::table("groups", header, names.len()..names.len() + figures.len(), groups.iter().map(row));
    let left_out = (all.len() > MOST_GROUPS)
        .then(|| format!("The largest {MOST_GROUPS} of {}.", counted(all.len(), "group")));
    Section::new("By group", [table, Block::Note(left_out.unwrap_or_default())])
        .noting("The wait for the first text, and the median rate. A star marks a percentile that rests on few turns.")
}

fn group_facts(group: &Group) -> Vec<Line> {
    let mut lines = Vec::from_iter(wait(group));
    lines.push(facts::requests(group.requests, group.failures, group.aborted, group.warmup));
    lines.push(facts::turns(group.turns, group.failed_turns, group.requests));
    if group.estimated_requests > group.requests as f64 {
        lines.push(("Estimated", format!("{} requests before sampling", group.estimated_requests)));
    }
    lines.push(("Measured", facts::measured_share(group.measured)));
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
        lines.push(("Goodput", format!("{} of turns within their targets{goodput}", percent(share))));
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
fn wait(group: &Group) -> Option<Line> {
    let starts = [("perceived_ms", "the user's action"), ("first_visible_ms", "the request")];
    let (figure, start) =
        starts.into_iter().find_map(|(name, start)| Some((group.metrics.get(name)?, start)))?;
    let [p50, p75, p95] = marked_waits(figure);
    Some(("Wait", format!("p50 {p50}, p75 {p75}, p95 {p95}, from {start} to the first text on screen")))
}

fn marked_waits(figure: &Distribution) -> [String; 3] {
    [(50, figure.p50), (75, figure.p75), (95, figure.p95)]
        .map(|(percent, ms)| duration(ms) + mark(figure, percent).trim())
}

fn mark(figure: &Distribution, percent: u8) -> &'static str {
    if is_unstable(figure.n, percent.into()) { "*" } else { " " }
}

fn table(group: &Group, detail: Detail) -> Block {
    let mut header = ["metric", "n", "min"].map(String::from).to_vec();
    header.extend(percentiles(detail).map(|(percent, _)| format!("p{percent} ")));
    header.push("max".to_owned());
    let numbers = 1..header.len();
    let row_of = |metric: Metric| Some(row(metric.name(), group.metrics.get(metric.name())?, detail));
    Block::table("metrics", header, numbers, detail.metrics(&group.budgets).filter_map(row_of))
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
