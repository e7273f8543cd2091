//! `#/log`: this browser's records, or those of files.

mod comparison;
mod detail;
mod distributions;
mod exports;
mod files;
mod metric;
mod selection;
mod table;

pub use files::Files;

use crate::format::{count, counted};
use crate::kit::Kit;
use crate::widgets::{choices, problem};
use leptos::ev;
use leptos::prelude::*;
use selection::Selection;

#[component]
pub fn LogView() -> impl IntoView {
    let (kit, files) = (expect_context::<Kit>(), expect_context::<Files>());
    let selection = Selection::new(kit, files);
    let dragging = accept_drops(files);
    let open = move |event| {
        let input: web_sys::HtmlInputElement = event_target(&event);
        files.open(input.files());
        // Otherwise choosing the same file again fires nothing.
        input.set_value("");
    };
    let reading = || view! { <p class="notice" role="status">"Reading…"</p> };
    let is_empty = Memo::new(move |_| selection.all().with(Vec::is_empty));
    let body = move || match (kit.ready.get(), is_empty.get()) {
        (_, false) => view! { <Records selection /> }.into_any(),
        (true, true) => view! { <Empty /> }.into_any(),
        (false, true) => ().into_any(),
    };
    view! {
        <div class="log" class:dragging=dragging data-streamgauge-ignore>
            <div class="intro">
                <div>
                    <h1>"From requests to a decision"</h1>
                    <p>"This browser’s records, or a JSONL or CSV log dropped here. Nothing is uploaded."</p>
                </div>
                <div class="sources">
                    <Sources />
                    <label class="button">
                        "Open log files"<input class="unseen" type="file" multiple on:change=open />
                    </label>
                </div>
            </div>
            {move || files.problems.get().into_iter().map(problem).collect_view()}
            {move || (files.reading.get() > 0).then(reading)}
            {body}
        </div>
    }
    .into_any()
}

/// Returns whether something is being dragged over the page.
fn accept_drops(files: Files) -> RwSignal<bool> {
    let dragging = RwSignal::new(false);
    let listeners = [
        window_event_listener(ev::dragover, move |event| {
            event.prevent_default();
            dragging.set(true);
        }),
        window_event_listener(ev::dragleave, move |_| dragging.set(false)),
        window_event_listener(ev::drop, move |event| {
            event.prevent_default();
            dragging.set(false);
            files.open(event.data_transfer().and_then(|dropped| dropped.files()));
        }),
    ];
    on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));
    dragging
}

#[component]
fn Sources() -> impl IntoView {
    let (kit, files) = (expect_context::<Kit>(), expect_context::<Files>());
    let switch = move || {
        let opened = files.names.with(|names| match &names[..] {
            [] => None,
            [name] => Some(name.clone()),
            names => Some(counted(names.len(), "file")),
        })?;
        let chosen = Signal::derive(move || files.shown.get().into());
        Some(choices(
            "Source",
            vec!["This browser".into(), opened],
            chosen,
            Callback::new(move |to| files.shown.set(to == 1)),
        ))
    };
    let clear = move |_| {
        let question =
            format!("Delete the {} in this browser?", counted(kit.records.with(Vec::len), "record"));
        if window().confirm_with_message(&question).unwrap_or(false) {
            kit.clear();
        }
    };
    view! {
        {switch}
        <button hidden=move || !files.shown.get() on:click=move |_| files.close()>"Close files"</button>
        <button hidden=move || files.shown.get() || kit.records.with(Vec::is_empty) on:click=clear>
            "Clear log"
        </button>
    }
    .into_any()
}

#[component]
fn Records(selection: Selection) -> impl IntoView {
    let tab = RwSignal::new(0);
    let tabs = ["Requests", "Distributions", "Compare"].map(String::from).into();
    let none_pass = Memo::new(move |_| selection.rows.with(Vec::is_empty));
    let total = move || count(selection.all().with(Vec::len) as f64);
    let body = move || match (none_pass.get(), tab.get()) {
        (true, _) => view! {
            <p class="card empty" role="status">"None of the "{total}" requests matches the filter."</p>
        }
        .into_any(),
        (_, 0) => view! { <table::Requests selection /> }.into_any(),
        (_, 1) => view! { <distributions::Distributions selection /> }.into_any(),
        _ => view! { <comparison::Compare selection /> }.into_any(),
    };
    view! {
        <div class="card tools">
            {choices("Show", tabs, tab.into(), Callback::new(move |to| tab.set(to)))}
            <input type="search" aria-label="Filter" bind:value=selection.filter
                placeholder="Filter: model, verdict, finding or label=value" />
            <exports::Exports selection />
        </div>
        {body}
    }
    .into_any()
}

#[component]
fn Empty() -> impl IntoView {
    view! {
        <div class="card empty">
            <h2>"Nothing is measured yet"</h2>
            <p>"Each answer in the "<a href="#/chat">"chat"</a>" leaves a record here."</p>
            <p>"Or drop in a log from your own app, as "<code>"gauge.export('jsonl')"</code>" gives it."</p>
        </div>
    }
    .into_any()
}
