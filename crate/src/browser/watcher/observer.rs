//! The loop behind all watches: text arrives, a frame is read, a task stamps it.

use super::changes::Changes;
use super::dom::Dom;
use super::frames::Frames;
use super::growth::{Content, Growth};
use super::root::Roots;
use super::shadows::Shadows;
use super::sight::Optics;
use super::sys::{self, Words};
use crate::align::{AnswerId, Screen};
use crate::browser::handles::{Callback, Listener, Timer, now, weakly};
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};
use wasm_bindgen::prelude::*;

/// Elements swept for shadow roots in one go: about half a millisecond.
const SWEEP: u32 = 1500;
/// And in the first frame that lacks an answer, which is when a root made for it must be found.
const FIRST_SWEEP: u32 = 12_000;
/// Frames that sweep for a missing answer: two seconds.
const SWEEP_FRAMES: u32 = 120;
/// A root found later than this after it may have been made cannot be timed.
const SWEEP_SLACK_FRAMES: u32 = 2;
/// A frame this near to the end of a wait has seen what there was to see.
const FRESH_FRAME_MS: f64 = 50.0;
/// If there was none, the wait for one more. In a frame that is scrolled out of its page it never comes.
const OVERDUE_FRAME_MS: f64 = 500.0;

pub struct Entry {
    pub id: AnswerId,
    changed: Rc<dyn Fn()>,
    has_text: bool,
    missing_frames: u32,
    told_settled: bool,
    pub hidden_tab: bool,
    pub growth: Option<Growth>,
}

#[derive(Default)]
pub struct State {
    pub screen: Screen<sys::Node>,
    pub entries: Vec<Entry>,
    pub root_is_faulty: bool,
    changes: Changes,
    frame_count: u32,
    /// The frames in which the last two sweeps ended. The present one finds roots made since the older.
    sweeps_ended: [u32; 2],
}

impl State {
    pub fn entry(&mut self, id: AnswerId) -> Option<&mut Entry> {
        self.entries.iter_mut().find(|entry| entry.id == id)
    }
}

#[derive(PartialEq)]
enum Task {
    Stamp,
    RequestLast,
}

pub struct Observer {
    pub answer_root: JsValue,
    pub state: RefCell<State>,
    words: Words,
    shadows: RefCell<Shadows>,
    _on_records: Callback,
    frames: Frames,
    /// Each holds the observer, since a posted task cannot be taken back.
    tasks: RefCell<VecDeque<(Task, Rc<Self>)>>,
    /// The next frame has been seen to, for text that has come or is expected.
    has_asked: Cell<bool>,
    texts_since_frame: Cell<u32>,
    /// A frame has lacked text that had arrived, so the app may be rendering in frames of its own.
    app_has_lagged: Cell<bool>,
    stamped_at: Cell<f64>,
    overdue_since: Cell<Option<f64>>,
    sweep_timer: Timer,
    settle_timer: Timer,
    visibility: RefCell<Option<Listener>>,
}

fn timer(observer: &Weak<Observer>, run: fn(&Rc<Observer>, JsValue)) -> Timer {
    let run = weakly(observer, run);
    Timer::new(move || run(JsValue::UNDEFINED))
}

impl Observer {
    pub fn new(answer_root: JsValue) -> Rc<Self> {
        Rc::new_cyclic(|this| {
            let on_records = Callback::new(weakly(this, Self::on_records));
            let on_frame = Callback::new(weakly(this, |this, _| this.on_frame()));
            Self {
                answer_root,
                state: RefCell::default(),
                words: Words::default(),
                shadows: Shadows::new(&on_records).with_frames().into(),
                _on_records: on_records,
                frames: Frames::new(on_frame, Callback::new(weakly(this, |this, _| this.on_task()))),
                tasks: RefCell::default(),
                has_asked: Cell::new(false),
                texts_since_frame: Cell::new(0),
                app_has_lagged: Cell::new(false),
                stamped_at: Cell::new(0.0),
                overdue_since: Cell::new(None),
                sweep_timer: timer(this, |this, _| this.sweep_ahead()),
                settle_timer: timer(this, |this, _| this.tell(&[])),
                visibility: RefCell::default(),
            }
        })
    }

    /// `earlier` are the passages that the same response has had.
    pub fn open(self: &Rc<Self>, earlier: &[AnswerId], changed: Rc<dyn Fn()>) -> AnswerId {
        let mut state = self.state.borrow_mut();
        let id = state.screen.open_passage(earlier);
        let others_wait = state.entries.iter().any(|entry| !entry.has_text);
        state.entries.push(Entry {
            id,
            changed,
            has_text: false,
            missing_frames: 0,
            told_settled: false,
            hidden_tab: false,
            growth: None,
        });
        drop(state);
        self.visibility.borrow_mut().get_or_insert_with(|| {
            let run = weakly(&Rc::downgrade(self), |this, _| this.on_visibility());
            Listener::new(sys::document().unchecked_ref(), "visibilitychange", run)
        });
        self.shadows.borrow_mut().set_observing(true);
        if !others_wait {
            self.sweep_ahead();
        }
        id
    }

    pub fn close(&self, id: AnswerId) {
        let mut state = self.state.borrow_mut();
        state.screen.close(id);
        let index = state.entries.iter().position(|entry| entry.id == id);
        // Dropped after the state is released, since its callback may own anything.
        let _entry = index.map(|index| state.entries.remove(index));
        if state.entries.is_empty() {
            state.changes = Changes::default();
            self.shadows.borrow_mut().release();
            self.frames.cancel();
            self.sweep_timer.clear();
            self.settle_timer.clear();
            self.visibility.take();
            self.app_has_lagged.set(false);
        }
        drop(state);
    }

    /// Finds the shadow roots that are there before the answer, so that what they hold is not taken for new.
    fn sweep_ahead(&self) {
        let waits = self.state.borrow().entries.iter().any(|entry| !entry.has_text);
        if waits && !self.shadows.borrow_mut().sweep(&self.words, SWEEP, &mut Vec::new()) {
            self.sweep_timer.set(0);
        }
    }

    pub fn add_text(self: &Rc<Self>, id: AnswerId, text: &str) {
        let is_first = self.state.borrow_mut().entry(id).is_some_and(|entry| !entry.has_text);
        let roots = if is_first { Roots::resolve(&self.answer_root) } else { Roots::Anywhere };
        let mut state = self.state.borrow_mut();
        state.screen.add_text(id, text, now());
        if let Some(entry) = state.entry(id).filter(|_| is_first) {
            entry.has_text = true;
            entry.growth = matches!(roots, Roots::Named(_)).then(|| Growth::new(roots.last()));
            roots.shadow_root().map(|root| self.shadows.borrow_mut().add(&root));
        }
        drop(state);
        self.texts_since_frame.set(self.texts_since_frame.get().saturating_add(1));
        if self.has_asked.get() && !is_first {
            return;
        }
        if sys::document().hidden() {
            return self.freeze();
        }
        self.has_asked.set(true);
        let goes_last = self.goes_last();
        if !(goes_last && self.frames.tasks_come_first()) {
            self.frames.request();
        }
        if goes_last {
            self.post(Task::RequestLast);
        }
    }

    /// An app that has always rendered at once is spared the task that puts the frame's reading after its own work.
    fn goes_last(&self) -> bool {
        self.app_has_lagged.get() || self.state.borrow().screen.needs_changes()
    }

    pub fn awaits_frame(&self, id: AnswerId) -> bool {
        self.has_asked.get() && self.state.borrow().screen.is_proven(id)
    }

    pub fn end(&self, id: AnswerId) {
        self.state.borrow_mut().screen.end(id, now());
        self.settle_timer.set(0);
    }

    pub fn is_settled(&self, id: AnswerId) -> bool {
        self.settles_at(&self.state.borrow(), id).is_some_and(|at| at <= now())
    }

    fn settles_at(&self, state: &State, id: AnswerId) -> Option<f64> {
        let at = state.screen.settles_at(id)?;
        if sys::document().hidden() {
            return Some(0.0);
        }
        // After a long task the time is up before the page has had a frame in which to show anything.
        let is_overdue = self.stamped_at.get() < at - FRESH_FRAME_MS && at <= now();
        if is_overdue && (self.frames.is_requested() || self.is_painting()) {
            let since = self.overdue_since.get().unwrap_or_else(now);
            self.overdue_since.set(Some(since));
            return Some(since + OVERDUE_FRAME_MS);
        }
        Some(at)
    }

    fn on_visibility(&self) {
        if sys::document().hidden() {
            self.has_asked.set(false);
            self.freeze();
            self.tell(&[]);
        }
    }

    fn freeze(&self) {
        let State { screen, entries, changes, .. } = &mut *self.state.borrow_mut();
        for entry in entries {
            entry.hidden_tab |= screen.freeze_if_behind(entry.id);
        }
        *changes = Changes::default();
    }

    fn post(self: &Rc<Self>, task: Task) {
        self.tasks.borrow_mut().push_back((task, self.clone()));
        self.frames.post_task();
    }

    fn is_painting(&self) -> bool {
        self.tasks.borrow().iter().any(|(task, _)| *task == Task::Stamp)
    }

    fn on_records(self: &Rc<Self>, records: JsValue) {
        let mut state = self.state.borrow_mut();
        if !state.screen.needs_changes() {
            return;
        }
        state.changes.add(records.unchecked_into());
        drop(state);
        if self.is_painting() && self.frames.may_reread() {
            self.read();
        } else {
            self.frames.request();
        }
    }

    fn on_frame(self: &Rc<Self>) {
        self.frames.began();
        self.has_asked.set(false);
        if self.is_painting() {
            // The next frame came before the task did.
            self.stamp();
        } else {
            self.post(Task::Stamp);
        }
        self.state.borrow_mut().frame_count += 1;
        self.read();
        // Such a stream will have text for the next frame too, and no chunk has to wake the engine to ask for it.
        if self.texts_since_frame.replace(0) > 1 && !self.goes_last() {
            self.has_asked.set(true);
            self.frames.request();
        }
    }

    fn on_task(&self) {
        let task = self.tasks.borrow_mut().pop_front();
        if let Some((Task::Stamp, _)) = task {
            self.look_again();
            self.stamp();
        }
        if self.state.borrow().screen.needs_frame(now()) {
            self.frames.request_last();
        } else if !self.frames.is_requested() {
            self.has_asked.set(false);
        }
    }

    /// A later callback of the frame may have shown the first text by a style, which no mutation announces.
    fn look_again(&self) {
        let screen = &mut self.state.borrow_mut().screen;
        if self.frames.tasks_come_first() && screen.needs_changes() && screen.needs_frame(now()) {
            let (words, shadows, roots) = (&self.words, &self.shadows, &Roots::resolve(&self.answer_root));
            screen.frame(&Dom {
                words,
                optics: Optics::new(words),
                changes: &Changes::default(),
                shadows,
                roots,
            });
        }
    }

    fn read(&self) {
        let seeks = self.state.borrow().screen.needs_changes();
        let roots = if seeks { Roots::resolve(&self.answer_root) } else { Roots::Anywhere };
        let state = &mut *self.state.borrow_mut();
        state.root_is_faulty |= matches!(roots, Roots::Faulty);
        let mut changes = std::mem::take(&mut state.changes);
        if let Some(records) = self.shadows.borrow().take_records() {
            changes.add(records);
        }
        changes.roots.extend(roots.shadow_root().filter(|root| self.shadows.borrow_mut().add(root)));
        let (words, shadows) = (&self.words, &self.shadows);
        let mut dom = Dom { words, optics: Optics::new(words), changes: &changes, shadows, roots: &roots };
        state.screen.frame(&dom);
        let found = self.sweep_for_missing(state);
        if !found.roots.is_empty() {
            dom.changes = &found;
            self.read_new_roots(state, &dom);
        }
        read_growth(state, &dom);
        self.app_has_lagged.set(self.app_has_lagged.get() || state.screen.needs_frame(now()));
        let waits = state.entries.iter().any(|entry| !entry.has_text);
        self.shadows.borrow_mut().set_observing(waits || state.screen.needs_changes());
    }

    fn sweep_for_missing(&self, state: &mut State) -> Changes {
        let mut budget = 0;
        for entry in &mut state.entries {
            entry.missing_frames =
                if state.screen.is_missing(entry.id) { entry.missing_frames.saturating_add(1) } else { 0 };
            budget = budget.max(match entry.missing_frames {
                1 => FIRST_SWEEP,
                2..=SWEEP_FRAMES => SWEEP,
                _ => 0,
            });
        }
        let mut found = Changes::default();
        if self.shadows.borrow_mut().sweep(&self.words, budget, &mut found.roots) {
            state.sweeps_ended = [state.sweeps_ended[1], state.frame_count];
        }
        found
    }

    fn read_new_roots(&self, state: &mut State, dom: &Dom) {
        state.screen.frame(dom);
        let was_slow = state.frame_count - state.sweeps_ended[0] > SWEEP_SLACK_FRAMES;
        for entry in
            state.entries.iter().filter(|entry| was_slow && entry.missing_frames > SWEEP_SLACK_FRAMES)
        {
            if !state.screen.is_missing(entry.id) {
                state.screen.mark_late(entry.id);
            }
        }
    }

    fn stamp(&self) {
        let at = now();
        self.stamped_at.set(at);
        self.overdue_since.set(None);
        let mut state = self.state.borrow_mut();
        let State { screen, entries, .. } = &mut *state;
        let mut ids = screen.painted(at);
        for entry in entries {
            if entry.growth.as_mut().is_some_and(|growth| growth.painted(at)) {
                screen.keep_waiting(entry.id, at);
                ids.push(entry.id);
            }
        }
        drop(state);
        self.tell(&ids);
    }

    /// Calls back the watches that showed more or have settled, and sets the timer for the next to settle.
    fn tell(&self, showed_more: &[AnswerId]) {
        let (mut due, mut next) = (Vec::new(), f64::INFINITY);
        let mut state = self.state.borrow_mut();
        let at = now();
        for index in 0..state.entries.len() {
            let settles_at = self.settles_at(&state, state.entries[index].id).unwrap_or(f64::INFINITY);
            let entry = &mut state.entries[index];
            let was_told = std::mem::replace(&mut entry.told_settled, settles_at <= at);
            if settles_at > at {
                next = next.min(settles_at);
            }
            if entry.told_settled && !was_told || showed_more.contains(&entry.id) {
                due.push(entry.changed.clone());
            }
        }
        drop(state);
        if next.is_finite() {
            self.settle_timer.set((next - at) as i32 + 1);
        }
        due.iter().for_each(|changed| changed());
    }
}

/// Growth cannot tell two answers apart, so it follows one only while no other is unaccounted for.
fn read_growth(state: &mut State, dom: &Dom) {
    let State { screen, entries, .. } = state;
    let unproven = entries.iter().filter(|entry| entry.has_text && !screen.is_proven(entry.id)).count();
    for entry in entries {
        if unproven > 1 || screen.is_proven(entry.id) {
            entry.growth = None;
        }
        if let Some((growth, root)) =
            entry.growth.as_mut().zip(dom.roots.last()).filter(|_| !entry.hidden_tab)
        {
            let content = Content::of(root);
            if !screen.is_other_text(entry.id, content.tail()) {
                growth.read(dom, root, &content, screen.received_chars(entry.id));
            }
        }
    }
}
