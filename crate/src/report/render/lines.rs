//! What a terminal and Markdown share: a document as a flat list of things that are made of lines.

use crate::report::Wait;
use crate::report::text::{duration, printable};
use crate::report::timeline::Span;
use crate::report::view::{Advice, Block, Cell, Document, Fact, Table};
use std::ops::Range;

const BAR_COLUMNS: f64 = 40.0;

pub(super) enum Piece {
    Heading(String),
    Prose(String),
    /// Settings in a fact's text are between backticks if the flag is set. Its text may have several lines.
    Facts(Vec<Fact>, bool),
    Bullets(Vec<String>),
    /// The first row is the header. The columns in the range are set to the right.
    Table(Vec<Vec<String>>, Range<usize>),
}

/// All that comes after the verdict.
pub(super) fn pieces(document: &Document) -> Vec<Piece> {
    let figures =
        document.figures.iter().map(|it| (it.name.to_owned(), format!("{} ({})", it.value, it.note)));
    let mut pieces = vec![Piece::Facts(figures.collect(), false)];
    for section in document.sections.iter().filter(|section| !section.is_for_page) {
        let own: Vec<_> = section.blocks.iter().filter_map(piece).collect();
        if !own.is_empty() && !section.heading.is_empty() {
            pieces.push(Piece::Heading(section.heading.clone()));
        }
        pieces.extend(own);
    }
    pieces
}

/// Blank lines part the pieces.
pub(super) fn joined(pieces: impl Iterator<Item = Vec<String>>) -> String {
    pieces
        .filter(|lines| !lines.is_empty())
        .map(|lines| lines.join("\n") + "\n")
        .collect::<Vec<_>>()
        .join("\n")
}

fn piece(block: &Block) -> Option<Piece> {
    Some(match block {
        Block::Prose(text) | Block::Note(text) => Piece::Prose(text.clone()),
        Block::Facts(facts) => Piece::Facts(facts.clone(), false),
        Block::Bullets(items) => Piece::Bullets(items.iter().map(|(_, text)| text.clone()).collect()),
        Block::Table(table) => rows(table),
        Block::Stages(wait) | Block::ScaledStages(wait, _) => stages(wait),
        Block::Timeline(spans) => timeline(spans),
        Block::Advice(advice) => Piece::Facts(facts(advice), true),
        Block::Chart(_)
        | Block::Film(_)
        | Block::FilmsInStep { .. }
        | Block::Columns(_)
        | Block::Folded(..) => return None,
    })
}

fn rows(table: &Table) -> Piece {
    let text = |cell: &Cell| match cell {
        Cell::Text(text) => text.clone(),
        Cell::Badge(_, word) => (*word).to_owned(),
        Cell::Bar(..) => String::new(),
    };
    let rows = table.rows.iter().map(|row| row.iter().map(text).collect());
    Piece::Table(std::iter::once(table.header.clone()).chain(rows).collect(), table.numbers.clone())
}

fn facts(advice: &Advice) -> Vec<Fact> {
    let what = match advice.kind.as_str() {
        "" => ("Failure", format!("{}: {}", advice.heading, advice.extent)),
        kind => ("Finding", format!("{} {}", printable(kind).replace('`', "'"), advice.extent)),
    };
    let code = advice.code.iter().map(|it| format!("`{}` ({}): {}", it.name, it.location, duration(it.ms)));
    let lines = [
        what,
        ("Evidence", advice.evidence.clone()),
        ("Code", Vec::from_iter(code).join("\n")),
        ("Fix", advice.fix.clone()),
    ];
    lines
        .into_iter()
        .filter(|(_, text)| !text.is_empty())
        .map(|(name, text)| (name.to_owned(), text))
        .collect()
}

fn bar(from_ms: f64, to_ms: f64, total_ms: f64) -> String {
    let column = |ms: f64| (ms / total_ms.max(1.0) * BAR_COLUMNS).round().min(BAR_COLUMNS) as usize;
    let (from, to) = (column(from_ms), column(to_ms));
    ["░".repeat(from), "█".repeat(to.saturating_sub(from)), "░".repeat(column(total_ms) - to.max(from))]
        .concat()
}

/// Each stage's bar begins where the last one's ended.
fn stages(wait: &Wait) -> Piece {
    let total: f64 = wait.parts.iter().map(|part| part.ms).sum();
    let mut rows =
        vec![vec![wait.title().to_owned(), "Time".to_owned(), "The answer nearest the median".to_owned()]];
    let mut elapsed = 0.0;
    for part in &wait.parts {
        rows.push(vec![
            part.stage.name().to_owned(),
            part.figure(),
            bar(elapsed, (elapsed + part.ms).min(total), total),
        ]);
        elapsed = (elapsed + part.ms).min(total);
    }
    Piece::Table(rows, 1..2)
}

fn timeline(spans: &[Span]) -> Piece {
    let total = spans.iter().map(|span| span.to_ms).fold(0.0, f64::max);
    let header = ["From Enter", "Starts", "Lasts", "The turn nearest the median"].map(String::from).to_vec();
    let row = |Span { name, from_ms, to_ms, .. }: &Span| {
        vec![name.clone(), duration(*from_ms), duration(to_ms - from_ms), bar(*from_ms, *to_ms, total)]
    };
    Piece::Table(std::iter::once(header).chain(spans.iter().map(row)).collect(), 1..3)
}
