//! A turn as one timeline: its requests, what the page did between them, and when text showed.

use super::parse_time;
use crate::record::{GaugeRecord, Outcome, Point};

/// A pause this long divides the text into two stretches.
const SILENCE_MS: f64 = 1000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Activity {
    Page,
    Request,
    FailedRequest,
    Tool,
    BackOff,
    Text,
    Silence,
}

/// Times count from the reader's action.
pub(super) struct Span {
    pub activity: Activity,
    pub name: String,
    pub from_ms: f64,
    pub to_ms: f64,
}

/// From a turn's records in order. Empty for a plain turn of one request, whose stages say all of this.
pub(super) fn spans(records: &[GaugeRecord]) -> Vec<Span> {
    let Some(turn) = records.last().and_then(|last| last.turn.as_ref()) else { return Vec::new() };
    let has_preamble = turn.first_text_ms.is_some() && turn.answer_ms > turn.first_text_ms;
    let Some(starts) = starts(records).filter(|_| records.len() > 1 || has_preamble) else {
        return Vec::new();
    };
    let mut spans = Vec::new();
    let mut add = |activity, name: &str, from_ms: f64, to_ms: f64| {
        spans.extend((to_ms >= from_ms).then(|| Span { activity, name: name.to_owned(), from_ms, to_ms }));
    };
    let mut before = (Activity::Page, "Page, before the request", 0.0);
    for (index, (record, &start)) in records.iter().zip(&starts).enumerate() {
        add(before.0, before.1, before.2, start);
        let (name, end) = (format!("Request {}", index + 1), start + record.end_ms);
        before = if matches!(record.outcome, Outcome::Error | Outcome::Truncated) {
            let cause = record.status.filter(|status| *status >= 400).map(|status| format!("HTTP {status}"));
            add(
                Activity::FailedRequest,
                &format!("{name} ({})", cause.as_deref().unwrap_or("failed")),
                start,
                end,
            );
            (Activity::BackOff, "Back-off", end)
        } else {
            add(Activity::Request, &name, start, end);
            if record.tool_calls > 0 {
                (Activity::Tool, "Tool", end)
            } else {
                (Activity::Page, "Between requests", end)
            }
        };
    }
    let mut shown_until = None;
    for (from_ms, to_ms) in records.iter().zip(starts).flat_map(|(record, start)| stretches(record, start)) {
        if let Some(until) = shown_until.filter(|until| from_ms - until >= SILENCE_MS) {
            add(Activity::Silence, "No new answer text", until, from_ms);
        }
        let is_preamble = turn.answer_ms.is_some_and(|answer| to_ms < answer - SILENCE_MS / 10.0);
        add(
            Activity::Text,
            if is_preamble { "Preamble on screen" } else { "Answer on screen" },
            from_ms,
            to_ms,
        );
        shown_until = Some(to_ms);
    }
    spans
}

/// When each request left. The turn's first text ties the records' clock to the action, or else the first request does.
fn starts(records: &[GaugeRecord]) -> Option<Vec<f64>> {
    let clocks: Vec<f64> =
        records.iter().map(|record| parse_time(&record.started_at).ok()).collect::<Option<_>>()?;
    let by_text = records
        .iter()
        .zip(&clocks)
        .find_map(|(record, at)| Some(at + record.first_visible_ms? - record.perceived_ms?));
    let action = by_text.or(records[0].input_delay_ms.map(|delay| clocks[0] - delay))?;
    Some(clocks.iter().map(|at| (at - action).max(0.0)).collect())
}

/// The times during which a request's text grew on screen.
fn stretches(record: &GaugeRecord, start: f64) -> Vec<(f64, f64)> {
    let Some(first) = record.first_visible_ms else { return Vec::new() };
    let points: Vec<&Point> = record.timeline.visible.iter().filter(|point| point.1 > 0).collect();
    if points.is_empty() {
        return vec![(start + first, start + record.last_visible_ms.unwrap_or(first))];
    }
    let stretches = points.chunk_by(|a, b| b.0 - a.0 < SILENCE_MS);
    stretches.map(|stretch| (start + stretch[0].0, start + stretch[stretch.len() - 1].0)).collect()
}
