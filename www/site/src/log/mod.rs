//! `#/log`: this browser's records, or those of files.

mod address;
mod comparison;
mod detail;
mod distributions;
mod entry;
mod exports;
mod files;
mod metric;
mod reading;
mod selection;
mod shelf;
mod sides;
mod source;
mod sources;
mod storage;
mod table;

pub use files::Files;
pub use storage::Storage;

use crate::format::count;
use crate::kit::{Kit, MAX_RECORDS};
use crate::route::{Router, View};
use crate::widgets::choices;
use address::{Address, by_index};
use files::Note;
use leptos::prelude::*;
use selection::Selection;
use sides::Sides;

const FILES: &str = "files";
const FILES_GONE: &str = "The files that were open are closed, since a reload does not keep them. Open them again \
                          to see them. Any records below are this browser’s own.";

#[component]
pub fn LogView(query: String) -> impl IntoView {
    let (kit, files) = (expect_context::<Kit>(), expect_context::<Files>());
    let address = Address::from_query(&query);
    expect_context::<Router>().keep(View::Log, move || address.to_query());
    let selection = Selection::new(kit, files, address);
    let dragging = sources::accept_drops(files);
    let is_empty = Memo::new(move |_| selection.with_all(<[_]>::is_empty));
    // With no records the filter is not on screen, and would hide the next ones unseen.
    Effect::new(move |_| (kit.ready.get() && is_empty.get()).then(|| address.filter.set(String::new())));
    if address.source.get_untracked() == FILES && files.shelf.with_untracked(|shelf| shelf.entries.is_empty())
    {
        files.notes.set(vec![Note::Remark(FILES_GONE.into())]);
    }
    Effect::new(move || address.source.set(if files.shown.get() { FILES } else { "" }.into()));
    let body = move || match (kit.ready.get(), is_empty.get()) {
        (_, false) => view! { <Records selection /> }.into_any(),
        (true, true) => view! { <Empty /> }.into_any(),
        (false, true) => ().into_any(),
    };
    let limit = count(MAX_RECORDS as f64);
    let full = format!(
        "This browser’s log is full: each new record replaces the oldest of the {limit}. Export it to keep them."
    );
    let is_full = Memo::new(move |_| !files.shown.get() && kit.records.with(Vec::len) >= MAX_RECORDS);
    view! {
        <div class="log" class:dragging=dragging data-streamgauge-ignore>
            <div class="intro">
                <div>
                    <h1>"From requests to a decision"</h1>
                    <p>"This browser’s latest "{limit}" records, or JSONL and CSV logs dropped here. Nothing is uploaded."</p>
                </div>
                <sources::Sources />
            </div>
            <sources::Notes />
            {expect_context::<Storage>().notice()}
            {move || is_full.get().then(|| view! { <p class="notice warn" role="status">{full.clone()}</p> })}
            {body}
        </div>
    }
    .into_any()
}

#[component]
fn Records(selection: Selection) -> impl IntoView {
    let (tab, choose_tab) = by_index(selection.address.show, ["requests", "distributions", "compare"]);
    let tabs = ["Requests", "Distributions", "Compare"].map(String::from).into();
    let sides = Sides::new(selection);
    let none_pass = Memo::new(move |_| selection.rows.with(Vec::is_empty));
    let total = move || count(selection.with_all(<[_]>::len) as f64);
    let body = move || match (none_pass.get(), tab.get()) {
        (true, _) => view! {
            <p class="card empty" role="status">"None of the "{total}" requests matches the filter."</p>
        }
        .into_any(),
        (_, 0) => view! { <table::Requests selection /> }.into_any(),
        (_, 1) => view! { <distributions::Distributions selection /> }.into_any(),
        _ => view! { <comparison::Compare selection sides /> }.into_any(),
    };
    view! {
        <div class="card tools">
            {choices("Show", tabs, tab, choose_tab)}
            <input type="search" aria-label="Filter" bind:value=selection.address.filter
                placeholder="Filter: model, verdict, status, finding or field=value" />
            <exports::Exports selection comparing=Signal::derive(move || (tab.get() == 2).then_some(sides)) />
        </div>
        {body}
    }
    .into_any()
}

#[component]
fn Empty() -> impl IntoView {
    let router: Router = expect_context();
    view! {
        <div class="card empty">
            <h2>"Nothing is measured yet"</h2>
            <p>"Each answer in the "<a href=move || router.href(View::Chat)>"chat"</a>" leaves a record here."</p>
            <p>"Or drop in a log from your own app, as "<code>"gauge.export('jsonl')"</code>" gives it."</p>
        </div>
    }
    .into_any()
}
