//! Browser resources as owned handles that let go when dropped.

use js_sys::Function;
use std::cell::OnceCell;
use wasm_bindgen::prelude::*;
use web_sys::{EventTarget, Window};

thread_local! {
    static GUARD: OnceCell<Function> = const { OnceCell::new() };
    static WINDOW: Window = js_sys::global().unchecked_into();
    static PERFORMANCE: web_sys::Performance = window().performance().unwrap_throw();
}

/// Sets the JavaScript function that wraps every [`Callback`].
pub fn set_guard(guard: Function) {
    GUARD.with(|cell| drop(cell.set(guard)));
}

pub fn window() -> Window {
    WINDOW.with(Clone::clone)
}

/// The page's clock.
pub fn now() -> f64 {
    PERFORMANCE.with(web_sys::Performance::now)
}

/// A Rust function that the browser may call. A trap inside it is caught in JavaScript,
/// so it never reaches the app's error handlers.
pub struct Callback {
    guarded: Function,
    _closure: Closure<dyn Fn(JsValue)>,
}

impl Callback {
    pub fn new(run: impl Fn(JsValue) + 'static) -> Self {
        Self::boxed(Box::new(run))
    }

    // Not generic, so that the module holds one copy of the closure glue.
    fn boxed(run: Box<dyn Fn(JsValue)>) -> Self {
        let closure = Closure::wrap(run);
        let guarded = GUARD.with(|guard| guard.get().unwrap_throw().call1(&JsValue::NULL, closure.as_ref()));
        Self { guarded: guarded.unwrap_throw().unchecked_into(), _closure: closure }
    }

    pub fn function(&self) -> &Function {
        &self.guarded
    }
}

/// A timeout that can be set again and again.
pub struct Timer {
    callback: Callback,
    id: std::cell::Cell<i32>,
}

impl Timer {
    pub fn new(run: impl Fn() + 'static) -> Self {
        Self { callback: Callback::new(move |_| run()), id: 0.into() }
    }

    /// Replaces the timeout that is pending, if any.
    pub fn set(&self, delay_ms: i32) {
        self.clear();
        let id = window()
            .set_timeout_with_callback_and_timeout_and_arguments_0(self.callback.function(), delay_ms);
        self.id.set(id.unwrap_or(0));
    }

    pub fn clear(&self) {
        window().clear_timeout_with_handle(self.id.take());
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        self.clear();
    }
}

pub struct Listener {
    target: EventTarget,
    event: &'static str,
    callback: Callback,
}

impl Listener {
    pub fn new(target: &EventTarget, event: &'static str, run: impl Fn(JsValue) + 'static) -> Self {
        let callback = Callback::new(run);
        let _ = target.add_event_listener_with_callback(event, callback.function());
        Self { target: target.clone(), event, callback }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let _ = self.target.remove_event_listener_with_callback(self.event, self.callback.function());
    }
}
