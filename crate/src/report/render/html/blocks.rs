//! The blocks that are made of text.

use super::drawings;
use crate::record::Place;
use crate::report::Tone;
use crate::report::text::{duration, printable};
use crate::report::view::{Advice, Block, Cell, Table};
use maud::{Markup, html};

/// On a phone, a table with more columns than this shows each row as a card.
const MOST_NARROW_COLUMNS: usize = 4;

pub(super) fn all(blocks: &[Block]) -> Markup {
    html! { @for it in blocks { (block(it)) } }
}

fn block(block: &Block) -> Markup {
    match block {
        Block::Prose(text) => html! { p { (printable(text)) } },
        Block::Note(text) => html! { p.note { (printable(text)) } },
        Block::Facts(facts) => html! {
            dl.facts { @for (name, text) in facts { dt { (printable(name)) } dd { (printable(text)) } } }
        },
        Block::Bullets(items) => html! {
            ul.list { @for (tone, text) in items { li class=(tone.class()) { (printable(text)) } } }
        },
        Block::Table(it) => table(it),
        Block::Stages(wait) => drawings::stages(wait, 0.0),
        Block::ScaledStages(wait, scale_ms) => drawings::stages(wait, *scale_ms),
        Block::Timeline(spans) => drawings::timeline(spans),
        Block::Advice(it) => advice(it),
        Block::Chart(chart) => drawings::chart(chart),
        Block::Film(pictures) => drawings::film(pictures),
        Block::FilmsInStep { names, moments } => drawings::films_in_step(names, moments),
        Block::Columns(columns) => html! {
            div.columns {
                @for (name, blocks) in columns { div { @if !name.is_empty() { h3 { (printable(name)) } } (all(blocks)) } }
            }
        },
        Block::Folded(name, blocks) => html! { details { summary { (name) } (all(blocks)) } },
    }
}

pub(super) fn badge(tone: Tone, word: &str) -> Markup {
    html! { span.badge.(tone.class()) { (word) } }
}

fn table(table: &Table) -> Markup {
    let class = |column| if table.numbers.contains(&column) { "number" } else { "words" };
    let is_wide = table.header.len() > MOST_NARROW_COLUMNS && table.name != "runs";
    html! {
        div.table.(table.name).wide[is_wide] role="group" aria-label={ "Table of " (table.name) } tabindex="0" {
            table {
                thead { tr {
                    @for (column, name) in table.header.iter().enumerate() {
                        th scope="col" class=(class(column)) { (printable(name)) }
                    }
                } }
                tbody { @for row in &table.rows { tr {
                    th.words scope="row" { (cell(&row[0])) }
                    @for (column, it) in row.iter().enumerate().skip(1) {
                        td class=(class(column)) data-name=(printable(&table.header[column])) { (cell(it)) }
                    }
                } } }
            }
        }
    }
}

fn cell(cell: &Cell) -> Markup {
    match cell {
        Cell::Text(text) => html! { (printable(text)) },
        Cell::Badge(tone, word) => badge(*tone, word),
        Cell::Bar(wait, scale_ms) => drawings::bar(wait, *scale_ms),
    }
}

pub(super) fn advice(advice: &Advice) -> Markup {
    let class = match &advice.place {
        Some(Place::Source) => "in-source",
        Some(Place::Path) => "in-path",
        Some(Place::Page) => "in-page",
        Some(_) => "in-all",
        None => "bad",
    };
    let (fix, options) = advice.fix.split_once('\n').unwrap_or((&advice.fix, ""));
    html! {
        article.finding.(class) {
            h3 { (advice.heading) }
            p.about {
                @if !advice.kind.is_empty() { code { (printable(&advice.kind)) } " " }
                (printable(&advice.extent))
            }
            @if !advice.evidence.is_empty() { p { (with_code(&advice.evidence)) } }
            @if !advice.code.is_empty() {
                ol.code { @for it in &advice.code { li {
                    code { (printable(&it.name)) } " "
                    span { (printable(&it.location)) } " "
                    b { (duration(it.ms)) }
                } } }
            }
            @if !fix.is_empty() { p.fix { b { "Fix:" } " " (with_code(fix)) } }
            @if !options.is_empty() {
                ul { @for option in options.lines() { li { (with_code(option.trim_start_matches("- "))) } } }
            }
        }
    }
}

/// Advice puts settings between backticks. Text whose backticks do not pair up is shown as it is.
fn with_code(text: &str) -> Markup {
    if text.matches('`').count() % 2 == 1 {
        return html! { (printable(text)) };
    }
    html! {
        @for (index, piece) in text.split('`').enumerate() {
            @if index % 2 == 0 { (printable(piece)) } @else { code { (printable(piece)) } }
        }
    }
}
