//! The answer's length over time, as sent, as arrived and as visible.

use super::Sent;
use super::text::{count, duration};
use crate::record::{GaugeRecord, Point};

/// The side of the square that lines are drawn in. It is stretched to the plot, so labels lie outside it.
pub(super) const SIDE: f64 = 1000.0;

/// Time counts from the user's action, where one is known. `sent` serves until the record is final. Empty if the
/// record has no timeline.
pub fn chart(record: &GaugeRecord, sent: &Sent) -> String {
    let mut lines = vec![
        ("arrived", "Arrived", &record.timeline.arrival),
        ("visible", "Visible", &record.timeline.visible),
        ("sent", "Sent", record.timeline.sent.as_ref().unwrap_or(&sent.answer)),
    ];
    lines.retain(|(.., points)| !points.is_empty());
    let points = || lines.iter().flat_map(|(.., points)| points.iter());
    let lead = record.input_delay_ms.unwrap_or(0.0);
    let Some(last_ms) = points().map(|point| point.0 + lead).reduce(f64::max) else { return String::new() };
    let characters = points().map(|point| f64::from(point.1)).fold(0.0, f64::max);
    let (time, text) = (Axis::reaching(last_ms.max(1000.0), 5.0), Axis::reaching(characters.max(30.0), 3.0));

    let paths: String = (lines.iter())
        .map(|(class, _, points)| {
            format!(r#"<path class="{class}" d="{}"/>"#, steps(points, lead, &time, &text))
        })
        .collect();
    // Sent is drawn last, being the thinnest, and named first.
    lines.sort_by_key(|(class, ..)| *class != "sent");
    let keys: String =
        lines.iter().map(|(class, name, _)| format!(r#"<span class="key {class}">{name}</span>"#)).collect();
    let seconds: String =
        time.ticks().map(|(share, ms)| x_label(share, &format!("{} s", ms / 1000.0))).collect();
    let summary = format!("Chart of {} characters over {}", count(characters), duration(last_ms));
    figure("characters", &keys, &summary, &(text.rules(&count) + &seconds + &stretched(&paths)))
}

pub(super) fn figure(unit: &str, keys: &str, summary: &str, plot: &str) -> String {
    format!(
        r#"<figure class="chart"><figcaption><span class="unit">{unit}</span>{keys}</figcaption><svg role="img" aria-label="{summary}">{plot}</svg></figure>"#
    )
}

pub(super) fn stretched(paths: &str) -> String {
    format!(r#"<svg viewBox="0 0 {SIDE} {SIDE}" preserveAspectRatio="none">{paths}</svg>"#)
}

pub(super) fn x_label(share: f64, label: &str) -> String {
    format!(r#"<text class="x" x="{:.2}%" y="100%" dy="1.5em">{label}</text>"#, share * 100.0)
}

/// Text comes in steps, so a slope between two points would show text that was not there.
fn steps(points: &[Point], lead: f64, time: &Axis, text: &Axis) -> String {
    let step = |&(ms, characters): &Point| {
        format!("H{:.1}V{:.1}", time.share(ms + lead) * SIDE, SIDE - text.share(characters.into()) * SIDE)
    };
    format!("M0 {SIDE}{}", points.iter().map(step).collect::<String>())
}

pub(super) struct Axis {
    step: f64,
    end: f64,
}

impl Axis {
    /// Steps of 1, 2 or 5 times a power of ten, and at most `most_steps` of them below the value.
    pub fn reaching(value: f64, most_steps: f64) -> Self {
        let least = value / (most_steps + 1.0);
        let power = 10f64.powf(least.log10().floor());
        let step = [1.0, 2.0, 5.0].map(|factor| factor * power).into_iter().find(|&step| step > least);
        Self { step: step.unwrap_or(10.0 * power), end: value * 1.03 }
    }

    pub fn share(&self, value: f64) -> f64 {
        (value / self.end).max(0.0)
    }

    /// Each tick's share of the axis, and its value.
    fn ticks(&self) -> impl Iterator<Item = (f64, f64)> {
        let values = (0..10).map(|index| f64::from(index) * self.step);
        values.map(|value| (self.share(value), value)).filter(|tick| tick.0 <= 1.0)
    }

    /// As the vertical axis: a labelled line across the plot for each tick.
    pub fn rules(&self, label: &dyn Fn(f64) -> String) -> String {
        let rule = |(share, value): (f64, f64)| {
            let y = format!("{:.2}%", 100.0 - share * 100.0);
            let label = label(value);
            format!(
                r#"<line x2="100%" y1="{y}" y2="{y}"/><text class="y" x="-7" y="{y}" dy=".35em">{label}</text>"#
            )
        };
        self.ticks().map(rule).collect()
    }
}
