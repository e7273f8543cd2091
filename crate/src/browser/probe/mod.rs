//! Gathers the browser's own evidence while an answer is open.

mod heartbeat;
mod long_frames;
mod resources;
mod span_log;
mod sys;

use crate::recorder::PageLog;
use heartbeat::Heartbeat;
use long_frames::LongFrames;
use resources::Resources;
use std::rc::Rc;

/// Runs until it is dropped.
pub struct Probe {
    heartbeat: Rc<Heartbeat>,
    long_frames: Option<LongFrames>,
    resources: Option<Resources>,
}

impl Probe {
    pub fn start() -> Self {
        let long_frames = LongFrames::observe();
        Self {
            heartbeat: Heartbeat::start(long_frames.is_some()),
            long_frames,
            resources: Resources::observe(),
        }
    }

    pub fn log(&self) -> PageLog {
        let mut log = PageLog::default();
        self.heartbeat.report(&mut log);
        self.long_frames.iter().for_each(|long_frames| long_frames.report(&mut log));
        log.resources = self.resources.as_ref().map(Resources::entries).unwrap_or_default();
        log
    }
}
