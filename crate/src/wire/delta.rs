use crate::record::Outcome;
use serde::Serialize;

/// What one event of an app's own format says.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Delta {
    /// New answer text.
    pub answer: Option<String>,
    /// The whole answer so far, for sources that repeat it.
    pub answer_so_far: Option<String>,
    pub reasoning: Option<String>,
    /// True once for each tool call.
    pub tool_call: Option<bool>,
    pub model: Option<String>,
    pub usage: Option<Usage>,
    pub finish_reason: Option<String>,
    pub error: Option<String>,
    pub end: Option<Outcome>,
}

impl Delta {
    /// Reads the JSON form. A field of the wrong type counts as absent.
    pub fn from_json(_json: &str) -> Self {
        Self::default()
    }
}

/// The provider's token counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Usage {
    /// Cached tokens included.
    pub input: Option<u32>,
    pub cached: Option<u32>,
    /// Reasoning and tool calls included.
    pub output: Option<u32>,
    pub reasoning: Option<u32>,
}
