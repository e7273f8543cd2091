//! Numbers and a log's own words, spelled the same way on every surface.

use super::conditions::Tally;
use std::fmt::Write;

/// More would not fit a line.
const MAX_LISTED: usize = 5;

/// Spells out, as JSON does, the characters that would command a terminal or reorder the text around them.
pub fn printable(text: &str) -> String {
    if text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
        return text.to_owned();
    }
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        let reorders = matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || reorders {
            let _ = write!(safe, "\\u{:04x}", u32::from(character));
        } else {
            safe.push(character);
        }
    }
    safe
}

/// To a tenth, or to three digits below 10.
pub fn number(value: f64) -> String {
    let decimals = (2.0 - value.abs().log10().floor()).clamp(1.0, 9.0);
    let text = format!("{value:.*}", decimals as usize);
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

pub fn percent(share: f64) -> String {
    format!("{}%", number(share * 100.0))
}

/// Such as "usage (18), estimate (2)".
pub(super) fn listed(tally: &Tally) -> String {
    let mut entries: Vec<_> = tally.iter().collect();
    entries.sort_by_key(|(_, requests)| std::cmp::Reverse(**requests));
    let mut words: Vec<_> =
        entries.iter().take(MAX_LISTED).map(|(word, n)| format!("{word} ({n})")).collect();
    if entries.len() > MAX_LISTED {
        words.push(format!("{} more", entries.len() - MAX_LISTED));
    }
    if words.is_empty() { "none".to_owned() } else { words.join(", ") }
}

/// A whole number, with commas.
pub fn count(value: impl Into<f64>) -> String {
    let digits = format!("{:.0}", value.into());
    let mut grouped = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) && !grouped.ends_with('-') {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
}

/// Such as "1 request" or "1,200 requests".
pub fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(number as f64), if number == 1 { "" } else { "s" })
}

/// Such as "5 of 1,200 requests".
pub fn out_of(part: usize, whole: usize, noun: &str) -> String {
    format!("{} of {}", count(part as f64), counted(whole, noun))
}

pub fn rate(value: f64) -> String {
    if value < 99.95 { format!("{value:.1}") } else { count(value) }
}

/// To three digits, in the unit that suits its size.
pub fn duration(ms: f64) -> String {
    match ms {
        ..999.5 => format!("{:.0} ms", ms.max(0.0)),
        ..9995.0 => format!("{:.2} s", ms / 1000.0),
        ..120_000.0 => format!("{:.1} s", ms / 1000.0),
        ..36_000_000.0 => format!("{} min", rate(ms / 60_000.0)),
        _ => format!("{} h", rate(ms / 3_600_000.0)),
    }
}

/// A dash stands for what was not measured.
pub fn or_dash(value: Option<f64>, spell: fn(f64) -> String) -> String {
    value.map_or_else(|| "–".to_owned(), spell)
}

pub(super) fn capitalized(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}
