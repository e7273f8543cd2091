//! Findings and failures in words, for a reader who does not know their names.

use super::Conclusion;
use crate::diagnosis::BUFFER_KINDS;
use crate::record::Place;
use crate::report::text::duration;

/// Nothing arrives whether the backend is silent or a buffer holds what it wrote.
const SILENT_OR_HELD: &str =
    "nothing arrived for a long time, and a silent backend cannot be told apart from a buffer on the path";

const STOP_BUFFERING: &str = "Turn off buffering and compression for the stream's route in each proxy. The command \
    `streamgauge path` finds the hop.";
const RENDER_LESS: &str =
    "Render at most once a frame, and parse and highlight only the block that is growing.";

/// Each kind of finding, as a clause, and the advice that serves when the records' own cannot be used.
const KINDS: [(&str, &str, &str); 27] = [
    ("block-buffer", "a buffer held the text until it was full", STOP_BUFFERING),
    ("whole-body", "a buffer held the whole answer until its end", STOP_BUFFERING),
    ("timer-flush", "a buffer released the text on a timer", STOP_BUFFERING),
    ("held-start", "a buffer held the start of the answer", STOP_BUFFERING),
    ("bursty", "the text arrived in bursts", STOP_BUFFERING),
    (
        "idle-timeout",
        "the connection was closed after nothing had arrived for a while",
        "Send a comment line every 15 s, and check that no proxy buffers it. Or raise the proxy's idle timeout.",
    ),
    (
        "no-response",
        "the model or backend went silent",
        "Look in the backend's log for a model or a tool that hung. If it was writing, look for a buffer.",
    ),
    ("coarse-deltas", "the backend wrote in large chunks", "Pass on each of the model's deltas as it comes."),
    (
        "source-stall",
        "the model or backend paused",
        "Look for a rate limit or a full batch at the model server.",
    ),
    (
        "slow-start",
        "the model or backend was slow to start",
        "Time the backend's steps in a Server-Timing header.",
    ),
    (
        "long-reasoning",
        "reasoning or tools came before the answer",
        "Lower the reasoning effort, or show progress.",
    ),
    ("silent-wait", "nothing new showed for a long time", "Show what the agent is doing while a tool runs."),
    (
        "retried",
        "a request failed and was tried again",
        "Look for rate limits and errors in the backend's log.",
    ),
    ("not-streamed", "the answer was not streamed", "Ask the model for a stream, and show it as it comes."),
    (
        "slow-submit",
        "the page was slow to send the prompt",
        "Send the request first, and do other work beside it.",
    ),
    ("queued", "the request waited for a free connection", "Serve the stream over HTTP/2."),
    ("main-thread-blocked", "the page's own scripts blocked rendering", RENDER_LESS),
    ("render-lag", "the page showed text well after it arrived", "Show text as it arrives."),
    (
        "held-in-page",
        "a script in the page held the text back",
        "Look for a wrapper of `fetch` that reads the body.",
    ),
    (
        "not-all-shown",
        "the page did not show all of the answer",
        "Look for an exception where the stream is read.",
    ),
    ("dropped-frames", "the page dropped many frames", RENDER_LESS),
    ("slow-input", "the page was slow to react to typing or clicks", RENDER_LESS),
    (
        "slow-stop",
        "the text went on growing after Stop",
        "On Stop, abort the request and drop the queued text.",
    ),
    (
        "scroll-pulled",
        "the page pulled the reader back to the end",
        "Follow the text only while the reader is at the end.",
    ),
    (
        "markup-flash",
        "raw Markdown showed before it was rendered",
        "Close or hide unfinished Markdown while it streams.",
    ),
    (
        "grows-with-history",
        "the page slowed as the conversation grew",
        "Do not render earlier messages again.",
    ),
    ("grows-with-length", "the page slowed as the answer grew", RENDER_LESS),
];

pub(in crate::report) fn clause(kind: &str, place: &Place) -> &'static str {
    match (KINDS.iter().find(|known| known.0 == kind), place) {
        (_, Place::SourceOrPath) => SILENT_OR_HELD,
        (Some(known), _) => known.1,
        (None, Place::Source) => "the model or backend made the reader wait",
        (None, Place::Path) => "something on the network path made the reader wait",
        (None, Place::Page) => "the page made the reader wait",
        (None, _) => "something made the reader wait",
    }
}

/// Empty for a kind that this release does not know.
pub(in crate::report) fn general_advice(kind: &str) -> &'static str {
    KINDS.iter().find(|known| known.0 == kind).map_or("", |known| known.2)
}

/// Who is to blame, as far as that can be told.
pub(in crate::report) fn party(place: &Place) -> &str {
    if *place == Place::SourceOrPath { "source or the path" } else { place.as_str() }
}

/// A buffer's cost is the longest that it held anything. The answer's text may have been held for less. A reply
/// that was not streamed costs its whole wait, which includes the model's start.
pub(in crate::report) fn cost(kind: &str, ms: f64) -> String {
    let is_bound = BUFFER_KINDS.contains(&kind) || kind == "not-streamed";
    format!("{}{}", if is_bound { "at most " } else { "" }, duration(ms))
}

pub(super) fn word(place: &Place) -> &'static str {
    match place {
        Place::SourceOrPath => "silent",
        Place::Path => "buffered",
        Place::Page => "slow page",
        Place::Source => "slow source",
        _ => "slow",
    }
}

/// Why a turn ended with no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::report) enum Failure {
    Status(u16),
    /// The stream began well, and then carried an error or broke.
    InStream,
    /// No response began, or it never ended.
    NoResponse,
    Cut,
    IdleTimeout,
    NoText,
    /// A signal ended the probe, which is no fault of the app.
    Interrupted,
}

impl Failure {
    pub fn of(conclusion: Conclusion, status: Option<u16>, error: Option<&str>, findings: &[&str]) -> Self {
        match (conclusion, status) {
            _ if error.is_some_and(|error| error.starts_with("Stopped by SIG")) => Self::Interrupted,
            (_, Some(status @ 400..)) => Self::Status(status),
            _ if findings.contains(&"idle-timeout") => Self::IdleTimeout,
            (Conclusion::Truncated, _) => Self::Cut,
            (Conclusion::Error, Some(_)) => Self::InStream,
            (Conclusion::Error, None) => Self::NoResponse,
            _ => Self::NoText,
        }
    }

    /// To follow "failed with".
    pub fn name(self) -> String {
        match self {
            Self::Status(status) => return format!("HTTP {status}"),
            Self::InStream => "an error after the response began",
            Self::NoResponse => "no complete response",
            Self::Cut => "a stream that was cut before its end",
            Self::IdleTimeout => "a connection that closed after a silence",
            Self::NoText => "a response that had no answer text",
            Self::Interrupted => "a signal that stopped the probe",
        }
        .to_owned()
    }

    pub fn fix(self) -> &'static str {
        match self {
            Self::Status(429) => {
                "Raise the provider's rate limit or quota, or spread the load. Retry after the `Retry-After` time."
            }
            Self::Status(401 | 403) => "Check the reader's login and the backend's API key.",
            Self::Status(408 | 504 | 524) => {
                "A proxy gave up waiting. Send the headers at once and a comment line every 15 s, or raise its timeout."
            }
            Self::Status(500..) => {
                "Find the request in the backend's log, and retry or fall back to another model."
            }
            Self::Status(_) => {
                "The request was refused. Check its route, its model's name and the prompt's length."
            }
            Self::InStream => {
                "Find the request in the backend's log: the model, a tool or the connection failed."
            }
            Self::NoResponse => {
                "Look in the backend's log for a request that hung. If there is none, check the network and CORS."
            }
            Self::Cut => {
                "Look for a time limit on the function or in a proxy, and for a backend that crashed or restarted."
            }
            Self::IdleTimeout => general_advice("idle-timeout"),
            Self::NoText => "Check that the backend passes on the model's text and its errors.",
            Self::Interrupted => "Run it again, and let it finish. In CI, check the job's time limit.",
        }
    }
}
