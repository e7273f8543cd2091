//! The parts of a report that follow many readers: over time, by release, browser and page, and by length.

use super::{Block, Chart, Section};
use crate::report::Tone;
use crate::report::conditions::share;
use crate::report::overview::{Cohort, Day, Difference, GROWING, Periods, SERIES, Split};
use crate::report::text::{count, counted, duration, or_dash, percent};

const PERCENTILES: [f64; 2] = [75.0, 95.0];

/// The series that any of these cohorts has. Without tools the answer proper is the first text, and is left out.
fn followed<'a>(cohorts: impl Iterator<Item = &'a Cohort> + Clone) -> Vec<usize> {
    let adds = |cohort: &Cohort, series: usize| {
        cohort.at(series, 75.0).is_some()
            && (series != 1
                || PERCENTILES.iter().any(|&percent| cohort.at(1, percent) != cohort.at(0, percent)))
    };
    (0..SERIES.len()).filter(|&series| cohorts.clone().any(|cohort| adds(cohort, series))).collect()
}

/// A row for each cohort, with p75 and p95 of each series.
fn table<'a>(name: &'static str, by: &str, cohorts: impl Iterator<Item = &'a Cohort> + Clone) -> Block {
    let followed = followed(cohorts.clone());
    let mut header = vec![by.to_owned(), "Turns".to_owned(), "Failed".to_owned()];
    header.extend(
        followed.iter().flat_map(|&series| PERCENTILES.map(|it| format!("{} p{it}", SERIES[series].1))),
    );
    let row = |cohort: &Cohort| {
        let mut row =
            vec![cohort.name.clone(), count(cohort.turns as f64), or_dash(cohort.failure_rate(), percent)];
        row.extend(
            followed
                .iter()
                .flat_map(|&series| PERCENTILES.map(|it| or_dash(cohort.at(series, it), duration))),
        );
        row
    };
    let numbers = 1..header.len();
    Block::table(name, header, numbers, cohorts.map(row))
}

pub(super) fn changes(periods: &Periods) -> Section {
    let change =
        |it| (if Difference::is_worse(it) { Tone::Bad } else { Tone::Good }, Periods::in_words(it) + ".");
    let mut sentences: Vec<_> = periods.changes.iter().map(change).collect();
    if sentences.is_empty() {
        sentences.push((
            Tone::Plain,
            "No wait, silence, freeze or share of failures has clearly changed.".to_owned(),
        ));
    } else {
        sentences.splice(1..1, periods.reasons().into_iter().map(|reason| (Tone::Plain, reason)));
    }
    let table = table("periods", "Period", [&periods.before, &periods.now].into_iter());
    Section::new("What changed", [Block::Bullets(sentences), table])
        .noting(format!("{}, against {}.", periods.now.name, periods.before.name))
}

pub(super) fn days(days: &[Day]) -> Section {
    let cohorts = || days.iter().map(|day| &day.cohort);
    let chart_of = |series: usize| {
        let [p75, p95] = PERCENTILES.map(|percent| move |day: &Day| day.cohort.at(series, percent));
        let moved =
            |day: &Day| day.moves.iter().any(|it| it.series.is_some_and(|it| it.1 == SERIES[series].1));
        Chart::by_day(SERIES[series].1, days, &[("p75", &p75), ("p95", &p95)], false, &moved)
    };
    let moved = |day: &Day| day.moves.iter().any(|it| it.series.is_none());
    let failures =
        Chart::by_day("Failed", days, &[("Share of turns", &|day| day.cohort.failure_rate())], true, &moved);
    let charts = followed(cohorts()).into_iter().filter_map(chart_of).chain(failures);
    let moves = days.iter().flat_map(|day| {
        day.moves.iter().map(|it| {
            let ([own, before], verb) = (it.values(), if it.is_worse() { "rose" } else { "fell" });
            let sentence = format!("On {} {} {verb} from {before} to {own}.", day.cohort.name, it.name());
            (if it.is_worse() { Tone::Bad } else { Tone::Good }, sentence)
        })
    });
    let blocks = [
        Block::Columns(charts.map(|chart| (String::new(), vec![Block::Chart(chart)])).collect()),
        Block::Bullets(moves.collect()),
        Block::Folded("The figures for each day".to_owned(), vec![table("days", "Day (UTC)", cohorts())]),
    ];
    Section::new("Day by day", blocks)
        .noting("Days are in UTC. An upright line marks a day on which the figure moved beyond chance.")
        .for_page()
}

pub(super) fn split(split: &Split) -> Section {
    let left_out = match split.left_out {
        0 => String::new(),
        more => format!("These are the largest. {} left out.", counted(more, "smaller one")),
    };
    let blocks = [table("cohorts", split.by, split.cohorts.iter()), Block::Note(left_out)];
    Section::new(format!("By {}", split.by.to_lowercase()), blocks).for_page()
}

pub(super) fn growth(splits: &[Split]) -> Section {
    let blocks = splits.iter().flat_map(|split| [Block::Prose(growth_in_words(split)), growth_table(split)]);
    Section::new("Is it worse in long conversations?", blocks)
        .noting("How the page behaved while the answer came. Times are p75.")
        .for_page()
}

fn growth_in_words(split: &Split) -> String {
    let [first, later @ ..] = &split.cohorts[..] else { return String::new() };
    let by = split.by.to_lowercase();
    let worse = later.iter().rev().find_map(|cohort| {
        let found =
            cohort.differences(&[first]).into_iter().find(|it| it.series.is_some() && it.is_worse())?;
        let [own, least] = found.values();
        Some(format!(
            "Yes, by {by}: {} is {own} at {}, against {least} at {}.",
            found.name(),
            cohort.name,
            first.name
        ))
    });
    worse.unwrap_or_else(|| format!("By {by}, no time clearly grows."))
}

fn growth_table(split: &Split) -> Block {
    let has = |series: &usize| split.cohorts.iter().any(|cohort| cohort.at(*series, 75.0).is_some());
    let followed: Vec<_> = (0..GROWING.len()).filter(has).collect();
    let has_scrolls = split.cohorts.iter().any(|cohort| cohort.pulled.1 > 0);
    let mut header = vec![split.by, "Turns"];
    header.extend(
        followed.iter().map(|&series| GROWING[series].1).chain(has_scrolls.then_some("Scroll pulled")),
    );
    let row = |cohort: &Cohort| {
        let mut row = vec![cohort.name.clone(), count(cohort.turns as f64)];
        row.extend(followed.iter().map(|&series| or_dash(cohort.at(series, 75.0), duration)));
        row.extend(has_scrolls.then(|| or_dash(share(cohort.pulled.0, cohort.pulled.1), percent)));
        row
    };
    let numbers = 1..header.len();
    Block::table("growth", header, numbers, split.cohorts.iter().map(row))
}
