//! The answer's length over time, on each of the three clocks.

use super::Measurement;
use crate::format::{count, percent};
use leptos::prelude::*;
use std::fmt::Write;
use streamgauge::record::Point;

/// The side of the square that the lines are drawn in. CSS stretches it, so the labels lie outside it.
const SIDE: f64 = 1000.0;

pub fn chart(measurement: &Measurement) -> AnyView {
    let Measurement { record, sent, .. } = measurement;
    let lines = [
        ("arrived", "Arrived", &record.timeline.arrival),
        ("visible", "Visible", &record.timeline.visible),
        ("sent", "Sent", &sent.answer),
    ];
    let points = || lines.iter().flat_map(|(.., points)| points.iter());
    if measurement.is_final && points().next().is_none() {
        return view! { <p class="quiet">"This request has no answer text to chart."</p> }.into_any();
    }
    let last_ms = points().map(|point| point.0).fold(0.0, f64::max);
    let time = Axis::reaching(last_ms.max(1000.0), 5.0);
    let text = Axis::reaching(points().map(|point| f64::from(point.1)).fold(30.0, f64::max), 3.0);

    let paths = lines.map(|(class, _, points)| view! { <path class=class d=steps(points, &time, &text) /> });
    let key = |index: usize| {
        let (class, name, points) = lines[index];
        (!points.is_empty()).then(|| view! { <span class=format!("key {class}")>{name}</span> })
    };
    let seconds = time.ticks().map(|(share, ms)| {
        view! { <span class="x" style:left=percent(share)>{format!("{} s", ms / 1000.0)}</span> }
    });
    let amounts = text.ticks().map(|(share, characters)| {
        view! { <span class="y" style:bottom=percent(share)><span>{count(characters)}</span></span> }
    });
    let summary = format!("Chart of {} characters over {:.1} seconds", record.answer_chars, last_ms / 1000.0);
    view! {
        <figure class="chart">
            <figcaption><span class="quiet">"characters"</span>{[2, 0, 1].map(key)}</figcaption>
            <div class="plot" role="img" aria-label=summary>
                {amounts.collect_view()}
                {seconds.collect_view()}
                <svg viewBox=format!("0 0 {SIDE} {SIDE}") preserveAspectRatio="none">{paths}</svg>
            </div>
        </figure>
    }
    .into_any()
}

/// Text comes in steps, so a slope between two points would show text that was not there.
fn steps(points: &[Point], time: &Axis, text: &Axis) -> String {
    let mut path = if points.is_empty() { String::new() } else { format!("M0 {SIDE}") };
    for &(ms, characters) in points {
        let (x, y) = (ms / time.end * SIDE, SIDE - f64::from(characters) / text.end * SIDE);
        write!(path, "H{x:.1}V{y:.1}").ok();
    }
    path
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

    /// Each tick's share of the axis, and its value.
    fn ticks(&self) -> impl Iterator<Item = (f64, f64)> {
        (0..10)
            .map(|index| f64::from(index) * self.step)
            .map(|at| (at / self.end, at))
            .filter(|tick| tick.0 <= 1.0)
    }
}
