//! Numbered lines of bounded length, ended by LF, CRLF or CR.

use crate::report::Error;
use std::io::{BufRead, BufReader, ErrorKind, Read};

/// A record has some kilobytes, or a few megabytes with the text of a very long prompt.
pub(super) const MAX_RECORD_BYTES: usize = 64 << 20;

/// Each read may be a call out of Wasm, so they are large.
const READ_BYTES: usize = 256 << 10;

/// A small gzip file can unpack to gigabytes of blank lines. A log may have this much more of them than of content.
const MAX_SURPLUS_BLANK_BYTES: i64 = 16 << 20;

const BYTE_ORDER_MARK: char = '\u{feff}';

pub(super) struct Lines<'a> {
    source: BufReader<Box<dyn Read + 'a>>,
    text: String,
    ending: &'static str,
    number: usize,
    /// The line stops within a character, as the last one of a file being written may.
    half_character: bool,
    /// The compressed data stopped before its end.
    broke_off: bool,
    /// The bytes of blank lines so far, less those of the others.
    surplus_blank_bytes: i64,
}

impl<'a> Lines<'a> {
    pub fn new(source: Box<dyn Read + 'a>) -> Self {
        let source = BufReader::with_capacity(READ_BYTES, source);
        Self {
            source,
            text: String::new(),
            ending: "",
            number: 0,
            half_character: false,
            broke_off: false,
            surplus_blank_bytes: 0,
        }
    }

    pub fn broke_off(&self) -> Option<Error> {
        self.broke_off.then(|| Error::new("the compressed data ends early: the file is cut short"))
    }

    /// For a line that was not cut short, half a character is a sign of another encoding.
    pub fn require_utf8(&self) -> Result<(), Error> {
        if self.half_character { Err(self.not_utf8()) } else { Ok(()) }
    }

    fn not_utf8(&self) -> Error {
        Error::new("the text is not UTF-8: save the file as UTF-8, in Excel as \"CSV UTF-8\"")
            .on_line(self.number)
    }

    /// Files that were joined leave a byte order mark on any line.
    pub fn text(&self) -> &str {
        self.text.trim_start_matches(BYTE_ORDER_MARK)
    }

    /// Empty on a last line that has none.
    pub fn ending(&self) -> &'static str {
        self.ending
    }

    pub fn number(&self) -> usize {
        self.number
    }

    /// Moves to the next line that is not blank. False at the end.
    pub fn advance_to_content(&mut self) -> Result<bool, Error> {
        while self.advance()? {
            if !self.text().trim_start().is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Moves to the next line. False at the end.
    pub fn advance(&mut self) -> Result<bool, Error> {
        let mut bytes = std::mem::take(&mut self.text).into_bytes();
        bytes.clear();
        self.number += 1;
        self.ending = self.read_line(&mut bytes)?;
        self.text = match String::from_utf8(bytes) {
            Ok(text) => text,
            Err(error) if self.ending.is_empty() && error.utf8_error().error_len().is_none() => {
                self.half_character = true;
                String::from_utf8_lossy(&error.as_bytes()[..error.utf8_error().valid_up_to()]).into()
            }
            Err(error) => {
                let is_control = |byte: &u8| matches!(byte, 1..=8 | 14..=26);
                if error.as_bytes().iter().chain(self.buffer()?.iter().take(256)).any(is_control) {
                    return Err(Error::new("this is not a text file: a log is JSONL or CSV, gzipped or not"));
                }
                return Err(self.not_utf8());
            }
        };
        self.count_blank_bytes()?;
        Ok(!(self.text.is_empty() && self.ending.is_empty()))
    }

    /// A spreadsheet's empty row is blank too, though it has separators.
    fn count_blank_bytes(&mut self) -> Result<(), Error> {
        let is_blank = self.text().chars().all(|it| it.is_whitespace() || ",;|\"".contains(it));
        let bytes = self.text.len() as i64 + 1;
        self.surplus_blank_bytes += if is_blank { bytes } else { -bytes };
        if self.surplus_blank_bytes <= MAX_SURPLUS_BLANK_BYTES {
            return Ok(());
        }
        Err(Error::new(format!(
            "the file has more than the limit of {} MiB of blank lines",
            MAX_SURPLUS_BLANK_BYTES >> 20
        ))
        .on_line(self.number))
    }

    fn buffer(&mut self) -> Result<&[u8], Error> {
        match self.source.fill_buf() {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => {
                self.broke_off = true;
                Ok(&[])
            }
            read => Ok(read?),
        }
    }

    fn read_line(&mut self, line: &mut Vec<u8>) -> Result<&'static str, Error> {
        loop {
            let buffer = self.buffer()?;
            let length = memchr::memchr2(b'\n', b'\r', buffer).unwrap_or(buffer.len());
            let end = buffer.get(length).copied();
            line.extend_from_slice(&buffer[..length]);
            self.source.consume(length + usize::from(end.is_some()));
            if line.len() > MAX_RECORD_BYTES {
                return Err(too_long().on_line(self.number));
            }
            match end {
                Some(b'\n') => return Ok("\n"),
                Some(_) if self.buffer()?.starts_with(b"\n") => {
                    self.source.consume(1);
                    return Ok("\r\n");
                }
                Some(_) => return Ok("\r"),
                None if length == 0 => return Ok(""),
                None => {}
            }
        }
    }
}

pub(super) fn too_long() -> Error {
    Error::new(format!("the record is longer than the limit of {} MiB", MAX_RECORD_BYTES >> 20))
}
