//! Groups by day, a row each, so that a trend can be read in a terminal.

use super::document::Block;
use super::summary::mark;
use super::text::{number, percent, printable};
use crate::report::Group;
use crate::report::run::DAY;

/// Empty unless `day` is in the groups' keys.
pub(super) fn by_day(groups: &[Group]) -> Vec<Block> {
    if !groups.iter().any(|group| group.key.contains_key(DAY)) {
        return Vec::new();
    }
    let has = |name: &&str| groups.iter().any(|group| group.metrics.contains_key(*name));
    let Some(metric) = ["perceived_ms", "first_visible_ms", "first_answer_ms"].into_iter().find(has) else {
        return Vec::new();
    };
    let mut rows: Vec<_> = groups.iter().map(|group| row(group, metric)).collect();
    // Each series stays together, in the order of its days.
    rows.sort_by(|a, b| (a.last(), a.first()).cmp(&(b.last(), b.first())));
    let others =
        if rows.iter().any(|row| row.last().is_some_and(|key| !key.is_empty())) { "group" } else { "" };
    let header = [DAY, "requests", "failed", "measured", "p50 ", "p75 ", "p95 ", others];
    rows.insert(0, header.map(String::from).into());
    vec![Block::Heading(format!("{metric} by day")), Block::Table { rows, numbers: 1..header.len() - 1 }]
}

fn row(group: &Group, metric: &str) -> Vec<String> {
    let spelled = |value: &Option<String>| printable(value.as_deref().unwrap_or("(none)"));
    let others = group.key.iter().filter(|(name, _)| *name != DAY).map(|(_, value)| spelled(value));
    let waits = group.metrics.get(metric).map(|wait| {
        [(50, wait.p50), (75, wait.p75), (95, wait.p95)].map(|(percent, ms)| number(ms) + mark(wait, percent))
    });
    let mut row = vec![spelled(&group.key[DAY]), group.requests.to_string(), group.failures.to_string()];
    row.push(group.measured.map(percent).unwrap_or_default());
    row.extend(waits.unwrap_or_else(|| ["-"; 3].map(String::from)));
    row.push(others.collect::<Vec<_>>().join(", "));
    row
}
