//! One request's measurements, live or from a log. The stages, chart and findings are the HTML report's own.

mod experience;
mod facts;
mod rates;
mod verdict;
mod wait;

pub use verdict::badge;

use leptos::prelude::*;
use streamgauge::GaugeRecord;
use streamgauge::report::html::chart;
use streamgauge::report::{Assessment, Sent};

#[derive(Clone, Default, PartialEq)]
pub struct Measurement {
    pub record: GaugeRecord,
    pub sent: Sent,
    /// False while the figures may still change.
    pub is_final: bool,
}

impl Measurement {
    pub fn assessment(&self) -> Assessment {
        Assessment::of(&self.record)
    }
}

/// The headline: from the user's action where one is known, else from the request.
pub fn first_visible(record: &GaugeRecord) -> Option<f64> {
    let of_turn = record.turn.as_ref().and_then(|turn| turn.first_text_ms);
    of_turn.or_else(|| Some(record.first_visible_ms? + record.input_delay_ms.unwrap_or(0.0)))
}

#[component]
pub fn Readout(measurement: Signal<Measurement>) -> impl IntoView {
    let done = Memo::new(move |_| measurement.with(|now| now.is_final.then(|| now.clone())));
    let chart = Memo::new(move |_| measurement.with(|now| chart(&now.record, &now.sent)));
    view! {
        <div class="readout">
            {move || done.with(|done| done.as_ref().map(verdict::verdict))}
            <section>{move || measurement.with(wait::wait)}</section>
            {move || done.with(|done| experience::turn(&done.as_ref()?.record))}
            {move || done.with(|done| verdict::findings(&done.as_ref()?.record))}
            {move || done.with(|done| experience::while_streaming(&done.as_ref()?.record))}
            <section hidden=move || chart.with(String::is_empty)>
                <h3>"Text over time"</h3>
                <div inner_html=chart></div>
            </section>
            <section>
                <h3>"Tokens per second"</h3>
                {rates::rates(measurement)}
            </section>
            {move || done.with(|done| Some(facts::facts(&done.as_ref()?.record)))}
        </div>
    }
    .into_any()
}
