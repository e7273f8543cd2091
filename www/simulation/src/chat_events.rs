//! The simulated model's answer as OpenAI chat events.

use crate::model::{Part, Script};
use crate::{Failure, MODEL, Settings};
use serde_json::{Value, json};

#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// Since the request.
    pub at_ms: f64,
    /// A whole SSE event with its closing blank line, or a whole message of a socket.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reply {
    Refused { at_ms: f64, status: u16, body: String },
    Stream { events: Vec<Event>, end_ms: f64 },
}

/// The same settings and prompt always give the same reply.
pub fn reply(settings: &Settings, prompt: &str) -> Reply {
    let Script { parts, end_ms } = Script::new(settings, prompt);
    if let (Failure::RateLimit, [(at_ms, Part::Error(message))]) = (settings.failure, &parts[..]) {
        return Reply::Refused { at_ms: *at_ms, status: 429, body: error(message, "rate_limit_error") };
    }
    let events = parts.into_iter().flat_map(|(at_ms, part)| {
        let event = move |data| Event { at_ms, text: format!("data: {data}\n\n") };
        data(part, settings.seed).into_iter().map(event)
    });
    Reply::Stream { events: events.collect(), end_ms }
}

fn data(part: Part, seed: u32) -> Vec<String> {
    let chunk = |choices: Value, usage: Option<Value>| {
        let chunk = json!({
            "id": format!("chatcmpl-simulated-{seed}"),
            "object": "chat.completion.chunk",
            "created": 0,
            "model": MODEL,
            "choices": choices,
            "usage": usage,
        });
        chunk.to_string()
    };
    let delta =
        |delta: Value| vec![chunk(json!([{ "index": 0, "delta": delta, "finish_reason": null }]), None)];
    match part {
        Part::Opening => delta(json!({ "role": "assistant", "content": "" })),
        Part::Reasoning(token) => delta(json!({ "reasoning_content": token })),
        Part::Answer(token) => delta(json!({ "content": token })),
        Part::ToolCall => {
            let function = json!({ "name": "search_manual", "arguments": "{}" });
            delta(
                json!({ "tool_calls": [{ "index": 0, "id": "call_1", "type": "function", "function": function }] }),
            )
        }
        Part::Error(message) => vec![error(message, "server_error")],
        Part::Finish { input, answer, reasoning } => {
            let usage = json!({
                "prompt_tokens": input,
                "completion_tokens": answer + reasoning,
                "total_tokens": input + answer + reasoning,
                "completion_tokens_details": { "reasoning_tokens": reasoning },
            });
            let stop = json!([{ "index": 0, "delta": {}, "finish_reason": "stop" }]);
            vec![chunk(stop, None), chunk(json!([]), Some(usage)), "[DONE]".into()]
        }
    }
}

fn error(message: &str, kind: &str) -> String {
    json!({ "error": { "message": message, "type": kind } }).to_string()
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
