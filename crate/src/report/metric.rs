//! The record's figures that are summarised, and which way is better for each.

use super::fields::Field;
use super::text;
use crate::export::columns::{COLUMNS, Kind};

/// Numbers that describe a request and do not measure it.
const NOT_METRICS: [&str; 8] = [
    "schema",
    "sample_rate",
    "status",
    "skipped_events",
    "concurrent",
    "task.attempt",
    "turn.step",
    "turn.number",
];

/// What a short report shows.
const HEADLINES: [&str; 18] = [
    "perceived_ms",
    "turn.answer_ms",
    "turn.done_ms",
    "turn.longest_silence_ms",
    "task.useful_ms",
    "first_token_ms",
    "first_answer_ms",
    "end_ms",
    "first_visible_ms",
    "last_visible_ms",
    "decode_tps",
    "visible_tps",
    "arrival.gap_max_ms",
    "render.gap_max_ms",
    "render.fluidity",
    "render_lag_ms.p95",
    "responsiveness.longest_frame_ms",
    "responsiveness.input_latency_ms",
];

/// A figure of the record, such as `first_visible_ms` or `render.fluidity`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Metric(pub(super) Field);

/// What a figure means for the reader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sense {
    /// Milliseconds: less is better.
    Wait,
    /// Per second: more is better.
    Rate,
    /// Fluidity: more is better.
    Score,
    /// Stalls and scroll pulls: fewer are better.
    Faults,
    /// Tokens, characters or updates: neither good nor bad.
    Amount,
}

impl Sense {
    pub fn more_is_better(self) -> bool {
        matches!(self, Self::Rate | Self::Score)
    }
}

impl Metric {
    /// In the record's order.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..COLUMNS.len())
            .filter(|&index| COLUMNS[index].1 == Kind::Number && !NOT_METRICS.contains(&COLUMNS[index].0))
            .map(|index| Self(Field(index)))
    }

    /// `fluidity` alone is the screen's.
    pub fn named(name: &str) -> Option<Self> {
        let name = if name == "fluidity" { "render.fluidity" } else { name };
        Self::all().find(|metric| metric.name() == name)
    }

    pub fn name(self) -> &'static str {
        COLUMNS[self.0.0].0
    }

    pub fn sense(self) -> Sense {
        match self.name() {
            name if name.contains("_ms") => Sense::Wait,
            name if name.ends_with("_tps") || name.ends_with("_wps") => Sense::Rate,
            name if name.ends_with("fluidity") => Sense::Score,
            name if name.ends_with("stalls") || name.ends_with("pulls") => Sense::Faults,
            _ => Sense::Amount,
        }
    }

    /// Whether a short report shows it.
    pub fn is_headline(self) -> bool {
        HEADLINES.contains(&self.name())
    }

    /// Whether it counts turns. The other figures count requests.
    pub fn is_about_readers(self) -> bool {
        matches!(
            self.name().split('.').next(),
            Some("perceived_ms" | "turn" | "responsiveness" | "stability")
        )
    }

    /// Whether a record without a `turn` has it only under another name, which a table need not repeat.
    pub(super) fn is_of_turn(self) -> bool {
        self.name().starts_with("turn.")
    }

    /// A value with its unit.
    pub fn spell(self, value: f64) -> String {
        match self.sense() {
            Sense::Wait => text::duration(value),
            Sense::Rate if self.name().ends_with("_wps") => format!("{} words/s", text::number(value)),
            Sense::Rate => format!("{} tokens/s", text::number(value)),
            _ => text::number(value),
        }
    }

    /// Whether it grows with the answer, so that stopping early would pass for speed.
    pub(super) fn needs_whole_answer(self) -> bool {
        let name = self.name();
        name.starts_with("last_")
            || matches!(name, "end_ms" | "server.decode_ms" | "turn.done_ms")
            || (self.sense() == Sense::Amount
                && !matches!(name, "input_tokens" | "cached_tokens" | "dom_nodes"))
    }
}
