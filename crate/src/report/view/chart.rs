//! Line charts, as data. Positions are shares of the plot, from its lower left corner.

use crate::record::GaugeRecord;
use crate::report::overview::Day;
use crate::report::text::{count, duration, percent};
use crate::report::{Sent, time};

/// More dates than this run together on a phone.
const MOST_DATES: usize = 4;

/// The classes that colour a chart's lines, in order.
const COLOURS: [&str; 3] = ["first", "second", "third"];

pub(in crate::report) struct Chart {
    /// What the vertical axis measures.
    pub unit: String,
    /// For a reader who cannot see it.
    pub summary: String,
    pub lines: Vec<Line>,
    pub x_ticks: Vec<(f64, String)>,
    pub y_ticks: Vec<(f64, String)>,
    /// Where something moved.
    pub marks: Vec<f64>,
}

pub(in crate::report) struct Line {
    pub class: &'static str,
    pub name: String,
    pub shape: Shape,
    /// The line breaks between two of these.
    pub pieces: Vec<Vec<(f64, f64)>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::report) enum Shape {
    /// Text comes in steps, so a slope between two points would show text that was not there.
    Steps,
    Dotted,
}

/// A line by day: its name, and its value for a day.
pub(super) type DayLine<'a> = (&'a str, &'a dyn Fn(&Day) -> Option<f64>);

/// A line's name, and its pairs of an amount and a time.
type TimesLine = (String, Vec<(f64, f64)>);

impl Chart {
    /// The answer's length over time, as sent, as arrived and as visible. Time counts from the user's action, where
    /// one is known. `sent` serves until the record is final. None if the record has no timeline.
    pub fn of_text(record: &GaugeRecord, sent: &Sent) -> Option<Self> {
        let mut lines = vec![
            ("sent", "Sent", record.timeline.sent.as_ref().unwrap_or(&sent.answer)),
            ("arrived", "Arrived", &record.timeline.arrival),
            ("visible", "Visible", &record.timeline.visible),
        ];
        lines.retain(|(.., points)| !points.is_empty());
        let points = || lines.iter().flat_map(|(.., points)| points.iter());
        let lead = record.input_delay_ms.unwrap_or(0.0);
        let last_ms = points().map(|point| point.0 + lead).reduce(f64::max)?;
        let characters = points().map(|point| f64::from(point.1)).fold(0.0, f64::max);
        let (time, text) =
            (Axis::reaching(last_ms.max(1000.0), 5.0), Axis::reaching(characters.max(30.0), 3.0));
        let place = |&(ms, characters): &(f64, u32)| (time.share(ms + lead), text.share(characters.into()));
        Some(Self {
            unit: "characters".to_owned(),
            summary: format!("Chart of {} characters over {}", count(characters), duration(last_ms)),
            lines: Vec::from_iter(lines.iter().map(|&(class, name, points)| Line {
                class,
                name: name.to_owned(),
                shape: Shape::Steps,
                pieces: vec![points.iter().map(place).collect()],
            })),
            x_ticks: time.ticks(|ms| format!("{} s", ms / 1000.0)),
            y_ticks: text.ticks(count),
            marks: Vec::new(),
        })
    }

    /// Times by day, or shares if `is_share`. None if no day has a value.
    pub(super) fn by_day(
        unit: &str,
        days: &[Day],
        lines: &[DayLine],
        is_share: bool,
        moved: &dyn Fn(&Day) -> bool,
    ) -> Option<Self> {
        let (first, last) = (days.first()?.number, days.last()?.number);
        let highest = lines.iter().flat_map(|(_, read)| days.iter().filter_map(read)).reduce(f64::max)?;
        let axis = Axis::reaching(highest.max(if is_share { 0.01 } else { 100.0 }), 3.0);
        // Half a day's margin at each end keeps the outer labels inside the page.
        let across = |day: i64| ((day - first) as f64 + 0.5) / (last - first + 1) as f64;
        let line = |((name, read), class): (&DayLine, &'static str)| {
            let values: Vec<_> = days.iter().filter_map(|day| Some((day.number, read(day)?))).collect();
            let place = |&(day, value): &(i64, f64)| (across(day), axis.share(value));
            // A day without answers breaks the line.
            let pieces =
                values.chunk_by(|a, b| b.0 == a.0 + 1).map(|piece| piece.iter().map(place).collect());
            Line { class, name: (*name).to_owned(), shape: Shape::Dotted, pieces: pieces.collect() }
        };
        let date = |day| time::format_day(day).unwrap_or_default();
        let dated = (first..=last).step_by(((last - first + 1) as usize).div_ceil(MOST_DATES));
        Some(Self {
            unit: unit.to_owned(),
            summary: format!("Chart by day, from {} to {}: {unit}", date(first), date(last)),
            lines: lines.iter().zip(COLOURS).map(line).collect(),
            x_ticks: dated
                .map(|day| (across(day), date(day).get(5..).unwrap_or_default().to_owned()))
                .collect(),
            y_ticks: axis.ticks(if is_share { percent } else { round_time }),
            marks: days.iter().filter(|day| moved(day)).map(|day| across(day.number)).collect(),
        })
    }

    /// Times against an amount. None if there are none.
    pub(super) fn of_times(unit: &str, lines: &[TimesLine]) -> Option<Self> {
        let points = || lines.iter().flat_map(|(_, points)| points);
        let x = Axis::reaching(points().map(|point| point.0).reduce(f64::max)?.max(5.0), 4.0);
        let y = Axis::reaching(points().map(|point| point.1).fold(20.0, f64::max), 3.0);
        let line = |((name, points), class): (&TimesLine, &'static str)| Line {
            class,
            name: name.clone(),
            shape: Shape::Dotted,
            pieces: vec![points.iter().map(|&(amount, ms)| (x.share(amount), y.share(ms))).collect()],
        };
        Some(Self {
            summary: format!("Chart of {unit}"),
            unit: unit.to_owned(),
            lines: lines.iter().zip(COLOURS.into_iter().cycle()).map(line).collect(),
            x_ticks: x.ticks(count),
            y_ticks: y.ticks(round_time),
            marks: Vec::new(),
        })
    }
}

/// An axis's labels are round, so they need no decimals to fill them out.
fn round_time(ms: f64) -> String {
    if ms < 1000.0 { duration(ms) } else { format!("{} s", ms / 1000.0) }
}

struct Axis {
    step: f64,
    end: f64,
}

impl Axis {
    /// Steps of 1, 2 or 5 times a power of ten, and at most `most_steps` of them below the value.
    fn reaching(value: f64, most_steps: f64) -> Self {
        let least = value / (most_steps + 1.0);
        let power = 10f64.powf(least.log10().floor());
        let step = [1.0, 2.0, 5.0].map(|factor| factor * power).into_iter().find(|&step| step > least);
        Self { step: step.unwrap_or(10.0 * power), end: value * 1.03 }
    }

    fn share(&self, value: f64) -> f64 {
        (value / self.end).max(0.0)
    }

    fn ticks(&self, label: fn(f64) -> String) -> Vec<(f64, String)> {
        let values = (0..10).map(|index| f64::from(index) * self.step).take_while(|value| *value <= self.end);
        values.map(|value| (self.share(value), label(value))).collect()
    }
}
