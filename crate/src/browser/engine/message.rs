//! Puts what fetch, XHR and EventSource report in their own ways into one form.

use super::op::Op;
use super::sys::{self, call, get, spelled, text};
use crate::measurement::Stop;
use crate::record::Outcome;
use crate::wire::Delta;
use js_sys::{JsString, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};

const NOT_TEXT: &str = "a stream is not measured. Its chunks must be strings or Uint8Arrays: use `begin`.";
const NOT_A_DELTA: &str = "an answer is not measured. `push` takes `{ answer: text }`, not a string.";
const NOT_AN_OUTCOME: &str = "`end` takes 'complete', 'truncated', 'aborted' or 'error'";

pub enum Message {
    Head(Head),
    Bytes(Vec<u8>),
    Delta(Box<Delta>),
    Backpressure,
    Stop(Stop),
    /// The app gave something that cannot be read. Any record would be wrong, so there is this warning instead.
    Misuse(&'static str),
    Forget,
}

pub struct Head {
    pub status: u16,
    /// A `Headers`, or the lines that an XHR gives.
    headers: JsValue,
}

impl Head {
    pub fn header(&self, name: &str) -> Option<String> {
        match self.headers.as_string() {
            Some(lines) => {
                lines.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": ")).map(Into::into)
            }
            None => call(&self.headers, "get", &[&name.into()]).ok()?.as_string(),
        }
    }
}

/// Serves one request.
#[derive(Default)]
pub struct Translator {
    /// How much of an XHR's text has been passed on, in UTF-16 units.
    taken: u32,
    source_opened: bool,
}

impl Translator {
    pub fn translate(&mut self, op: Op, value: &JsValue) -> Message {
        match op {
            Op::Headers => {
                let status = get(value, "status").as_f64().unwrap_or(0.0) as u16;
                Message::Head(Head { status, headers: get(value, "headers") })
            }
            Op::Chunk => match value.dyn_ref::<Uint8Array>() {
                Some(bytes) => Message::Bytes(bytes.to_vec()),
                None => {
                    value.as_string().map_or(Message::Misuse(NOT_TEXT), |text| Message::Bytes(text.into()))
                }
            },
            Op::BodySoFar => Message::Bytes(self.new_text(value).unwrap_or_default().into()),
            Op::SourceEvent => self.source_event(value),
            // The hook copies a delta, which turns a string into its numbered characters.
            Op::Delta if get(value, "0").is_string() => Message::Misuse(NOT_A_DELTA),
            Op::Delta => Message::Delta(sys::delta(value).into()),
            Op::Backpressure => Message::Backpressure,
            Op::Close => Message::Stop(Stop::Closed),
            Op::Abort => Message::Stop(Stop::Aborted),
            Op::Fail => failure(value),
            Op::End => declared_end(value),
            _ => Message::Forget,
        }
    }

    fn new_text(&mut self, response: &JsValue) -> Option<String> {
        let Some(text) = response.dyn_ref::<JsString>() else {
            // Any other kind of response is null until it is whole.
            return spelled(response).filter(|_| response.is_object());
        };
        let from = std::mem::replace(&mut self.taken, text.length());
        text.slice(from, self.taken).as_string()
    }

    fn source_event(&mut self, event: &JsValue) -> Message {
        let name = text(event, "type").unwrap_or_default();
        match (name.as_str(), text(event, "data")) {
            // The browser has taken the framing off. It goes back on, so that one reader serves every transport.
            (name, Some(data)) => {
                let head = if name == "message" { String::new() } else { ["event: ", name, "\n"].concat() };
                Message::Bytes([&head, "data: ", &data.replace('\n', "\ndata: "), "\n\n"].concat().into())
            }
            // An EventSource opens for no other status or type.
            ("open", _) => {
                self.source_opened = true;
                Message::Head(Head { status: 200, headers: "content-type: text/event-stream".into() })
            }
            // It reports every end as an error. What it gets after reconnecting is no part of this record.
            ("error", _) if self.source_opened => Message::Stop(Stop::Closed),
            ("error", _) => failure(event),
            _ => Message::Bytes(Vec::new()),
        }
    }
}

fn declared_end(value: &JsValue) -> Message {
    match value.as_string().map(|word| word.as_str().into()) {
        None if value.is_undefined() || value.is_null() => Message::Stop(Stop::Declared(Outcome::Complete)),
        // As in `.catch(answer.end)`.
        None if text(value, "name").is_some_and(|name| name == "AbortError") => Message::Stop(Stop::Aborted),
        None if value.is_instance_of::<js_sys::Error>() => failure(value),
        None | Some(Outcome::Other(_)) => Message::Stop(Stop::Failed(NOT_AN_OUTCOME.into())),
        Some(outcome) => Message::Stop(Stop::Declared(outcome)),
    }
}

fn failure(error: &JsValue) -> Message {
    Message::Stop(Stop::Failed(text(error, "message").unwrap_or_else(|| "the connection failed".into())))
}
