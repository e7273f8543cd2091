//! A log day by day: the days that stand out, and the days on which something moved.

use super::cohorts::{Cohort, Difference};
use crate::report::request::Request;
use crate::report::text::counted;
use crate::report::{Metric, time};

/// A day is compared with at most this many before it, which covers the weekly rhythm.
const DAYS_BEFORE: usize = 7;
/// A usual day is the median of at most this many on each side.
const DAYS_AROUND: usize = 30;

pub(in crate::report) struct Day {
    /// Since 1970, in UTC.
    pub number: i64,
    /// Named by its date.
    pub cohort: Cohort,
    /// What differs from the days before it, back to the last one on which something moved.
    pub moves: Vec<Difference>,
}

/// The day that was worst in one figure.
pub(in crate::report) struct Move {
    date: String,
    difference: Difference,
    /// How many other days stand out in that figure too.
    others: usize,
}

impl Move {
    pub fn is_about_failures(&self) -> bool {
        self.difference.series.is_none()
    }

    /// Whether it is the only day that stands out in the figure of this change.
    pub fn is_alone_in(&self, change: &Difference) -> bool {
        self.others == 0 && self.difference.series == change.series
    }

    pub fn sentence(&self) -> String {
        let [own, usual] = self.difference.values();
        let others = match self.others {
            0 => String::new(),
            days => format!(" It was high on {} too.", counted(days, "other day")),
        };
        format!(
            "On {} {} was {own}, against {usual} on a usual day.{others}",
            self.date,
            self.difference.name()
        )
    }
}

/// From turns in the order that they started. Empty unless there are two days or more.
pub(super) fn of(turns: &[&Request], wait: Metric) -> Vec<Day> {
    let dated = &turns[turns.partition_point(|turn| turn.start_ms().is_none())..];
    if dated.first().map(|turn| turn.day()) == dated.last().map(|turn| turn.day()) {
        return Vec::new();
    }
    let mut days: Vec<Day> = Vec::new();
    let mut steady_since = 0;
    for turns in dated.chunk_by(|a, b| a.day() == b.day()) {
        let Some(number) = turns[0].day() else { continue };
        let cohort = Cohort::of(time::format_day(number).unwrap_or_default(), turns, wait);
        let before = &days[steady_since.max(days.len().saturating_sub(DAYS_BEFORE))..];
        let moves = cohort.differences(&Vec::from_iter(before.iter().map(|day| &day.cohort)));
        if !moves.is_empty() {
            steady_since = days.len();
        }
        days.push(Day { number, cohort, moves });
    }
    days
}

/// For failures and for each time, the worst day, if it stands out from those around it.
pub(super) fn worst(days: &[Day]) -> Vec<Move> {
    let mut worst: Vec<Move> = Vec::new();
    for (index, day) in days.iter().enumerate() {
        let near = &days[index.saturating_sub(DAYS_AROUND)..days.len().min(index + DAYS_AROUND + 1)];
        let others: Vec<_> = near.iter().filter(|it| it.number != day.number).map(|it| &it.cohort).collect();
        for difference in day.cohort.differences(&others).into_iter().filter(Difference::is_worse) {
            let found = Move { date: day.cohort.name.clone(), difference, others: 0 };
            let excess = |it: &Move| it.difference.own - it.difference.others;
            match worst.iter_mut().find(|known| known.difference.series == found.difference.series) {
                None => worst.push(found),
                Some(known) if excess(&found) > excess(known) => {
                    *known = Move { others: known.others + 1, ..found }
                }
                Some(known) => known.others += 1,
            }
        }
    }
    worst
}
