//! What identifies a request, under the names of the record's fields.

use crate::format::duration;
use crate::kit::TICKET;
use leptos::prelude::*;
use streamgauge::GaugeRecord;

pub fn facts(record: &GaugeRecord) -> AnyView {
    let list = |items: Vec<String>| Some(items.join(", ")).filter(|list| !list.is_empty());
    let timings = record.server_timing.iter().flatten().map(|(name, ms)| format!("{name} {}", duration(*ms)));
    let labels = record.labels.iter().filter(|(name, _)| *name != TICKET);
    let facts = [
        ("id", Some(record.id.clone())),
        ("request_id", record.request_id.clone()),
        ("trace_id", record.trace.as_ref().map(|trace| trace.trace_id.clone())),
        ("page", record.page.clone()),
        ("endpoint", Some(record.endpoint.clone())),
        ("transport", Some(record.transport.to_string())),
        ("format", record.format.as_ref().map(ToString::to_string)),
        ("found_by", record.found_by.as_ref().map(ToString::to_string)),
        ("perceived_ms", record.perceived().map(duration)),
        ("server_timing", list(timings.collect())),
        ("labels", list(labels.map(|(name, value)| format!("{name}={value}")).collect())),
    ];
    let rows =
        facts.map(|(name, value)| value.map(|value| view! { <dt><code>{name}</code></dt><dd>{value}</dd> }));
    view! { <section><h3>"Record"</h3><dl class="facts">{rows}</dl></section> }.into_any()
}
