//! A log file, one checked record at a time.

use super::{Records, Timelines, check, typed};
use crate::record::GaugeRecord;
use crate::report::Error;
use crate::report::picker::Picker;
use std::io::Read;

/// Reads JSONL, CSV or a JSON array, gzipped or not, and gives each record as one line of JSON with all its
/// fields. It ends at the first error. A last record that is cut short, as in a file being written, is no error.
///
/// ```
/// # use streamgauge::report::LogReader;
/// let log = r#"{"schema":1,"id":"a","started_at":"2026-01-02T03:04:05Z","outcome":"complete","end_ms":900}
/// {"schema":1,"id":"b","sta"#;
/// let mut reader = LogReader::new(log.as_bytes());
/// assert_eq!(reader.records().collect::<Result<Vec<_>, _>>()?.len(), 1);
/// assert_eq!(reader.warning().unwrap().line, Some(2));
/// # Ok::<(), streamgauge::report::Error>(())
/// ```
pub struct LogReader<'a> {
    source: Records<'a>,
    picker: Picker,
}

impl<'a> LogReader<'a> {
    pub fn new(file: impl Read + 'a) -> Self {
        Self { source: Records::of_file(file, Timelines::Keep), picker: Picker::new() }
    }

    /// Reads text that is already decoded.
    pub fn of_text(text: &'a str) -> Self {
        Self { source: Records::of_text(text), picker: Picker::new() }
    }

    /// Lets it leave out the timelines, which are most of a log's bytes.
    pub fn without_timelines(mut self) -> Self {
        self.source.timelines = Timelines::MayDrop;
        self
    }

    /// The rest of the log, without the fields that this release does not know.
    pub fn records(&mut self) -> impl Iterator<Item = Result<GaugeRecord, Error>> {
        std::iter::from_fn(|| self.next_as(typed::fill))
    }

    /// The next record, and its line of JSON.
    pub fn next_record(&mut self) -> Option<Result<(GaugeRecord, String), Error>> {
        self.next_as(|json| Ok((typed::fill(json)?, one_line(json))))
    }

    /// Once it has ended: where and how the log was cut short, if it was.
    pub fn warning(&self) -> Option<&Error> {
        self.source.cut.as_ref()
    }

    /// Makes an error of the warning.
    pub fn require_whole(&self) -> Result<(), Error> {
        self.warning().cloned().map_or(Ok(()), Err)
    }

    fn next_as<T>(&mut self, read: impl Fn(&str) -> Result<T, Error>) -> Option<Result<T, Error>> {
        self.source.next(&mut |json| check(&self.picker, json).and_then(|()| read(json)))
    }
}

impl Iterator for LogReader<'_> {
    type Item = Result<String, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_as(|json| Ok(one_line(json)))
    }
}

/// Only a record out of an array has line breaks, and JSON has them only between values.
fn one_line(json: &str) -> String {
    json.split('\n').collect()
}

/// Whether a file in a folder is taken for a log: `day.jsonl`, `run.csv`, or a rotated `log.jsonl.2.gz`.
pub fn is_log_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let is_rotation = |part: &&str| *part == "gz" || part.bytes().all(|byte| byte.is_ascii_digit());
    let ending = name.rsplit('.').find(|part| !is_rotation(part));
    !name.starts_with('.') && name.contains('.') && matches!(ending, Some("jsonl" | "ndjson" | "csv" | "tsv"))
}
