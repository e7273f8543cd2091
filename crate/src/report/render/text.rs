//! Numbers and a log's own words, as a report spells them.

use crate::report::conditions::Tally;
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
pub fn listed(tally: &Tally) -> String {
    let mut entries: Vec<_> = tally.iter().collect();
    entries.sort_by_key(|(_, requests)| std::cmp::Reverse(**requests));
    let mut words: Vec<_> =
        entries.iter().take(MAX_LISTED).map(|(word, n)| format!("{word} ({n})")).collect();
    if entries.len() > MAX_LISTED {
        words.push(format!("{} more", entries.len() - MAX_LISTED));
    }
    if words.is_empty() { "none".to_owned() } else { words.join(", ") }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// In the unit that suits its size.
pub fn duration(ms: f64) -> String {
    match ms {
        ..10_000.0 => format!("{} ms", number(ms)),
        ..600_000.0 => format!("{} s", number(ms / 1000.0)),
        ..36_000_000.0 => format!("{} min", number(ms / 60_000.0)),
        _ => format!("{} h", number(ms / 3_600_000.0)),
    }
}
