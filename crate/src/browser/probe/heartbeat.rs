//! A timer that notes when it fires late. It waits in line with the reads, so it also sees what
//! Long Animation Frames miss: a queue of short tasks.

use super::span_log::SpanLog;
use super::sys;
use crate::browser::handles::{Timer, now};
use crate::recorder::PageLog;
use crate::trace::Span;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

/// While the page is calm. A block is seen from the first beat that it delays.
const CALM_MS: i32 = 50;
/// Where the browser reports long frames itself, the timer only has to notice a crowded queue.
const CALM_BESIDE_LONG_FRAMES_MS: i32 = 150;
/// After a late beat, to time the next blocks closely, for `ALERT_FOR_MS`.
const ALERT_MS: i32 = 15;
const ALERT_FOR_MS: f64 = 1000.0;
/// A frame's work, or the timer's own slack, delays a beat by less.
const LATE_MS: f64 = 25.0;

pub struct Heartbeat {
    timer: Timer,
    calm_ms: i32,
    /// None when the beat was set in a hidden tab, whose timers are slowed on purpose.
    due: Cell<Option<f64>>,
    alert_until: Cell<f64>,
    log: RefCell<SpanLog>,
}

impl Heartbeat {
    pub fn start(beside_long_frames: bool) -> Rc<Self> {
        let heartbeat = Rc::new_cyclic(|weak: &Weak<Self>| {
            let weak = weak.clone();
            Self {
                timer: Timer::new(move || weak.upgrade().iter().for_each(|heartbeat| heartbeat.beat())),
                calm_ms: if beside_long_frames { CALM_BESIDE_LONG_FRAMES_MS } else { CALM_MS },
                due: None.into(),
                // The app often renders the user's message right after the request.
                alert_until: (now() + 1.0).into(),
                log: RefCell::default(),
            }
        });
        heartbeat.beat();
        heartbeat
    }

    fn beat(&self) {
        let (now, shown) = (now(), sys::is_shown());
        if let Some(late) = self.lateness(now).filter(|_| shown) {
            self.log.borrow_mut().push(late);
            self.alert_until.set(now + ALERT_FOR_MS);
        }
        let delay = if now < self.alert_until.get() { ALERT_MS } else { self.calm_ms };
        self.due.set(shown.then_some(now + f64::from(delay)));
        self.timer.set(delay);
    }

    fn lateness(&self, now: f64) -> Option<Span> {
        self.due.get().filter(|due| now - due >= LATE_MS).map(|due| Span { from: due, to: now })
    }

    pub fn report(&self, page: &mut PageLog) {
        // The record may be closed by a task that was ahead of an overdue beat.
        if self.lateness(now()).is_some() {
            self.beat();
        }
        let log = self.log.borrow();
        page.busy = log.spans.clone();
        page.forgotten_until = page.forgotten_until.max(log.forgotten_until);
    }
}
