//! Tells which form a log has, and hands over each of its records as JSON.

use super::csv::Rows;
use super::lines::Lines;
use crate::report::Error;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use memchr::memmem::Finder;
use serde_json::value::RawValue;
use std::io::{Cursor, Read};

/// A JSON array is held whole, unlike the other two forms.
const MAX_ARRAY_BYTES: usize = 256 << 20;

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

const TIMELINE_OPENING: &str = r#","timeline":{"#;

/// Whether the reader of a log wants the timelines, which are most of its bytes.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::report) enum Timelines {
    Keep,
    MayDrop,
    /// They may be dropped only where `whole_record` can still give them.
    OnRequest,
}

pub(super) type Visit<'v, T> = &'v mut dyn FnMut(&str) -> Result<T, Error>;

/// What a log has next.
pub(super) enum Next<T> {
    Record(T),
    /// A last record that is incomplete.
    Cut(Error),
    End,
}

enum Form {
    Unknown,
    Jsonl,
    /// Each record with its line.
    Array(std::vec::IntoIter<(usize, String)>),
    Csv(Box<Rows>),
    Ended,
}

pub(in crate::report) struct Records<'a> {
    lines: Lines<'a>,
    form: Form,
    pub(super) timelines: Timelines,
    timeline_opening: Finder<'static>,
    /// How the log was cut short, if it was.
    pub cut: Option<Error>,
}

impl<'a> Records<'a> {
    pub fn of_text(text: &'a str) -> Self {
        Self::new(Box::new(text.as_bytes()), Timelines::Keep)
    }

    pub fn of_file(mut file: impl Read + 'a, timelines: Timelines) -> Self {
        let mut magic = Vec::new();
        let failure = file.by_ref().take(GZIP_MAGIC.len() as u64).read_to_end(&mut magic).err();
        let is_gzip = magic == GZIP_MAGIC;
        let file = Cursor::new(magic).chain(Failure(failure)).chain(file);
        let bytes: Box<dyn Read> = if is_gzip { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
        Self::new(Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).build(bytes)), timelines)
    }

    fn new(text: Box<dyn Read + 'a>, timelines: Timelines) -> Self {
        let timeline_opening = Finder::new(TIMELINE_OPENING);
        Self { lines: Lines::new(text), form: Form::Unknown, timelines, timeline_opening, cut: None }
    }

    /// Hands the next record to `visit`, and adds the line to any error.
    pub fn next<T>(&mut self, visit: &mut dyn FnMut(&str) -> Result<T, Error>) -> Option<Result<T, Error>> {
        let failure = match self.step(visit) {
            Ok(Next::Record(record)) => return Some(Ok(record)),
            Ok(Next::Cut(how)) => {
                self.cut = Some(how);
                None
            }
            Ok(Next::End) => {
                self.cut = self.cut.take().or_else(|| self.lines.broke_off());
                None
            }
            Err(error) => Some(Err(error)),
        };
        self.form = Form::Ended;
        failure
    }

    /// The record that was just handed over, as it is written. None if it was handed over whole.
    pub fn whole_record(&self) -> Option<&str> {
        matches!(self.form, Form::Jsonl).then(|| self.lines.text().trim())
    }

    fn step<T>(&mut self, visit: Visit<T>) -> Result<Next<T>, Error> {
        match &mut self.form {
            Form::Ended => Ok(Next::End),
            Form::Array(records) => records.next().map_or(Ok(Next::End), |(line, json)| {
                visit(&json).map(Next::Record).map_err(|error| error.on_line(line))
            }),
            Form::Csv(rows) => rows.next(&mut self.lines, visit),
            _ if !self.lines.advance_to_content()? => Ok(Next::End),
            Form::Jsonl => self.json_line(visit),
            Form::Unknown => {
                self.form = match self.lines.text().trim_start().as_bytes() {
                    [b'{', ..] => {
                        self.form = Form::Jsonl;
                        return self.json_line(visit);
                    }
                    [b'[', ..] => Form::Array(array(&mut self.lines)?.into_iter()),
                    _ => Form::Csv(Box::new(Rows::new(&mut self.lines, self.timelines)?)),
                };
                self.step(visit)
            }
        }
    }

    fn json_line<T>(&mut self, visit: Visit<T>) -> Result<Next<T>, Error> {
        let json = self.lines.text().trim();
        let shortened = if self.timelines != Timelines::Keep { self.without_timeline(json) } else { None };
        // A column in an error must be that of the line as it is written.
        let error = match shortened.and_then(|json| visit(&json).ok()).map_or_else(|| visit(json), Ok) {
            Ok(record) => return Ok(Next::Record(record)),
            Err(error) => error.on_line(self.lines.number()),
        };
        let early_end = serde_json::from_str::<serde_json::Value>(json).err().filter(|error| error.is_eof());
        match early_end.map(|early_end| Error::from(early_end).on_line(self.lines.number())) {
            Some(how) if self.lines.advance_to_content() == Ok(false) => Ok(Next::Cut(how)),
            _ => Err(error),
        }
    }

    /// Empties the timeline, which is far quicker than parsing past its numbers. Inside a string the opening's
    /// quotes would be escaped, and a line that was cut there has another record's brace before any closing one.
    fn without_timeline(&self, json: &str) -> Option<String> {
        let start = self.timeline_opening.find(json.as_bytes())? + TIMELINE_OPENING.len();
        let end = start + memchr::memchr2(b'{', b'}', &json.as_bytes()[start..])?;
        (json[..end].ends_with(']') && json[end..].starts_with('}'))
            .then(|| [&json[..start], &json[end..]].concat())
    }
}

/// Gives an error that was met while looking ahead, when the reading gets to it.
struct Failure(Option<std::io::Error>);

impl Read for Failure {
    fn read(&mut self, _: &mut [u8]) -> std::io::Result<usize> {
        self.0.take().map_or(Ok(0), Err)
    }
}

fn array(lines: &mut Lines) -> Result<Vec<(usize, String)>, Error> {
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
    let with_line = |json: &str| {
        let offset = json.as_ptr().addr() - array.as_ptr().addr();
        line += array[counted..offset].matches('\n').count();
        counted = offset;
        (line, json.to_owned())
    };
    Ok(records.into_iter().map(RawValue::get).map(with_line).collect())
}
