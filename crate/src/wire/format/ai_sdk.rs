//! The UI message stream of Vercel's AI SDK, from version 5 on.

use super::tool_ids::ToolIds;
use super::{Event, Reader, Reply};
use crate::record::{Format, Outcome};
use crate::wire::{Kind, Usage};

#[derive(Default)]
pub struct AiSdk {
    tools: ToolIds,
}

impl Reader for AiSdk {
    fn format(&self) -> Format {
        Format::AiSdk
    }

    fn read(&mut self, event: &Event, reply: &mut Reply) -> bool {
        let json = event.json;
        let (delta, call) = (json["delta"].as_str(), json["toolCallId"].text());
        match event.kind() {
            "text-delta" if delta.is_some() => reply.answer(json["delta"].text()),
            "reasoning-delta" if delta.is_some() => reply.reasoning(json["delta"].text()),
            "tool-input-start" | "tool-input-available" | "tool-input-error" => {
                let kind =
                    if json["providerExecuted"].is_true() { Kind::ProviderTool } else { Kind::ToolCall };
                if self.tools.start(call, kind, json["toolName"].text(), reply) {
                    reply.output(kind, &json["input"].spelled());
                }
            }
            "tool-input-delta" => {
                reply.output(self.tools.kind(call).unwrap_or(Kind::ToolCall), json["inputTextDelta"].text());
            }
            "start" => reply.id(json["messageId"].word()),
            "finish" => {
                reply.finish_reason(json["finishReason"].word());
                reply.complete();
            }
            "abort" => reply.end(Outcome::Aborted),
            "error" if json["errorText"].exists() => reply.fail(json["errorText"].text()),
            "start-step" | "finish-step" | "text-start" | "text-end" | "reasoning-start"
            | "reasoning-end" | "message-metadata" | "source-url" | "source-document" => {}
            kind if kind.starts_with("data-") || kind.starts_with("tool-output-") => {}
            _ => return false,
        }
        // The protocol has no model or usage. These are where apps put them.
        let metadata = &json["messageMetadata"];
        reply.model(metadata.any(&["model", "modelId"]).word());
        let usage = metadata.any(&["totalUsage", "usage"]);
        reply.usage(Usage::read(if usage.exists() { usage } else { metadata }));
        true
    }
}
