//! `onProgress`: each open request's figures, at most once a frame.

use super::Engine;
use super::sys::Host;
use crate::browser::handles::{Callback, window};
use std::cell::Cell;
use std::rc::Weak;

/// Until a record is final these hold defaults, which a listener would take for figures.
const UNKNOWN_UNTIL_FINAL: [&str; 12] = [
    "outcome",
    "error",
    "end_ms",
    "prompt_hash",
    "concurrent",
    "task",
    "last_visible_ms",
    "arrival",
    "render",
    "render_lag_ms",
    "delivery",
    "findings",
];

pub struct Progress {
    host: Host,
    frame: Cell<Option<i32>>,
    callback: Callback,
}

impl Progress {
    pub fn new(engine: Weak<Engine>, host: Host) -> Self {
        let callback = Callback::new(move |_| engine.upgrade().map_or((), |engine| report(&engine)));
        Self { host, frame: None.into(), callback }
    }

    pub fn schedule(&self) {
        if self.frame.get().is_none() && self.host.wants_progress() {
            self.frame.set(window().request_animation_frame(self.callback.function()).ok());
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(frame) = self.frame.get() {
            let _ = window().cancel_animation_frame(frame);
        }
    }
}

fn report(engine: &Engine) {
    engine.progress.frame.set(None);
    for flight in engine.all_flights() {
        let mut flight = flight.borrow_mut();
        if !(std::mem::take(&mut flight.changed) && flight.is_logged()) {
            continue;
        }
        let record = flight.so_far(engine);
        drop(flight);
        let Ok(so_far) = js_sys::JSON::parse(&crate::json::to_string(&record)) else {
            continue;
        };
        let undecided = record.first_visible_ms.is_none().then_some("visibility");
        for name in UNKNOWN_UNTIL_FINAL.into_iter().chain(undecided) {
            let _ = js_sys::Reflect::delete_property(
                wasm_bindgen::JsCast::unchecked_ref::<js_sys::Object>(&so_far),
                &name.into(),
            );
        }
        engine.host.progress(&so_far);
    }
}
