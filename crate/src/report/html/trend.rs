//! The wait by day.

use super::chart::{Axis, SIDE, figure, stretched, x_label};
use super::text::duration;
use crate::report::conditions::count;
use crate::report::request::{Ending, Request, samples};
use crate::report::{Metric, percentile, time};

const DAY_MS: f64 = 86_400_000.0;
/// More dates than this run together on a phone.
const MOST_LABELS: f64 = 4.0;

/// The percentiles that are drawn, each with the class of its line.
const LINES: [(f64, &str, &str); 3] = [(50.0, "p50", "Median"), (75.0, "p75", "p75"), (95.0, "p95", "p95")];

pub(super) struct Day {
    /// Since 1970, in UTC.
    number: f64,
    pub requests: usize,
    pub failures: usize,
    /// The median, p75 and p95.
    pub waits: [Option<f64>; 3],
}

impl Day {
    pub fn date(&self) -> String {
        date(self.number)
    }
}

fn date(day: f64) -> String {
    time::format(day * DAY_MS)
        .and_then(|moment| Some(moment.split_once('T')?.0.to_owned()))
        .unwrap_or_default()
}

/// From requests in the order they started.
pub(super) fn days(requests: &[&Request], metric: Metric) -> Vec<Day> {
    let number = |request: &Request| request.start_ms.map(|ms| (ms / DAY_MS).floor());
    let day = |requests: &[&Request]| {
        let waits = samples(requests, metric);
        Some(Day {
            number: number(requests[0])?,
            requests: requests.len(),
            failures: count(requests, Ending::Failed),
            waits: LINES.map(|(percent, ..)| percentile(&waits, percent)),
        })
    };
    requests.chunk_by(|a, b| number(a) == number(b)).filter_map(day).collect()
}

/// Empty unless there are two days or more.
pub(super) fn chart(days: &[Day]) -> String {
    let [first, .., last] = days else { return String::new() };
    let Some(longest) = days.iter().filter_map(|day| day.waits[2]).reduce(f64::max) else {
        return String::new();
    };
    let (wait, span) = (Axis::reaching(longest.max(100.0), 3.0), last.number - first.number);
    // Half a day's margin at each end keeps the outer labels inside the page.
    let across = |day: f64| (day - first.number + 0.5) / (span + 1.0);

    let (mut keys, mut paths) = (String::new(), String::new());
    for (index, (_, class, name)) in LINES.iter().enumerate() {
        let (mut line, mut dots, mut previous) = (String::new(), String::new(), f64::NAN);
        for (day, ms) in days.iter().filter_map(|day| Some((day.number, day.waits[index]?))) {
            let point = format!("{:.1} {:.1}", across(day) * SIDE, SIDE - wait.share(ms) * SIDE);
            // A day without answers breaks the line.
            line += &format!("{}{point}", if day == previous + 1.0 { "L" } else { "M" });
            dots += &format!("M{point}h0");
            previous = day;
        }
        keys += &format!(r#"<span class="key {class}">{name}</span>"#);
        paths += &format!(r#"<path class="{class}" d="{line}"/><path class="{class} dots" d="{dots}"/>"#);
    }
    let step = ((span + 1.0) / MOST_LABELS).ceil() as usize;
    let labelled = (0..=span as usize).step_by(step).map(|offset| first.number + offset as f64);
    let dates: String =
        labelled.map(|day| x_label(across(day), date(day).get(5..).unwrap_or_default())).collect();
    let summary = format!("Chart of the wait by day, from {} to {}", first.date(), last.date());
    let tick = |ms: f64| if ms < 1000.0 && ms > 0.0 { duration(ms) } else { format!("{} s", ms / 1000.0) };
    figure("wait for the first text", &keys, &summary, &(wait.rules(&tick) + &dates + &stretched(&paths)))
}
