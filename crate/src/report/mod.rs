//! From a log to a decision: reading, summaries, comparisons, and exports to other systems.
//!
//! ```
//! use streamgauge::report::{Options, parse_log, summarize};
//!
//! let log = r#"{"schema":1,"id":"a","started_at":"2026-01-02T03:04:05Z","outcome":"complete","end_ms":900}"#;
//! let groups = summarize(&parse_log(log)?, &Options::default().target("end_ms", 1000.0))?;
//! assert_eq!(groups[0].metrics["end_ms"].p50, 900.0);
//! assert_eq!(groups[0].within_targets, Some(1.0));
//! # Ok::<(), streamgauge::report::Error>(())
//! ```
//!
//! A log too large to hold goes through a [`Run`]. An [`Overview`] of a run has its one [`Verdict`], and a
//! [`Document`] lays either out for a terminal, Markdown or HTML.

mod chance;
mod comparison;
mod conditions;
mod error;
mod fields;
mod findings;
mod implausible;
mod log;
mod metric;
mod options;
mod overview;
mod paths;
mod percentile;
mod picker;
mod render;
mod request;
mod run;
mod scope;
mod summary;
mod targets;
pub mod text;
mod time;
mod timeline;
mod trace_events;
mod verdict;
mod view;
mod wait;

pub use comparison::{Change, Check, CheckStatus, Comparison, Direction, Medians, Side, compare};
pub use conditions::{Concurrency, Conditions, Workload};
pub use error::Error;
pub use findings::{FindingTotal, costliest_findings};
pub use implausible::{LONGEST_TIME_MS, LOWEST_SAMPLE_RATE};
pub use log::{LogReader, is_log_name, log_to_jsonl, parse_log, read_log, record_from_json};
pub use metric::{Metric, Sense};
pub use options::{Options, Price};
pub use overview::{About, Ending, Overview, Picture, Portrait};
pub use paths::{BufferedFor, PathVerdict};
pub use percentile::{Distribution, percentile};
pub use render::{html, summary_to_csv};
pub use run::Run;
pub use scope::Scope;
pub use summary::{Group, SteadyState, Tasks, summarize};
pub use targets::{Budget, Shortfall, TurnLimit};
pub use text::printable;
pub use time::parse as parse_time;
pub use trace_events::{TraceWriter, to_trace};
pub(crate) use verdict::AuditEvidence;
pub use verdict::{Assessment, Outcome, Tone, Verdict};
pub use view::{Detail, Document};
pub use wait::{Bound, Part, Sent, Stage, Wait};
