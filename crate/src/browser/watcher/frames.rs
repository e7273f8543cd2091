//! Asks the browser for a frame, and for a task after it.

use super::sys::{self, Scheduler};
use crate::browser::handles::{Callback, window};
use std::cell::Cell;
use wasm_bindgen::JsValue;

/// Times that one frame is read again because the app rendered after it was read.
const MAX_REREADS: u32 = 2;

pub struct Frames {
    on_frame: Callback,
    on_task: Callback,
    request: Cell<Option<i32>>,
    rereads: Cell<u32>,
    /// With it a task goes ahead of the app's, so a long one of theirs after a paint does not delay the stamp.
    scheduler: Option<Scheduler>,
    urgent: JsValue,
}

impl Frames {
    pub fn new(on_frame: Callback, on_task: Callback) -> Self {
        let urgent = js_sys::JSON::parse(r#"{"priority":"user-blocking"}"#).unwrap_or_default();
        let scheduler = sys::globals().scheduler();
        Self { on_frame, on_task, request: Cell::new(None), rereads: Cell::new(0), scheduler, urgent }
    }

    pub fn request(&self) {
        if self.request.get().is_none() {
            self.request.set(window().request_animation_frame(self.on_frame.function()).ok());
        }
    }

    /// Goes behind the callbacks that the app has asked for since, so that what they render is seen in
    /// its own frame. Inside a frame this would skip it.
    pub fn request_last(&self) {
        self.cancel();
        self.request();
    }

    pub fn cancel(&self) {
        if let Some(id) = self.request.take() {
            let _ = window().cancel_animation_frame(id);
        }
    }

    pub fn is_requested(&self) -> bool {
        self.request.get().is_some()
    }

    pub fn began(&self) {
        self.request.set(None);
        self.rereads.set(0);
    }

    /// Asked on a mutation between a frame's reading and the task after it. Where tasks come first, that can only be the
    /// work of a later callback of the same frame, whose paint is still to come.
    pub fn may_reread(&self) -> bool {
        self.tasks_come_first() && self.rereads.replace(self.rereads.get() + 1) < MAX_REREADS
    }

    /// No task of the app's runs between a frame and the task posted from it.
    pub fn tasks_come_first(&self) -> bool {
        self.scheduler.is_some()
    }

    pub fn post_task(&self) {
        let task = self.on_task.function();
        if self.scheduler.as_ref().is_none_or(|scheduler| scheduler.post_task(task, &self.urgent).is_err()) {
            // Not a MessageChannel: WebKit's messages came up to a frame later than its timers.
            let _ = window().set_timeout_with_callback(task);
        }
    }
}

impl Drop for Frames {
    fn drop(&mut self) {
        self.cancel();
    }
}
