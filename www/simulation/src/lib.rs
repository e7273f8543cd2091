//! The demo's simulated model and the buffers that can be put in its path.
//!
//! Nothing here reads a clock or opens a socket, so the stream server and the page run the same code.

mod buffer;
mod chat_events;
mod lane;
mod model;
mod settings;
pub mod socket;

pub use buffer::{Buffer, Holding};
pub use chat_events::{Event, Reply, error_in, reply};
pub use lane::{Lane, READING_RATE};
pub use model::MODEL;
pub use settings::{Failure, Number, Settings};

/// Where a page that is slow to submit has its prompt checked first, and how long that takes.
pub const MODERATION_PATH: &str = "/moderation";
pub const MODERATION_MS: f64 = 900.0;

/// The SSE comment that tells streamgauge when the server wrote the event that follows it.
pub fn timestamp(ms: f64) -> String {
    format!(": t={ms:.1}\n")
}
