//! Measures when a streamed LLM answer reaches the screen, and who made the reader wait.
//!
//! ```no_run
//! # #[cfg(feature = "browser")] {
//! let gauge = streamgauge::install(streamgauge::Options::default().label("build", "a1b2"));
//! let subscription = gauge.on_record(|record| println!("{:?} ms", record.first_visible_ms));
//! # }
//! ```
//!
//! Everything outside the `browser` module is pure: it is handed bytes, text and moments, and reads no clock.

#[cfg(feature = "report")]
pub mod audit;
pub mod capture;
pub mod diagnosis;
pub mod engine;
pub mod export;
mod json;
pub mod measurement;
mod metrics;
pub mod privacy;
pub mod record;
pub mod recorder;
#[cfg(feature = "report")]
pub mod report;
pub mod request;
pub mod screen;
pub mod tokens;
pub mod trace;
mod turn;
pub mod wire;

#[cfg(feature = "browser")]
pub mod browser;

#[cfg(feature = "browser")]
pub use browser::{Answer, Event, ExportFormat, Gauge, Options, RequestFacts, Subscription, Task, install};
pub use measurement::About;
pub use record::{GaugeRecord, Outcome};
pub use wire::{Delta, Reading, Usage};
