//! The rates, each with its definition.

use super::Measurement;
use crate::format::{self, or_none};
use crate::widgets::figure;
use leptos::prelude::*;
use streamgauge::record::GaugeRecord;

/// A name, the record's field, its value, and its definition.
type Rate = (&'static str, &'static str, fn(&GaugeRecord) -> Option<f64>, &'static str);

const RATES: [Rate; 3] = [
    (
        "Decode",
        "decode_tps",
        |record| record.decode_tps,
        "Answer tokens, from the first to arrive to the last",
    ),
    (
        "Visible",
        "visible_tps",
        |record| record.visible_tps,
        "The same tokens, from the first painted to the last",
    ),
    ("End to end", "e2e_tps", |record| record.e2e_tps, "All output tokens, from the request to the last"),
];

pub fn rates(measurement: Signal<Measurement>) -> AnyView {
    let text = move |read: Box<dyn Fn(&Measurement) -> String + Send + Sync>| {
        Signal::from(Memo::new(move |_| measurement.with(|now| read(now))))
    };
    let figures = RATES.map(|(name, field, value, definition)| {
        let note = move |now: &Measurement| match now.record.unavailable.get(field).filter(|_| now.is_final) {
            Some(why) => format!("{definition}. Not measured: {why}"),
            None => definition.to_owned(),
        };
        figure(
            name,
            text(Box::new(move |now| or_none(value(&now.record), format::rate))),
            text(Box::new(note)),
        )
    });
    view! {
        <dl class="figures">{figures}</dl>
        <p class="quiet">{text(Box::new(|now| basis(&now.record)))}</p>
    }
    .into_any()
}

fn basis(record: &GaugeRecord) -> String {
    let Some(tokens) = record.answer_tokens else { return String::new() };
    let source = match record.answer_token_source.as_deref() {
        Some("usage") => "the server's count",
        Some("estimate") | None => "estimate",
        Some(tokenizer) => tokenizer,
    };
    let mut basis = format!("{} by {source}.", format::counted(tokens as usize, "answer token"));
    if let Some(rate) = record.server.as_ref().and_then(|server| server.decode_tps) {
        basis += &format!(" The server's own figure is {} a second.", format::rate(rate));
    }
    if let Some((render, gap)) = record.render.as_ref().and_then(|render| Some((render, render.gap_max_ms?)))
    {
        let updates = format::counted(render.updates as usize, "update");
        basis += &format!(" Painted in {updates}, at most {} apart.", format::duration(gap));
    }
    basis
}
