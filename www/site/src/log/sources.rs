//! The controls that open, choose and clear logs.

use super::files::{Files, Note};
use super::source;
use crate::browser::{message_of, sleep};
use crate::format::counted;
use crate::kit::Kit;
use crate::widgets::{choices, problem};
use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;

/// Time enough to hear of the records that other tabs made while a dialog blocked this one.
const OTHER_TABS_MS: f64 = 100.0;

#[component]
pub fn Sources() -> impl IntoView {
    let (kit, files) = (expect_context::<Kit>(), expect_context::<Files>());
    let names = Memo::new(move |_| files.shelf.with(|shelf| shelf.names()));
    let switch = move || {
        let opened = match &names.get()[..] {
            [] => return None,
            [name] => name.clone(),
            names => counted(names.len(), "file"),
        };
        let chosen = Signal::derive(move || files.shown.get().into());
        let choose = Callback::new(move |to| files.shown.set(to == 1));
        Some(choices("Source", vec!["This browser".into(), opened], chosen, choose))
    };
    let open = move |event| {
        let input: web_sys::HtmlInputElement = event_target(&event);
        files.open(source::picked(input.files()));
        // Otherwise choosing the same file again fires nothing.
        input.set_value("");
    };
    let folder = view! { <input class="unseen" type="file" on:change=open /> }.attr("webkitdirectory", "");
    view! {
        <div class="sources">
            {switch}
            <button hidden=move || !files.shown.get() on:click=move |_| files.close()>"Close files"</button>
            <button hidden=move || files.shown.get() || kit.records.with(Vec::is_empty)
                on:click=move |_| spawn_local(clear(kit))>"Clear log"</button>
            <label class="button">"Open log files"<input class="unseen" type="file" multiple on:change=open /></label>
            <label class="button">"Open a folder"{folder}</label>
        </div>
    }
    .into_any()
}

/// Asks again if another tab has added a record meanwhile.
async fn clear(kit: Kit) {
    let state = || kit.records.with_untracked(|all| (all.len(), all.last().map(|last| last.id.clone())));
    loop {
        let asked = state();
        let question = format!("Delete the {} in this browser?", counted(asked.0, "record"));
        if !window().confirm_with_message(&question).unwrap_or(false) {
            return;
        }
        sleep(OTHER_TABS_MS).await;
        if state() == asked {
            return kit.clear();
        }
    }
}

/// How the reading of files is going, and what came of it.
#[component]
pub fn Notes() -> impl IntoView {
    let files: Files = expect_context();
    let note = |note| match note {
        Note::Problem(text) => problem(text),
        Note::Warning(text) => view! { <p class="notice warn" role="alert">{text}</p> }.into_any(),
        Note::Remark(text) => view! { <p class="notice" role="status">{text}</p> }.into_any(),
    };
    let name = Memo::new(move |_| files.reading.get().map(|(name, _)| name));
    let progress = move |name: String| {
        view! {
            <div class="notice with-action">
                <p role="status">"Reading… "{name}</p>
                <progress aria-label="Share read" value=move || files.reading.get().map(|(_, share)| share) />
                <button class="small" on:click=move |_| files.cancel()>"Cancel"</button>
            </div>
        }
    };
    view! {
        {move || files.notes.get().into_iter().map(note).collect_view()}
        {move || name.get().map(progress)}
    }
    .into_any()
}

/// Returns whether something is being dragged over the page.
pub fn accept_drops(files: Files) -> RwSignal<bool> {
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
            let Some(sources) = event.data_transfer().as_ref().map(source::dropped) else { return };
            spawn_local(async move {
                match sources.await {
                    Ok(sources) => files.open(sources),
                    Err(why) => {
                        files.note(Note::Problem(format!("Cannot read the folder: {}", message_of(&why))))
                    }
                }
            });
        }),
    ];
    on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));
    dragging
}
