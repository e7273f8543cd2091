//! What happened during one request, free of its text: the input of metrics and diagnosis.
//! Moments are milliseconds since the request that asked for the answer.

use crate::record::{Outcome, Point, Transport, Visibility};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// One piece of the body, as the page received it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Read {
    pub at: f64,
    pub bytes: u32,
    /// Events that it completed, metadata included. Zero for unframed text.
    pub events: u32,
    /// Those of its events that carried generated output of any kind.
    pub deltas: u32,
    pub answer_chars: u32,
    /// Characters of reasoning and of tool calls.
    pub other_chars: u32,
    /// It ends inside an event.
    pub mid_event: bool,
}

/// An event that says when the server wrote it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    pub arrived: f64,
    /// In milliseconds on the server's clock, whose zero is unknown.
    pub sent: f64,
}

/// A stretch of time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Span {
    pub from: f64,
    pub to: f64,
}

impl Span {
    /// How much of this span lies between two moments.
    pub fn overlap(&self, from: f64, to: f64) -> f64 {
        (self.to.min(to) - self.from.max(from)).max(0.0)
    }
}

/// The response's headers that choose a finding's advice. Across origins most cannot be read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Hints {
    pub content_type: Option<String>,
    pub content_encoding: Option<String>,
    pub content_length: Option<String>,
    pub content_type_options: Option<String>,
    pub server: Option<String>,
    pub via: Option<String>,
    pub powered_by: Option<String>,
}

impl Hints {
    /// Reads them with a function from a header's lower-case name to its value.
    pub fn read(header: &dyn Fn(&str) -> Option<String>) -> Self {
        Self {
            content_type: header("content-type"),
            content_encoding: header("content-encoding"),
            content_length: header("content-length"),
            content_type_options: header("x-content-type-options"),
            server: header("server"),
            via: header("via"),
            powered_by: header("x-powered-by"),
        }
    }
}

/// What the browser says of its own part in the request.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PageEvidence {
    /// When the main thread could not take a read, going by a timer that fired late.
    pub busy: Vec<Span>,
    /// The browser's Long Animation Frames.
    pub long_frames: Vec<Span>,
    /// The script that ran longest in one of them.
    pub slowest_script: Option<String>,
    /// There were more busy stretches than are kept, so the page cannot be ruled out.
    pub overflowed: bool,
    pub resource: Option<ResourceTiming>,
}

/// From the request's Resource Timing entry. Another origin must send `Timing-Allow-Origin` for there to be any.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ResourceTiming {
    /// When the request left the browser.
    pub sent_at: f64,
    /// The wait before that, without DNS, TCP and TLS.
    pub queued_ms: f64,
    /// From the response's first byte to its last, on the network's side of a busy main thread.
    pub download_ms: Option<f64>,
    /// As in `http/1.1` or `h2`.
    pub protocol: String,
    /// The body was smaller on the wire than decoded.
    pub compressed: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Trace {
    pub transport: Transport,
    pub streamed: bool,
    pub outcome: Outcome,
    pub headers_at: Option<f64>,
    pub end_at: f64,
    pub hints: Hints,
    pub reads: Vec<Read>,
    pub stamps: Vec<Stamp>,
    /// From each tool call to the next generated output.
    pub tool_waits: Vec<Span>,
    pub page: PageEvidence,
    pub visibility: Visibility,
    /// The frames that showed more of the answer.
    pub visible: Vec<Point>,
    /// The screen showed the answer to its end.
    pub all_shown: bool,
}

/// What is known of a request beyond its [`Trace`]. Whatever is left at its default was not observed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Clues {
    /// From the user's action to the request.
    pub input_delay_ms: Option<f64>,
    /// The page's other requests in that time, each with its URL. Their moments are negative.
    pub earlier_requests: Vec<(String, Span)>,
    /// The browser's Long Animation Frames in that time.
    pub earlier_long_frames: Vec<Span>,
    /// The script that ran longest in one of them.
    pub earlier_script: Option<String>,
    /// The response's Server-Timing durations in milliseconds, by name.
    pub server_timing: BTreeMap<String, f64>,
    /// Those of [`Clues::PROXY_HEADERS`] that the response has. Their values are not kept.
    pub proxy_headers: Vec<String>,
    /// When the app called for the request that carried the answer: zero, unless an earlier one started a job.
    pub called_at: Option<f64>,
    /// Resource Timing's `startTime`: when the browser's own fetch was called, after any wrappers.
    pub fetch_start_at: Option<f64>,
    /// Resource Timing's `responseStart`, if the response's origin lets it be read.
    pub response_start_at: Option<f64>,
    /// Resource Timing's `responseEnd`, which every origin gives.
    pub response_end_at: Option<f64>,
    /// The format is unknown, so the reads tell only of bytes and of the answer's characters.
    pub opaque_reads: bool,
    /// In an unknown format: when each message came on the answer's connection, from the request to the first text.
    pub messages_before_answer: Option<Vec<f64>>,
    /// In an unknown format: when the page first showed new text that was not the answer, such as reasoning.
    pub other_text_shown_at: Option<f64>,
    /// From the first output to the first answer text, on the clock of the server's timestamps.
    pub written_before_answer: Option<Span>,
    /// The request has `stream: false`.
    pub asked_for_no_stream: bool,
    /// The app's own time limit ended the request.
    pub timed_out: bool,
    /// The app or the user closed the connection, whatever the stream had said by then.
    pub closed_by_page: bool,
}

impl Clues {
    /// Response headers whose presence names a proxy or a host.
    pub const PROXY_HEADERS: [&str; 6] =
        ["cf-ray", "x-amz-cf-id", "x-amz-apigw-id", "x-amzn-requestid", "apim-request-id", "x-varnish"];

    /// Fills `proxy_headers`, with a function from a header's lower-case name to its value.
    pub fn read_headers(&mut self, header: &dyn Fn(&str) -> Option<String>) {
        let present = Self::PROXY_HEADERS.into_iter().filter(|name| header(name).is_some());
        self.proxy_headers = present.map(str::to_owned).collect();
    }
}
