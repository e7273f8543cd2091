//! Wall-clock moments, as milliseconds since 1970.

use super::error::{Error, quoted};
use chrono::{DateTime, FixedOffset, SecondsFormat};

/// Reads `started_at`. Databases write it back with +00 or without a zone, and it is UTC by definition.
pub(super) fn parse(started_at: &str) -> Result<f64, Error> {
    let as_utc = |_| format!("{}Z", started_at.strip_suffix("+00").unwrap_or(started_at)).parse();
    let moment = started_at.parse::<DateTime<FixedOffset>>().or_else(as_utc);
    moment.map(|moment| moment.timestamp_micros() as f64 / 1000.0).map_err(|_| {
        Error::new(format!(
            "started_at is {}, not an ISO 8601 time such as 2026-01-31T09:30:00.000Z",
            quoted(started_at)
        ))
    })
}

pub(super) fn format(ms: f64) -> Option<String> {
    DateTime::from_timestamp_millis(ms.round() as i64)
        .map(|moment| moment.to_rfc3339_opts(SecondsFormat::Millis, true))
}
