//! Reads a log: JSONL, CSV, or a JSON array of records.

mod csv;
mod layout;
mod lines;
mod reader;
mod records;
mod spelling;
mod typed;

pub use reader::{LogReader, is_log_name};
pub(super) use records::{Records, Timelines};
pub use typed::record_from_json;

use super::error::Error;
use super::fields::Field;
use super::picker::Picker;
use crate::record::GaugeRecord;
use std::io::Read;

/// The records of a log in JSONL or CSV. [`log_to_jsonl`] also keeps the fields that this release does not know.
/// Both refuse a log whose last record is cut short, which a [`LogReader`] reads.
pub fn parse_log(text: &str) -> Result<Vec<GaugeRecord>, Error> {
    all_records(LogReader::of_text(text))
}

/// As [`parse_log`], from a file's bytes.
pub fn read_log(file: impl Read) -> Result<Vec<GaugeRecord>, Error> {
    all_records(LogReader::new(file))
}

/// Checks a log in JSONL or CSV and gives it as JSONL, unknown fields included.
pub fn log_to_jsonl(text: &str) -> Result<String, Error> {
    let mut reader = LogReader::of_text(text);
    let jsonl = reader.by_ref().map(|line| Ok(line? + "\n")).collect::<Result<_, Error>>()?;
    reader.require_whole().map(|()| jsonl)
}

fn all_records(mut reader: LogReader) -> Result<Vec<GaugeRecord>, Error> {
    let records = reader.records().collect::<Result<_, _>>()?;
    reader.require_whole().map(|()| records)
}

fn check(picker: &Picker, json: &str) -> Result<(), Error> {
    let fields = picker.pick(json)?;
    fields.require_whole_record()?;
    super::time::parse(fields.text(Field::STARTED_AT).unwrap_or_default()).map(drop)
}
