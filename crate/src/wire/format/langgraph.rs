//! A LangGraph server's run. Only the event's name says what it holds.

use super::tool_ids::ToolIds;
use super::{Event, Reader, Reply, parts};
use crate::json::Json;
use crate::record::{Format, Outcome};
use crate::wire::reply::after_chars;
use crate::wire::{Facts, Kind, Usage};

/// Messages that may be under way at once, in parallel branches of a graph.
const REMEMBERED: usize = 32;
/// Of a graph's state, only so many of the newest messages are looked at.
const NEWEST: usize = 8;

#[derive(Default)]
pub struct LangGraph {
    started: bool,
    has_streamed: bool,
    /// The thread's history has gone by, so a message that has not been seen is this run's.
    is_past_history: bool,
    tools: ToolIds,
    messages: Vec<Message>,
    usage: Usage,
}

/// How much of one message has been read.
#[derive(Default)]
struct Message {
    id: String,
    /// The node that it comes from.
    speaker: String,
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
                self.announce(chunk["id"].text(), metadata, true, reply);
                self.read_message(chunk, true, event, reply);
                self.has_streamed = true;
            }
            ("messages/metadata", _) if json.is_object() => {
                for (id, message) in json.fields() {
                    self.announce(id, &message["metadata"], false, reply);
                }
            }
            ("messages/partial", messages @ [_, ..]) => {
                messages.iter().for_each(|message| self.read_message(message, false, event, reply));
                self.has_streamed = true;
            }
            ("messages/complete", messages @ [_, ..]) => self.read_whole(messages, event, reply),
            // The state repeats what was streamed, and not always under the same id.
            ("values" | "updates", _) if self.has_streamed => {}
            ("values", _) if self.started || json["messages"].is_array() => {
                self.read_whole(json["messages"].items(), event, reply);
                self.is_past_history = true;
            }
            ("updates", _) if self.started => {
                self.is_past_history = true;
                for (_, update) in json.fields() {
                    self.read_whole(update["messages"].items(), event, reply);
                }
            }
            ("custom" | "debug" | "tasks" | "checkpoints" | "events", _) if self.started && json.exists() => {
            }
            ("end", _) if self.started => match json["status"].word() {
                None | Some("success") => reply.complete(),
                // The server's word for a run that was cancelled.
                Some("interrupted") => reply.end(Outcome::Aborted),
                status => reply.finish(status),
            },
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
    fn position(&self, id: &str) -> Option<usize> {
        self.messages.iter().rposition(|known| known.id == id)
    }

    fn remember(&mut self, message: Message) {
        self.messages.push(message);
        if self.messages.len() > REMEMBERED {
            self.usage = self.usage.plus(self.messages.remove(0).usage);
        }
    }

    /// Notes where a message comes from, before its first text.
    fn announce(&mut self, id: &str, metadata: &Json, in_deltas: bool, reply: &mut Reply) {
        if self.position(id).is_none() {
            // The path tells apart the copies of a node that run side by side.
            let speaker = [metadata["langgraph_node"].text(), &metadata["langgraph_path"].spelled()].concat();
            reply.model(metadata["ls_model_name"].word());
            self.remember(Message { id: id.to_owned(), speaker, in_deltas, ..Message::default() });
        }
    }

    /// Reads whole messages, among which may be the thread's history.
    fn read_whole(&mut self, messages: &[Json], event: &Event, reply: &mut Reply) {
        let asked = messages
            .iter()
            .rposition(|message| matches!(message.any(&["type", "role"]).text(), "human" | "user"));
        let from = asked.map_or(0, |index| index + 1).max(messages.len().saturating_sub(NEWEST));
        for json in messages.iter().skip(from).filter(|json| is_models(json)) {
            let id = json["id"].text();
            let [_, answer] = texts(json);
            let answer_chars = answer.chars().count();
            // A node may return the text that it streamed as a message with a new id.
            let repeats =
                answer_chars > 0 && self.messages.iter().any(|known| known.answer_chars == answer_chars);
            if self.position(id).is_some() || !repeats && (self.is_past_history || self.has_streamed) {
                self.read_message(json, false, event, reply);
            } else if !repeats {
                // It is history, unless nothing follows it.
                reply.draft = Some((reply.at, answer)).filter(|_| reply.outputs == 0);
                self.remember(Message { id: id.to_owned(), in_deltas: true, ..Message::default() });
            }
        }
        if asked.is_some() && from == messages.len() {
            (self.is_past_history, reply.draft) = (true, None);
        }
    }

    fn read_message(&mut self, json: &Json, is_delta: bool, event: &Event, reply: &mut Reply) {
        if !is_models(json) {
            return;
        }
        let id = json["id"].text();
        let mut message = match self.position(id) {
            Some(index) => self.messages.remove(index),
            None => {
                Message { id: id.to_owned(), speaker: json["name"].text().to_owned(), ..Message::default() }
            }
        };
        // A client that asks for both modes gets everything twice.
        if message.in_deltas == is_delta {
            // A subagent is a graph that a tool runs.
            let is_subagent = event.name.contains("|tools:");
            reply.speaker(
                &[if is_subagent { event.name } else { "" }, &message.speaker].concat(),
                id,
                is_subagent,
            );
            message.read_text(json, reply);
            self.read_tools(json, is_delta, reply);
            let usage = Usage::read(&json["usage_metadata"]);
            message.usage = if is_delta { message.usage.plus(usage) } else { usage.or(message.usage) };
            let metadata = &json["response_metadata"];
            reply.model(metadata.any(&["model_name", "model"]).word());
            reply.finish_reason(metadata.any(&["finish_reason", "stop_reason"]).word());
        }
        self.remember(message);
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

fn is_models(message: &Json) -> bool {
    matches!(message.any(&["type", "role"]).text(), "ai" | "AIMessageChunk" | "AIMessage" | "assistant")
}

/// A message's reasoning and its answer.
fn texts(message: &Json) -> [String; 2] {
    let mut texts = [message["additional_kwargs"]["reasoning_content"].text().to_owned(), String::new()];
    parts::each(&message["content"], Kind::Answer, &mut |kind, text| {
        texts[usize::from(kind == Kind::Answer)].push_str(text);
    });
    texts
}

impl Message {
    fn read_text(&mut self, json: &Json, reply: &mut Reply) {
        let [reasoning, answer] = texts(json);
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
