//! Finds a CSV's header and separator, and splits its rows into cells.

use super::layout::Layout;
use super::lines::{Lines, MAX_RECORD_BYTES, too_long};
use super::{Timelines, Visit};
use crate::report::error::{Error, quoted};
use csv_core::{ReadRecordResult, ReaderBuilder};

const SEPARATORS: [u8; 4] = *b",;\t|";

/// A title, or Excel's `sep=;`, may stand above the header.
const MAX_LINES_ABOVE_HEADER: usize = 20;

pub(super) fn each_row(lines: &mut Lines, timelines: Timelines, visit: Visit) -> Result<(), Error> {
    let separator = find_header(lines)?;
    let mut splitter = Splitter::new(separator);
    let mut layout = None;
    let mut json = Vec::new();
    loop {
        let line = lines.number();
        let mut read_row = || {
            let cells = splitter.split(lines)?;
            match &layout {
                _ if cells.iter().all(|cell| cell.trim().is_empty()) => Ok(()),
                Some(layout) if !is_header(cells.iter().copied()) => {
                    json.clear();
                    Layout::write(layout, &cells, &mut json)?;
                    visit(str::from_utf8(&json).unwrap_or_default())
                }
                // Files that were joined have a header each.
                _ => Layout::new(&cells, separator, timelines).map(|new| layout = Some(new)),
            }
        };
        read_row().map_err(|error| error.on_line(line))?;
        if !lines.advance_to_content()? {
            return Ok(());
        }
    }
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
    text: Vec<u8>,
    ends: Vec<usize>,
}

impl Splitter {
    fn new(separator: u8) -> Self {
        let reader = ReaderBuilder::new().delimiter(separator).build();
        Self { reader, line_breaks_are_ours: true, text: vec![0; 1 << 12], ends: vec![0; 1 << 7] }
    }

    /// The row that starts on the current line. A quoted cell may take in further lines.
    fn split(&mut self, lines: &mut Lines) -> Result<Vec<&str>, Error> {
        let mut filled = (0, 0);
        loop {
            let as_written = self.line_breaks_are_ours && !lines.ending().is_empty();
            let ending = if as_written { lines.ending() } else { "\n" };
            if self.feed(lines.text(), &mut filled)? || self.feed(ending, &mut filled)? {
                break;
            }
            if !lines.advance()? {
                return Err(Error::new("a quoted cell is never closed: the file may be cut short"));
            }
        }
        self.line_breaks_are_ours = lines.ending() == "\n";
        // The lines were UTF-8, and only ASCII was taken out of them.
        let text = str::from_utf8(&self.text[..filled.0]).unwrap_or_default();
        let mut start = 0;
        Ok(self.ends[..filled.1].iter().map(|&end| &text[std::mem::replace(&mut start, end)..end]).collect())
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
