//! The chunks of a Mastra agent. Their types are much like the AI SDK's, with the content under `payload`.

use super::tool_ids::ToolIds;
use super::{Event, Reader, Reply};
use crate::record::{Format, Outcome};
use crate::wire::{Kind, Usage, error};

#[derive(Default)]
pub struct Mastra {
    tools: ToolIds,
}

impl Reader for Mastra {
    fn format(&self) -> Format {
        Format::Mastra
    }

    fn read(&mut self, event: &Event, reply: &mut Reply) -> bool {
        let (json, payload) = (event.json, &event.json["payload"]);
        // A workflow or a network wraps its agents' chunks in its own, and the screen is left to find their text.
        let is_ours = matches!(json["from"].text(), "AGENT" | "USER" | "SYSTEM") && json["runId"].exists();
        if !is_ours {
            return false;
        }
        let call = payload["toolCallId"].text();
        reply.id(json["runId"].word());
        reply.model(payload["metadata"].any(&["modelId", "model"]).word());
        match event.kind() {
            "start" => reply.open(),
            "text-delta" => reply.answer(payload["text"].text()),
            "reasoning-delta" => reply.reasoning(payload["text"].text()),
            "redacted-reasoning" => reply.hides_output(),
            "tool-call" | "tool-call-input-streaming-start" => {
                let kind =
                    if payload["providerExecuted"].is_true() { Kind::ProviderTool } else { Kind::ToolCall };
                if self.tools.start(call, kind, payload["toolName"].text(), reply) {
                    reply.output(kind, &payload["args"].spelled());
                }
            }
            "tool-call-delta" => {
                reply
                    .output(self.tools.kind(call).unwrap_or(Kind::ToolCall), payload["argsTextDelta"].text());
            }
            "finish" => {
                reply.usage(Usage::read(&payload["output"]["usage"]));
                reply.finish(payload["stepResult"]["reason"].word());
            }
            // A guardrail has stopped the run.
            "tripwire" if !payload["retry"].is_true() => reply.finish(Some("tripwire")),
            "abort" => reply.end(Outcome::Aborted),
            "error" => reply.fail(error::message(payload).unwrap_or(error::UNEXPLAINED)),
            _ => {}
        }
        true
    }
}
