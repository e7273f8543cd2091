//! assistant-ui's transport: the parts of a message, or operations on a state that holds the chat.

use super::chat_state::ChatState;
use super::{Event, Reader, Reply};
use crate::json::Json;
use crate::record::Format;
use crate::wire::{Kind, Usage};

/// Parts of one message that are told apart. The text of later ones is not read.
const MAX_PARTS: usize = 4096;

#[derive(Default)]
pub struct AssistantUi {
    started: bool,
    /// What each part's text is, by the index that its deltas have for a path.
    parts: Vec<Option<Kind>>,
    steps: Usage,
    state: ChatState,
}

impl Reader for AssistantUi {
    fn format(&self) -> Format {
        Format::AssistantUi
    }

    fn read(&mut self, event: &Event, reply: &mut Reply) -> bool {
        let (json, part) = (event.json, &event.json["part"]);
        match event.kind() {
            "part-start" if part.is_object() => {
                let kind = match part["type"].text() {
                    "text" => Some(Kind::Answer),
                    "reasoning" => Some(Kind::Reasoning),
                    "tool-call" if part["providerExecuted"].is_true() => Some(Kind::ProviderTool),
                    "tool-call" => Some(Kind::ToolCall),
                    _ => None,
                };
                if let Some((kind, name)) = kind.zip(part["toolName"].word()) {
                    reply.tool(kind, name);
                }
                if self.parts.len() < MAX_PARTS {
                    self.parts.push(kind);
                }
            }
            "text-delta" if json["textDelta"].exists() && (self.started || json["path"].exists()) => {
                let index = json["path"].items().first().and_then(Json::number);
                let part = index.and_then(|index| self.parts.get(index as usize)).or(self.parts.last());
                if let Some(kind) = part.copied().unwrap_or(Some(Kind::Answer)) {
                    reply.output(kind, json["textDelta"].text());
                }
            }
            "update-state" => read_operations(&mut self.state, &json["operations"], reply),
            "step-start" if json["messageId"].exists() => reply.id(json["messageId"].word()),
            "step-finish" if self.started => {
                self.steps = self.steps.plus(Usage::read(&json["usage"]));
                reply.usage(self.steps);
            }
            "message-finish" if self.started => {
                reply.usage(Usage::read(&json["usage"]));
                reply.finish(json["finishReason"].word());
            }
            // The result of a tool that failed is no error of the stream's.
            "part-finish" | "result" | "data" | "annotations" if self.started => {}
            kind if self.started && kind.starts_with("tool-call-") => {}
            _ => return false,
        }
        self.started = true;
        true
    }
}

pub fn read_operations(state: &mut ChatState, operations: &Json, reply: &mut Reply) {
    for operation in operations.items() {
        let (path, value) = (&operation["path"], &operation["value"]);
        // A backend may open by setting the whole state, or the whole list of messages, as it was before.
        state.is_history = !state.is_patched && path.items().len() < 2;
        state.patch("", path, operation["type"].text() == "append-text", value, reply);
    }
}
