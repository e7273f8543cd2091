//! The wait for the first visible text, in the report's stages.

use super::Measurement;
use crate::format::{duration, or_none};
use leptos::prelude::*;
use streamgauge::record::Visibility;
use streamgauge::report::Wait;
use streamgauge::report::html::stages;

pub fn wait(Measurement { record, sent, is_final, .. }: &Measurement) -> AnyView {
    let wait = Wait::of(record, sent);
    let missing = match record.visibility {
        _ if wait.total_ms.is_some() => None,
        _ if !is_final => Some("Waiting for the first text."),
        Visibility::NoAnswer => Some("No answer text came."),
        Visibility::HiddenTab => Some("The tab was hidden, so nothing was seen."),
        _ => Some("The answer was not found on screen."),
    };
    // One stage of a wait that has no end would fill the bar, as if it were to blame.
    let drawn = (wait.total_ms.is_some() || wait.parts.len() > 1).then(|| stages(&wait));
    view! {
        <div class="headline">
            <h3>{wait.title()}</h3>
            <strong>{or_none(wait.total_ms, duration)}</strong>
        </div>
        <div inner_html=drawn.unwrap_or_default()></div>
        {missing.map(|why| view! { <p class="quiet">{why}</p> })}
    }
    .into_any()
}
