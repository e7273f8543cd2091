//! The values that a summary reads of one record.

use super::error::Error;
use crate::export::columns::COLUMNS;
use crate::record::perceived;
use serde::Deserialize;
use std::borrow::Cow;

/// An index into `COLUMNS`, or past them for a field that a `Picker` was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Field(pub usize);

/// A known field. In a constant, a wrong name fails the build.
const fn known(name: &str) -> Field {
    let mut index = 0;
    while !COLUMNS[index].0.as_bytes().eq_ignore_ascii_case(name.as_bytes()) {
        index += 1;
    }
    Field(index)
}

impl Field {
    pub const SCHEMA: Self = known("schema");
    pub const ID: Self = known("id");
    pub const STARTED_AT: Self = known("started_at");
    pub const ENDPOINT: Self = known("endpoint");
    pub const MODEL: Self = known("model");
    pub const PROMPT_HASH: Self = known("prompt_hash");
    pub const SALT_SOURCE: Self = known("salt_source");
    pub const BACKGROUND: Self = known("background");
    pub const STREAMED: Self = known("streamed");
    pub const RESUMED: Self = known("resumed");
    pub const SAMPLE_RATE: Self = known("sample_rate");
    pub const OUTCOME: Self = known("outcome");
    pub const CONCURRENT: Self = known("concurrent");
    pub const TASK_ID: Self = known("task.id");
    pub const ATTEMPT: Self = known("task.attempt");
    pub const USEFUL: Self = known("task.useful_ms");
    pub const ACCEPTED: Self = known("task.accepted");
    pub const PERCEIVED: Self = known("perceived_ms");
    pub const INPUT_DELAY: Self = known("input_delay_ms");
    pub const FIRST_VISIBLE: Self = known("first_visible_ms");
    pub const FIRST_TOKEN: Self = known("first_token_ms");
    pub const FIRST_REASONING: Self = known("first_reasoning_ms");
    pub const LAST_ANSWER: Self = known("last_answer_ms");
    pub const END: Self = known("end_ms");
    pub const VISIBILITY: Self = known("visibility");
    pub const INPUT_TOKENS: Self = known("input_tokens");
    pub const CACHED_TOKENS: Self = known("cached_tokens");
    pub const OUTPUT_TOKENS: Self = known("output_tokens");
    pub const REASONING_TOKENS: Self = known("reasoning_tokens");
    pub const TOKEN_SOURCE: Self = known("token_source");
    pub const ANSWER_TOKEN_SOURCE: Self = known("answer_token_source");
    pub const ANSWER_CHARS: Self = known("answer_chars");
    pub const DELIVERY: Self = known("delivery");
    pub const PAGE: Self = known("page");
    pub const BROWSER: Self = known("browser");
    pub const STATUS: Self = known("status");
    pub const ERROR: Self = known("error");
    pub const FINISH_REASON: Self = known("finish_reason");
    pub const TOOL_CALLS: Self = known("tool_calls");
    pub const TOOL_WAIT: Self = known("tool_wait_ms");
    pub const FIRST_ANSWER: Self = known("first_answer_ms");
    pub const LAST_VISIBLE: Self = known("last_visible_ms");
    pub const DECODE_RATE: Self = known("decode_tps");
    pub const VISIBLE_RATE: Self = known("visible_tps");
    pub const LONGEST_GAP: Self = known("render.gap_max_ms");
    pub const RENDER_LAG: Self = known("render_lag_ms.p95");
    pub const TURN_ID: Self = known("turn.id");
    pub const TURN_STEP: Self = known("turn.step");
    pub const TURN_NUMBER: Self = known("turn.number");
    pub const TURN_FIRST_TEXT: Self = known("turn.first_text_ms");
    pub const TURN_ANSWER: Self = known("turn.answer_ms");
    pub const TURN_DONE: Self = known("turn.done_ms");
    pub const TURN_SILENCE: Self = known("turn.longest_silence_ms");
    pub const FROZEN: Self = known("responsiveness.frozen_ms");
    pub const LONGEST_FRAME: Self = known("responsiveness.longest_frame_ms");
    pub const INPUT_LATENCY: Self = known("responsiveness.input_latency_ms");
    pub const STOP: Self = known("responsiveness.stop_ms");
    pub const SCROLL_PULLS: Self = known("stability.scroll_pulls");
    pub const MARKUP: Self = known("stability.markup_ms");
    pub const DOM_NODES: Self = known("dom_nodes");
}

/// Without these a line is no record. Any other field may be absent, as in a log of an earlier release.
const REQUIRED: [Field; 5] = [Field::SCHEMA, Field::ID, Field::STARTED_AT, Field::OUTCOME, Field::END];

#[derive(Clone, Debug, Default)]
pub(super) enum Scalar<'a> {
    #[default]
    Null,
    Flag(bool),
    Number(f64),
    Text(Cow<'a, str>),
}

impl Scalar<'_> {
    pub fn spelled(&self) -> Option<String> {
        match self {
            Self::Null => None,
            Self::Flag(flag) => Some(flag.to_string()),
            Self::Number(number) => Some(number.to_string()),
            Self::Text(text) => Some(text.to_string()),
        }
    }
}

/// What was picked out of one record.
pub(super) struct Fields<'a> {
    pub values: Vec<Scalar<'a>>,
    pub labels: Vec<(String, String)>,
    pub findings: Vec<Found<'a>>,
}

/// A finding, of which only the kind is required.
#[derive(Deserialize)]
#[serde(expecting = "a finding")]
pub(super) struct Found<'a> {
    #[serde(borrow)]
    pub kind: Cow<'a, str>,
    #[serde(rename = "where")]
    pub place: Option<String>,
    pub cost_ms: Option<f64>,
    pub evidence: Option<String>,
    pub advice: Option<String>,
}

impl Fields<'_> {
    pub fn number(&self, field: Field) -> Option<f64> {
        if let Scalar::Number(number) = self.values[field.0] { Some(number) } else { None }
    }

    pub fn text(&self, field: Field) -> Option<&str> {
        if let Scalar::Text(text) = &self.values[field.0] { Some(text) } else { None }
    }

    pub fn is_true(&self, field: Field) -> bool {
        matches!(self.values[field.0], Scalar::Flag(true))
    }

    /// Any value as text, as a group's key has it.
    pub fn spelled(&self, field: Field) -> Option<String> {
        self.values[field.0].spelled()
    }

    /// An older log has only its parts. In a turn, a request without it did not show the turn's first text.
    pub fn work_out_perceived(&mut self) {
        let sum = perceived(self.number(Field::INPUT_DELAY), self.number(Field::FIRST_VISIBLE))
            .filter(|_| self.text(Field::TURN_ID).is_none());
        if let Some(ms) = self.number(Field::PERCEIVED).or(sum) {
            self.values[Field::PERCEIVED.0] = Scalar::Number(ms);
        }
    }

    pub fn require(&self, field: Field) -> Result<(), Error> {
        match self.values[field.0] {
            Scalar::Null => {
                Err(Error::new(format!("not a streamgauge record: it has no {}", COLUMNS[field.0].0)))
            }
            _ => Ok(()),
        }
    }

    pub fn require_whole_record(&self) -> Result<(), Error> {
        REQUIRED.into_iter().try_for_each(|field| self.require(field))
    }
}
