//! The keys of a race.

use super::Feel;
use super::presets::PRESETS;
use leptos::ev::{self, KeyboardEvent};
use leptos::prelude::*;
use wasm_bindgen::JsCast;

pub(super) fn listen(feel: Feel) {
    // Space presses a button that the keyboard has reached, but not one that a pointer left the focus on.
    let clicked = StoredValue::new(false);
    let listeners = [
        window_event_listener(ev::click, move |event| clicked.set_value(event.detail() > 0)),
        window_event_listener(ev::focusin, move |_| clicked.set_value(false)),
        window_event_listener(ev::keydown, move |event| press(feel, &event, clicked.get_value())),
    ];
    on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));
}

fn press(feel: Feel, event: &KeyboardEvent, clicked: bool) {
    let target = event.target().and_then(|target| target.dyn_into::<web_sys::Element>().ok());
    let within = |selector| target.as_ref().is_some_and(|target| target.matches(selector).unwrap_or(false));
    if event.ctrl_key()
        || event.meta_key()
        || event.alt_key()
        || event.repeat()
        || within("select, [type=number]")
    {
        return;
    }
    match event.key().as_str() {
        " " if clicked || within(".chip[aria-pressed=true]") || !within("button, summary") => {
            event.prevent_default();
            feel.race.toggle();
        }
        "r" | "R" => feel.race.restart(),
        key => {
            if let Some(preset) =
                key.parse::<usize>().ok().and_then(|number| PRESETS.get(number.checked_sub(1)?))
            {
                feel.choose(preset);
            }
        }
    }
}
