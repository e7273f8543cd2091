//! The formulas behind a record's figures. docs/metrics.md states each of them.

mod cadence;
mod counts;
mod fluidity;
mod lag;
mod percentile;
mod rates;
mod sentence;
mod series;
mod thin;

pub use cadence::cadence;
pub use counts::{Counted, Counts, Source};
pub use lag::render_lag;
pub use rates::{Rate, Unavailable, per_second, text_rate};
pub use sentence::first_sentence_end;
pub use series::{Series, ToolWait};
pub use thin::thin;

/// A gap between two updates of the answer that is longer than this is a stall.
pub const STALL_MS: f64 = 500.0;

/// Rounds to the precision that browsers give their clock.
pub fn tenth(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}
