//! JSON events with the text under a usual key.

use super::growth::Growth;
use super::label::Label;
use crate::json::Json;
use crate::record::{Format, Outcome};
use crate::wire::format::openai_chat::read_llama_cpp_timings;
use crate::wire::format::{Event, Origin, Reader, Reply, parts};
use crate::wire::{Facts, Kind, Usage, error};

const TEXT_KEYS: &[&str] = &[
    "delta",
    "token",
    "text",
    "content",
    "response",
    "answer",
    "chunk",
    "completion",
    "reply",
    "textResponse",
];
const REASONING_KEYS: &[&str] = &["reasoning", "reasoning_content", "thinking"];
/// Beside a text, these mark a notification, a log line or a person's message.
const FOREIGN_KEYS: &[&str] =
    &["title", "level", "severity", "author", "username", "from", "subject", "unread"];
/// Beside a text, these name a person, or in some apps the bot.
const SENDER_KEYS: &[&str] = &["user", "sender", "nick", "nickname"];
/// Where a backend with several models or agents says which of them speaks.
const SPEAKER_KEYS: &[&str] =
    &["langgraph_node", "node", "agent", "agent_name", "agentName", "agent_id", "agentId"];
/// Steps of agents that may be under way at once.
const REMEMBERED: usize = 32;
const END_FLAGS: &[&str] = &["done", "final", "finished", "is_finished", "is_final", "stop"];

#[derive(Default)]
pub struct Keyed {
    answer: Growth,
    reasoning: Growth,
    /// A `token` that opens a body, with its moment. Unless more follow it is a credential.
    lone_token: Option<(f64, String)>,
    /// The id of each step that named its agent, and that agent.
    steps: Vec<(String, String)>,
}

impl Reader for Keyed {
    fn format(&self) -> Format {
        Format::Generic
    }

    fn read(&mut self, event: &Event, reply: &mut Reply) -> bool {
        let json = event.json;
        if !json.is_object() || event.origin == Origin::Element || error::declared(event).is_some() {
            return false;
        }
        if json["sync"].is_true() && json["resumeState"].is_object() {
            self.resume(event, reply);
            return true;
        }
        let label = Label::of(event);
        // A flag on any other event ends only that search, tool or thought.
        let is_abort = matches!(json.any(&["event", "type"]).text(), "abort" | "aborted" | "cancelled")
            && reply.outputs > 0;
        let ends = is_abort
            || label == Label::End
            || matches!(label, Label::None | Label::Text)
                && END_FLAGS.iter().any(|&flag| json[flag].is_true())
            || reply.outputs > 0
                && matches!((event.kind(), json["status"].text()), ("" | "status", "done" | "finished"));
        if event.origin == Origin::Body
            && label == Label::None
            && !ends
            && let Some(token) = json["token"].word()
        {
            self.lone_token = Some((reply.at, token.to_owned()));
            return false;
        }

        reply.model(json["model"].word());
        self.name_speaker(json, reply);
        let has_text = self.read_text(json, label, ends, reply);
        let calls_tool =
            label == Label::ToolCall || json["data"]["stepDetails"]["type"].text() == "tool_calls";
        if calls_tool {
            // The backend that names a tool in a stream of its own also runs it.
            self.release(reply);
            reply.tool(Kind::ProviderTool, "");
        }
        let stopped = is_abort || ends && json["aborted"].is_true();
        let is_ours = has_text || calls_tool || stopped || ends && reply.outputs > 0;
        if !is_ours && reply.outputs == 0 {
            return false;
        }
        reply.id(json.any(&["request_id", "message_id", "messageId"]).word());
        reply.usage(
            Usage::read(&json["metadata"]["usage"]).or(Usage::read(json.any(&["usage", "usage_metadata"]))),
        );
        read_llama_cpp_timings(&json["timings"], reply);
        let reason = json.any(&["finish_reason", "finishReason", "stop_reason"]).word();
        reply.finish_reason(reason);
        if ends {
            self.release(reply);
            // Servers say this of an answer cut by its length limit too, so it does not show a Stop.
            reply.finish_reason(json["interrupted"].is_true().then_some("interrupted"));
            if stopped {
                reply.end(Outcome::Aborted);
            } else {
                reply.end_as(reason.unwrap_or(json["status"].text()));
            }
        }
        is_ours
    }

    fn complete_at_close(&self, _facts: &Facts) -> bool {
        true
    }

    fn release(&mut self, reply: &mut Reply) {
        self.reasoning.release(Kind::Reasoning, reply);
        self.answer.release(Kind::Answer, reply);
    }
}

impl Keyed {
    fn name_speaker(&mut self, json: &Json, reply: &mut Reply) {
        let (data, step) = (&json["data"], json["data"]["id"].text());
        if let Some(agent) = data["agentId"].word().filter(|_| data["stepDetails"].exists()) {
            if self.steps.len() == REMEMBERED {
                self.steps.remove(0);
            }
            self.steps.push((step.to_owned(), agent.to_owned()));
        }
        let named = [json, &json["metadata"]].into_iter().find_map(|json| json.any(SPEAKER_KEYS).word());
        if let Some((_, agent)) = self.steps.iter().rfind(|known| known.0 == step) {
            reply.speaker(agent, step, false);
        } else if let Some(name) = named.or(json["model"].word()) {
            reply.speaker(name, name, false);
        }
    }

    /// Whether the event has a place for text, though it may be empty.
    fn read_text(&mut self, json: &Json, label: Label, ends: bool, reply: &mut Reply) -> bool {
        let someone_elses = json["role"].word().is_some_and(|role| role != "assistant")
            || reply.outputs == 0 && json.any(FOREIGN_KEYS).exists();
        // A job that is no model's also ends with a text.
        let is_unknown_ending =
            label == Label::End && reply.outputs == 0 && !json.any(&["text", "answer"]).exists();
        if someone_elses || is_unknown_ending || matches!(label, Label::Other | Label::ToolCall) {
            return false;
        }
        let kind = if label == Label::Reasoning { Kind::Reasoning } else { Kind::Answer };
        let mut texts = Texts::default();
        texts.find(json, kind, label != Label::None);
        reply.shape.has_sender |= texts.found && json.any(SENDER_KEYS).exists();
        if texts.found
            && let Some((at, token)) = self.lone_token.take()
        {
            self.answer.push_at(at, Kind::Answer, &token, reply);
        }
        if !texts.answer.is_empty() {
            self.reasoning.release(Kind::Reasoning, reply);
        }
        for (growth, kind, text) in [
            (&mut self.reasoning, Kind::Reasoning, &texts.reasoning),
            (&mut self.answer, Kind::Answer, &texts.answer),
        ] {
            if ends {
                growth.push_last(kind, text, label != Label::End, reply);
            } else {
                growth.push(kind, text, reply);
            }
        }
        texts.found
    }

    /// A client that reconnects is sent the answer so far, and the events that came meanwhile.
    fn resume(&mut self, event: &Event, reply: &mut Reply) {
        let state = &event.json["resumeState"];
        reply.facts.resumed = true;
        reply.model(state["model"].word());
        if reply.outputs == 0 {
            parts::each(&state["aggregatedContent"], Kind::Answer, &mut |kind, text| {
                reply.output(kind, text)
            });
        }
        for json in event.json["pendingEvents"].items() {
            self.read(&Event { json, ..*event }, reply);
        }
    }
}

#[derive(Default)]
struct Texts {
    answer: String,
    reasoning: String,
    found: bool,
}

impl Texts {
    /// Only an event that calls itself text is searched under `data`, where anything may be.
    fn find(&mut self, json: &Json, kind: Kind, labelled: bool) {
        if let Some(reasoning) = json.any(REASONING_KEYS).as_str() {
            self.add(Kind::Reasoning, reasoning);
        }
        let message = &json["message"];
        let filled = TEXT_KEYS
            .iter()
            .map(|&key| &json[key])
            .find(|value| value.word().is_some() || value.is_object() || !value.items().is_empty());
        let inner = match filled.unwrap_or_else(|| json.any(TEXT_KEYS)) {
            Json::Null if message["role"].text() == "assistant" => message,
            Json::Null if labelled => &json["data"],
            inner => inner,
        };
        match inner {
            Json::String(text) => self.add(kind, text),
            Json::Array(items) if items.iter().all(|part| part["type"].exists()) => {
                parts::each(inner, kind, &mut |kind, text| self.add(kind, text));
            }
            Json::Object(_) => match inner.any(&["role", "type"]).text() {
                "human" | "user" | "system" | "tool" => {}
                "thinking" | "thought" | "reasoning" => self.find(inner, Kind::Reasoning, false),
                _ => self.find(inner, kind, false),
            },
            _ => {}
        }
    }

    fn add(&mut self, kind: Kind, text: &str) {
        self.found = true;
        // Padding with NULs hides a token's length from those who watch the network.
        if kind == Kind::Answer { &mut self.answer } else { &mut self.reasoning }
            .push_str(text.trim_end_matches('\0'));
    }
}
