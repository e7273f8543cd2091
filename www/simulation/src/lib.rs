//! The demo's simulated model and the buffers that can be put in its path.
//!
//! Nothing here reads a clock or opens a socket, so the stream server and the page run the same code.

mod buffer;
mod lane;
mod model;
mod settings;

pub use buffer::{Buffer, Holding};
pub use lane::{Lane, READING_RATE};
pub use model::{Event, MODEL, Reply, reply};
pub use settings::{Failure, Number, Settings};

/// The SSE comment that tells the kit when the server wrote the event that follows it.
pub fn timestamp(ms: f64) -> String {
    format!(": t={ms:.1}\n")
}
