use super::Usage;
use super::reply::Reply;
use super::usage::count;
use crate::json::{Json, Surrogates};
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
    pub fn from_json(json: &str) -> Self {
        let json = Surrogates::default().mend(json);
        let json = Json::parse(&json).unwrap_or(Json::Null);
        let string = |key| json[key].as_str().map(str::to_owned);
        let usage = &json["usage"];
        Self {
            answer: string("answer"),
            answer_so_far: string("answerSoFar"),
            reasoning: string("reasoning"),
            tool_call: json["toolCall"].is_true().then_some(true),
            model: string("model"),
            usage: usage.is_object().then(|| Usage {
                input: count(&usage["input"]),
                cached: count(&usage["cached"]),
                output: count(&usage["output"]),
                reasoning: count(&usage["reasoning"]),
            }),
            finish_reason: string("finishReason"),
            error: string("error"),
            end: json["end"].word().map(Outcome::from).filter(|end| !matches!(end, Outcome::Other(_))),
        }
    }

    pub(super) fn tell(self, reply: &mut Reply) {
        reply.reasoning(self.reasoning.as_deref().unwrap_or(""));
        reply.answer(self.answer.as_deref().unwrap_or(""));
        reply.answer_so_far(self.answer_so_far.as_deref().unwrap_or(""));
        if self.tool_call == Some(true) {
            reply.tool_call("");
        }
        reply.model(self.model.as_deref());
        reply.usage(self.usage.unwrap_or_default());
        reply.finish_reason(self.finish_reason.as_deref());
        if let Some(error) = &self.error {
            reply.fail(error);
        }
        if let Some(outcome) = self.end {
            reply.end(outcome);
        }
    }
}
