//! The simulated model of `streamgauge model`, `streamgauge origin` and the demo, and the demo's buffers.
//!
//! Nothing here reads a clock or opens a socket, so the command, the stream server and the page run the same code.

mod api;
mod buffer;
mod demo;
pub mod lab;
mod lane;
mod origin;
mod script;
mod settings;
pub mod socket;
mod tokens;

pub use api::{Event, Reply, error_in};
pub use buffer::{Buffer, Holding};
pub use demo::reply;
pub use lane::{Lane, READING_RATE};
pub use origin::test_stream;
pub use settings::{Failure, Number, Settings};

/// The name that the simulated model gives in every reply.
pub const MODEL: &str = "simulated";

/// How long the demo's HTTP 429 tells the page to wait.
pub const RETRY_AFTER_SECONDS: u32 = 2;

/// Where a page that is slow to submit has its prompt checked first, and how long that takes.
pub const MODERATION_PATH: &str = "/moderation";
pub const MODERATION_MS: f64 = 900.0;

/// The SSE comment that tells streamgauge when the server wrote the event that follows it.
pub fn timestamp(ms: f64) -> String {
    format!(": t={ms:.1}\n")
}
