//! Summaries and comparisons for people to read.

mod comparison;
mod document;
mod facts;
mod summary;
mod text;

pub use document::Document;
pub use text::printable;
pub(super) use text::{listed, number, percent};

use super::{Budget, Metric};

/// Which metrics a document shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Detail {
    /// The main ones, and those that have a target.
    #[default]
    Headlines,
    All,
}

impl Detail {
    fn metrics(self, budgets: &[Budget]) -> impl Iterator<Item = Metric> {
        let has_target =
            |metric: &Metric| budgets.iter().any(|budget| budget.target.starts_with(metric.name()));
        Metric::all().filter(move |metric| self == Self::All || metric.is_headline() || has_target(metric))
    }
}
