//! Long Animation Frames: the browser's own account of a busy main thread, with the script to blame.

use super::span_log::SpanLog;
use super::sys::{Entry, Observer};
use crate::trace::{PageEvidence, Span};
use std::cell::RefCell;
use std::rc::Rc;

/// The frames that are kept whole, to name a script from.
const MAX_SUSPECTS: usize = 32;
const MAX_NAME_BYTES: usize = 80;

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

    pub fn report(&self, zero: f64, evidence: &mut PageEvidence) {
        self.observer.flush();
        let seen = self.seen.borrow();
        evidence.long_frames = seen.log.since(zero);
        evidence.overflowed |= seen.log.has_forgotten(zero);
        let mut longest = 0.0;
        for frame in &seen.suspects {
            for script in frame
                .scripts()
                .iter()
                .map(Entry::from)
                .filter(|script| script.start_time() + script.duration() > zero)
            {
                // A script that took less of its frame is not why the frame was long.
                if script.duration() > f64::max(longest, frame.duration() / 2.0) {
                    longest = script.duration();
                    // What awaits a promise is put down to the script that made it, which for a read is the kit.
                    evidence.slowest_script =
                        script_name(&script.source_function_name(), &script.source_url())
                            .filter(|_| !script.invoker_type().ends_with("promise"));
                }
            }
        }
    }
}

/// Only a script file's own name is kept: an inline script's URL is the page's, which may identify the user.
fn script_name(function: &str, url: &str) -> Option<String> {
    let path = url.split(['?', '#']).next().filter(|_| url.starts_with("http"));
    let file = path.and_then(|path| path.rsplit('/').next());
    let name = match (function, file.filter(|file| file.ends_with(".js") || file.ends_with(".mjs"))) {
        ("", None) => return None,
        ("", Some(file)) => file.to_owned(),
        (_, None) => format!("{function}()"),
        (_, Some(file)) => format!("{function}() in {file}"),
    };
    (name.len() <= MAX_NAME_BYTES).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::script_name;

    #[test]
    fn a_script_is_named_without_the_rest_of_its_url() {
        assert_eq!(
            script_name("draw", "https://a.test/u/7/app.js?key=1").as_deref(),
            Some("draw() in app.js")
        );
        assert_eq!(script_name("draw", "https://a.test/chats/private-title").as_deref(), Some("draw()"));
        assert_eq!(script_name("", "https://a.test/?next=/secret.js"), None);
        assert_eq!(script_name("", "data:text/javascript,secret.js"), None);
    }
}
