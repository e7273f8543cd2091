//! The UI message stream of Vercel's AI SDK, from version 5 on.

use super::open_texts::OpenTexts;
use super::tool_ids::ToolIds;
use super::{Event, Reader, Reply};
use crate::record::{Format, Outcome};
use crate::wire::{Kind, Usage};

#[derive(Default)]
pub struct AiSdk {
    tools: ToolIds,
    texts: OpenTexts,
    is_open: bool,
}

impl Reader for AiSdk {
    fn format(&self) -> Format {
        Format::AiSdk
    }

    fn read(&mut self, event: &Event, reply: &mut Reply) -> bool {
        let json = event.json;
        let (delta, call) = (json["delta"].as_str(), json["toolCallId"].text());
        let id = json["id"].text();
        match event.kind() {
            "text-start" => self.texts.start(id),
            "text-delta" if delta.is_some() => {
                reply.speaker(self.texts.speaker(id), id, false);
                reply.answer(json["delta"].text());
            }
            "text-end" => {
                self.texts.end(id);
                reply.end_message();
            }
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
            "start" => {
                self.is_open = true;
                reply.id(json["messageId"].word());
            }
            "start-step" => {
                self.is_open = true;
                reply.mark();
            }
            "reset-step" => {
                self.texts = OpenTexts::default();
                reply.retract();
            }
            "finish" => reply.finish(json["finishReason"].word()),
            // An app that writes the parts itself need not start or finish a message.
            "" if event.data == "[DONE]"
                && (self.is_open || !self.texts.is_empty())
                && reply.facts.format == Some(Format::AiSdk) =>
            {
                reply.open()
            }
            "abort" => reply.end(Outcome::Aborted),
            "error" if json["errorText"].exists() => reply.fail(json["errorText"].text()),
            "finish-step" | "reasoning-start" | "reasoning-end" | "message-metadata" | "source-url"
            | "source-document" => {}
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
