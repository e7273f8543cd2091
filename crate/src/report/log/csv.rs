//! Finds a CSV's header and separator, and splits its rows into cells.

use super::layout::Layout;
use super::lines::{Lines, MAX_RECORD_BYTES, too_long};
use super::records::{Next, Timelines, Visit};
use crate::report::error::{Error, quoted};
use csv_core::{ReadRecordResult, ReaderBuilder};

const SEPARATORS: [u8; 4] = *b",;\t|";

/// A title, or Excel's `sep=;`, may stand above the header.
const MAX_LINES_ABOVE_HEADER: usize = 20;

/// The rows under a header.
pub(super) struct Rows {
    separator: u8,
    timelines: Timelines,
    splitter: Splitter,
    layout: Layout,
    json: Vec<u8>,
}

impl Rows {
    pub fn new(lines: &mut Lines, timelines: Timelines) -> Result<Self, Error> {
        let separator = find_header(lines)?;
        let (line, mut splitter) = (lines.number(), Splitter::new(separator));
        let layout = (splitter.split(lines))
            .and_then(|header| Layout::new(&header.ok_or_else(never_closed)?, separator, timelines))
            .map_err(|error| error.on_line(line))?;
        Ok(Self { separator, timelines, splitter, layout, json: Vec::new() })
    }

    pub fn next<T>(&mut self, lines: &mut Lines, visit: Visit<T>) -> Result<Next<T>, Error> {
        while lines.advance_to_content()? {
            let line = lines.number();
            match self.row(lines, visit).map_err(|error| error.on_line(line))? {
                Some(Next::Cut(how)) => return Ok(Next::Cut(how.on_line(line))),
                Some(next) => return Ok(next),
                None => {}
            }
        }
        Ok(Next::End)
    }

    /// None for a row that holds no record.
    fn row<T>(&mut self, lines: &mut Lines, visit: Visit<T>) -> Result<Option<Next<T>>, Error> {
        let line = lines.number();
        let Some(cells) = self.splitter.split(lines)? else {
            // A stray quote may have taken in many rows, and those must not be passed over.
            let on_last_line = lines.number() == line + 1;
            let stops_in_a_line = !self.splitter.ended_with_line_break;
            return if on_last_line || stops_in_a_line {
                Ok(Some(Next::Cut(never_closed())))
            } else {
                Err(never_closed())
            };
        };
        if cells.iter().all(|cell| cell.trim().is_empty()) {
            return Ok(None);
        }
        // Files that were joined have a header each.
        if is_header(cells.iter().copied()) {
            self.layout = Layout::new(&cells, self.separator, self.timelines)?;
            return Ok(None);
        }
        self.json.clear();
        match self.layout.write(&cells, &mut self.json) {
            Err(how) if lines.ending().is_empty() && self.layout.stops_early(&cells) => {
                Ok(Some(Next::Cut(how)))
            }
            written => {
                written.and(lines.require_utf8())?;
                Ok(Some(Next::Record(visit(str::from_utf8(&self.json).unwrap_or_default())?)))
            }
        }
    }
}

fn never_closed() -> Error {
    Error::new("a quoted cell is never closed: the file may be cut short")
}

fn is_header<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    ["schema", "id", "started_at"]
        .iter()
        .all(|name| cells.clone().any(|cell| cell.trim().trim_matches('"').eq_ignore_ascii_case(name)))
}

/// Leaves `lines` on the header, and gives its separator.
fn find_header(lines: &mut Lines) -> Result<u8, Error> {
    let (first_line, first_text) = (lines.number(), quoted(lines.text()));
    for _ in 0..=MAX_LINES_ABOVE_HEADER {
        let splits_header = |separator: &u8| is_header(lines.text().split(char::from(*separator)));
        if let Some(separator) = SEPARATORS.into_iter().find(splits_header) {
            return Ok(separator);
        }
        if !lines.advance_to_content()? {
            break;
        }
    }
    let cause = format!(
        "not a streamgauge log: {first_text} is neither a JSON record nor a CSV header with the columns \
         schema, id and started_at"
    );
    Err(Error::new(cause).on_line(first_line))
}

struct Splitter {
    reader: csv_core::Reader,
    /// Whether the row before ended in LF, as ours do. If not, the line breaks inside cells were rewritten too.
    line_breaks_are_ours: bool,
    ended_with_line_break: bool,
    text: Vec<u8>,
    ends: Vec<usize>,
}

impl Splitter {
    fn new(separator: u8) -> Self {
        let reader = ReaderBuilder::new().delimiter(separator).build();
        Self {
            reader,
            line_breaks_are_ours: true,
            ended_with_line_break: true,
            text: vec![0; 1 << 12],
            ends: vec![0; 1 << 7],
        }
    }

    /// The row that starts on the current line. A quoted cell may take in further lines.
    /// None if the file ends within one.
    fn split(&mut self, lines: &mut Lines) -> Result<Option<Vec<&str>>, Error> {
        let mut filled = (0, 0);
        loop {
            let as_written = self.line_breaks_are_ours && !lines.ending().is_empty();
            let ending = if as_written { lines.ending() } else { "\n" };
            if self.feed(lines.text(), &mut filled)? || self.feed(ending, &mut filled)? {
                break;
            }
            self.ended_with_line_break = !lines.ending().is_empty();
            if !lines.advance()? {
                return Ok(None);
            }
        }
        self.line_breaks_are_ours = lines.ending() == "\n";
        // The lines were UTF-8, and only ASCII was taken out of them.
        let text = str::from_utf8(&self.text[..filled.0]).unwrap_or_default();
        let mut start = 0;
        Ok(Some(
            self.ends[..filled.1].iter().map(|&end| &text[std::mem::replace(&mut start, end)..end]).collect(),
        ))
    }

    /// Whether the row ended. `filled` counts its bytes and cells so far.
    fn feed(&mut self, input: &str, filled: &mut (usize, usize)) -> Result<bool, Error> {
        let mut input = input.as_bytes();
        while !input.is_empty() {
            let (result, read, bytes, cells) =
                self.reader.read_record(input, &mut self.text[filled.0..], &mut self.ends[filled.1..]);
            input = &input[read..];
            *filled = (filled.0 + bytes, filled.1 + cells);
            match result {
                ReadRecordResult::Record => return Ok(true),
                _ if filled.0 + filled.1 * size_of::<&str>() > MAX_RECORD_BYTES => return Err(too_long()),
                ReadRecordResult::OutputFull => self.text.resize(self.text.len() * 2, 0),
                ReadRecordResult::OutputEndsFull => self.ends.resize(self.ends.len() * 2, 0),
                ReadRecordResult::InputEmpty | ReadRecordResult::End => {}
            }
        }
        Ok(false)
    }
}
