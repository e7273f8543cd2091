//! How an answer ended, for its reader.

use crate::record::{GaugeRecord, Outcome, Visibility};

/// Providers' words for an answer that they ended early, in lower case.
const AT_LIMIT: [&str; 5] =
    ["length", "max_tokens", "max_output_tokens", "model_length", "model_context_window_exceeded"];
const FILTERED: [&str; 9] = [
    "content_filter",
    "content-filter",
    "content_filtered",
    "guardrail_intervened",
    "refusal",
    "safety",
    "recitation",
    "blocklist",
    "prohibited_content",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::report) enum Conclusion {
    Whole,
    Error,
    Truncated,
    Stopped,
    Filtered,
    AtTokenLimit,
    NoAnswer,
    ToolCall,
    /// An outcome of a later release.
    Unknown,
}

impl Conclusion {
    pub fn of(outcome: &Outcome, finish_reason: Option<&str>, has_no_text: bool, called_tool: bool) -> Self {
        let ended_by = |reasons: &[&str]| {
            finish_reason.is_some_and(|own| reasons.iter().any(|reason| reason.eq_ignore_ascii_case(own)))
        };
        match outcome {
            Outcome::Error => Self::Error,
            Outcome::Truncated => Self::Truncated,
            Outcome::Aborted => Self::Stopped,
            Outcome::Other(_) => Self::Unknown,
            _ if ended_by(&FILTERED) => Self::Filtered,
            _ if ended_by(&AT_LIMIT) => Self::AtTokenLimit,
            _ if has_no_text && called_tool => Self::ToolCall,
            _ if has_no_text => Self::NoAnswer,
            _ => Self::Whole,
        }
    }

    pub fn of_record(record: &GaugeRecord) -> Self {
        let has_no_text = record.visibility == Visibility::NoAnswer && record.answer_chars == 0;
        Self::of(&record.outcome, record.finish_reason.as_deref(), has_no_text, record.tool_calls > 0)
    }
}
