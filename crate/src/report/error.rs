use std::fmt;

/// What could not be read or was asked wrongly, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// Of the log, counted from 1.
    pub line: Option<usize>,
    pub cause: String,
}

impl Error {
    pub(super) fn new(cause: impl Into<String>) -> Self {
        Self { line: None, cause: cause.into() }
    }

    pub(super) fn on_line(self, line: usize) -> Self {
        Self { line: self.line.or(Some(line)), ..self }
    }

    /// Names a record by its index in a list.
    pub fn in_record(self, index: usize) -> Self {
        Self::new(format!("records[{index}]: {}", self.cause))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.line {
            Some(line) => write!(formatter, "line {line}: {}", self.cause),
            None => formatter.write_str(&self.cause),
        }
    }
}

impl std::error::Error for Error {}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::new(error.to_string())
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        // serde_json counts lines within what it was given, which is one line of the log.
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
        Self::new(if error.is_eof() {
            "the JSON ends early: the file is cut short, or a record spans several lines".to_owned()
        } else if error.is_syntax() {
            format!("not valid JSON at column {}: {cause}", error.column())
        } else {
            cause.to_owned()
        })
    }
}

/// Enough of a value to find it by.
const EXCERPT_CHARS: usize = 60;

/// A value as an error message quotes it.
pub(super) fn quoted(text: &str) -> String {
    let excerpt: String = text.chars().take(EXCERPT_CHARS).collect();
    let ellipsis = if excerpt.len() < text.len() { "…" } else { "" };
    format!("\"{}{ellipsis}\"", super::printable(&excerpt))
}
