//! A LangGraph server's run. Only the event's name says what it holds.

use super::tool_ids::ToolIds;
use super::{Event, Reader, Reply, parts};
use crate::json::Json;
use crate::record::Format;
use crate::wire::reply::after_chars;
use crate::wire::{Facts, Kind, Usage};

/// Messages that may be under way at once, in parallel branches of a graph.
const REMEMBERED: usize = 32;

#[derive(Default)]
pub struct LangGraph {
    started: bool,
    tools: ToolIds,
    messages: Vec<Message>,
    usage: Usage,
}

/// How much of one message has been read.
#[derive(Default)]
struct Message {
    id: String,
    answer_chars: usize,
    reasoning_chars: usize,
    /// It comes as deltas, so its snapshots say nothing new.
    in_deltas: bool,
    usage: Usage,
}

impl Reader for LangGraph {
    fn format(&self) -> Format {
        Format::LangGraph
    }

    fn read(&mut self, event: &Event, reply: &mut Reply) -> bool {
        let json = event.json;
        // A subgraph's namespace follows a bar.
        match (event.name.split('|').next().unwrap_or(""), json.items()) {
            ("metadata", _) if json["run_id"].exists() => reply.id(json["run_id"].word()),
            ("messages", [chunk, metadata]) if chunk["type"].exists() && !metadata["content"].exists() => {
                if reply.facts.model.is_none() {
                    reply.model(metadata["ls_model_name"].word());
                }
                self.read_message(chunk, true, reply);
            }
            ("messages/partial" | "messages/complete", messages @ [_, ..]) => {
                // `complete` also replays the thread's history, of which only what was streamed is new.
                for message in messages {
                    if event.name.starts_with("messages/partial") || self.position(message).is_some() {
                        self.read_message(message, false, reply);
                    }
                }
            }
            (
                "messages/metadata" | "values" | "updates" | "custom" | "debug" | "tasks" | "checkpoints"
                | "events",
                _,
            ) if self.started && json.exists() => {}
            ("end", _) if self.started => reply.complete(),
            _ => return false,
        }
        self.started = true;
        true
    }

    fn complete_at_close(&self, _facts: &Facts) -> bool {
        true
    }
}

impl LangGraph {
    fn position(&self, message: &Json) -> Option<usize> {
        self.messages.iter().rposition(|known| known.id == message["id"].text())
    }

    fn read_message(&mut self, json: &Json, is_delta: bool, reply: &mut Reply) {
        if !matches!(json["type"].text(), "ai" | "AIMessageChunk" | "AIMessage") {
            return;
        }
        let mut message = match self.position(json) {
            Some(index) => self.messages.remove(index),
            None => Message { id: json["id"].text().to_owned(), in_deltas: is_delta, ..Message::default() },
        };
        // A client that asks for both modes gets everything twice.
        if message.in_deltas == is_delta {
            message.read_text(json, reply);
            self.read_tools(json, is_delta, reply);
            let usage = Usage::read(&json["usage_metadata"]);
            message.usage = if is_delta { message.usage.plus(usage) } else { usage.or(message.usage) };
            let metadata = &json["response_metadata"];
            reply.model(metadata.any(&["model_name", "model"]).word());
            reply.finish_reason(metadata.any(&["finish_reason", "stop_reason"]).word());
        }
        self.messages.push(message);
        if self.messages.len() > REMEMBERED {
            self.usage = self.usage.plus(self.messages.remove(0).usage);
        }
        reply.usage(self.messages.iter().fold(self.usage, |total, message| total.plus(message.usage)));
    }

    fn read_tools(&mut self, json: &Json, is_delta: bool, reply: &mut Reply) {
        let fragments = json["tool_call_chunks"].items();
        let in_fragments = is_delta && !fragments.is_empty();
        for call in if in_fragments { fragments } else { json["tool_calls"].items() } {
            let new = call["id"]
                .word()
                .is_some_and(|id| self.tools.start(id, Kind::ToolCall, call["name"].text(), reply));
            if new || in_fragments {
                reply.output(Kind::ToolCall, &call["args"].spelled());
            }
        }
    }
}

impl Message {
    fn read_text(&mut self, json: &Json, reply: &mut Reply) {
        let mut reasoning = json["additional_kwargs"]["reasoning_content"].text().to_owned();
        let mut answer = String::new();
        parts::each(&json["content"], Kind::Answer, &mut |kind, text| {
            if kind == Kind::Answer { &mut answer } else { &mut reasoning }.push_str(text);
        });
        for (kind, text, read) in [
            (Kind::Reasoning, &reasoning, &mut self.reasoning_chars),
            (Kind::Answer, &answer, &mut self.answer_chars),
        ] {
            let new = if self.in_deltas { text } else { after_chars(text, *read) };
            *read = read.saturating_add(new.chars().count());
            reply.output(kind, new);
        }
    }
}
