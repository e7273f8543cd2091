//! What the model or the backend did before it wrote.

pub mod coarse_deltas;
pub mod long_reasoning;
pub mod no_response;
pub mod not_streamed;
pub mod slow_start;
pub mod source_stall;

/// A reader who has seen nothing for this long wonders whether anything will come.
const LONG_WAIT_MS: f64 = 2000.0;
