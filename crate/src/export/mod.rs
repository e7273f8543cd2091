//! The log as a file.

pub(crate) mod cell;
pub(crate) mod columns;

use crate::json::{self, Json};
use columns::{ADDED, COLUMNS, LABELS, SENT, TEXTS};
use std::collections::BTreeMap;

/// Cells by column.
type Row = BTreeMap<String, String>;

/// Turns JSON lines, one record each, into CSV. A line that is no JSON object has no row.
///
/// Columns follow the record's order, with nested names joined by a dot, and fields that this release does
/// not know come last. An empty cell is null and an array or `server_timing` is JSON. Text that is empty, or
/// that a spreadsheet would run or respell, has an apostrophe before it.
///
/// ```
/// let csv = streamgauge::export::jsonl_to_csv(r#"{"schema":1,"id":"=1+1"}"#);
/// assert!(csv.lines().nth(1).unwrap().starts_with("1,'=1+1,"));
/// ```
pub fn jsonl_to_csv(jsonl: &str) -> String {
    let mut rows = Vec::new();
    let mut lacked = ADDED.to_vec();
    for line in jsonl.split('\n') {
        if let Some(record) = Json::parse(line).filter(Json::is_object) {
            lacked.retain(|added| record.fields().iter().all(|(name, _)| name != added));
            let mut row = Row::new();
            flatten(&record, "", &mut row);
            rows.push(row);
        }
    }
    let header = header(&rows, if rows.is_empty() { &[] } else { &lacked });
    let mut csv = String::new();
    for column in &header {
        cell::push_quoted(&mut csv, &text_cell(column, false));
        csv.push(',');
    }
    end_line(&mut csv);
    for row in &rows {
        for column in &header {
            cell::push_quoted(&mut csv, row.get(column).map_or("", String::as_str));
            csv.push(',');
        }
        end_line(&mut csv);
    }
    csv
}

fn end_line(csv: &mut String) {
    csv.pop();
    csv.push('\n');
}

/// An older log keeps the columns that it always had: those of the `lacked` fields are left out.
fn header(rows: &[Row], lacked: &[&str]) -> Vec<String> {
    let mut used = Row::new();
    for column in rows.iter().flat_map(Row::keys) {
        if !used.contains_key(column) {
            used.insert(column.clone(), String::new());
        }
    }
    let is_optional = |column: &str| {
        let field = column.split('.').next().unwrap_or(column);
        column.starts_with(TEXTS) || column == SENT || lacked.contains(&field)
    };
    let mut header = Vec::new();
    for &(column, _) in COLUMNS {
        if column == LABELS {
            header.extend(used.keys().filter(|column| column.starts_with(LABELS)).cloned());
        } else if !is_optional(column) || used.contains_key(column) {
            header.push(column.to_owned());
        }
    }
    for column in used.keys() {
        if !header.contains(column) {
            header.push(column.clone());
        }
    }
    header
}

/// `prefix` is empty, or the object's own column name and a dot.
fn flatten(object: &Json, prefix: &str, row: &mut Row) {
    let in_map = prefix.strip_suffix('.').is_some_and(columns::is_map);
    // With every cell empty, an object of nulls would come back as a null object.
    let only_nulls = object.fields().iter().all(|(_, value)| !value.exists());
    for (key, value) in object.fields() {
        let mut column = prefix.to_owned();
        for character in key.chars() {
            if !in_map && matches!(character, '.' | '\\') {
                column.push('\\');
            }
            column.push(character);
        }
        let known = columns::kind_of(&column).is_some();
        let cell = match value {
            Json::Object(inner) if !in_map && !known && (!inner.is_empty() || has_columns(&column)) => {
                column.push('.');
                flatten(value, &column, row);
                continue;
            }
            Json::Null if has_columns(&column) => continue,
            Json::Null if known && !only_nulls => String::new(),
            // An unknown column has no type to say that "12" is text.
            Json::String(text) => text_cell(text, !known && Json::parse(text).is_some()),
            other => json::to_string(other),
        };
        row.insert(column, cell);
    }
}

/// Whether the record is known to have an object of this name.
fn has_columns(field: &str) -> bool {
    COLUMNS.iter().any(|(column, _)| column.strip_prefix(field).is_some_and(|rest| rest.starts_with('.')))
}

fn text_cell(text: &str, ambiguous: bool) -> String {
    if ambiguous || cell::needs_mark(text) { cell::marked(text) } else { text.to_owned() }
}
