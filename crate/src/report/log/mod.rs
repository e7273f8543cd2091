//! Reads a log: JSONL, CSV, or a JSON array of records.

mod csv;
mod layout;
mod lines;
mod spelling;
mod typed;

pub use typed::record_from_json;

use super::error::Error;
use super::fields::{Field, Picker};
use crate::record::GaugeRecord;
use encoding_rs_io::DecodeReaderBytesBuilder;
use lines::Lines;
use serde_json::value::RawValue;
use std::io::Read;

/// A JSON array is held whole, unlike the other two forms.
const MAX_ARRAY_BYTES: usize = 256 << 20;

/// Whether the reader of a log wants the timelines, which are most of its bytes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Timelines {
    Keep,
    MayDrop,
}

/// The records of a log in JSONL or CSV. [`log_to_jsonl`] also keeps the fields that this release does not know.
pub fn parse_log(text: &str) -> Result<Vec<GaugeRecord>, Error> {
    records(&mut text.as_bytes())
}

/// As [`parse_log`], from a file's bytes.
pub fn read_log(file: impl Read) -> Result<Vec<GaugeRecord>, Error> {
    records(&mut decoded(file))
}

/// Checks a log in JSONL or CSV and gives it as JSONL, unknown fields included.
pub fn log_to_jsonl(text: &str) -> Result<String, Error> {
    let mut jsonl = String::new();
    each_checked(&mut text.as_bytes(), &mut |json| {
        // Only a record out of an array has line breaks, and JSON has them only between values.
        jsonl.extend(json.split('\n'));
        jsonl.push('\n');
        Ok(())
    })?;
    Ok(jsonl)
}

pub(super) fn decoded(file: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).build(file)
}

fn records(text: &mut dyn Read) -> Result<Vec<GaugeRecord>, Error> {
    let mut records = Vec::new();
    each_checked(text, &mut |json| typed::fill(json).map(|record| records.push(record)))?;
    Ok(records)
}

type Visit<'a> = &'a mut dyn FnMut(&str) -> Result<(), Error>;

fn each_checked(text: &mut dyn Read, visit: Visit) -> Result<(), Error> {
    let picker = Picker::new();
    each_record(text, Timelines::Keep, &mut |json| check(&picker, json).and_then(|()| visit(json)))
}

fn check(picker: &Picker, json: &str) -> Result<(), Error> {
    let fields = picker.pick(json)?;
    fields.require_whole_record()?;
    super::time::parse(fields.text(Field::STARTED_AT).unwrap_or_default()).map(drop)
}

/// Hands each record to `visit` as JSON, and adds the line to any error.
pub(super) fn each_record(text: &mut dyn Read, timelines: Timelines, visit: Visit) -> Result<(), Error> {
    let mut lines = Lines::new(text);
    if !lines.advance_to_content()? {
        return Ok(());
    }
    match lines.text().trim_start().as_bytes() {
        [b'{', ..] => loop {
            let json = lines.text().trim();
            let shortened = if timelines == Timelines::MayDrop { without_timeline(json) } else { None };
            // A column in an error must be that of the line as it is written.
            (visit(shortened.as_deref().unwrap_or(json)).or_else(|_| visit(json)))
                .map_err(|error| error.on_line(lines.number()))?;
            if !lines.advance_to_content()? {
                return Ok(());
            }
        },
        [b'[', ..] => each_in_array(&mut lines, visit),
        _ => csv::each_row(&mut lines, timelines, visit),
    }
}

/// Empties the timeline, which is far quicker than parsing past its numbers. Inside a string the opening's quotes
/// would be escaped, and a line that was cut there has another record's brace before any closing one.
fn without_timeline(json: &str) -> Option<String> {
    const OPENING: &str = r#","timeline":{"#;
    let start = json.find(OPENING)? + OPENING.len();
    let end = start + memchr::memchr2(b'{', b'}', &json.as_bytes()[start..])?;
    (json[..end].ends_with(']') && json[end..].starts_with('}'))
        .then(|| [&json[..start], &json[end..]].concat())
}

fn each_in_array(lines: &mut Lines, visit: Visit) -> Result<(), Error> {
    let mut line = lines.number();
    let mut array = lines.text().to_owned();
    while lines.advance()? {
        array.extend(["\n", lines.text()]);
        if array.len() > MAX_ARRAY_BYTES {
            let cause =
                format!("a JSON array may have {} MiB: write one record a line", MAX_ARRAY_BYTES >> 20);
            return Err(Error::new(cause).on_line(lines.number()));
        }
    }
    let records: Vec<&RawValue> = serde_json::from_str(&array).map_err(|error| {
        let line = line + error.line().saturating_sub(1);
        Error::from(error).on_line(line)
    })?;
    let mut counted = 0;
    for json in records.into_iter().map(RawValue::get) {
        let offset = json.as_ptr().addr() - array.as_ptr().addr();
        line += array[counted..offset].matches('\n').count();
        counted = offset;
        visit(json).map_err(|error| error.on_line(line))?;
    }
    Ok(())
}
