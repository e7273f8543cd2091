//! While a submit waits, notes when each piece of the page's new text became visible.

mod lineage;
mod outline;
mod texts;

use super::frames::Frames;
use super::root::Roots;
use super::shadows::Shadows;
use super::sight::Optics;
use super::sys::{self, Words};
use crate::align::Sight;
use crate::browser::handles::{Callback, now, weakly};
use crate::discovery::Part;
use js_sys::Array;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use texts::Texts;
use wasm_bindgen::prelude::*;

/// Elements swept for shadow roots and iframes in a frame, until the page has been gone through once.
const SWEEP: u32 = 3000;
/// Texts whose style is read in one frame.
const MOST_LOOKS: usize = 64;

/// It observes the page until it is dropped.
pub struct Scanner {
    answer_root: JsValue,
    words: Words,
    shadows: RefCell<Shadows>,
    _on_records: Callback,
    frames: Frames,
    texts: RefCell<Texts>,
    batches: RefCell<Vec<Array>>,
    is_swept: Cell<bool>,
    /// From a frame's reading until the task after its paint, which cannot be taken back and so holds the scanner.
    painting: RefCell<Option<Rc<Self>>>,
    tasks_posted: Cell<u32>,
}

impl Scanner {
    pub fn start(answer_root: JsValue) -> Rc<Self> {
        let scanner = Rc::<Self>::new_cyclic(|this| {
            let callback = |run| Callback::new(weakly(this, run));
            let on_records = callback(Self::on_records);
            Self {
                answer_root,
                words: Words::default(),
                shadows: Shadows::new(&on_records).into(),
                _on_records: on_records,
                frames: Frames::new(callback(|this, _| this.on_frame()), callback(|this, _| this.on_task())),
                texts: RefCell::default(),
                batches: RefCell::default(),
                is_swept: false.into(),
                painting: None.into(),
                tasks_posted: 0.into(),
            }
        });
        scanner.shadows.borrow_mut().set_observing(true);
        scanner.texts.borrow_mut().enter_frames_of(
            &sys::document(),
            &scanner.words,
            &mut scanner.shadows.borrow_mut(),
        );
        scanner.frames.request();
        scanner
    }

    /// None if more has changed than could be followed.
    pub fn survey(&self) -> Option<Vec<Part>> {
        // Text that has not been painted yet has no moment, but what it replaces must keep its own.
        self.take_changes();
        let (roots, texts) = (Roots::resolve(&self.answer_root), self.texts.borrow());
        (!texts.ledger.has_lost_track()).then(|| outline::of(&texts, &roots, &self.words))
    }

    pub fn awaits_frame(&self) -> bool {
        self.painting.borrow().is_none() && !sys::document().hidden()
    }

    fn on_records(self: &Rc<Self>, records: JsValue) {
        self.batches.borrow_mut().push(records.unchecked_into());
        if sys::document().hidden() {
            // No frame comes, and what happened meanwhile must not pass for the first one's.
            self.read();
            self.texts.borrow_mut().ledger.stamp(now(), false);
        } else if self.painting.borrow().is_some() && self.frames.may_reread() {
            self.read();
        }
    }

    fn on_frame(self: &Rc<Self>) {
        self.frames.began();
        self.tasks_posted.set(self.tasks_posted.get() + 1);
        if self.painting.replace(Some(self.clone())).is_some() {
            self.texts.borrow_mut().ledger.stamp(now(), true);
        }
        self.frames.post_task();
        self.sweep();
        self.read();
    }

    fn on_task(&self) {
        // A later callback of the frame may have changed a style, which no mutation announces.
        if self.frames.tasks_come_first() {
            self.look();
        }
        self.texts.borrow_mut().ledger.stamp(now(), true);
        self.tasks_posted.set(self.tasks_posted.get() - 1);
        self.painting.borrow_mut().take_if(|_| self.tasks_posted.get() == 0);
        // Every frame is read, since a fade, a scroll or a new shadow root shows text without a mutation. Asked for
        // here, it runs after the callbacks that the app asked for in the last one.
        self.frames.request();
    }

    /// Finds the shadow roots that were there before the submit.
    fn sweep(&self) {
        if !self.is_swept.get() {
            let (mut shadows, mut found) = (self.shadows.borrow_mut(), Vec::new());
            self.is_swept.set(shadows.sweep(&self.words, SWEEP, &mut found));
            found
                .iter()
                .for_each(|root| self.texts.borrow_mut().enter_frames_of(root, &self.words, &mut shadows));
        }
    }

    fn take_changes(&self) {
        let mut batches = self.batches.take();
        let mut shadows = self.shadows.borrow_mut();
        batches.extend(shadows.take_records());
        self.texts.borrow_mut().take(&batches, &self.words, &mut shadows, now());
    }

    fn read(&self) {
        self.take_changes();
        self.look();
    }

    fn look(&self) {
        let texts = &mut *self.texts.borrow_mut();
        let optics = Optics::new(&self.words);
        let unseen = texts.ledger.unseen(now()).to_vec();
        // The oldest hold an answer's beginning, and the newest its end.
        let skipped = MOST_LOOKS / 2..unseen.len().saturating_sub(MOST_LOOKS / 2);
        for (_, key) in unseen.into_iter().enumerate().filter(|(index, _)| !skipped.contains(index)) {
            let Some(node) = texts.node(key).cloned() else { continue };
            let end = node.length();
            if optics.sight(&node, end.min(1)) == Sight::Visible || optics.sight(&node, end) == Sight::Visible
            {
                texts.ledger.see(key, &|| optics.in_view((&node, 1), (&node, end)));
            }
        }
    }
}
