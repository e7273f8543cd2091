//! The data stream of Vercel's AI SDK up to version 4: lines of a code, a colon and JSON.
//! assistant-ui adds codes of its own to it.

use super::assistant_ui::read_operations;
use super::chat_state::ChatState;
use super::tool_ids::ToolIds;
use super::{Event, Origin, Reader, Reply};
use crate::json::{Json, Surrogates};
use crate::record::Format;
use crate::wire::{Facts, Kind, Usage};

#[derive(Default)]
pub struct AiSdkV4 {
    tools: ToolIds,
    /// Early versions send text alone. One that opens a step also ends its message.
    owes_finish: bool,
    /// The lines are the rows of React Server Components, which are coded in the same way.
    is_react: bool,
    steps: Usage,
    surrogates: Surrogates,
    state: ChatState,
}

impl Reader for AiSdkV4 {
    fn format(&self) -> Format {
        Format::AiSdk
    }

    fn read(&mut self, event: &Event, reply: &mut Reply) -> bool {
        let (Origin::Line, Some((code, json))) = (event.origin, event.data.split_once(':')) else {
            return false;
        };
        if code.len() != 1 && !code.starts_with("aui-") {
            return false;
        }
        let json = self.surrogates.mend(json);
        let Some(json) = Json::parse(&json) else { return false };
        self.is_react |= reply.outputs == 0 && is_react_row(code, &json);
        if self.is_react {
            return false;
        }
        match (code, json.as_str()) {
            ("0", Some(text)) => reply.answer(text),
            ("g", Some(text)) => reply.reasoning(text),
            ("3", Some(message)) => reply.fail(message),
            ("i", _) => reply.hides_output(),
            ("b" | "9", _) if json["toolCallId"].exists() => {
                if self.tools.start(json["toolCallId"].text(), Kind::ToolCall, json["toolName"].text(), reply)
                {
                    reply.output(Kind::ToolCall, &json["args"].spelled());
                }
            }
            ("c", _) => reply.output(Kind::ToolCall, json["argsTextDelta"].text()),
            ("f", _) if json["messageId"].exists() => {
                self.owes_finish = true;
                reply.id(json["messageId"].word());
            }
            ("e" | "d", _) if json["finishReason"].exists() => {
                reply.finish_reason(json["finishReason"].word());
                let usage = Usage::read(&json["usage"]);
                if code == "e" {
                    self.steps = self.steps.plus(usage);
                    reply.usage(self.steps);
                } else {
                    reply.usage(usage);
                    reply.finish(json["finishReason"].word());
                }
            }
            ("aui-state", _) => read_operations(&mut self.state, &json, reply),
            _ if code.starts_with("aui-") => {
                reply.reasoning(json["reasoningDelta"].text());
                reply.answer(json["textDelta"].text());
            }
            ("2" | "8" | "a" | "h" | "j" | "k", None) => {}
            _ => return false,
        }
        true
    }

    fn complete_at_close(&self, facts: &Facts) -> bool {
        !self.owes_finish && facts.skipped_events == 0
    }
}

/// Code 0 is always text in the data stream, and in React a tree or a reference to a later row, such as `$@1`.
fn is_react_row(code: &str, json: &Json) -> bool {
    let is_reference = ["$@", "$L", "$Sreact."].iter().any(|mark| {
        json.text().strip_prefix(mark).is_some_and(|rest| !rest.is_empty() && !rest.contains(' '))
    });
    let is_element = json.items().first().is_some_and(|first| first.text() == "$");
    is_reference || is_element || code == "0" && json.as_str().is_none()
}
