//! Picks, from what the browser says of the whole page, the part that concerns one answer.

use super::answer::Answer;
use super::experience::Motion;
use super::submit::CLOCK_STEP_MS;
use crate::capture::{Gesture, Input, LongFrame, Resource, Script};
use crate::trace::{PageEvidence, ResourceTiming, Span};

/// Longer than a typewriter's step, and than a page takes over a click.
const STOPS_WITHIN_MS: f64 = 400.0;
const MOST_EARLIER_REQUESTS: usize = 16;
const MAX_NAME_BYTES: usize = 80;

/// Minutes of a page that is busy all the time.
const MOST_ENTRIES: usize = 8192;
/// The long frames that are kept whole, to name a script from.
const MOST_SUSPECTS: usize = 32;
/// A request's entry is looked up within seconds of its end, so only the latest are needed.
const MOST_RESOURCES: usize = 256;

/// The latest of what the browser has said of the whole page.
#[derive(Default)]
pub struct PageLog {
    pub busy: Vec<Span>,
    pub long_frames: Vec<Span>,
    /// Before this moment there were more of those two than are kept.
    pub forgotten_until: f64,
    pub paints: Vec<Paint>,
    pub interactions: Vec<Span>,
    pub motions: Vec<(f64, Motion)>,
    suspects: Vec<LongFrame>,
    resources: Vec<Resource>,
}

/// A frame that changed the page: when it was asked for, when it began, and when it had been painted.
pub struct Paint {
    pub requested: f64,
    pub began: f64,
    pub at: f64,
}

/// A full list loses its older half, and then this is true.
fn keep<T>(list: &mut Vec<T>, entry: T, most: usize) -> bool {
    list.push(entry);
    let is_full = list.len() > most;
    list.drain(..if is_full { most / 2 } else { 0 });
    is_full
}

impl PageLog {
    pub fn note(&mut self, input: Input, at: f64) {
        match input {
            Input::Busy(span) if keep(&mut self.busy, span, MOST_ENTRIES) => {
                self.forgotten_until = self.busy[0].from
            }
            // Each time that the watching begins, the browser gives its past long frames again.
            Input::LongFrame(frame) if self.long_frames.last().is_none_or(|last| frame.start > last.from) => {
                let span = Span { from: frame.start, to: frame.start + frame.duration };
                if keep(&mut self.long_frames, span, MOST_ENTRIES) {
                    self.forgotten_until = self.long_frames[0].from;
                }
                keep(&mut self.suspects, frame, 2 * MOST_SUSPECTS);
            }
            Input::Resource(entry) => _ = keep(&mut self.resources, *entry, 2 * MOST_RESOURCES),
            Input::Interaction(span) => _ = keep(&mut self.interactions, span, MOST_ENTRIES),
            Input::Gesture(gesture) => {
                _ = keep(&mut self.motions, (at, Motion::Gesture(gesture)), MOST_ENTRIES)
            }
            Input::Scrolled(position) => {
                _ = keep(&mut self.motions, (at, Motion::Scrolled(position)), MOST_ENTRIES)
            }
            _ => {}
        }
    }

    /// When the reader has pressed keys.
    pub fn keys_since(&self, from: f64) -> Vec<f64> {
        let keys = self.motions.iter().filter(|motion| matches!(motion.1, Motion::Gesture(Gesture::Key)));
        keys.map(|motion| motion.0).filter(|at| *at >= from).collect()
    }

    pub fn note_paint(&mut self, paint: Option<(f64, f64)>, at: f64) {
        if let Some((requested, began)) = paint {
            keep(&mut self.paints, Paint { requested, began, at }, MOST_ENTRIES);
        }
    }
}

impl Answer {
    /// A page that stops showing text just as the user acts was told to stop, or to show something else.
    pub fn excuse_stop(&mut self, actions: &[f64]) {
        let screen = &mut self.context.screen;
        if let Some((first, last)) = screen.frames.first().zip(screen.frames.last()) {
            let stops_it = |at: f64| at > first.0 && (at - last.0).abs() <= STOPS_WITHIN_MS;
            screen.interrupted |= !screen.all_shown && actions.iter().any(|at| stops_it(at - self.zero));
            // A typing effect may still be going when the stream has long ended.
            if self.stop_pressed_at.is_some() && !screen.all_shown {
                self.measurement.stopped_by_reader();
            }
        }
    }

    pub fn examine(&mut self, log: &PageLog) {
        let zero = self.zero;
        let between = |spans: &[Span], from: f64, to: f64| {
            let inside = spans.iter().filter(|span| span.to > from && span.from < to);
            inside.map(|span| Span { from: span.from - zero, to: span.to - zero }).collect()
        };
        let entry = self.own_entry(&log.resources);
        self.context.page = PageEvidence {
            busy: between(&log.busy, zero, f64::INFINITY),
            long_frames: between(&log.long_frames, zero, f64::INFINITY),
            slowest_script: slowest_script(&log.suspects, zero, f64::INFINITY),
            overflowed: log.forgotten_until > zero,
            resource: entry.filter(|entry| entry.request_start > 0.0).map(|entry| timing(entry, zero)),
        };

        let clues = &mut self.measurement.clues;
        let moment = |at: f64| (at > 0.0).then_some(at - zero);
        clues.called_at = Some(self.carrier.start - zero);
        clues.fetch_start_at = entry.map(|entry| entry.start - zero);
        clues.response_start_at =
            entry.filter(|entry| !entry.awaits_body).and_then(|entry| moment(entry.response_start));
        clues.response_end_at = entry.and_then(|entry| moment(entry.response_end));
        if let Some(action) = self.cause.filter(|cause| !cause.is_sequel).map(|cause| cause.action) {
            clues.earlier_long_frames = between(&log.long_frames, action, zero);
            clues.earlier_script = slowest_script(&log.suspects, action, zero);
            let earlier =
                log.resources.iter().filter(|entry| (action..zero - CLOCK_STEP_MS).contains(&entry.start));
            clues.earlier_requests = earlier
                .take(MOST_EARLIER_REQUESTS)
                .map(|entry| {
                    (entry.url.clone(), Span { from: entry.start - zero, to: entry.response_end - zero })
                })
                .collect();
        }
    }

    /// A wrapper may delay the request or its response, so any entry for the URL that starts between the two may be
    /// this one's. The one that leaves the least time unexplained is taken.
    fn own_entry<'a>(&self, entries: &'a [Resource]) -> Option<&'a Resource> {
        let (called, responded) = (self.carrier.start, self.zero + self.measurement.headers_at()?);
        let ended = self.zero + self.measurement.stopped_at().unwrap_or(0.0);
        // Its own entry may not be there yet, and that of a shorter reply must not pass for it.
        let least_bytes = self.measurement.bytes_read() / 2.0;
        let may_be_own = |entry: &&Resource| {
            entry.url == self.carrier.url
                && (called - CLOCK_STEP_MS..=responded + CLOCK_STEP_MS).contains(&entry.start)
                && (entry.decoded_bytes == 0.0 || entry.decoded_bytes >= least_bytes)
        };
        let unexplained = |entry: &Resource| {
            let is_timed = entry.response_start > 0.0;
            let late = if is_timed { responded - entry.response_start } else { ended - entry.response_end };
            (entry.start - called).abs() + late.abs()
        };
        entries.iter().filter(may_be_own).min_by(|a, b| unexplained(a).total_cmp(&unexplained(b)))
    }
}

fn timing(entry: &Resource, zero: f64) -> ResourceTiming {
    ResourceTiming {
        sent_at: entry.request_start - zero,
        queued_ms: (entry.request_start - entry.fetch_start - entry.connecting_ms).max(0.0),
        download_ms: Some(entry.response_end - entry.response_start).filter(|&ms| ms >= 0.0),
        protocol: entry.protocol.clone(),
        compressed: entry.encoded_bytes > 0.0 && entry.encoded_bytes < entry.decoded_bytes,
    }
}

fn slowest_script(frames: &[LongFrame], from: f64, to: f64) -> Option<String> {
    let mut slowest: Option<&Script> = None;
    for frame in frames {
        for script in
            frame.scripts.iter().filter(|script| script.start + script.duration > from && script.start < to)
        {
            // A script that took less than half of its frame is not why the frame was long.
            if script.duration > slowest.map_or(0.0, |known| known.duration).max(frame.duration / 2.0) {
                slowest = Some(script);
            }
        }
    }
    // What awaits a promise is put down to the script that made it, which for a read is streamgauge.
    slowest.filter(|script| !script.invoker_type.ends_with("promise")).and_then(script_name)
}

fn script_name(script: &Script) -> Option<String> {
    let function = script.function.as_str();
    let name = match (function, script.file()) {
        ("", None) => return None,
        ("", Some(file)) => file.to_owned(),
        (_, None) => format!("{function}()"),
        (_, Some(file)) => format!("{function}() in {file}"),
    };
    (name.len() <= MAX_NAME_BYTES).then_some(name)
}

#[cfg(test)]
mod tests {
    use crate::capture::Script;

    fn script_name(function: &str, url: &str) -> Option<String> {
        super::script_name(&Script { function: function.into(), url: url.into(), ..Script::default() })
    }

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
