//! The providers' APIs, one file each: how a request is read, and how a reply or an error is written.

mod chat;
mod messages;
mod request;
mod responses;

pub use chat::error_in;
pub use request::Request;

use crate::script::{Part, Script};
use serde::Serialize;
use serde_json::Value;

pub const TOO_MANY_REQUESTS: &str = "Simulated failure: too many requests.";
pub const OVERLOADED: &str = "Simulated failure: the model is overloaded.";

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Event {
    /// Since the request.
    pub at_ms: f64,
    /// A whole SSE event with its closing blank line, or a whole message of a socket.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Reply {
    /// JSON in one piece: an error, or an answer that was not streamed.
    Whole {
        at_ms: f64,
        status: u16,
        body: String,
    },
    Stream {
        events: Vec<Event>,
        end_ms: f64,
    },
}

/// What a reply says of itself, beside its content.
#[derive(Default)]
pub struct Envelope {
    pub id: String,
    /// In seconds since 1970.
    pub created: u64,
    pub input_tokens: usize,
    /// Chat completions stream their usage only on request.
    pub with_usage: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Api {
    /// OpenAI's chat completions.
    Chat,
    /// OpenAI's Responses.
    Responses,
    /// Anthropic's Messages.
    Messages,
}

/// Writes one reply. It is given every part in order, whether or not the reply is streamed.
trait Writer {
    fn events(&mut self, part: Part) -> Vec<String>;
    /// All that it has been given, as the body of a reply that is not streamed.
    fn whole(&self) -> Value;
}

impl Api {
    /// The error names the field that is wrong.
    pub fn read(self, body: &[u8]) -> Result<Request, String> {
        let json: Value =
            serde_json::from_slice(body).map_err(|error| format!("The body is not JSON: {error}."))?;
        if !json["model"].is_string() {
            return Err("The body must be an object that names a `model`. Any name will do.".into());
        }
        match self {
            Self::Chat => chat::read(&json),
            Self::Responses => responses::read(&json),
            Self::Messages => messages::read(&json),
        }
    }

    pub fn stream(self, script: Script, envelope: &Envelope) -> Reply {
        let mut writer = self.writer(envelope);
        let timed = |(at_ms, part)| writer.events(part).into_iter().map(move |text| Event { at_ms, text });
        Reply::Stream { events: script.parts.into_iter().flat_map(timed).collect(), end_ms: script.end_ms }
    }

    /// It comes when the last token would have. An answer that breaks off is an error.
    pub fn whole(self, script: Script, envelope: &Envelope) -> Reply {
        let at_ms = script.end_ms;
        if !matches!(script.parts.last(), Some((_, Part::Finish(..)))) {
            return self.refuse(at_ms, 500, OVERLOADED);
        }
        let mut writer = self.writer(envelope);
        for (_, part) in script.at_once().parts {
            writer.events(part);
        }
        Reply::Whole { at_ms, status: 200, body: writer.whole().to_string() }
    }

    pub fn refuse(self, at_ms: f64, status: u16, message: &str) -> Reply {
        let error = if self == Self::Messages { messages::error } else { chat::error };
        Reply::Whole { at_ms, status, body: error(status, message).to_string() }
    }

    fn writer(self, envelope: &Envelope) -> Box<dyn Writer + '_> {
        match self {
            Self::Chat => Box::new(chat::Completion::new(envelope)),
            Self::Responses => Box::new(responses::Response::new(envelope)),
            Self::Messages => Box::new(messages::Message::new(envelope)),
        }
    }
}

/// An SSE event that is named after its `type`.
fn named_event(data: &Value) -> String {
    format!("event: {}\ndata: {data}\n\n", data["type"].as_str().unwrap_or_default())
}

/// Adds to a string, or starts one in place of a null.
fn append(field: &mut Value, more: &str) {
    match field {
        Value::String(text) => *text += more,
        _ => *field = more.into(),
    }
}
