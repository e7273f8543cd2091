#![cfg(feature = "report")]

mod assessment;
mod overview;
mod wait;

use streamgauge::record::{Basis, Delivery, Finding, GaugeRecord, Place, Visibility};

/// Enter, 30 ms, the request, 600 ms, the text, 20 ms, the screen.
fn answer() -> GaugeRecord {
    GaugeRecord {
        started_at: "2026-03-01T10:00:00.000Z".into(),
        streamed: true,
        sample_rate: 1.0,
        input_delay_ms: Some(30.0),
        first_token_ms: Some(600.0),
        first_answer_ms: Some(600.0),
        first_visible_ms: Some(620.0),
        end_ms: 2000.0,
        answer_chars: 300,
        visibility: Visibility::Seen,
        delivery: Delivery::Smooth,
        ..GaugeRecord::default()
    }
}

fn with_finding(mut record: GaugeRecord, kind: &str, place: Place, cost_ms: f64) -> GaugeRecord {
    if place == Place::Path {
        record.delivery = Delivery::Buffered;
    }
    record.findings.push(Finding {
        kind: kind.into(),
        place,
        basis: Basis::Inferred,
        cost_ms: Some(cost_ms),
        block_bytes: None,
        period_ms: None,
        evidence: format!("Evidence of {kind}."),
        advice: format!("Turn `{kind}` off."),
    });
    record
}
