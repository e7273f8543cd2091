//! Finds each open answer in the page, and times the frames that show more of it.

use std::rc::Rc;
use wasm_bindgen::JsValue;

/// What the screen showed of one answer.
#[derive(Clone, Debug, Default)]
pub struct Sighting {
    /// Each frame that showed more: its moment on the page's clock, and the answer's characters so far.
    pub frames: Vec<(f64, u32)>,
    /// The screen showed everything that was received.
    pub all_shown: bool,
    /// The tab was hidden while part of the answer was still to be shown. No later frame is counted.
    pub hidden_tab: bool,
    /// Why no frame was found and which option cures it, for `debug`.
    pub advice: Option<&'static str>,
}

/// Shared by a gauge's requests. It observes the page only while a [`Watch`] is alive.
pub struct Watcher;

impl Watcher {
    /// `answer_root` is the option of that name: a selector, a function or undefined.
    pub fn new(_answer_root: JsValue) -> Self {
        Self
    }

    /// Starts on one answer, before the app has any of it. `changed` is called, outside any call into the
    /// watch, after each frame that showed more and when the watch has settled. It may drop the watch.
    pub fn watch(&self, _changed: Rc<dyn Fn()>) -> Watch {
        Watch
    }
}

pub struct Watch;

impl Watch {
    /// The prompt, which is not the answer even where the answer repeats it.
    pub fn prompt(&self, _text: &str) {}

    /// More reasoning, which is not the answer either.
    pub fn reasoning(&self, _text: &str) {}

    /// More of the answer, before the app gets it. Characters are counted from the first one given.
    pub fn answer(&self, _text: &str) {}

    /// No more text will come.
    pub fn end(&self) {}

    /// After `end`: the screen has caught up, or has shown nothing new for 2 s, or is hidden.
    pub fn settled(&self) -> bool {
        true
    }

    /// The frames so far, from the one with this index on.
    pub fn frames_from(&self, _index: usize) -> Vec<(f64, u32)> {
        Vec::new()
    }

    pub fn finish(self) -> Sighting {
        Sighting::default()
    }
}
