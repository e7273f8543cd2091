//! Controls that more than one view uses.

mod choice;
mod dial;

pub use choice::{choices, menu};
pub use dial::{Accepts, Dial};

use leptos::prelude::*;

pub fn problem(message: String) -> AnyView {
    view! { <p class="notice bad" role="alert" data-streamgauge-ignore>{message}</p> }.into_any()
}

pub fn problem_with_retry(message: String, retry: impl Fn() + 'static) -> AnyView {
    view! {
        <div class="notice bad with-action" data-streamgauge-ignore>
            <p role="alert">{message}</p>
            <button class="small" on:click=move |_| retry()>"Try again"</button>
        </div>
    }
    .into_any()
}

/// A term, its figure, and a line on what the figure means.
pub fn figure(term: &'static str, value: Signal<String>, note: Signal<String>) -> AnyView {
    view! {
        <div>
            <dt>{term}</dt>
            <dd class="value">{value}</dd>
            <dd class="note">{note}</dd>
        </div>
    }
    .into_any()
}
