//! Resource Timing, through an observer: it gets every entry whether the app has filled or cleared the
//! page's buffer, and changes nothing.

use super::sys::{Entry, Observer};
use crate::trace::ResourceTiming;
use std::cell::RefCell;
use std::rc::Rc;

/// A request's entry is looked up within seconds of its end, so only the latest are needed.
const MAX_ENTRIES: usize = 256;
/// The browser starts a request within the call, or a task later.
const START_WITHIN_MS: f64 = 100.0;
/// The page's clock and the entry's are rounded apart.
const CLOCK_STEP_MS: f64 = 1.0;

pub struct Resources {
    observer: Observer,
    entries: Rc<RefCell<Vec<Entry>>>,
}

impl Resources {
    pub fn observe() -> Option<Self> {
        let entries = Rc::<RefCell<Vec<Entry>>>::default();
        let sink = entries.clone();
        let keep = move |entry| {
            let mut entries = sink.borrow_mut();
            if entries.len() == MAX_ENTRIES {
                entries.remove(0);
            }
            entries.push(entry);
        };
        Some(Self { observer: Observer::start("resource", false, Rc::new(keep))?, entries })
    }

    pub fn timing(&self, url: &str, zero: f64, requested: f64) -> Option<ResourceTiming> {
        self.observer.flush();
        let entries = self.entries.borrow();
        // Of several requests for one URL, this is the first to start after the call; of equals, the last to end.
        let (mut own, mut nearest) = (None, START_WITHIN_MS);
        for entry in entries.iter() {
            let after = entry.start_time() - requested;
            let distance = if after < 0.0 { CLOCK_STEP_MS - after } else { after };
            if after >= -CLOCK_STEP_MS && distance <= nearest && entry.name() == url {
                (own, nearest) = (Some(entry), distance);
            }
        }
        // Zero where another origin does not allow its timing to be read.
        let entry = own.filter(|entry| entry.request_start() > 0.0)?;
        let connecting = entry.connect_end() - entry.domain_lookup_start();
        Some(ResourceTiming {
            sent_at: entry.request_start() - zero,
            queued_ms: (entry.request_start() - entry.fetch_start() - connecting).max(0.0),
            download_ms: Some(entry.response_end() - entry.response_start()).filter(|&ms| ms >= 0.0),
            protocol: entry.next_hop_protocol(),
            compressed: entry.encoded_body_size() > 0.0
                && entry.encoded_body_size() < entry.decoded_body_size(),
        })
    }
}
