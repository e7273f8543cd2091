//! Figures and a log's own words, as the page spells them.

use crate::report::printable;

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

pub fn rate(value: f64) -> String {
    if value < 99.95 { format!("{value:.1}") } else { count(value) }
}

/// To three digits.
pub fn duration(ms: f64) -> String {
    match ms {
        ..999.5 => format!("{:.0} ms", ms.max(0.0)),
        ..9995.0 => format!("{:.2} s", ms / 1000.0),
        ..120_000.0 => format!("{:.1} s", ms / 1000.0),
        _ => format!("{} min", rate(ms / 60_000.0)),
    }
}

/// Safe between tags and in a quoted attribute.
pub(super) fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// Advice puts settings between backticks.
pub(super) fn with_code(text: &str) -> String {
    let piece = |(index, piece): (usize, &str)| match index % 2 {
        0 => escaped(piece),
        _ => format!("<code>{}</code>", escaped(piece)),
    };
    text.split('`').enumerate().map(piece).collect()
}
