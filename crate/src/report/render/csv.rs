//! A summary for a spreadsheet: a row for each group.

use crate::export::cell;
use crate::report::run::DAY;
use crate::report::{Detail, Distribution, Group, printable, time};
use std::collections::BTreeSet;

type Column<T> = (&'static str, fn(&T) -> Option<f64>);

const TOTALS: [Column<Group>; 12] = [
    ("requests", |group| Some(group.requests as f64)),
    ("estimated_requests", |group| Some(group.estimated_requests)),
    ("failures", |group| Some(group.failures as f64)),
    ("aborted", |group| Some(group.aborted as f64)),
    ("warmup", |group| Some(group.warmup as f64)),
    ("measured", |group| group.measured),
    ("aggregate_tps", |group| group.aggregate_tps),
    ("within_targets", |group| group.within_targets),
    ("goodput_rps", |group| group.goodput_rps),
    ("cost_per_accepted_task", |group| group.cost_per_accepted_task),
    ("turns", |group| Some(group.turns as f64)),
    ("failed_turns", |group| Some(group.failed_turns as f64)),
];

const STATISTICS: [Column<Distribution>; 8] = [
    ("n", |figure| Some(figure.n as f64)),
    ("min", |figure| Some(figure.min)),
    ("p50", |figure| Some(figure.p50)),
    ("p75", |figure| Some(figure.p75)),
    ("p90", |figure| Some(figure.p90)),
    ("p95", |figure| Some(figure.p95)),
    ("p99", |figure| Some(figure.p99)),
    ("max", |figure| Some(figure.max)),
];

/// A row for each group: its key, its totals, then columns such as `perceived_ms.p75`. An empty cell is null.
pub fn summary_to_csv(groups: &[Group], detail: Detail) -> String {
    let keys: BTreeSet<_> = groups.iter().flat_map(|group| group.key.keys()).collect();
    let budgets: Vec<_> = groups.iter().flat_map(|group| group.budgets.clone()).collect();
    let metrics: Vec<_> = detail.metrics(&budgets).map(|metric| metric.name()).collect();

    let mut header: Vec<_> = keys.iter().map(|name| text(name)).collect();
    header.extend(TOTALS.map(|(name, _)| name.to_owned()));
    header.extend(metrics.iter().flat_map(|metric| STATISTICS.map(|(name, _)| format!("{metric}.{name}"))));
    let mut csv = line(&header);
    for group in groups {
        let key = |name: &&String| Some(key_cell(name, group.key.get(*name)?.as_deref()?));
        let mut row: Vec<_> = keys.iter().map(|name| key(name).unwrap_or_default()).collect();
        row.extend(TOTALS.map(|(_, read)| figure(read(group))));
        for metric in &metrics {
            row.extend(STATISTICS.map(|(_, read)| figure(group.metrics.get(*metric).and_then(read))));
        }
        csv += &line(&row);
    }
    csv
}

/// A day is meant to become a spreadsheet's date, and a flag its truth value.
fn key_cell(name: &str, value: &str) -> String {
    let is_typed = match name {
        DAY => time::parse_date(value).is_some() && value.starts_with(|first: char| first.is_ascii_digit()),
        _ => !name.starts_with("labels.") && matches!(value, "true" | "false"),
    };
    if is_typed { printable(value) } else { text(value) }
}

fn text(text: &str) -> String {
    let text = printable(text);
    if cell::needs_mark(&text) { cell::marked(&text) } else { text }
}

/// Nine decimals drop the noise of interpolating, and keep a cost of a millionth.
fn figure(value: Option<f64>) -> String {
    let spell = |value| format!("{value:.9}").trim_end_matches('0').trim_end_matches('.').to_owned();
    value.map(spell).unwrap_or_default()
}

fn line(cells: &[String]) -> String {
    let mut line = String::new();
    for cell in cells {
        cell::push_quoted(&mut line, cell);
        line.push(',');
    }
    line.pop();
    line + "\n"
}
