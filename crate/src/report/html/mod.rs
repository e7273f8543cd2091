//! Where a reader's wait went, for people: its stages, a verdict, and the HTML report that draws them.
//!
//! ```
//! use streamgauge::GaugeRecord;
//! use streamgauge::report::html::{Sent, Stage, Wait};
//!
//! let record = GaugeRecord { first_answer_ms: Some(200.0), first_visible_ms: Some(900.0), ..Default::default() };
//! let wait = Wait::of(&record, &Sent::default());
//! assert_eq!(wait.longest().map(|part| (part.stage, part.ms)), Some((Stage::AfterArrival, 700.0)));
//! ```

mod assessment;
mod chart;
mod overview;
mod page;
mod parts;
mod sample;
mod tables;
mod text;
mod trend;
mod wait;

pub use assessment::{Assessment, Tone};
pub use chart::chart;
pub use overview::Overview;
pub(super) use overview::place_of;
pub use page::{About, Picture, of_records};
pub use parts::{finding, stages};
pub(super) use sample::Sample;
pub use text::{count, duration, rate};
pub use wait::{Bound, Part, Sent, Stage, Wait};
