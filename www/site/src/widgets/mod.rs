//! Controls that more than one view uses.

mod choice;
mod dial;

pub use choice::{choices, menu};
pub use dial::Dial;

use leptos::prelude::*;

pub fn problem(message: String) -> AnyView {
    view! { <p class="notice bad" role="alert" data-streamgauge-ignore>{message}</p> }.into_any()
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
