//! The only part of the crate that touches the page.

#[doc(hidden)]
pub mod engine;
mod gauge;
mod handles;
mod host;
mod options;
mod probe;
mod segmenter;
mod snippets;
mod values;
mod watcher;

pub use gauge::{Answer, ExportFormat, Gauge, Subscription, Task, install};
pub use options::{Event, Options, RequestFacts};
