//! Anthropic's Messages API.

use super::{Event, Reader, Reply};
use crate::json::Json;
use crate::record::Format;
use crate::wire::usage::{count, sum};
use crate::wire::{Facts, Kind, Usage};

#[derive(Default)]
pub struct Anthropic {
    started: bool,
    in_provider_tool: bool,
    /// The input's three parts, each of which a later event may replace.
    uncached: Option<u32>,
    cache_read: Option<u32>,
    cache_written: Option<u32>,
}

impl Reader for Anthropic {
    fn format(&self) -> Format {
        Format::Anthropic
    }

    fn read(&mut self, event: &Event, reply: &mut Reply) -> bool {
        let json = event.json;
        match event.kind() {
            "message_start" if json["message"].is_object() => self.start(&json["message"], reply),
            "content_block_start" => self.read_block(&json["content_block"], reply),
            "content_block_delta" if json["delta"].is_object() => self.read_block(&json["delta"], reply),
            "content_block_stop" => {}
            "message_delta" if json["delta"].is_object() => {
                reply.finish_reason(json["delta"]["stop_reason"].word());
                let usage = self.usage(&json["usage"]);
                reply.usage(usage);
            }
            "message_stop" => reply.complete(),
            "message" if json["content"].is_array() && json["stop_reason"].exists() => {
                self.start(json, reply);
                for block in json["content"].items() {
                    self.read_block(block, reply);
                    reply.output(self.tool_kind(), &block["input"].spelled());
                }
                reply.finish_reason(json["stop_reason"].word());
                reply.usage(self.usage(&json["usage"]));
                reply.complete();
            }
            _ => return false,
        }
        true
    }

    /// A backend that relays only the deltas owes no `message_stop`.
    fn complete_at_close(&self, _facts: &Facts) -> bool {
        !self.started
    }
}

impl Anthropic {
    fn start(&mut self, message: &Json, reply: &mut Reply) {
        *self = Self { started: true, ..Self::default() };
        reply.next_call();
        reply.open();
        reply.id(message["id"].word());
        reply.model(message["model"].word());
        // The opening count of output is provisional, and would be wrong for a stream that is cut short.
        reply.usage(Usage { output: None, reasoning: None, ..self.usage(&message["usage"]) });
    }

    /// Reads a block, its start or a delta of it.
    fn read_block(&mut self, block: &Json, reply: &mut Reply) {
        match block["type"].text() {
            "" | "text" | "text_delta" => reply.answer(block["text"].text()),
            "thinking" | "thinking_delta" | "redacted_thinking" => {
                // What is streamed is a summary of the thinking that is counted.
                reply.hides_output();
                reply.reasoning(block["thinking"].text());
            }
            kind @ ("tool_use" | "server_tool_use" | "mcp_tool_use") => {
                self.in_provider_tool = kind != "tool_use";
                reply.tool(self.tool_kind(), block["name"].text());
            }
            "input_json_delta" => reply.output(self.tool_kind(), block["partial_json"].text()),
            "compaction" => reply.hides_output(),
            _ => {}
        }
    }

    fn tool_kind(&self) -> Kind {
        if self.in_provider_tool { Kind::ProviderTool } else { Kind::ToolCall }
    }

    fn usage(&mut self, reported: &Json) -> Usage {
        let usage = Usage::read(reported);
        self.uncached = usage.input.or(self.uncached);
        self.cache_read = count(&reported["cache_read_input_tokens"]).or(self.cache_read);
        self.cache_written = count(&reported["cache_creation_input_tokens"]).or(self.cache_written);
        let input = self.uncached.and(sum(self.uncached, sum(self.cache_read, self.cache_written)));
        Usage { input, cached: self.cache_read, ..usage }
    }
}
