//! How an answer went as a whole, and what the kit blames.

use super::Measurement;
use leptos::prelude::*;
use streamgauge::GaugeRecord;
use streamgauge::report::Assessment;
use streamgauge::report::html::finding;

pub fn badge(&Assessment { tone, word, .. }: &Assessment) -> AnyView {
    view! { <span class=format!("badge {}", tone.class())>{word}</span> }.into_any()
}

pub fn verdict(measurement: &Measurement) -> AnyView {
    let (record, assessment) = (&measurement.record, measurement.assessment());
    let facts = [
        Some(format!("Outcome: {}", record.outcome)),
        record.status.map(|status| format!("HTTP {status}")),
        record.finish_reason.as_ref().map(|reason| format!("finish reason: {reason}")),
        record.found_by.as_ref().map(|found_by| format!("found by: {found_by}")),
    ];
    view! {
        <section class="verdict">
            <p>{badge(&assessment)}" "{assessment.sentence.clone()}</p>
            <p class="quiet">{facts.into_iter().flatten().collect::<Vec<_>>().join(" · ")}</p>
        </section>
    }
    .into_any()
}

pub fn findings(record: &GaugeRecord) -> Option<AnyView> {
    let html: String = record.findings.iter().map(finding).collect();
    (!html.is_empty()).then(|| view! { <section class="findings" inner_html=html></section> }.into_any())
}
