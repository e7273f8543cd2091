use super::fault::{Fault, KEY_PRESS_MS};
use super::state::Chat;
use crate::browser::block_for;
use leptos::ev::{KeyboardEvent, SubmitEvent};
use leptos::html::Textarea;
use leptos::prelude::*;

#[component]
pub fn Composer() -> impl IntoView {
    let chat: Chat = expect_context();
    let field = NodeRef::<Textarea>::new();
    let send = move || {
        let Some(field) = field.get_untracked().filter(|_| !chat.busy.get_untracked()) else { return };
        match field.value().trim() {
            "" => drop(field.focus()),
            prompt => {
                chat.ask(prompt);
                field.set_value("");
            }
        }
    };
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        send();
    };
    // Enter also confirms a word in an input method, which is no request to send.
    let key = move |event: KeyboardEvent| {
        if chat.has_fault(Fault::SlowTyping) {
            block_for(KEY_PRESS_MS);
        }
        if event.key() == "Enter" && !event.shift_key() && !event.is_composing() {
            event.prevent_default();
            send();
        }
    };
    let answering = move || chat.busy.get() && chat.backend.with(Option::is_some);
    let stop = move |_| {
        chat.press_stop();
        field.get().map(|field| field.focus());
    };
    let announcement = move || match chat.turns.with(Vec::is_empty) {
        true => "",
        false if answering() => "Answering",
        false => "The answer has ended",
    };
    view! {
        <form class="composer" on:submit=submit>
            <textarea node_ref=field aria-label="Message" placeholder="Ask something" rows="1" on:keydown=key />
            <button type="button" hidden=move || !answering() on:click=stop>"Stop"</button>
            <button type="submit" class="primary" disabled=chat.busy>"Send"</button>
            <span class="unseen" role="status" data-streamgauge-ignore>{announcement}</span>
        </form>
    }
    .into_any()
}
