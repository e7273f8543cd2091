//! Summaries and comparisons for people to read.

mod comparison;
mod csv;
mod document;
mod facts;
mod overview;
mod summary;
mod text;
mod trend;

pub use csv::summary_to_csv;
pub use document::Document;
pub use text::printable;
pub(super) use text::{listed, number, percent};

use super::fields::Field;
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
        let lead = Metric(Field::PERCEIVED);
        let others = Metric::all().filter(move |metric| *metric != lead);
        std::iter::once(lead).chain(
            others.filter(move |metric| self == Self::All || metric.is_headline() || has_target(metric)),
        )
    }
}
