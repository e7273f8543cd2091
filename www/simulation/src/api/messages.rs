//! Anthropic's Messages.

use super::request::{Request, conversation, items};
use super::{Envelope, Writer, append, named_event};
use crate::MODEL;
use crate::script::{Ending, Part};
use serde_json::{Value, json};

const SIGNATURE: &str = "simulated";
const OVERLOADED_STATUS: u16 = 529;

pub fn read(json: &Value) -> Result<Request, String> {
    let mut request = Request::new(json, &["max_tokens"])?;
    request.hear(&"system".into(), &json["system"])?;
    for message in conversation(json, "messages")? {
        // A tool's result comes in a message of the user's, though the user did not write it.
        match items(&message["content"]).find(|part| part["type"] == "tool_result") {
            Some(result) => request.hear_result(&result["tool_use_id"]),
            None => request.hear(&message["role"], &message["content"])?,
        }
    }
    // The provider's own tools, such as web search, have no schema.
    let tools = items(&json["tools"]).map(|tool| (&tool["name"], &tool["input_schema"]));
    let choice = &json["tool_choice"];
    request.offer(tools.filter(|tool| tool.1.is_object()), choice["type"].as_str(), choice["name"].as_str());
    let format = json["output_config"].get("format").unwrap_or(&json["output_format"]);
    request.shape_answer(format, &format["schema"]);
    Ok(request)
}

pub struct Message<'a> {
    envelope: &'a Envelope,
    blocks: Vec<Value>,
    stop_reason: Option<&'static str>,
    output_tokens: usize,
}

impl<'a> Message<'a> {
    pub fn new(envelope: &'a Envelope) -> Self {
        Self { envelope, blocks: Vec::new(), stop_reason: None, output_tokens: 0 }
    }

    fn delta(&self, delta: Value) -> Value {
        json!({ "type": "content_block_delta", "index": self.blocks.len() - 1, "delta": delta })
    }

    fn close_block(&mut self) -> Vec<Value> {
        let Some(index) = self.blocks.len().checked_sub(1) else { return Vec::new() };
        let mut events = Vec::new();
        if self.blocks[index]["type"] == "thinking" {
            self.blocks[index]["signature"] = SIGNATURE.into();
            events.push(self.delta(json!({ "type": "signature_delta", "signature": SIGNATURE })));
        }
        events.push(json!({ "type": "content_block_stop", "index": index }));
        events
    }

    /// Does nothing if a block of this type is open.
    fn open_block(&mut self, block: Value) -> Vec<Value> {
        if self.blocks.last().is_some_and(|open| open["type"] == block["type"]) {
            return Vec::new();
        }
        let mut events = self.close_block();
        events.push(
            json!({ "type": "content_block_start", "index": self.blocks.len(), "content_block": block }),
        );
        self.blocks.push(block);
        events
    }

    /// `kind` names the block, its field and its deltas.
    fn text(&mut self, kind: &str, token: &str) -> Vec<Value> {
        let mut events = self.open_block(json!({ "type": kind, kind: "" }));
        let index = self.blocks.len() - 1;
        append(&mut self.blocks[index][kind], token);
        events.push(self.delta(json!({ "type": format!("{kind}_delta"), kind: token })));
        events
    }

    fn usage(&self) -> Value {
        json!({ "input_tokens": self.envelope.input_tokens, "output_tokens": self.output_tokens })
    }
}

impl Writer for Message<'_> {
    fn events(&mut self, part: Part) -> Vec<String> {
        let events = match part {
            Part::Opening => vec![json!({ "type": "message_start", "message": self.whole() })],
            Part::Reasoning(token) => self.text("thinking", &token),
            Part::Answer(token) => self.text("text", &token),
            Part::Call(call) => {
                let block = json!({ "type": "tool_use", "id": call.id, "name": call.name, "input": {} });
                let mut events = self.open_block(block);
                let index = self.blocks.len() - 1;
                self.blocks[index]["input"] = serde_json::from_str(&call.arguments).unwrap_or_default();
                events
                    .push(self.delta(json!({ "type": "input_json_delta", "partial_json": call.arguments })));
                events
            }
            Part::Error(message) => vec![error(OVERLOADED_STATUS, message)],
            Part::Finish(ending, usage) => {
                self.output_tokens = usage.output;
                self.stop_reason = Some(match ending {
                    Ending::Complete => "end_turn",
                    Ending::TokenLimit => "max_tokens",
                    Ending::ToolCall => "tool_use",
                });
                let delta = json!({ "stop_reason": self.stop_reason, "stop_sequence": null });
                let mut events = self.close_block();
                events.push(json!({ "type": "message_delta", "delta": delta, "usage": self.usage() }));
                events.push(json!({ "type": "message_stop" }));
                events
            }
        };
        events.iter().map(named_event).collect()
    }

    fn whole(&self) -> Value {
        json!({
            "id": format!("msg_{}", self.envelope.id),
            "type": "message",
            "role": "assistant",
            "model": MODEL,
            "content": self.blocks,
            "stop_reason": self.stop_reason,
            "stop_sequence": null,
            "usage": self.usage(),
        })
    }
}

pub fn error(status: u16, message: &str) -> Value {
    let kind = match status {
        404 => "not_found_error",
        413 => "request_too_large",
        429 => "rate_limit_error",
        OVERLOADED_STATUS => "overloaded_error",
        500.. => "api_error",
        _ => "invalid_request_error",
    };
    json!({ "type": "error", "error": { "type": kind, "message": message } })
}
