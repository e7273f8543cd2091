//! One request of the log.

use super::entry::Entry;
use crate::feel::{can_replay, replay_query};
use crate::format;
use crate::readout::{Measurement, Readout};
use crate::route::View;
use leptos::prelude::*;

pub fn detail(Entry { record, started_ms, .. }: Entry) -> AnyView {
    let replay = can_replay(&record).then(|| View::Feel.href(&replay_query(&record.id)));
    let id = format!("Record {}", record.id);
    let title = record.model.clone().unwrap_or_else(|| "Request".into());
    let started = format::moment(started_ms);
    let measurement = Signal::stored(Measurement { record, is_final: true, ..Measurement::default() });
    view! {
        <section class="card panel detail" aria-label="Chosen request">
            <header>
                <h2>{title}" "<span class="quiet">{started}</span></h2>
                {replay.map(|href| view! { <a class="button small" href=href>"Replay"</a> })}
            </header>
            <p class="quiet">{id}</p>
            <Readout measurement />
        </section>
    }
    .into_any()
}
