//! One request of the log.

use crate::feel::{can_replay, replay_query};
use crate::format;
use crate::kit::TICKET;
use crate::readout::{Measurement, Readout};
use crate::route::View;
use leptos::prelude::*;
use streamgauge::GaugeRecord;

pub fn detail(record: GaugeRecord) -> AnyView {
    let replay = can_replay(&record).then(|| View::Feel.href(&replay_query(&record.id)));
    let labels = record
        .labels
        .iter()
        .filter(|(name, _)| *name != TICKET)
        .map(|(name, value)| format!("{name}={value}"));
    let facts: Vec<_> = std::iter::once(record.endpoint.clone()).chain(labels).collect();
    let title = record.model.clone().unwrap_or_else(|| "Request".into());
    let started = format::moment(&record.started_at);
    let measurement = Signal::stored(Measurement { record, is_final: true, ..Measurement::default() });
    view! {
        <section class="card panel detail" aria-label="Chosen request">
            <header>
                <h2>{title}" "<span class="quiet">{started}</span></h2>
                {replay.map(|href| view! { <a class="button small" href=href>"Replay"</a> })}
            </header>
            <p class="quiet">{facts.join(" · ")}</p>
            <Readout measurement />
        </section>
    }
    .into_any()
}
