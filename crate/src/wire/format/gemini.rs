//! Gemini's `generateContent`, as events, as an array or whole.

use super::{Event, Reader, Reply};
use crate::json::Json;
use crate::record::Format;
use crate::wire::usage::{count, sum};
use crate::wire::{Facts, Kind, Usage};

pub struct Gemini;

impl Reader for Gemini {
    fn format(&self) -> Format {
        Format::Gemini
    }

    fn read(&mut self, event: &Event, reply: &mut Reply) -> bool {
        let json = event.json;
        let candidates = json["candidates"].items();
        if !candidates.iter().any(|candidate| candidate.any(&["content", "finishReason"]).exists())
            && !json.any(&["promptFeedback", "usageMetadata"]).exists()
        {
            return false;
        }
        reply.id(json["responseId"].word());
        reply.model(json["modelVersion"].word());
        for candidate in candidates {
            if candidate["index"].number().unwrap_or(0.0) == 0.0 {
                candidate["content"]["parts"].items().iter().for_each(|part| read_part(part, reply));
                reply.finish_reason(candidate["finishReason"].word());
            } else {
                reply.other_choice();
            }
        }
        reply.finish_reason(json["promptFeedback"]["blockReason"].word());

        let usage = read_usage(&json["usageMetadata"], reply);
        reply.usage(usage);
        true
    }

    /// A finish reason is no end marker, since older models put one on every chunk.
    fn complete_at_close(&self, facts: &Facts) -> bool {
        facts.finish_reason.is_some()
    }
}

pub fn read_usage(usage: &Json, reply: &mut Reply) -> Usage {
    let reasoning = count(&usage["thoughtsTokenCount"]);
    if reasoning > Some(0) {
        reply.hides_output();
    }
    Usage {
        input: count(&usage["promptTokenCount"]),
        cached: count(&usage["cachedContentTokenCount"]),
        output: sum(count(&usage["candidatesTokenCount"]), reasoning),
        reasoning,
    }
}

pub fn read_part(part: &Json, reply: &mut Reply) {
    if part["thought"].is_true() {
        // Thoughts are summaries.
        reply.hides_output();
        reply.reasoning(part["text"].text());
    } else {
        reply.answer(part["text"].text());
    }
    let call = &part["functionCall"];
    if let Some(name) = call["name"].word() {
        reply.tool_call(name);
    }
    reply.output(Kind::ToolCall, &call["args"].spelled());
    for argument in call["partialArgs"].items() {
        reply.output(Kind::ToolCall, &argument.any(&["stringValue", "numberValue", "boolValue"]).spelled());
    }
    reply.output(Kind::ProviderTool, part["executableCode"]["code"].text());
}
