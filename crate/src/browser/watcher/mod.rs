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
use std::cell::{Cell, OnceCell, RefCell};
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
        let passages = vec![observer.open(&[], changed.clone())].into();
        Watch { passages, observer, changed, frames_told: 0.into() }
    }
}

pub struct Watch {
    observer: Rc<Observer>,
    /// Each speaker's text is looked for by itself. Most answers have one passage.
    passages: RefCell<Vec<AnswerId>>,
    changed: Rc<dyn Fn()>,
    frames_told: Cell<usize>,
}

impl Watch {
    fn ids(&self) -> Vec<AnswerId> {
        self.passages.borrow().clone()
    }

    /// More of the prompt or the reasoning, which is not the answer even where the answer repeats it.
    pub fn other_text(&self, text: &str) {
        for id in self.ids() {
            self.observer.state.borrow_mut().screen.add_other_text(id, text);
        }
    }

    /// More of a passage, before the app gets it. Characters are counted from the first one given.
    pub fn answer(&self, passage: usize, text: &str) {
        while self.passages.borrow().len() <= passage {
            let id = self.observer.open(&self.ids(), self.changed.clone());
            self.passages.borrow_mut().push(id);
        }
        let id = self.passages.borrow()[passage];
        self.observer.add_text(id, text);
    }

    /// The answer has been found and a frame is on its way, so more text is of no use before that frame.
    pub fn awaits_frame(&self) -> bool {
        self.passages.borrow().iter().all(|&id| self.observer.awaits_frame(id))
    }

    /// No more text will come.
    pub fn end(&self) {
        self.ids().into_iter().for_each(|id| self.observer.end(id));
    }

    /// After `end`: the screen has caught up, or has shown nothing new for 2 s, or is hidden.
    pub fn is_settled(&self) -> bool {
        self.passages.borrow().iter().all(|&id| self.observer.is_settled(id))
    }

    /// The frames that have shown more of the first passage on screen, since this was last asked.
    pub fn new_frames(&self) -> Vec<(f64, u32)> {
        let state = self.observer.state.borrow();
        let mut all = self.ids().into_iter().map(|id| state.screen.frames(id));
        let frames = all.find(|frames| !frames.is_empty()).unwrap_or_default();
        frames.get(self.frames_told.replace(frames.len())..).unwrap_or_default().to_vec()
    }

    /// What the screen showed. Nothing more is seen after this.
    pub fn sighting(&self) -> Sighting {
        let mut all = self.ids().into_iter().map(|id| self.sighting_of(id));
        let first = all.next().unwrap_or_default();
        Sighting { later: all.collect(), ..first }
    }

    fn sighting_of(&self, id: AnswerId) -> Sighting {
        let is_settled = self.observer.is_settled(id);
        let mut state = self.observer.state.borrow_mut();
        let (received, was_left) = (state.screen.received_chars(id), state.screen.was_left(id));
        let shown = state.screen.close(id);
        let (hidden_tab, growth) =
            state.entry(id).map_or((false, None), |entry| (entry.hidden_tab, entry.growth.take()));
        let mut sighting = Sighting {
            frames: shown.frames,
            all_shown: shown.all,
            hidden_tab,
            interrupted: !is_settled || shown.too_long || was_left,
            ..Sighting::default()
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
        self.ids().into_iter().for_each(|id| self.observer.close(id));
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
