//! Records that cannot be true. Any browser can send one, and one would be enough to spoil a figure.

use super::fields::{Field, Fields};
use super::time::MS_PER_DAY;
use crate::export::columns::COLUMNS;
use std::collections::{BTreeMap, BTreeSet};

/// A request can stay open while a laptop sleeps, but not for longer than this.
pub const LONGEST_TIME_MS: f64 = 30.0 * MS_PER_DAY;
/// Of a count or a rate.
const LARGEST_NUMBER: f64 = 1e9;
/// One page load in a million.
pub const LOWEST_SAMPLE_RATE: f64 = 1e-6;

/// Days with records are one stretch of the log until a gap is longer than this.
const LONGEST_GAP_DAYS: i64 = 30;
/// A stretch apart from the main one is a wrong clock's if it has under this share of the records,
const STRAY_SHARE: f64 = 0.02;
/// or if it is this far from the main one.
const FARTHEST_DAYS: i64 = 5 * 365;
/// 2020-01-01. A clock that was never set says 1970 or 2000.
const EARLIEST_LIKELY_DAY: i64 = 18_262;

pub(super) fn has_impossible_figure(fields: &Fields) -> bool {
    let is_time = |ms: f64| (0.0..=LONGEST_TIME_MS).contains(&ms);
    let is_possible = |(index, (name, _)): (usize, &(&str, _))| match fields.number(Field(index)) {
        None => true,
        // Zero is what a record that was built by hand has.
        Some(rate) if Field(index) == Field::SAMPLE_RATE => {
            rate == 0.0 || (LOWEST_SAMPLE_RATE..=1.0).contains(&rate)
        }
        Some(value) => is_time(value) || ((0.0..=LARGEST_NUMBER).contains(&value) && !name.contains("_ms")),
    };
    let costs_are_possible = fields.findings.iter().filter_map(|finding| finding.cost_ms).all(is_time);
    !(costs_are_possible && COLUMNS.iter().enumerate().all(is_possible))
}

/// Of each record's day, those that only a wrong clock explains. The crate reads no clock, so the log's own bulk tells.
pub(super) fn stray_days(days: impl Iterator<Item = i64>) -> BTreeSet<i64> {
    let mut records = BTreeMap::<i64, usize>::new();
    days.for_each(|day| *records.entry(day).or_default() += 1);
    let days = Vec::from_iter(records);
    let size = |stretch: &[(i64, usize)]| stretch.iter().map(|(_, records)| records).sum::<usize>();
    let stretches = || days.chunk_by(|a, b| b.0 - a.0 <= LONGEST_GAP_DAYS);
    let rank =
        |stretch: &&[(i64, usize)]| (stretch[0].0 >= EARLIEST_LIKELY_DAY, size(stretch), -stretch[0].0);
    let Some(main) = stretches().max_by_key(rank) else { return BTreeSet::new() };
    let least = size(&days) as f64 * STRAY_SHARE;
    let is_stray = |stretch: &&[(i64, usize)]| {
        let distance = (stretch[0].0 - main[0].0).abs();
        distance > FARTHEST_DAYS || (distance > 0 && (size(stretch) as f64) < least)
    };
    stretches().filter(is_stray).flatten().map(|(day, _)| *day).collect()
}

pub(super) fn notes(impossible: usize, strays: usize) -> Vec<String> {
    let reasons = [
        (
            impossible,
            "an impossible figure, such as a time below zero or over 30 days, or a sample_rate under 0.000001",
        ),
        (strays, "a date far from the rest, as from a device whose clock is wrong"),
    ];
    let given = reasons.into_iter().filter(|(records, _)| *records > 0);
    given.map(|(records, reason)| format!("Records set aside for {reason}: {records}.")).collect()
}
