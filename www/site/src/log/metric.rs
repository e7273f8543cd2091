//! The figures that are summarised and compared here, in plain words.

use crate::format;

#[derive(Clone, Copy)]
pub struct Shown {
    /// The record's field.
    pub name: &'static str,
    pub title: &'static str,
    pub format: fn(f64) -> String,
}

const fn time(name: &'static str, title: &'static str) -> Shown {
    Shown { name, title, format: format::duration }
}

const fn rate(name: &'static str, title: &'static str) -> Shown {
    Shown { name, title, format: format::rate }
}

pub const METRICS: [Shown; 11] = [
    time("first_visible_ms", "First visible text, from the request"),
    time("perceived_ms", "Whole wait, from Enter"),
    time("first_token_ms", "First token"),
    time("first_answer_ms", "First answer text"),
    time("last_visible_ms", "Last visible text"),
    rate("decode_tps", "Decode tokens/s"),
    rate("visible_tps", "Visible tokens/s"),
    rate("e2e_tps", "End-to-end tokens/s"),
    time("render.gap_max_ms", "Longest gap on screen"),
    time("render_lag_ms.p95", "Render lag, p95"),
    Shown { name: "render.fluidity", title: "Fluidity", format: |share| format!("{share:.2}") },
];
