//! Gemini's Interactions API. Its first version said `content` for `step`.

use super::{Event, Reader, Reply, parts};
use crate::json::Json;
use crate::record::Format;
use crate::wire::usage::{count, sum};
use crate::wire::{Kind, Usage};

pub struct GeminiInteractions;

impl Reader for GeminiInteractions {
    fn format(&self) -> Format {
        Format::GeminiInteractions
    }

    fn read(&mut self, event: &Event, reply: &mut Reply) -> bool {
        let json = event.json;
        let interaction = &json["interaction"];
        match json["event_type"].text().split_once('.') {
            Some(("step" | "content", _)) if json["index"].exists() => {
                read_step(json.any(&["delta", "step", "content"]), reply);
            }
            Some(("interaction", "created" | "start")) => reply.open(),
            Some(("interaction", "completed" | "complete")) => reply.finish(interaction["status"].word()),
            Some(("interaction", change)) => {
                let status = json["status"].word().or(interaction["status"].word()).unwrap_or(change);
                if matches!(status, "cancelled" | "failed") {
                    reply.finish(Some(status));
                }
            }
            _ => return false,
        }
        reply.id(interaction["id"].word());
        reply.model(interaction["model"].word());
        let usage = &interaction["usage"];
        let reasoning = count(&usage["total_thought_tokens"]);
        reply.usage(Usage {
            input: count(&usage["total_input_tokens"]),
            cached: count(&usage["total_cached_tokens"]),
            output: sum(count(&usage["total_output_tokens"]), reasoning),
            reasoning,
        });
        true
    }
}

/// Reads a step's start or a delta of it.
fn read_step(step: &Json, reply: &mut Reply) {
    let (content, kind) = match step["type"].text() {
        "text" => (step, Kind::Answer),
        "model_output" => (&step["content"], Kind::Answer),
        "thought" | "thought_summary" => {
            reply.hides_output();
            (step.any(&["content", "summary"]), Kind::Reasoning)
        }
        "arguments_delta" => (&step["arguments"], Kind::ToolCall),
        "function_call" => return reply.tool_call(step["name"].text()),
        other if other.ends_with("_call") => return reply.tool(Kind::ProviderTool, ""),
        _ => return,
    };
    parts::each(content, kind, &mut |kind, text| reply.output(kind, text));
}
