//! LangGraph's streaming protocol, at `/threads/ID/stream/events`. The connection outlives a run, and a client
//! opens a second one that carries no messages, so only a message shows that there is an answer.

use super::{Event, Reader, Reply};
use crate::json::Json;
use crate::record::Format;
use crate::wire::{Kind, Usage, error};

/// Messages that may be under way at once.
const REMEMBERED: usize = 32;

#[derive(Default)]
pub struct LangGraphEvents {
    started: bool,
    has_state: bool,
    messages: Vec<Message>,
    usage: Usage,
}

#[derive(Default)]
struct Message {
    /// Events name their message only by the task that it comes from.
    task: String,
    id: String,
    is_someone_elses: bool,
    /// Its open block has given text, which the block's last event repeats.
    has_streamed: bool,
    in_provider_tool: bool,
}

impl Reader for LangGraphEvents {
    fn format(&self) -> Format {
        Format::LangGraph
    }

    fn read(&mut self, event: &Event, reply: &mut Reply) -> bool {
        if !self.awaits_answer(event) {
            return false;
        }
        let params = &event.json["params"];
        let (data, is_root) = (&params["data"], params["namespace"].items().is_empty());
        match (event.json["method"].text(), data["event"].text()) {
            ("messages", _) => self.read_message(params, reply),
            ("values", _) => self.has_state = true,
            ("lifecycle", "failed") if is_root && (self.started || self.has_state) => {
                self.started = true;
                reply.fail(data["error"].word().unwrap_or(error::UNEXPLAINED));
            }
            // An interrupted graph has finished its turn, and waits for the user.
            ("lifecycle", status @ ("completed" | "interrupted")) if is_root && self.started => {
                reply.finish_reason(Some(status));
                reply.complete();
            }
            _ => {}
        }
        reply.sent = params["timestamp"].number().filter(|_| self.started);
        self.started
    }

    fn awaits_answer(&self, event: &Event) -> bool {
        event.kind() == "event" && event.json["params"]["namespace"].is_array()
    }
}

impl LangGraphEvents {
    fn read_message(&mut self, params: &Json, reply: &mut Reply) {
        let (data, node, namespace) = (&params["data"], params["node"].text(), params["namespace"].spelled());
        let task = [&namespace, node, data["run_id"].text()].concat();
        let known = self.messages.iter().position(|message| message.task == task);
        let mut message = known.map_or(Message { task, ..Message::default() }, |at| self.messages.remove(at));
        let stage = data["event"].text();
        if stage == "message-start" {
            message.id = data["id"].text().to_owned();
            message.is_someone_elses =
                data["role"].word().is_some_and(|role| role != "ai" && role != "assistant");
            reply.model(data["metadata"]["model"].word());
        }
        if !message.is_someone_elses {
            self.started = true;
            reply.speaker(node, &message.id, namespace.contains("tools:"));
            message.read_block(stage, data.any(&["delta", "content"]), reply);
        }
        if stage == "message-finish" {
            self.usage = self.usage.plus(Usage::read(&data["usage"]));
            reply.usage(self.usage);
        } else if self.messages.len() < REMEMBERED {
            self.messages.push(message);
        }
    }
}

impl Message {
    /// Reads a block's start, a delta of it or its end.
    fn read_block(&mut self, stage: &str, block: &Json, reply: &mut Reply) {
        let kind = block["type"].text();
        let is_start = stage == "content-block-start";
        if is_start {
            (self.has_streamed, self.in_provider_tool) = (false, kind.starts_with("server_"));
        }
        let (kind, text) = match kind {
            "text" | "text-delta" => (Kind::Answer, &block["text"]),
            "reasoning" | "reasoning-delta" => (Kind::Reasoning, &block["reasoning"]),
            _ if !kind.contains("call") => return,
            _ if self.in_provider_tool => (Kind::ProviderTool, &block["args"]),
            _ => (Kind::ToolCall, &block["args"]),
        };
        if is_start && matches!(kind, Kind::ToolCall | Kind::ProviderTool) {
            reply.tool(kind, block["name"].text());
        }
        if stage != "content-block-finish" || !self.has_streamed {
            let text = text.spelled();
            self.has_streamed |= !text.is_empty();
            reply.output(kind, &text);
        }
    }
}
