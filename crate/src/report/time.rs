//! Wall-clock moments, as milliseconds since 1970.

use super::error::{Error, quoted};
use chrono::DateTime;

pub(super) const MS_PER_DAY: f64 = 86_400_000.0;

/// Reads `started_at`, as milliseconds since 1970. Databases write it back with +00 or without a zone, and it is UTC by definition.
pub fn parse(started_at: &str) -> Result<f64, Error> {
    let as_utc = |_| format!("{}Z", started_at.strip_suffix("+00").unwrap_or(started_at)).parse();
    // The strict parser is several times quicker.
    let moment = DateTime::parse_from_rfc3339(started_at).or_else(|_| started_at.parse()).or_else(as_utc);
    moment.map(|moment| moment.timestamp_micros() as f64 / 1000.0).map_err(|_| {
        Error::new(format!(
            "started_at is {}, not an ISO 8601 time such as 2026-01-31T09:30:00.000Z",
            quoted(started_at)
        ))
    })
}

pub(super) fn format(ms: f64) -> Option<String> {
    crate::record::iso_time(ms.round())
}

/// Reads a date or a time as people type one. Without a zone it is UTC.
pub(super) fn parse_date(text: &str) -> Option<f64> {
    let bare = text.strip_suffix('Z').unwrap_or(text);
    [text.to_owned(), format!("{bare}:00"), format!("{bare}T00:00:00")]
        .iter()
        .find_map(|time| parse(time).ok())
}

/// UTC days since 1970.
pub(super) fn day(ms: f64) -> i64 {
    (ms / MS_PER_DAY).floor() as i64
}

/// Such as 2026-01-31.
pub(super) fn format_day(day: i64) -> Option<String> {
    Some(format(day as f64 * MS_PER_DAY)?.split_once('T')?.0.to_owned())
}
