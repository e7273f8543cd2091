//! Values as spreadsheets spell them, turned into JSON's spelling.

use crate::export::cell::TEXT_MARK;
use std::borrow::Cow;

/// A spreadsheet saves true and false in its own language.
const TRUE: [&str; 8] = ["true", "1", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar"];
const FALSE: [&str; 6] = ["false", "0", "falsch", "faux", "falso", "onwaar"];

/// These separate thousands and nothing else.
const SPACERS: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

const NOT_A_NUMBER: &str = "not a number";
const MIXED_MARKS: &str =
    "but the row has both decimal points and decimal commas: save it without thousands separators";
const AMBIGUOUS: &str = "which may have decimals or thousands: save the file without thousands separators";

/// Spaces around a cell are part of its text only after the mark.
pub(super) fn text(cell: &str) -> &str {
    cell.trim_ascii_start().strip_prefix(TEXT_MARK).unwrap_or(cell.trim_ascii())
}

pub(super) fn flag(cell: &str) -> Option<&'static str> {
    let is = |word: &&str| word.eq_ignore_ascii_case(cell);
    TRUE.iter().any(is).then_some("true").or_else(|| FALSE.iter().any(is).then_some("false"))
}

/// A flag or a number in a column of unknown type, which a spreadsheet has respelled.
pub(super) fn untyped<'a>(cell: &'a str, numbers: &mut Numbers) -> Option<Cow<'a, str>> {
    let has_decimal_comma = numbers.decimal_mark == Some(',')
        && cell.split_once(',').is_some_and(|(whole, rest)| is_digits(whole) && is_digits(rest));
    match ["true", "false"].into_iter().find(|word| word.eq_ignore_ascii_case(cell)) {
        Some(word) => Some(word.into()),
        None if has_decimal_comma => numbers.read(cell).ok(),
        None => None,
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Reads the numbers of one row, which must agree on their decimal mark.
pub(super) struct Numbers {
    /// Spreadsheets separate cells by semicolons where the comma marks decimals.
    likely_mark: char,
    decimal_mark: Option<char>,
}

impl Numbers {
    pub fn new(separator: u8) -> Self {
        Self { likely_mark: if separator == b';' { ',' } else { '.' }, decimal_mark: None }
    }

    pub fn read<'a>(&mut self, cell: &'a str) -> Result<Cow<'a, str>, &'static str> {
        let mark = self.decimal_mark_of(cell)?;
        if mark.is_some_and(|mark| *self.decimal_mark.get_or_insert(mark) != mark) {
            return Err(MIXED_MARKS);
        }
        if serde_json::from_str::<f64>(cell).is_ok() {
            return Ok(cell.into());
        }
        let (whole, fraction) = mark.and_then(|mark| cell.rsplit_once(mark)).unwrap_or((cell, "0"));
        let mut groups =
            whole.split(|character| matches!(character, '.' | ',') || SPACERS.contains(&character));
        let mut number = groups.next().unwrap_or_default().to_owned();
        for group in groups {
            number += Some(group).filter(|group| group.len() == 3).ok_or(NOT_A_NUMBER)?;
        }
        match format!("{number}.{fraction}").parse::<f64>() {
            Ok(number) if number.is_finite() && cell.contains(|c: char| c.is_ascii_digit()) => {
                Ok(number.to_string().into())
            }
            _ => Err(NOT_A_NUMBER),
        }
    }

    fn decimal_mark_of(&self, cell: &str) -> Result<Option<char>, &'static str> {
        let Some(index) = cell.rfind(['.', ',']) else { return Ok(None) };
        let (whole, mark, fraction) =
            (&cell[..index], char::from(cell.as_bytes()[index]), &cell[index + 1..]);
        let could_be_thousands =
            fraction.len() == 3 && whole.len() <= 3 && is_digits(whole) && !whole.starts_with('0');
        match mark {
            _ if whole.contains(mark) => Ok(None),
            _ if could_be_thousands && mark != self.decimal_mark.unwrap_or(self.likely_mark) => {
                Err(AMBIGUOUS)
            }
            _ => Ok(Some(mark)),
        }
    }
}
