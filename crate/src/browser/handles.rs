//! Browser resources as owned handles that let go when dropped.

use js_sys::Function;
use std::cell::RefCell;
use std::rc::{Rc, Weak};
use wasm_bindgen::prelude::*;
use web_sys::{EventTarget, Window};

thread_local! {
    static GUARD: RefCell<JsValue> = const { RefCell::new(JsValue::UNDEFINED) };
    static WINDOW: Window = js_sys::global().unchecked_into();
    static PERFORMANCE: web_sys::Performance = window().performance().unwrap_throw();
}

/// Sets the JavaScript function that wraps every [`Callback`].
pub fn set_guard(guard: Function) {
    GUARD.set(guard.into());
}

fn guarded(function: &JsValue) -> JsValue {
    GUARD
        .with_borrow(|guard| guard.unchecked_ref::<Function>().call1(&JsValue::NULL, function))
        .unwrap_or_default()
}

pub fn window() -> Window {
    WINDOW.with(Clone::clone)
}

/// The page's clock.
pub fn now() -> f64 {
    PERFORMANCE.with(web_sys::Performance::now)
}

/// For a callback that does not keep its owner alive.
pub fn weakly<T: 'static>(owner: &Weak<T>, run: fn(&Rc<T>, JsValue)) -> impl Fn(JsValue) + 'static + use<T> {
    let owner = owner.clone();
    move |argument| owner.upgrade().map_or((), |owner| run(&owner, argument))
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
        Self { guarded: guarded(closure.as_ref()).unchecked_into(), _closure: closure }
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
