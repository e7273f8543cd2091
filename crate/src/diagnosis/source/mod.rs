//! What the model or the backend did before it wrote.

pub mod coarse_deltas;
pub mod source_stall;
