//! The report's tables: requests, days and groups.

use super::parts::bar;
use super::text::{count, duration, escaped, rate};
use super::{Assessment, Overview, Sent, Tone, Wait};
use crate::record::GaugeRecord;
use crate::report::Group;

/// Rows that are worth reading one by one. A longer table says what it leaves out.
const MOST_REQUESTS: usize = 25;
const MOST_GROUPS: usize = 50;

fn or_none(value: Option<f64>, spell: fn(f64) -> String) -> String {
    value.map_or_else(|| "–".to_owned(), spell)
}

/// Cells are HTML. The first of each row heads it.
fn table(name: &str, columns: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let head: String = columns.iter().map(|column| format!(r#"<th scope="col">{column}</th>"#)).collect();
    let row = |cells: Vec<String>| {
        let rest: String = cells[1..].iter().map(|cell| format!("<td>{cell}</td>")).collect();
        format!(r#"<tr><th scope="row">{}</th>{rest}</tr>"#, cells[0])
    };
    format!(
        r#"<div class="table {name}" role="group" aria-label="Table of {name}" tabindex="0"><table><thead><tr>{head}</tr></thead><tbody>{}</tbody></table></div>"#,
        rows.map(row).collect::<String>()
    )
}

pub(super) fn badge(assessment: &Assessment) -> String {
    format!(r#"<span class="badge {}">{}</span>"#, assessment.tone.class(), assessment.word)
}

/// Empty for a log too long to list.
pub(super) fn requests(overview: &Overview) -> String {
    if overview.requests > MOST_REQUESTS || overview.sample.is_empty() {
        return String::new();
    }
    let answers: Vec<_> = overview
        .sample
        .iter()
        .map(|record| (record, Wait::of(record, &Sent::default()), Assessment::of(record)))
        .collect();
    let longest = answers.iter().filter_map(|(_, wait, _)| wait.total_ms).fold(0.0, f64::max);
    let row = |(index, (record, wait, assessment)): (usize, &(&GaugeRecord, Wait, Assessment))| {
        vec![
            (index + 1).to_string(),
            or_none(wait.total_ms, duration),
            wait.total_ms.map(|_| bar(wait, longest)).unwrap_or_default(),
            or_none(record.visible_tps.or(record.decode_tps), rate),
            or_none(record.render.as_ref().and_then(|render| render.gap_max_ms), duration),
            badge(assessment),
        ]
    };
    let columns = ["Run", "First text", "Stages", "Tokens/s", "Longest pause", "Verdict"];
    let failures = answers.iter().enumerate().filter(|(_, (.., assessment))| assessment.tone == Tone::Bad);
    let failures = failures.map(|(index, (.., it))| {
        format!(r#"<p class="note">Run {}: {}</p>"#, index + 1, escaped(&it.sentence))
    });
    table("runs", &columns, answers.iter().enumerate().map(row)) + &failures.collect::<String>()
}

pub(super) fn days(overview: &Overview) -> String {
    let rows = overview.days.iter().map(|day| {
        let mut cells = vec![day.date(), count(day.requests as f64), count(day.failures as f64)];
        cells.extend(day.waits.map(|ms| or_none(ms, duration)));
        cells
    });
    table("days", &["Day (UTC)", "Requests", "Failed", "Median", "p75", "p95"], rows)
}

/// Empty for a single group.
pub(super) fn groups(overview: &Overview) -> String {
    let mut groups: Vec<_> = overview.groups.iter().collect();
    if groups.len() < 2 {
        return String::new();
    }
    let mut note = String::new();
    if groups.len() > MOST_GROUPS {
        note = format!(
            r#"<p class="note">The largest {MOST_GROUPS} of {} groups.</p>"#,
            count(groups.len() as f64)
        );
        groups.sort_by_key(|group| std::cmp::Reverse(group.requests));
        groups.truncate(MOST_GROUPS);
    }
    // What every group has in common tells them nothing apart.
    let differs = |name: &str| groups.iter().any(|group| group.key.get(name) != groups[0].key.get(name));
    let row = |group: &&Group| {
        let key = group.key.iter().filter(|(name, _)| differs(name));
        let key = key.map(|(name, value)| {
            format!("<small>{}</small> {}", escaped(name), escaped(value.as_deref().unwrap_or("(none)")))
        });
        let wait = group.metrics.get(overview.metric.name());
        let pace = group.metrics.get("visible_tps").or(group.metrics.get("decode_tps"));
        vec![
            key.collect::<Vec<_>>().join("<br>"),
            count(group.requests as f64),
            count(group.failures as f64),
            or_none(wait.map(|wait| wait.p50), duration),
            or_none(wait.map(|wait| wait.p95), duration),
            or_none(pace.map(|pace| pace.p50), rate),
        ]
    };
    table("groups", &["Group", "Requests", "Failed", "Median", "p95", "Tokens/s"], groups.iter().map(row))
        + &note
}
