//! One row of the log. The same names serve Rust, JavaScript, JSONL and CSV.

mod details;
mod experience;
mod shape;
mod words;

pub use details::*;
pub use experience::*;
pub use shape::{Shape, Shaped};
pub use words::*;

use chrono::{DateTime, SecondsFormat};
use shape::parts;
use std::collections::BTreeMap;

/// The version of the record's layout, stored in every record.
pub const SCHEMA: u32 = 1;

/// The fields for which `unavailable` may give a reason.
pub const RATES: [&str; 7] =
    ["decode_tps", "e2e_tps", "prefill_tps", "normalized_tps", "itl_ms", "visible_tps", "visible_wps"];

pub type Labels = BTreeMap<String, String>;

/// A moment, and the answer's characters so far.
pub type Point = (f64, u32);

parts! {
    /// One request. Moments are milliseconds, to a tenth, since the request that asked for the answer.
    /// What was not measured is null, and so is a field that the release which wrote the record did not have.
    ///
    /// Later releases may add fields to it and to its parts: in Rust, end a literal with `..Default::default()`.
    #[derive(Default)]
    pub struct GaugeRecord {
        #[cfg_attr(feature = "typescript", ts(type = "1"))]
        pub schema: u32,
        pub id: String,
        /// The version of streamgauge that made the record.
        pub version: Option<String>,
        /// The browser's name and major version.
        pub browser: Option<String>,
        /// ISO 8601, UTC.
        pub started_at: String,
        /// Origin and path, without query, fragment or user info. A segment that is no plain route word becomes `:id`.
        pub endpoint: String,
        /// The page's path, scrubbed as `endpoint` is, or else the `page` option.
        pub page: Option<String>,
        /// The response's own id, to join with backend logs.
        pub request_id: Option<String>,
        /// From the request's `traceparent`, else the response's `traceresponse` or Server-Timing.
        pub trace: Option<TraceContext>,
        pub transport: Transport,
        /// How the answer's text was known. Null only in an older log.
        #[cfg_attr(feature = "typescript", ts(as = "FoundBy"))]
        pub found_by: Option<FoundBy>,
        pub format: Option<Format>,
        /// As the response names it, else as the request does.
        pub model: Option<String>,
        /// Hex SHA-256 of the salt followed by the system prompt and the user's messages.
        pub prompt_hash: Option<String>,
        /// Which salt `prompt_hash` was made with.
        pub salt_source: Option<SaltSource>,
        /// False when the body was one whole reply object.
        pub streamed: bool,
        /// A side request, such as a title. It is left out of `concurrent` and of summaries.
        pub background: bool,
        /// A replay of an answer under way. It has no first-text times, rates or findings.
        pub resumed: bool,
        pub sample_rate: f64,
        pub status: Option<u16>,
        pub outcome: Outcome,
        /// The status or the kind of failure, and the provider's code. With `keepText`, a colon and the message follow.
        pub error: Option<String>,
        /// Events that were malformed or past a limit.
        pub skipped_events: u32,
        /// The provider's own word, or `refusal` if the stream marked its text as one.
        pub finish_reason: Option<String>,
        #[cfg_attr(feature = "typescript", ts(type = "Record<string, string>"))]
        pub labels: Labels,
        /// The most measured requests open at once, this one included.
        pub concurrent: u32,
        pub task: Option<TaskAttempt>,
        /// Null if no action of the reader's is known.
        pub turn: Option<Turn>,

        /// From the user's action to the first visible answer text: `input_delay_ms + first_visible_ms`.
        pub perceived_ms: Option<f64>,
        /// From the click or Enter that caused the request, to the request.
        pub input_delay_ms: Option<f64>,
        /// When one request starts a job and a second carries its stream: the second.
        pub stream_request_ms: Option<f64>,
        pub headers_ms: Option<f64>,
        pub first_byte_ms: Option<f64>,
        /// Any generated output: reasoning, answer or tool call.
        pub first_token_ms: Option<f64>,
        pub first_reasoning_ms: Option<f64>,
        pub first_tool_call_ms: Option<f64>,
        /// The first answer text that is not white space.
        pub first_answer_ms: Option<f64>,
        /// Trailing usage and metadata do not move it.
        pub last_answer_ms: Option<f64>,
        pub end_ms: f64,
        /// Spent on tools between two stretches of answer text.
        pub tool_wait_ms: f64,

        pub visibility: Visibility,
        /// The first answer text is on screen.
        pub first_visible_ms: Option<f64>,
        /// The first whole sentence or line is on screen.
        pub first_sentence_ms: Option<f64>,
        pub last_visible_ms: Option<f64>,

        /// The provider's count, cached tokens included.
        pub input_tokens: Option<u32>,
        pub cached_tokens: Option<u32>,
        /// Reasoning and tool calls included.
        pub output_tokens: Option<u32>,
        pub reasoning_tokens: Option<u32>,
        /// Of `output_tokens`: `usage`, `estimate` or the tokenizer's name.
        pub token_source: Option<String>,
        pub answer_tokens: Option<u32>,
        pub answer_token_source: Option<String>,
        /// Unicode scalar values.
        pub answer_chars: u32,
        pub answer_words: u32,
        /// Calls that the stream hands to the app. A provider's own tools are not counted.
        pub tool_calls: u32,

        /// Answer tokens per second on the network, from the first answer text to the last.
        pub decode_tps: Option<f64>,
        /// Output tokens per second, from the request to the last token.
        pub e2e_tps: Option<f64>,
        /// Input tokens per second, from the request to the first token.
        pub prefill_tps: Option<f64>,
        /// As `decode_tps`, always counted with the tokenizer.
        pub normalized_tps: Option<f64>,
        /// The mean time between two output tokens.
        pub itl_ms: Option<f64>,
        /// As `decode_tps`, on the screen's clock.
        pub visible_tps: Option<f64>,
        /// As `visible_tps`, in words.
        pub visible_wps: Option<f64>,
        /// For each null rate, why.
        #[cfg_attr(feature = "typescript", ts(type = "Record<string, string>"))]
        pub unavailable: Labels,
        pub server: Option<ServerTimings>,
        /// The response's Server-Timing durations in milliseconds, by name. Null only in an older log.
        #[cfg_attr(feature = "typescript", ts(type = "Record<string, number>"))]
        pub server_timing: Option<BTreeMap<String, f64>>,

        /// Of reads that carried answer text.
        pub arrival: Option<Cadence>,
        /// Of frames that showed more of it.
        pub render: Option<Cadence>,
        /// From arrival to screen, per character.
        pub render_lag_ms: Option<RenderLag>,
        /// Null only in an older log.
        #[cfg_attr(feature = "typescript", ts(as = "Responsiveness"))]
        pub responsiveness: Option<Responsiveness>,
        /// Null only in an older log.
        #[cfg_attr(feature = "typescript", ts(as = "Stability"))]
        pub stability: Option<Stability>,
        /// Elements in the document when the request left.
        pub dom_nodes: Option<u32>,
        pub timeline: Timeline,

        /// Of the path between backend and browser alone.
        pub delivery: Delivery,
        /// Costliest first.
        pub findings: Vec<Finding>,

        /// Present only with the `keepText` option.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "typescript", ts(optional))]
        pub text: Option<Texts>,
    }
}

impl GaugeRecord {
    /// The record with what follows from its other fields, if the release that wrote it did not work that out.
    #[must_use]
    pub fn upgraded(self) -> Self {
        Self { perceived_ms: self.perceived(), ..self }
    }

    /// `perceived_ms`, worked out from its parts if the record has none, as in an older log.
    pub fn perceived(&self) -> Option<f64> {
        self.perceived_ms.or(perceived(self.input_delay_ms, self.first_visible_ms))
    }
}

pub(crate) fn perceived(input_delay_ms: Option<f64>, first_visible_ms: Option<f64>) -> Option<f64> {
    Some(crate::metrics::tenth(input_delay_ms? + first_visible_ms?))
}

/// Milliseconds since 1970 as `started_at` has them.
pub fn iso_time(epoch_ms: f64) -> Option<String> {
    let moment = DateTime::from_timestamp_millis(epoch_ms as i64)?;
    Some(moment.to_rfc3339_opts(SecondsFormat::Millis, true))
}
