//! The one view model. Each kind of report builds a [`Document`] of blocks, and `render` spells any document for a
//! terminal, in Markdown or as a page.

mod audit;
mod chart;
mod comparison;
mod facts;
mod fleet;
mod overview;
mod summary;
mod turns;

pub(super) use chart::{Chart, Shape};

use super::fields::Field;
use super::overview::Figure;
use super::timeline::Span;
use super::{Budget, Metric, Picture, Tone, Verdict, Wait};
use crate::record::Place;
use std::ops::Range;

/// A report, ready to print. Its strings are plain text, which each surface escapes in its own way.
pub struct Document {
    /// What was measured.
    pub(super) title: String,
    /// Which of its records, if not all.
    pub(super) selection: Option<String>,
    pub(super) verdict: Verdict,
    pub(super) figures: Vec<Figure>,
    pub(super) sections: Vec<Section>,
}

pub(super) struct Section {
    pub heading: String,
    /// How to read it. Only a page has room for this.
    pub note: String,
    pub blocks: Vec<Block>,
    /// It is left out of a terminal and a pull request.
    pub is_for_page: bool,
    /// It is left out of a page, which shows the same in another way.
    pub is_for_text: bool,
}

pub(super) type Fact = (String, String);

pub(super) enum Block {
    Prose(String),
    /// Small print.
    Note(String),
    Facts(Vec<Fact>),
    Bullets(Vec<(Tone, String)>),
    Table(Table),
    Stages(Wait),
    /// With a bar whose full width stands for the number of milliseconds.
    ScaledStages(Wait, f64),
    Timeline(Vec<Span>),
    Advice(Advice),
    Chart(Chart),
    Film(Vec<Picture>),
    /// For each moment, what each of two builds showed.
    FilmsInStep {
        names: [String; 2],
        moments: Vec<(f64, [Picture; 2])>,
    },
    /// Side by side where there is room, each under its name.
    Columns(Vec<(String, Vec<Block>)>),
    /// A page shows only the summary until it is opened. Text leaves it out.
    Folded(String, Vec<Block>),
}

pub(super) struct Table {
    /// Its class on a page.
    pub name: &'static str,
    pub header: Vec<String>,
    /// The first cell of each row heads it.
    pub rows: Vec<Vec<Cell>>,
    /// The columns that are set to the right.
    pub numbers: Range<usize>,
}

pub(super) enum Cell {
    Text(String),
    Badge(Tone, &'static str),
    /// The bar's full width stands for the number of milliseconds.
    Bar(Wait, f64),
}

/// A cause of delay or of failure, with its fix. Settings in its text are between backticks.
pub(super) struct Advice {
    pub heading: String,
    /// The finding's kind, or empty for a failure.
    pub kind: String,
    /// Who is to blame. None for a failure.
    pub place: Option<Place>,
    /// Where it is and how much it cost.
    pub extent: String,
    pub evidence: String,
    pub fix: String,
    pub code: Vec<Code>,
}

/// A function or a library that a finding blames.
pub(super) struct Code {
    pub name: String,
    /// Such as "src/Message.jsx:12", or "library".
    pub location: String,
    pub ms: f64,
}

impl Document {
    /// Says in a sentence which records it is of, where that is not all of them.
    pub fn with_selection(self, selection: Option<String>) -> Self {
        Self { selection, ..self }
    }

    /// Its verdict, which the command's exit code follows.
    pub fn verdict(&self) -> &Verdict {
        &self.verdict
    }
}

impl Section {
    fn new(heading: impl Into<String>, blocks: impl IntoIterator<Item = Block>) -> Self {
        let blocks = blocks.into_iter().filter(|block| !block.is_empty()).collect();
        Self { heading: heading.into(), note: String::new(), blocks, is_for_page: false, is_for_text: false }
    }

    fn noting(self, note: impl Into<String>) -> Self {
        Self { note: note.into(), ..self }
    }

    fn for_page(self) -> Self {
        Self { is_for_page: true, ..self }
    }
}

impl Block {
    fn facts<'a>(facts: impl IntoIterator<Item = (&'a str, String)>) -> Self {
        let given = facts.into_iter().filter(|(_, text)| !text.is_empty());
        Self::Facts(given.map(|(name, text)| (name.to_owned(), text)).collect())
    }

    fn bullets(items: impl IntoIterator<Item = String>) -> Self {
        Self::Bullets(items.into_iter().map(|item| (Tone::Plain, item)).collect())
    }

    fn table<Row: IntoIterator<Item = impl Into<Cell>>>(
        name: &'static str,
        header: impl IntoIterator<Item = impl Into<String>>,
        numbers: Range<usize>,
        rows: impl IntoIterator<Item = Row>,
    ) -> Self {
        let rows = rows.into_iter().map(|row| row.into_iter().map(Into::into).collect()).collect();
        Self::Table(Table { name, header: header.into_iter().map(Into::into).collect(), rows, numbers })
    }

    fn is_empty(&self) -> bool {
        match self {
            Self::Prose(text) | Self::Note(text) => text.is_empty(),
            Self::Facts(facts) => facts.is_empty(),
            Self::Bullets(items) => items.is_empty(),
            Self::Table(table) => table.rows.is_empty(),
            Self::Timeline(spans) => spans.is_empty(),
            Self::Film(pictures) => pictures.is_empty(),
            Self::FilmsInStep { moments, .. } => moments.is_empty(),
            Self::Columns(columns) => columns.iter().all(|(_, blocks)| blocks.is_empty()),
            Self::Folded(_, blocks) => blocks.iter().all(Self::is_empty),
            Self::Stages(_) | Self::ScaledStages(..) | Self::Advice(_) | Self::Chart(_) => false,
        }
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

/// Which metrics a document shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Detail {
    /// The main ones, and those that have a target.
    #[default]
    Headlines,
    All,
}

impl Detail {
    pub(super) fn metrics(self, budgets: &[Budget]) -> impl Iterator<Item = Metric> {
        let has_target =
            |metric: &Metric| budgets.iter().any(|budget| budget.target.starts_with(metric.name()));
        let lead = Metric(Field::PERCEIVED);
        let others = Metric::all().filter(move |metric| *metric != lead);
        std::iter::once(lead).chain(
            others.filter(move |metric| self == Self::All || metric.is_headline() || has_target(metric)),
        )
    }
}
