//! The record's figures that are summarised, and which way is better for each.

use super::fields::Field;
use crate::export::columns::{COLUMNS, Kind};

/// Numbers that describe a request and do not measure it.
const NOT_METRICS: [&str; 6] =
    ["schema", "sample_rate", "status", "skipped_events", "concurrent", "task.attempt"];

/// What a short report shows.
const HEADLINES: [&str; 13] = [
    "perceived_ms",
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
    /// Stalls: fewer are better.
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
            name if name.ends_with("stalls") => Sense::Faults,
            _ => Sense::Amount,
        }
    }

    /// Whether a short report shows it.
    pub fn is_headline(self) -> bool {
        HEADLINES.contains(&self.name())
    }

    /// Whether it grows with the answer, so that stopping early would pass for speed.
    pub(super) fn needs_whole_answer(self) -> bool {
        let name = self.name();
        name.starts_with("last_")
            || matches!(name, "end_ms" | "server.decode_ms")
            || (self.sense() == Sense::Amount && !matches!(name, "input_tokens" | "cached_tokens"))
    }
}
