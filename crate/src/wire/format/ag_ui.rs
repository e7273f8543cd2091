//! The Agent-User Interaction protocol, as JSON events.

use super::open_texts::OpenTexts;
use super::tool_ids::ToolIds;
use super::{Event, Reader, Reply};
use crate::record::Format;
use crate::wire::{Kind, Usage, error};
use std::ops::Range;

const FAMILIES: &[&str] = &[
    "RUN_",
    "STEP_",
    "TEXT_MESSAGE_",
    "TOOL_CALL_",
    "REASONING_",
    "THINKING_",
    "STATE_",
    "MESSAGES_",
    "ACTIVITY_",
    "SUBAGENT_",
];
/// The protocol gives `timestamp` no unit. Only in milliseconds is it a date of our time.
const EPOCH_MS: Range<f64> = 1e11..1e14;

#[derive(Default)]
pub struct AgUi {
    started: bool,
    tools: ToolIds,
    texts: OpenTexts,
    /// The name of the step that began last.
    step: String,
    /// The last message to be begun by a subagent, and that subagent.
    subagent: (String, String),
    /// The open text message, if it is not the assistant's.
    other_speaker: Option<String>,
}

impl Reader for AgUi {
    fn format(&self) -> Format {
        Format::AgUi
    }

    fn read(&mut self, event: &Event, reply: &mut Reply) -> bool {
        let (json, kind) = (event.json, event.kind());
        let delta = json["delta"].text();
        match kind {
            "RUN_STARTED" => {
                reply.open();
                reply.id(json["runId"].word());
            }
            "STEP_STARTED" => json["stepName"].text().clone_into(&mut self.step),
            "TEXT_MESSAGE_END" => self.texts.end(json["messageId"].text()),
            "TEXT_MESSAGE_START" | "TEXT_MESSAGE_CONTENT" | "TEXT_MESSAGE_CHUNK" => {
                let id = json["messageId"].word();
                if json["role"].word().is_some_and(|role| role != "assistant") {
                    self.other_speaker = Some(id.unwrap_or("").to_owned());
                } else if id.is_some() && id != self.other_speaker.as_deref() && kind == "TEXT_MESSAGE_CHUNK"
                {
                    self.other_speaker = None;
                }
                // A chunk without an id continues the message before it.
                if self.other_speaker.as_deref().is_none_or(|other| id.is_some_and(|id| id != other)) {
                    if let Some(id) = id {
                        self.name_speaker(id, event, reply);
                    }
                    reply.answer(delta);
                }
            }
            "REASONING_MESSAGE_CONTENT" | "REASONING_MESSAGE_CHUNK" | "THINKING_TEXT_MESSAGE_CONTENT" => {
                reply.reasoning(delta);
            }
            "TOOL_CALL_START" | "TOOL_CALL_ARGS" | "TOOL_CALL_CHUNK" => {
                if let Some(id) = json["toolCallId"].word() {
                    self.tools.start(id, Kind::ToolCall, json["toolCallName"].text(), reply);
                }
                reply.output(Kind::ToolCall, delta);
            }
            "RUN_FINISHED" => reply.finish(json["outcome"]["type"].word().or(json["outcome"].word())),
            "RUN_ERROR" => reply.fail(json["message"].word().unwrap_or(error::UNEXPLAINED)),
            "RAW" | "CUSTOM" if self.started => {}
            _ if self.started && FAMILIES.iter().any(|&family| kind.starts_with(family)) => {}
            _ => return false,
        }
        self.started = true;
        reply.sent = json["timestamp"].number().filter(|moment| EPOCH_MS.contains(moment));
        let mut total = Usage::default();
        for usage in json["usage"].items() {
            reply.model(usage["model"].word());
            total = total.plus(Usage::read(usage));
        }
        reply.usage(total);
        true
    }
}

impl AgUi {
    fn name_speaker(&mut self, id: &str, event: &Event, reply: &mut Reply) {
        if let Some(subagent) = event.json["subagentRunId"].word() {
            self.subagent = (id.to_owned(), subagent.to_owned());
        }
        if self.subagent.0 == id {
            return reply.speaker(&self.subagent.1, id, true);
        }
        if event.kind() == "TEXT_MESSAGE_START" {
            self.texts.start(id);
        }
        let beside = self.texts.speaker(id);
        reply.speaker(if beside.is_empty() { &self.step } else { beside }, id, false);
    }
}
