//! The wait for the first visible text, split by who caused it.

use super::Measurement;
use crate::format::{NONE, duration};
use leptos::prelude::*;
use streamgauge::record::Visibility;

pub fn wait(measurement: &Measurement) -> AnyView {
    let record = &measurement.record;
    let title = if record.input_delay_ms.is_some() {
        "Click to first visible text"
    } else {
        "Request to first visible text"
    };
    let total = record.first_visible_ms.map(|ms| duration(ms + record.input_delay_ms.unwrap_or(0.0)));
    let missing = match record.visibility {
        _ if total.is_some() => None,
        _ if !measurement.is_final => Some("Waiting for the first text."),
        Visibility::NoAnswer => Some("No answer text came."),
        Visibility::HiddenTab => Some("The tab was hidden, so nothing was seen."),
        _ => Some("The answer was not found on screen."),
    };
    let parts = parts(measurement);
    let bar = parts
        .iter()
        .map(|&(class, _, ms)| view! { <span class=class style:flex-grow=ms.to_string()></span> });
    let legend = parts.iter().map(|&(class, name, ms)| {
        view! { <li class=format!("key {class}")>{name}" "<b>{duration(ms)}</b></li> }
    });
    view! {
        <div class="headline">
            <h3>{title}</h3>
            <strong>{total.unwrap_or_else(|| NONE.into())}</strong>
        </div>
        <div class="wait">{bar.collect_view()}</div>
        <ul class="legend">{legend.collect_view()}{missing.map(|why| view! { <li>{why}</li> })}</ul>
    }
    .into_any()
}

/// The stretches between the moments that are known, in order.
fn parts(Measurement { record, sent, .. }: &Measurement) -> Vec<(&'static str, &'static str, f64)> {
    let sent_answer = sent.answer.first().map(|point| point.0).zip(record.first_answer_ms);
    let sent_answer = sent_answer.map(|(sent, arrived)| sent.min(arrived));
    let (source, first_token, first_answer) = match sent_answer {
        Some(answer) => ("Model", sent.first_token_ms.map(|token| token.min(answer)), sent_answer),
        None => ("Model and path", record.first_token_ms, record.first_answer_ms),
    };
    let thought = record.first_reasoning_ms.or(record.first_tool_call_ms);
    let thought_first =
        thought.zip(record.first_answer_ms).is_some_and(|(thought, answer)| thought <= answer)
            && first_token < first_answer;
    let ends = [
        ("sent", source, if thought_first { first_token } else { first_answer.or(first_token) }),
        ("thought", "Reasoning or tools", first_answer.filter(|_| thought_first)),
        ("arrived", "Path", sent_answer.and(record.first_answer_ms)),
        ("visible", "Page", record.first_visible_ms),
    ];
    let mut parts = Vec::from_iter(record.input_delay_ms.map(|ms| ("input", "Click", ms)));
    let mut start = 0.0;
    for (class, name, end) in ends {
        if let Some(end) = end.map(|end: f64| end.max(start)) {
            parts.push((class, name, end - start));
            start = end;
        }
    }
    parts
}
