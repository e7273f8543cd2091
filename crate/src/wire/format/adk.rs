//! Events of Google's Agent Development Kit. Each is a Gemini response with an author.

use super::gemini::{read_part, read_usage};
use super::{Event, Reader, Reply};
use crate::record::{Format, Outcome};
use crate::wire::{Facts, Usage};

/// Agents that may be speaking at once.
const REMEMBERED: usize = 32;

#[derive(Default)]
pub struct Adk {
    /// The authors whose partial events have not yet been repeated by a final one.
    streaming: Vec<String>,
    usage: Usage,
    last_call: Usage,
}

impl Reader for Adk {
    fn format(&self) -> Format {
        Format::Adk
    }

    fn read(&mut self, event: &Event, reply: &mut Reply) -> bool {
        let json = event.json;
        let (content, id) = (&json["content"], json.any(&["invocationId", "invocation_id"]));
        let is_ours = id.exists() || content["role"].text() == "model" && content["parts"].is_array();
        let Some(author) = json["author"].word().filter(|_| is_ours) else { return false };
        let (parts, is_partial) = (content["parts"].items(), json["partial"].is_true());
        let streaming = self.streaming.iter().position(|known| known == author);
        reply.id(id.word());
        reply.model(json["modelVersion"].word());
        reply.speaker(author, author, false);
        for part in parts.iter().filter(|_| content["role"].text() != "user") {
            // A final event repeats everything. Text is read as it comes, and a call once it is whole.
            if if part["text"].exists() { is_partial || streaming.is_none() } else { !is_partial } {
                read_part(part, reply);
            }
        }
        let usage = read_usage(&json["usageMetadata"], reply);
        if is_partial {
            if streaming.is_none() && self.streaming.len() < REMEMBERED {
                self.streaming.push(author.to_owned());
            }
            reply.usage(self.usage.plus(usage));
        } else {
            let ends_message =
                !parts.is_empty() || json["turnComplete"].is_true() || json["errorCode"].exists();
            if let Some(index) = streaming.filter(|_| ends_message) {
                self.streaming.remove(index);
            }
            // One model call can end in two events, its text and its tool call, with the same counts.
            if std::mem::replace(&mut self.last_call, usage) != usage {
                self.usage = self.usage.plus(usage);
            }
            reply.usage(self.usage);
            reply.end_message();
        }
        reply.finish_reason(json["finishReason"].word());
        // Any finish reason but STOP is given as an error code too.
        match json["errorCode"].word() {
            code @ Some("MAX_TOKENS") => reply.finish_reason(code),
            Some("INVOCATION_ABORTED") => reply.end(Outcome::Aborted),
            // A retry, a fallback model or another agent may still answer.
            Some(code) => reply.setback = Some(json["errorMessage"].word().unwrap_or(code).into()),
            None if json["interrupted"].is_true() => reply.end(Outcome::Aborted),
            None => {}
        }
        true
    }

    fn complete_at_close(&self, _facts: &Facts) -> bool {
        self.streaming.is_empty()
    }
}
