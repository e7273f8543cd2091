//! Amazon Bedrock: Converse, and InvokeModel, which wraps the model's own events.

use super::anthropic::Anthropic;
use super::openai_chat::OpenAiChat;
use super::{Event, Origin, Reader, Reply};
use crate::json::Json;
use crate::record::Format;
use crate::wire::usage::{count, sum};
use crate::wire::{Facts, Kind, Usage, error};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;

#[derive(Default)]
pub struct Bedrock {
    in_provider_tool: bool,
    /// A backend sends Converse's events on as JSON, and may leave out all but the deltas.
    is_relayed: bool,
    owes_stop: bool,
    anthropic: Anthropic,
    openai: OpenAiChat,
}

impl Reader for Bedrock {
    fn format(&self) -> Format {
        Format::Bedrock
    }

    fn read(&mut self, event: &Event, reply: &mut Reply) -> bool {
        let json = event.json;
        match (event.origin, event.name) {
            (Origin::Amazon, "chunk") => self.read_wrapped(json["bytes"].text(), reply).is_some(),
            (Origin::Amazon, name) => json.exists() && self.read_converse(name, json, reply),
            _ if json["stopReason"].exists() && json["output"]["message"].exists() => {
                for block in json["output"]["message"]["content"].items() {
                    self.read_block(block, reply);
                }
                self.read_converse("messageStop", json, reply) && self.read_converse("metadata", json, reply)
            }
            _ => self.read_relayed(event, reply),
        }
    }

    fn complete_at_close(&self, _facts: &Facts) -> bool {
        self.is_relayed && !self.owes_stop
    }
}

impl Bedrock {
    /// The SDKs give each event as an object whose one key is its name. Agent frameworks wrap that in `event`.
    fn read_relayed(&mut self, event: &Event, reply: &mut Reply) -> bool {
        let json = if event.json["event"].is_object() { &event.json["event"] } else { event.json };
        let mut keyed = json.fields().iter().map(|(name, payload)| (name.as_ref(), payload));
        let mut read = |(name, payload): (&str, &Json)| {
            if self.is_relayed && name.ends_with("Exception") {
                reply.fail(error::message(payload).unwrap_or(name));
                return true;
            }
            let is_ours =
                payload.is_object() && (name != "metadata" || self.is_relayed && payload["usage"].exists());
            let is_read = is_ours && self.read_converse(name, payload, reply);
            self.is_relayed |= is_read;
            is_read
        };
        keyed.any(&mut read) || read((event.name, json))
    }

    fn read_converse(&mut self, name: &str, json: &Json, reply: &mut Reply) -> bool {
        match name {
            "messageStart" => {
                self.owes_stop = true;
                reply.next_call();
                reply.open();
            }
            "contentBlockStop" => {}
            "contentBlockStart" | "contentBlockDelta" => {
                self.read_block(json.any(&["start", "delta"]), reply)
            }
            "messageStop" => {
                self.owes_stop = false;
                reply.finish_reason(json["stopReason"].word());
            }
            "metadata" => {
                let reported = &json["usage"];
                let usage = Usage::read(reported);
                let cached = count(&reported["cacheReadInputTokens"]);
                let input = sum(usage.input, sum(cached, count(&reported["cacheWriteInputTokens"])));
                reply.usage(Usage { input: usage.input.and(input), cached, ..usage });
                reply.complete();
            }
            _ => return false,
        }
        true
    }

    /// Reads a block, its start or a delta of it.
    fn read_block(&mut self, block: &Json, reply: &mut Reply) {
        let reasoning = &block["reasoningContent"];
        let reasoning =
            if reasoning["reasoningText"].exists() { &reasoning["reasoningText"] } else { reasoning };
        // Signed reasoning is a summary.
        if reasoning.any(&["redactedContent", "signature"]).exists() {
            reply.hides_output();
        }
        reply.reasoning(reasoning["text"].text());
        reply.answer(block["text"].text());

        let tool = &block["toolUse"];
        let name = tool["name"].word();
        if name.is_some() {
            self.in_provider_tool = tool["type"].text() == "server_tool_use";
        }
        let kind = if self.in_provider_tool { Kind::ProviderTool } else { Kind::ToolCall };
        if let Some(name) = name {
            reply.tool(kind, name);
        }
        reply.output(kind, &tool["input"].spelled());
    }

    fn read_wrapped(&mut self, base64: &str, reply: &mut Reply) -> Option<()> {
        let bytes = STANDARD.decode(base64).ok()?;
        let data = &String::from_utf8_lossy(&bytes);
        let json = &Json::parse(data)?;
        let event = Event { name: "", data, json, origin: Origin::Line };
        if !self.anthropic.read(&event, reply) && !self.openai.read(&event, reply) {
            // Nova wraps Converse events. Llama and Titan have a key each.
            for (name, inner) in json.fields() {
                self.read_converse(name, inner, reply);
            }
            reply.answer(json.any(&["generation", "outputText"]).text());
            reply.finish_reason(json.any(&["stop_reason", "completionReason"]).word());
        }
        let metrics = &json["amazon-bedrock-invocationMetrics"];
        if metrics.exists() {
            reply.usage_if_unreported(Usage {
                input: count(&metrics["inputTokenCount"]),
                output: count(&metrics["outputTokenCount"]),
                ..Usage::default()
            });
            reply.complete();
        }
        Some(())
    }
}
