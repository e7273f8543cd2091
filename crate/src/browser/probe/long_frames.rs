//! Long Animation Frames: the browser's own account of a busy main thread, with the script to blame.

use super::span_log::SpanLog;
use super::sys::{Entry, Observer};
use crate::recorder::{LongFrame, PageLog, Script};
use crate::trace::Span;
use std::cell::RefCell;
use std::rc::Rc;

/// The frames that are kept whole, to name a script from.
const MAX_SUSPECTS: usize = 32;

#[derive(Default)]
struct Seen {
    log: SpanLog,
    suspects: Vec<Entry>,
}

pub struct LongFrames {
    observer: Observer,
    seen: Rc<RefCell<Seen>>,
}

impl LongFrames {
    pub fn observe() -> Option<Self> {
        let seen = Rc::<RefCell<Seen>>::default();
        let sink = seen.clone();
        // Past frames too: a request may be recognised only by its headers, which a long frame has delayed.
        let observer = Observer::start(
            "long-animation-frame",
            true,
            Rc::new(move |frame| {
                let mut seen = sink.borrow_mut();
                let from = frame.start_time();
                seen.log.push(Span { from, to: from + frame.duration() });
                if seen.suspects.len() == MAX_SUSPECTS {
                    seen.suspects.remove(0);
                }
                seen.suspects.push(frame);
            }),
        )?;
        Some(Self { observer, seen })
    }

    pub fn report(&self, log: &mut PageLog) {
        self.observer.flush();
        let seen = self.seen.borrow();
        log.long_frames = seen.log.spans.clone();
        log.forgotten_until = log.forgotten_until.max(seen.log.forgotten_until);
        let scripts = |frame: &Entry| frame.scripts().iter().map(|script| plain(&script.into())).collect();
        log.suspects = seen
            .suspects
            .iter()
            .map(|frame| LongFrame { duration: frame.duration(), scripts: scripts(frame) })
            .collect();
    }
}

fn plain(script: &Entry) -> Script {
    Script {
        start: script.start_time(),
        duration: script.duration(),
        function: script.source_function_name(),
        url: script.source_url(),
        invoker_type: script.invoker_type(),
    }
}
