//! Collects the browser's own evidence while a request is open.

mod heartbeat;
mod long_frames;
mod resources;
mod span_log;
mod sys;

use crate::trace::PageEvidence;
use heartbeat::Heartbeat;
use long_frames::LongFrames;
use resources::Resources;
use std::cell::RefCell;
use std::rc::{Rc, Weak};

thread_local! {
    static RUNNING: RefCell<Weak<Instruments>> = const { RefCell::new(Weak::new()) };
}

/// One set serves all open requests.
struct Instruments {
    heartbeat: Rc<Heartbeat>,
    long_frames: Option<LongFrames>,
    resources: Option<Resources>,
}

/// Runs until it is dropped.
pub struct Probe(Rc<Instruments>);

impl Probe {
    pub fn start() -> Self {
        Self(RUNNING.with_borrow(Weak::upgrade).unwrap_or_else(|| {
            let long_frames = LongFrames::observe();
            let heartbeat = Heartbeat::start(long_frames.is_some());
            let instruments =
                Rc::new(Instruments { heartbeat, long_frames, resources: Resources::observe() });
            RUNNING.set(Rc::downgrade(&instruments));
            instruments
        }))
    }

    /// `zero` is the record's zero and `requested` the start of the request for `url`, both on the page's clock.
    pub fn evidence(&self, url: &str, zero: f64, requested: f64) -> PageEvidence {
        let Instruments { heartbeat, long_frames, resources } = &*self.0;
        let mut evidence = PageEvidence::default();
        heartbeat.report(zero, &mut evidence);
        if let Some(long_frames) = long_frames {
            long_frames.report(zero, &mut evidence);
        }
        evidence.resource = resources.as_ref().and_then(|resources| resources.timing(url, zero, requested));
        evidence
    }
}
