use super::lines::{Piece, joined, pieces};
use crate::report::Document;
use crate::report::text::{capitalized, printable};
use std::ops::Range;

/// Prose is wrapped to fit beside the widest table.
const PROSE_WIDTH: usize = 100;

impl Document {
    /// For a terminal.
    pub fn to_text(&self) -> String {
        let title = if self.title.is_empty() { String::new() } else { format!(": {}", self.title) };
        let mut opening = heading(&(capitalized(self.verdict.word) + &title), '=');
        opening
            .extend(self.selection.iter().chain(&self.verdict.statements).flat_map(|text| wrapped("", text)));
        joined(std::iter::once(opening).chain(pieces(self).iter().map(lines)))
    }
}

fn lines(piece: &Piece) -> Vec<String> {
    match piece {
        Piece::Heading(text) => heading(text, '-'),
        Piece::Prose(text) => wrapped("", text),
        Piece::Facts(facts, has_lines) => {
            let width = facts.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
            let mut lines = Vec::new();
            for (name, text) in facts {
                for (index, line) in text.split(|it| *has_lines && it == '\n').enumerate() {
                    lines.extend(wrapped(&format!("{:width$}  ", if index == 0 { name } else { "" }), line));
                }
            }
            lines
        }
        Piece::Bullets(items) => items.iter().flat_map(|text| wrapped("- ", text)).collect(),
        Piece::Table(rows, numbers) => table(rows, numbers),
    }
}

fn heading(text: &str, rule: char) -> Vec<String> {
    let text = printable(text);
    let rule = rule.to_string().repeat(text.chars().count().min(PROSE_WIDTH));
    vec![text, rule]
}

fn wrapped(lead: &str, text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in printable(text).split(' ') {
        match lines.last_mut() {
            None => lines.push(format!("{lead}{word}")),
            Some(line) if line.chars().count() + word.chars().count() < PROSE_WIDTH => {
                line.extend([" ", word])
            }
            Some(_) => lines.push(" ".repeat(lead.len()) + word),
        }
    }
    lines
}

fn table(rows: &[Vec<String>], numbers: &Range<usize>) -> Vec<String> {
    let rows: Vec<Vec<_>> = rows.iter().map(|row| row.iter().map(|cell| printable(cell)).collect()).collect();
    // One very long name must not widen every row.
    let width = |column: usize| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(PROSE_WIDTH)
    };
    let widths: Vec<_> = (0..rows[0].len()).map(width).collect();
    let pad = |(column, cell): (usize, &String)| {
        let width = widths[column];
        if numbers.contains(&column) { format!("{cell:>width$}") } else { format!("{cell:width$}") }
    };
    rows.iter()
        .map(|row| Vec::from_iter(row.iter().enumerate().map(pad)).join("  ").trim_end().to_owned())
        .collect()
}
