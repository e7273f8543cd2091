//! Sets of turns side by side: those of a day, a release, a browser, a page or a length of conversation.

use crate::report::Metric;
use crate::report::chance::{self, Share};
use crate::report::conditions::{failed_turns, share};
use crate::report::fields::Field;
use crate::report::percentile::{median, percentile, sorted};
use crate::report::request::{Request, Traits, samples};
use crate::report::text::{count, duration, percent};
use std::collections::BTreeMap;

/// A time that a report follows: its field, its short name, and its name in a sentence.
pub(in crate::report) type Series = (Field, &'static str, &'static str);

/// The first is replaced by the wait from the request, where no action is known.
pub(in crate::report) const SERIES: [Series; 4] = [
    (Field::PERCEIVED, "First text", "the wait for the first text"),
    (Field::TURN_ANSWER, "Answer proper", "the wait for the answer proper"),
    (Field::TURN_SILENCE, "Silence", "the longest silence"),
    (Field::LONGEST_FRAME, "Freeze", "the longest freeze"),
];

/// What may get worse as a conversation grows.
pub(in crate::report) const GROWING: [Series; 5] = [
    (Field::LONGEST_FRAME, "Longest freeze", "the longest freeze"),
    (Field::FROZEN, "Frozen", "the time that the page is frozen"),
    (Field::INPUT_LATENCY, "Input latency", "the slowest key press or click"),
    (Field::STOP, "Stop", "the time from Stop to the last text"),
    (Field::MARKUP, "Markdown flash", "the time that Markdown shows before it is rendered"),
];

/// A time stands out if it is this many times the others', and this much longer.
const FACTOR: f64 = 1.25;
const NOTICEABLE_MS: f64 = 100.0;
/// Failures stand out at this many times the others' share, and this much more.
const FAILURES_FACTOR: f64 = 1.5;
const NOTICEABLE_FAILURES: f64 = 0.01;
/// A report asks a hundred such questions, so chance must explain each more rarely than this.
const CHANCE: f64 = 0.0003;

/// A longer table says what it leaves out.
const MOST_COHORTS: usize = 12;

pub(in crate::report) struct Cohort {
    pub name: String,
    pub turns: usize,
    pub failed: usize,
    /// Turns in which the page pulled the reader's view, out of those in which they scrolled.
    pub pulled: Share,
    /// For each series, its values in order.
    times: Vec<(Series, Vec<f64>)>,
}

/// A figure in which one cohort differs from others.
pub(in crate::report) struct Difference {
    /// None for failures.
    pub series: Option<Series>,
    /// 75 or 95.
    percent: f64,
    pub own: f64,
    pub others: f64,
}

impl Difference {
    pub fn is_worse(&self) -> bool {
        self.own > self.others
    }

    /// Such as "the longest silence (p95)".
    pub fn name(&self) -> String {
        self.series.map_or("the share that failed".to_owned(), |it| format!("{} (p{})", it.2, self.percent))
    }

    /// Its own value, and the others'.
    pub fn values(&self) -> [String; 2] {
        [self.own, self.others].map(if self.series.is_some() { duration } else { percent })
    }
}

impl Cohort {
    pub fn of(name: String, turns: &[&Request], wait: Metric) -> Self {
        let mut series = SERIES;
        series[0].0 = wait.0;
        Self::following(name, turns, &series)
    }

    fn following(name: String, turns: &[&Request], series: &[Series]) -> Self {
        let pulls = || turns.iter().filter_map(|turn| turn.turn_figure(Field::SCROLL_PULLS));
        let mut times: Vec<_> =
            series.iter().map(|series| (*series, samples(turns, Metric(series.0)))).collect();
        times.iter_mut().for_each(|(_, values)| values.shrink_to_fit());
        let pulled = (pulls().filter(|pulls| *pulls > 0.0).count(), pulls().count());
        Self { name, turns: turns.len(), failed: failed_turns(turns), pulled, times }
    }

    /// Of the series with this index.
    pub fn at(&self, series: usize, percent: f64) -> Option<f64> {
        percentile(&self.times[series].1, percent)
    }

    pub fn failure_rate(&self) -> Option<f64> {
        share(self.failed, self.turns)
    }

    /// Where it differs from the others by enough to notice, and beyond chance. Failures come first.
    pub fn differences(&self, others: &[&Self]) -> Vec<Difference> {
        let mut times: Vec<Difference> = Vec::new();
        for series in 0..self.times.len() {
            let found =
                [75.0, 95.0].into_iter().find_map(|percent| self.time_difference(others, series, percent));
            // Without tools the answer proper is the first text, which need not be said twice.
            let is_new =
                |it: &Difference| times.iter().all(|said| (said.own, said.others) != (it.own, it.others));
            times.extend(found.filter(is_new));
        }
        self.failure_difference(others).into_iter().chain(times).collect()
    }

    fn time_difference(&self, others: &[&Self], series: usize, percent: f64) -> Option<Difference> {
        let own = self.at(series, percent)?;
        // The median of the others, so that a second bad day does not hide the first.
        let usual = median(&sorted(others.iter().filter_map(|other| other.at(series, percent))))?;
        let (low, high) = (own.min(usual), own.max(usual));
        let between = ((low + 1.0) * (high + 1.0)).sqrt() - 1.0;
        let slow = |cohort: &Self| {
            let values = &cohort.times[series].1;
            (values.len() - values.partition_point(|ms| *ms <= between), values.len())
        };
        let is_large = high >= low * FACTOR && high - low >= NOTICEABLE_MS;
        (is_large && self.is_beyond_chance(others, &slow, own > usual)).then_some(Difference {
            series: Some(self.times[series].0),
            percent,
            own,
            others: usual,
        })
    }

    fn failure_difference(&self, others: &[&Self]) -> Option<Difference> {
        let own = self.failure_rate()?;
        let usual = median(&sorted(others.iter().filter_map(|other| other.failure_rate())))?;
        let (low, high) = (own.min(usual), own.max(usual));
        let is_large = high >= low * FAILURES_FACTOR && high - low >= NOTICEABLE_FAILURES;
        (is_large && self.is_beyond_chance(others, &|cohort| (cohort.failed, cohort.turns), own > usual))
            .then_some(Difference { series: None, percent: 0.0, own, others: usual })
    }

    fn is_beyond_chance(&self, others: &[&Self], bad: &dyn Fn(&Self) -> Share, is_more: bool) -> bool {
        let (own, rest) =
            (bad(self), others.iter().map(|it| bad(it)).fold((0, 0), |a, b| (a.0 + b.0, a.1 + b.1)));
        (if is_more { chance::of_excess(own, rest) } else { chance::of_excess(rest, own) }) < CHANCE
    }
}

/// All the turns, divided by one thing.
pub(in crate::report) struct Split {
    /// Such as "Browser".
    pub by: &'static str,
    pub cohorts: Vec<Cohort>,
    /// How many smaller cohorts are left out.
    pub left_out: usize,
}

type Trait = (&'static str, fn(&Traits) -> Option<&String>);

pub(super) const TRAITS: [Trait; 4] = [
    ("Release", |traits| traits.release.as_ref()),
    ("Browser", |traits| traits.browser.as_ref()),
    ("Page", |traits| traits.page.as_ref()),
    ("Model", |traits| traits.model.as_ref()),
];

/// A name, a field, and the least value of each band after the first.
const BANDS: [(&str, Field, [f64; 4]); 2] = [
    ("Turn number", Field::TURN_NUMBER, [2.0, 5.0, 10.0, 20.0]),
    ("Elements in the page", Field::DOM_NODES, [1500.0, 5000.0, 15_000.0, 50_000.0]),
];

impl Split {
    /// By release, browser and page, where the turns differ in them. Releases are in the order that they appeared.
    pub fn by_traits(turns: &[&Request], wait: Metric) -> Vec<Self> {
        let split = |(by, read): &Trait| {
            let mut sets = Vec::from_iter(by_value(turns, *read));
            sets.sort_by_key(|(_, turns)| std::cmp::Reverse(turns.len()));
            let left_out = sets.split_off(sets.len().min(MOST_COHORTS)).len();
            if *by == "Release" {
                sets.sort_by_key(|(_, turns)| turns[0].start_ms().map(|ms| ms as i64));
            }
            let cohort = |(name, turns): &(Option<&String>, Vec<&Request>)| {
                Cohort::of(name.map_or("(none)", String::as_str).to_owned(), turns, wait)
            };
            (sets.len() > 1).then(|| Self { by, cohorts: sets.iter().map(cohort).collect(), left_out })
        };
        TRAITS[..3].iter().filter_map(split).collect()
    }

    /// By the turn's number and by the page's size, where the records tell how the page behaved.
    pub fn by_growth(turns: &[&Request]) -> Vec<Self> {
        let split = |(by, field, bounds): &(&'static str, Field, [f64; 4])| {
            let mut bands = BTreeMap::<usize, Vec<&Request>>::new();
            for (turn, value) in turns.iter().filter_map(|turn| Some((turn, turn.number(*field)?))) {
                bands.entry(bounds.partition_point(|least| *least <= value)).or_default().push(turn);
            }
            let cohort = |(band, turns): (&usize, &Vec<&Request>)| {
                Cohort::following(band_name(bounds, *band), turns, &GROWING)
            };
            let cohorts: Vec<_> = bands.iter().map(cohort).collect();
            let has_figures =
                |it: &Cohort| it.pulled.1 > 0 || it.times.iter().any(|(_, values)| !values.is_empty());
            (cohorts.len() > 1 && cohorts.iter().any(has_figures)).then_some(Self {
                by,
                cohorts,
                left_out: 0,
            })
        };
        BANDS.iter().filter_map(split).collect()
    }
}

pub(super) fn by_value<'a>(
    turns: &[&'a Request],
    read: fn(&Traits) -> Option<&String>,
) -> BTreeMap<Option<&'a String>, Vec<&'a Request>> {
    let mut sets = BTreeMap::<_, Vec<_>>::new();
    for &turn in turns {
        sets.entry(read(&turn.traits)).or_default().push(turn);
    }
    sets
}

fn band_name(bounds: &[f64], band: usize) -> String {
    match (band.checked_sub(1).map(|before| bounds[before]), bounds.get(band)) {
        (None, Some(2.0)) => "1".to_owned(),
        (None, next) => format!("under {}", count(*next.unwrap_or(&0.0))),
        (Some(least), Some(next)) => format!("{} to {}", count(least), count(next - 1.0)),
        (Some(least), None) => format!("{} or more", count(least)),
    }
}
