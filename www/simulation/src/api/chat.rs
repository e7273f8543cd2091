//! OpenAI's chat completions.

use super::request::{Request, conversation, items};
use super::{Envelope, Writer, append};
use crate::MODEL;
use crate::script::{Ending, Part};
use serde_json::{Value, json};

pub fn read(json: &Value) -> Result<Request, String> {
    let mut request = Request::new(json, &["max_completion_tokens", "max_tokens"])?;
    for message in conversation(json, "messages")? {
        request.hear(&message["role"], &message["content"])?;
        if message["role"] == "tool" {
            request.hear_result(&message["tool_call_id"]);
        }
    }
    let tools =
        items(&json["tools"]).map(|tool| (&tool["function"]["name"], &tool["function"]["parameters"]));
    request.offer(tools, json["tool_choice"].as_str(), json["tool_choice"]["function"]["name"].as_str());
    request.shape_answer(&json["response_format"], &json["response_format"]["json_schema"]["schema"]);
    request.with_usage = json["stream_options"]["include_usage"] == true;
    Ok(request)
}

pub struct Completion<'a> {
    envelope: &'a Envelope,
    message: Value,
    finish_reason: &'static str,
    usage: Value,
}

impl<'a> Completion<'a> {
    pub fn new(envelope: &'a Envelope) -> Self {
        let message = json!({ "role": "assistant", "content": null, "refusal": null });
        Self { envelope, message, finish_reason: "stop", usage: Value::Null }
    }

    fn object(&self, object: &str, choices: Value, usage: &Value) -> Value {
        json!({
            "id": format!("chatcmpl-{}", self.envelope.id),
            "object": object,
            "created": self.envelope.created,
            "model": MODEL,
            "choices": choices,
            "usage": usage,
        })
    }

    fn chunk(&self, choices: Value, usage: &Value) -> String {
        format!("data: {}\n\n", self.object("chat.completion.chunk", choices, usage))
    }

    fn delta(&self, delta: Value, finish_reason: Option<&str>) -> String {
        self.chunk(json!([{ "index": 0, "delta": delta, "finish_reason": finish_reason }]), &Value::Null)
    }

    fn text(&mut self, field: &str, token: &str) -> Vec<String> {
        append(&mut self.message[field], token);
        vec![self.delta(json!({ field: token }), None)]
    }
}

impl Writer for Completion<'_> {
    fn events(&mut self, part: Part) -> Vec<String> {
        match part {
            Part::Opening => vec![self.delta(json!({ "role": "assistant", "content": "" }), None)],
            // OpenAI itself sends no reasoning here. This is the field that compatible servers use.
            Part::Reasoning(token) => self.text("reasoning_content", &token),
            Part::Answer(token) => self.text("content", &token),
            Part::Call(call) => {
                let function = json!({ "name": call.name, "arguments": call.arguments });
                let mut calls = json!([{ "id": call.id, "type": "function", "function": function }]);
                self.message["tool_calls"] = calls.clone();
                calls[0]["index"] = 0.into();
                vec![self.delta(json!({ "tool_calls": calls }), None)]
            }
            Part::Error(message) => vec![format!("data: {}\n\n", error(500, message))],
            Part::Finish(ending, usage) => {
                self.finish_reason = match ending {
                    Ending::Complete => "stop",
                    Ending::TokenLimit => "length",
                    Ending::ToolCall => "tool_calls",
                };
                self.usage = json!({
                    "prompt_tokens": self.envelope.input_tokens,
                    "completion_tokens": usage.output,
                    "total_tokens": self.envelope.input_tokens + usage.output,
                    "completion_tokens_details": { "reasoning_tokens": usage.reasoning },
                });
                let mut events = vec![self.delta(json!({}), Some(self.finish_reason))];
                events.extend(self.envelope.with_usage.then(|| self.chunk(json!([]), &self.usage)));
                events.push("data: [DONE]\n\n".into());
                events
            }
        }
    }

    fn whole(&self) -> Value {
        let choice = json!({ "index": 0, "message": self.message, "logprobs": null, "finish_reason": self.finish_reason });
        self.object("chat.completion", json!([choice]), &self.usage)
    }
}

/// Responses has the same errors.
pub fn error(status: u16, message: &str) -> Value {
    let (kind, code) = match status {
        429 => ("rate_limit_error", Some("rate_limit_exceeded")),
        500.. => ("server_error", None),
        _ => ("invalid_request_error", None),
    };
    json!({ "error": { "message": message, "type": kind, "param": null, "code": code } })
}

/// What an event or a reply reports as an error, in any of the shapes that compatible servers use.
pub fn error_in(json: &Value) -> Option<String> {
    let json = json.get(0).unwrap_or(json);
    let is_error = json["object"] == "error" || json["type"] == "error";
    let error = json.get("error").filter(|error| error.is_object() || error.is_string());
    let error = error.or(is_error.then_some(json))?;
    let message =
        error.as_str().or(error["message"].as_str()).map_or_else(|| error.to_string(), str::to_owned);
    Some(message).filter(|message| !message.is_empty())
}
