//! A WebSocket. It is a connection that stays open, and each message sent on it may be a request.

use super::connection::{Head, server_sent_event};
use super::{ConnectionId, Recorder, Request};
use crate::measurement::Stop;
use crate::record::{Format, Outcome, Transport};
use crate::wire::Decoder;

/// A first message longer than this is a history or a file.
const LONGEST_OPENING_BYTES: usize = 1 << 14;
/// So many messages after a question, none of which began an answer, show that the socket's format is not known.
const MOST_UNKNOWN_MESSAGES: usize = 64;

/// Normal closure, going away, and no code at all (RFC 6455, section 7.4.1).
const ORDINARY_CLOSE_CODES: [u16; 3] = [1000, 1001, 1005];

impl Head {
    /// The readers of formats take a socket's messages as the events of a stream.
    pub(super) fn of_socket(at: f64) -> Self {
        Self { at, status: 0, headers: vec![("content-type".into(), "text/event-stream".into())] }
    }
}

impl Request {
    pub(super) fn is_message(&self) -> bool {
        self.method == "SEND"
    }
}

impl Recorder {
    /// An answer is expected on a socket, or is coming on one.
    pub(super) fn awaits_socket(&self) -> bool {
        self.asker.as_ref().is_some_and(|asker| asker.is_message())
            || self.answers.iter().any(|answer| {
                answer.carrier.transport == Transport::WebSocket && answer.is_open_on(answer.carrier.id)
            })
    }

    pub(super) fn socket_closed(&mut self, id: ConnectionId, code: u16, at: f64) {
        let is_whole = self.answer_open_on(id).is_some_and(|answer| answer.measurement.has_ended());
        let is_ordinary = is_whole || ORDINARY_CLOSE_CODES.contains(&code);
        if let Some(socket) =
            self.connection(id).map(|socket| socket.request.clone()).filter(|_| !is_ordinary)
        {
            self.searches.open.iter_mut().for_each(|search| search.socket_failed(&socket, at));
        }
        self.ended(id, if is_ordinary { Stop::Closed } else { Stop::Declared(Outcome::Error) }, at);
    }

    /// Until the next question its messages are not offered to the readers of formats.
    pub(super) fn is_left_to_screen(&self, socket: &Request) -> bool {
        let question = self.searches.open.iter().rfind(|search| search.was_sent());
        let messages =
            question.and_then(|search| search.carrier(socket.id)).map_or(0, |carrier| carrier.messages);
        socket.transport == Transport::WebSocket
            && !socket.matched
            && messages >= MOST_UNKNOWN_MESSAGES
            && !self.answers.iter().any(|answer| answer.carrier.id == socket.id)
    }

    /// A message as an event for the readers of formats. None if it is no part of an answer that they could read.
    pub(super) fn as_event(&mut self, id: ConnectionId, message: &[u8]) -> Option<String> {
        let is_open = self.answer_open_on(id).is_some();
        let socket = self.connection(id)?.request.clone();
        if !is_open && message.len() > LONGEST_OPENING_BYTES || self.is_left_to_screen(&socket) {
            return None;
        }
        let event = framed(std::str::from_utf8(message).ok()?);
        (is_open || socket.matched || begins_known_format(&event)).then_some(event)
    }
}

fn framed(message: &str) -> String {
    if message.starts_with("data:") || message.starts_with("event:") {
        return [message.trim_end(), "\n\n"].concat();
    }
    server_sent_event("message", socket_io_argument(message).unwrap_or(message))
}

/// Socket.IO sends `42["name",argument]`, perhaps with a namespace and a number before the bracket.
fn socket_io_argument(message: &str) -> Option<&str> {
    let (_, packet) = message.strip_prefix("42")?.split_once("[\"")?;
    packet.split_once("\",")?.1.strip_suffix(']')
}

fn begins_known_format(event: &str) -> bool {
    let mut decoder = Decoder::new("text/event-stream", None);
    decoder.push(event.as_bytes(), 0.0);
    !matches!(decoder.facts().format, None | Some(Format::Text | Format::Generic))
}
