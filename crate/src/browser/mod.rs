//! The Rust API for a page. It drives the JavaScript in `js/`, and runs the engine in the app's own module.

#[doc(hidden)]
pub mod engine;
mod gauge;
mod options;
#[doc(hidden)]
pub mod segmenter;
mod snippets;
mod values;

pub use gauge::{Answer, ExportFormat, Gauge, Subscription, Task, install};
pub use options::{Event, Options, RequestFacts};
