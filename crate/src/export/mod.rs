//! The log as a file.

pub(crate) mod cell;
pub(crate) mod columns;

use columns::{COLUMNS, LABELS, TEXTS};
use serde_json::{Map, Value};

/// Cells by column. serde_json's own map, because the engine holds its code already.
type Row = Map<String, Value>;

/// Turns JSON lines, one record each, into CSV. A line that is no JSON object has no row.
///
/// Columns follow the record's order, with nested names joined by a dot, and fields that this release does
/// not know come last. An empty cell is null and an array is JSON. Text that is empty, or that a spreadsheet
/// would run or respell, has an apostrophe before it.
///
/// ```
/// let csv = streamgauge::export::jsonl_to_csv(r#"{"schema":1,"id":"=1+1"}"#);
/// assert!(csv.lines().nth(1).unwrap().starts_with("1,'=1+1,"));
/// ```
pub fn jsonl_to_csv(jsonl: &str) -> String {
    let mut rows = Vec::new();
    for line in jsonl.split('\n') {
        if let Ok(Value::Object(record)) = serde_json::from_str(line) {
            let mut row = Row::new();
            flatten(&record, "", &mut row);
            rows.push(row);
        }
    }
    let header = header(&rows);
    let mut csv = String::new();
    for column in &header {
        cell::push_quoted(&mut csv, &text_cell(column, false));
        csv.push(',');
    }
    end_line(&mut csv);
    for row in &rows {
        for column in &header {
            cell::push_quoted(&mut csv, row.get(column).and_then(Value::as_str).unwrap_or(""));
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

fn header(rows: &[Row]) -> Vec<String> {
    let mut used = Row::new();
    for column in rows.iter().flat_map(Row::keys) {
        if !used.contains_key(column) {
            used.insert(column.clone(), Value::Null);
        }
    }
    let mut header = Vec::new();
    for &(column, _) in COLUMNS {
        if column == LABELS {
            header.extend(used.keys().filter(|column| column.starts_with(LABELS)).cloned());
        } else if !column.starts_with(TEXTS) || used.contains_key(column) {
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
fn flatten(object: &Map<String, Value>, prefix: &str, row: &mut Row) {
    let in_map = prefix.strip_suffix('.').is_some_and(columns::is_map);
    // With every cell empty, an object of nulls would come back as a null object.
    let only_nulls = object.values().all(Value::is_null);
    for (key, value) in object {
        let mut column = prefix.to_owned();
        for character in key.chars() {
            if !in_map && matches!(character, '.' | '\\') {
                column.push('\\');
            }
            column.push(character);
        }
        let known = columns::kind_of(&column).is_some();
        let cell = match value {
            Value::Object(inner) if !in_map && (!inner.is_empty() || has_columns(&column)) => {
                column.push('.');
                flatten(inner, &column, row);
                continue;
            }
            Value::Null if has_columns(&column) => continue,
            Value::Null if known && !only_nulls => String::new(),
            // An unknown column has no type to say that "12" is text.
            Value::String(text) => text_cell(text, !known && serde_json::from_str::<Value>(text).is_ok()),
            other => serde_json::to_string(other).unwrap_or_default(),
        };
        row.insert(column, Value::String(cell));
    }
}

/// Whether the record is known to have an object of this name.
fn has_columns(field: &str) -> bool {
    COLUMNS.iter().any(|(column, _)| column.strip_prefix(field).is_some_and(|rest| rest.starts_with('.')))
}

fn text_cell(text: &str, ambiguous: bool) -> String {
    if ambiguous || cell::needs_mark(text) { cell::marked(text) } else { text.to_owned() }
}
