//! Resource Timing, through an observer: it gets every entry whether the app has filled or cleared the
//! page's buffer, and changes nothing.

use super::sys::{Entry, Observer, is_firefox};
use crate::recorder::Resource;
use std::cell::RefCell;
use std::rc::Rc;

/// A request's entry is looked up within seconds of its end, so only the latest are needed.
const MAX_ENTRIES: usize = 256;

pub struct Resources {
    observer: Observer,
    entries: Rc<RefCell<Vec<Resource>>>,
}

impl Resources {
    pub fn observe() -> Option<Self> {
        let entries = Rc::<RefCell<Vec<Resource>>>::default();
        let sink = entries.clone();
        let keep = move |entry: Entry| {
            // An EventSource is `other`.
            if let "fetch" | "xmlhttprequest" | "other" = entry.initiator_type().as_str() {
                let mut entries = sink.borrow_mut();
                if entries.len() == MAX_ENTRIES {
                    entries.remove(0);
                }
                entries.push(plain(&entry));
            }
        };
        Some(Self { observer: Observer::start("resource", false, Rc::new(keep))?, entries })
    }

    pub fn entries(&self) -> Vec<Resource> {
        self.observer.flush();
        self.entries.borrow().clone()
    }
}

fn plain(entry: &Entry) -> Resource {
    Resource {
        url: entry.name(),
        start: entry.start_time(),
        fetch_start: entry.fetch_start(),
        connecting_ms: entry.connect_end() - entry.domain_lookup_start(),
        request_start: entry.request_start(),
        response_start: entry.response_start(),
        response_end: entry.response_end(),
        awaits_body: is_firefox(),
        protocol: entry.next_hop_protocol(),
        encoded_bytes: entry.encoded_body_size(),
        decoded_bytes: entry.decoded_body_size(),
    }
}
