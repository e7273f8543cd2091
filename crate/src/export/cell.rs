//! How text is spelled in a cell, so that it stays the same text in a spreadsheet and on the way back.

/// Before a cell's text, it says "this is text, as it stands". A reader takes one off.
pub(crate) const TEXT_MARK: char = '\'';

/// A spreadsheet keeps 15 significant digits, and from 12 on saves a whole number as 1.23E+11.
const SAFE_DIGITS: usize = 11;

/// Whether, unmarked, a spreadsheet would run or respell `text`, or a reader take it for null.
pub(crate) fn needs_mark(text: &str) -> bool {
    let Some(first) = text.bytes().next() else { return true };
    matches!(first, b'=' | b'+' | b'-' | b'@' | b'\'' | ..=b' ')
        || text.ends_with(|last| last <= ' ')
        || ["true", "false", "null"].iter().any(|word| text.eq_ignore_ascii_case(word))
        || (looks_like_number_or_date(text) && !is_plain_integer(text))
}

fn looks_like_number_or_date(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
        && text.bytes().all(|byte| byte.is_ascii_digit() || b".,+-/:eE%$() ".contains(&byte))
}

fn is_plain_integer(text: &str) -> bool {
    text.len() <= SAFE_DIGITS
        && text.bytes().all(|byte| byte.is_ascii_digit())
        && (text.len() == 1 || !text.starts_with('0'))
}

pub(crate) fn marked(text: &str) -> String {
    let mut cell = String::from(TEXT_MARK);
    cell.push_str(text);
    cell
}

/// Appends a cell as RFC 4180 spells it. Other locales' separators are quoted too.
pub(crate) fn push_quoted(csv: &mut String, cell: &str) {
    if !cell.bytes().any(|byte| b",\"\r\n;\t".contains(&byte)) {
        return csv.push_str(cell);
    }
    csv.push('"');
    for character in cell.chars() {
        if character == '"' {
            csv.push('"');
        }
        csv.push(character);
    }
    csv.push('"');
}

pub(super) fn quoted(cell: &str) -> String {
    let mut quoted = String::new();
    push_quoted(&mut quoted, cell);
    quoted
}
