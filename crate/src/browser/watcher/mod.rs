//! Finds each open answer in the page, and times the frames that show more of it.

mod changes;
mod clip;
mod dom;
mod fade;
mod frames;
mod growth;
mod observer;
mod root;
mod scan;
mod shadows;
mod sight;
mod sys;

use crate::align::{AnswerId, Miss};
use crate::recorder::Sighting;
use observer::Observer;
pub use scan::Scanner;
use std::cell::{Cell, OnceCell};
use std::rc::Rc;
use wasm_bindgen::JsValue;

/// Shared by a gauge's requests. It observes the page only while a [`Watch`] is alive.
pub struct Watcher {
    answer_root: JsValue,
    observer: OnceCell<Rc<Observer>>,
}

impl Watcher {
    /// `answer_root` is the option of that name: a selector, a function or undefined.
    pub fn new(answer_root: JsValue) -> Self {
        Self { answer_root, observer: OnceCell::new() }
    }

    /// Starts on one answer, before the app has any of it. `changed` is called, outside any call into the
    /// watch, after each frame that showed more and when the watch has settled. It may drop the watch.
    pub fn watch(&self, changed: Rc<dyn Fn()>) -> Watch {
        let observer = self.observer.get_or_init(|| Observer::new(self.answer_root.clone())).clone();
        Watch { id: observer.open(changed), observer, frames_told: 0.into() }
    }
}

pub struct Watch {
    observer: Rc<Observer>,
    id: AnswerId,
    frames_told: Cell<usize>,
}

impl Watch {
    /// More of the prompt or the reasoning, which is not the answer even where the answer repeats it.
    pub fn other_text(&self, text: &str) {
        self.observer.state.borrow_mut().screen.add_other_text(self.id, text);
    }

    /// More of the answer, before the app gets it. Characters are counted from the first one given.
    pub fn answer(&self, text: &str) {
        if !text.is_empty() {
            self.observer.add_text(self.id, text);
        }
    }

    /// The answer has been found and a frame is on its way, so more text is of no use before that frame.
    pub fn awaits_frame(&self) -> bool {
        self.observer.awaits_frame(self.id)
    }

    /// No more text will come.
    pub fn end(&self) {
        self.observer.end(self.id);
    }

    /// After `end`: the screen has caught up, or has shown nothing new for 2 s, or is hidden.
    pub fn is_settled(&self) -> bool {
        self.observer.is_settled(self.id)
    }

    /// The frames that have shown more since this was last asked.
    pub fn new_frames(&self) -> Vec<(f64, u32)> {
        let state = self.observer.state.borrow();
        let frames = state.screen.frames(self.id);
        frames.get(self.frames_told.replace(frames.len())..).unwrap_or_default().to_vec()
    }

    /// What the screen showed. Nothing more is seen after this.
    pub fn sighting(&self) -> Sighting {
        let is_settled = self.is_settled();
        let mut state = self.observer.state.borrow_mut();
        let received = state.screen.received_chars(self.id);
        let shown = state.screen.close(self.id);
        let (hidden_tab, growth) =
            state.entry(self.id).map_or((false, None), |entry| (entry.hidden_tab, entry.growth.take()));
        let mut sighting = Sighting {
            frames: shown.frames,
            all_shown: shown.all,
            hidden_tab,
            interrupted: !is_settled || shown.too_long,
            advice: None,
        };
        if let Some(growth) = growth.filter(|_| shown.miss == Some(Miss::NoMatch)) {
            sighting.frames = growth.frames();
            sighting.all_shown =
                !hidden_tab && sighting.frames.last().is_some_and(|frame| frame.1 == received);
        }
        if sighting.frames.is_empty() && !hidden_tab {
            let has_root = self.observer.answer_root.is_truthy();
            sighting.advice = shown.miss.map(|miss| advice(miss, has_root, state.root_is_faulty));
        }
        sighting
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.observer.close(self.id);
    }
}

fn advice(miss: Miss, has_root: bool, root_is_faulty: bool) -> &'static str {
    match miss {
        _ if root_is_faulty => "answerRoot is not a valid selector, or it threw or returned no element",
        Miss::NeverVisible => "the answer is in the document, but it stayed hidden or outside the viewport",
        Miss::FoundLate => "the answer was on screen before it was found; set answerRoot to its element",
        Miss::NoMatch if has_root => {
            "no new text became visible in answerRoot; check that it names the answer's element"
        }
        Miss::NoMatch => {
            "no text in the page matched the answer; if the page rewrites it or shows it in a closed shadow root, \
             set answerRoot"
        }
    }
}
