//! The log as a file.

pub(crate) mod cell;
pub(crate) mod columns;

use crate::json::{self, Json};
use columns::{ABSENT_IF_EMPTY, COLUMNS, LABELS, TEXTS};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// One record's cells by the name of their column, each quoted and ready to be joined with commas.
pub type Row = BTreeMap<String, String>;

/// The columns of a log, which depend on its labels and on the release that wrote it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Header {
    /// The names under which a [`Row`] has its cells, in the file's order.
    pub columns: Vec<String>,
    /// The file's first line, with its line feed.
    pub line: String,
}

/// Turns JSON lines, one record each, into CSV. A line that is no JSON object has no row.
///
/// Columns follow the record's order, with nested names joined by a dot, and fields that this release does
/// not know come last. An empty cell is null and an array or `server_timing` is JSON. Text that is empty, or
/// that a spreadsheet would run or respell, has an apostrophe before it.
///
/// ```
/// let csv = streamgauge::export::jsonl_to_csv(r#"{"schema":1,"id":"=1+1"}"#);
/// assert_eq!(csv, "schema,id\n1,'=1+1\n");
/// ```
pub fn jsonl_to_csv(jsonl: &str) -> String {
    let rows: Vec<Row> = jsonl.split('\n').filter_map(csv_row).collect();
    let Header { columns, line: mut csv } = csv_header(rows.iter().flat_map(Row::keys).map(String::as_str));
    for row in &rows {
        let cells: Vec<&str> =
            columns.iter().map(|column| row.get(column).map_or("", String::as_str)).collect();
        csv.extend([&cells.join(","), "\n"]);
    }
    csv
}

/// The cells of one record's JSON, or `None` if that is no object.
///
/// With [`csv_header`] it lets JavaScript write the file without calling the engine:
///
/// ```js
/// header.line + rows.map((row) => `${header.columns.map((name) => row[name] ?? '').join(',')}\n`).join('')
/// ```
pub fn csv_row(record_json: &str) -> Option<Row> {
    let mut row = Row::new();
    flatten(&Json::parse(record_json).filter(Json::is_object)?, "", &mut row);
    Some(row)
}

/// The header for rows that have these names among them, in any order and with repeats. With no names, it is the
/// header of an empty log. A name that no row has any longer only gives an empty column.
pub fn csv_header<'a>(names: impl IntoIterator<Item = &'a str>) -> Header {
    let mut names: BTreeSet<&str> = names.into_iter().collect();
    if names.is_empty() {
        names.extend(usual_columns(""));
    }
    let mut columns: Vec<&str> = Vec::new();
    for &(column, _) in COLUMNS {
        columns.extend(
            names.extract_if(.., |name| *name == column || column == LABELS && name.starts_with(LABELS)),
        );
    }
    columns.extend(names);
    let cells: Vec<String> = columns.iter().map(|column| cell::quoted(&text_cell(column, false))).collect();
    Header { columns: columns.into_iter().map(str::to_owned).collect(), line: cells.join(",") + "\n" }
}

/// Those with this prefix that every record of this release has.
fn usual_columns<'a>(prefix: &str) -> impl Iterator<Item = &'a str> {
    let is_usual =
        |name: &&str| *name != LABELS && !name.starts_with(TEXTS) && !ABSENT_IF_EMPTY.contains(name);
    COLUMNS.iter().map(|column| column.0).filter(is_usual).filter(move |name| name.starts_with(prefix))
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
        if has_columns(&column) {
            // An object has its columns also when it is null, so that the header is the same for any records.
            row.extend(usual_columns(&format!("{column}.")).map(|name| (name.to_owned(), String::new())));
        }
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
        row.insert(column, cell::quoted(&cell));
    }
}

/// Whether the record is known to have an object of this name.
fn has_columns(field: &str) -> bool {
    COLUMNS.iter().any(|(column, _)| column.strip_prefix(field).is_some_and(|rest| rest.starts_with('.')))
}

fn text_cell(text: &str, ambiguous: bool) -> String {
    if ambiguous || cell::needs_mark(text) { cell::marked(text) } else { text.to_owned() }
}
