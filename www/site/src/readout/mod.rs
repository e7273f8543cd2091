//! One request's measurements, live or from a log.

mod chart;
mod findings;
mod rates;
mod wait;

pub use findings::{verdict, verdict_word};

use leptos::prelude::*;
use streamgauge::record::{GaugeRecord, Point};

/// The server's clock, which a record does not keep, laid over the browser's.
#[derive(Clone, Default, PartialEq)]
pub struct Sent {
    pub first_token_ms: Option<f64>,
    pub answer: Vec<Point>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Measurement {
    pub record: GaugeRecord,
    pub sent: Sent,
    /// False while the figures may still change.
    pub is_final: bool,
}

#[component]
pub fn Readout(measurement: Signal<Measurement>) -> impl IntoView {
    let findings = Memo::new(move |_| measurement.with(|now| now.is_final.then(|| now.record.clone())));
    view! {
        <div class="readout">
            <section>{move || measurement.with(wait::wait)}</section>
            <section>
                <h3>"Text over time"</h3>
                {move || measurement.with(chart::chart)}
            </section>
            <section>
                <h3>"Tokens per second"</h3>
                {rates::rates(measurement)}
            </section>
            <section>
                <h3>"Findings"</h3>
                {move || findings.with(|record| findings::findings(record.as_ref()))}
            </section>
        </div>
    }
    .into_any()
}
