//! Follows each connection from its request to its end, and hands its data to the answer that it carries.

use super::answer::Answer;
use super::opening::Origin;
use super::{ConnectionId, Event, Headers, Output, Recorder, Request, explain};
use crate::measurement::Stop;
use crate::privacy::NOT_AN_OUTCOME;
use crate::record::{Outcome, Transport};
use crate::wire::{Delta, stream_id};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// Each read of an XHR copies all that it holds, so following a long one takes quadratic time.
const LONGEST_XHR_BYTES: usize = 8 << 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Head {
    pub at: f64,
    pub status: u16,
    pub headers: Headers,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Phase {
    /// Its first answer is the reply to its own request, or to the job that it names.
    First,
    /// Between answers, or in a later one.
    Later,
    /// It was lost in the middle of an answer, so what comes next is that answer's rest.
    Cut,
    /// It carries nothing that can be decoded.
    Muted,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Connection {
    pub request: Rc<Request>,
    pub head: Option<Head>,
    pub phase: Phase,
    pub bytes: usize,
}

impl Request {
    pub(super) fn is_post(&self) -> bool {
        self.method == "POST"
    }

    /// It only opens a way for answers to come by, and may not have asked for any.
    pub(super) fn subscribes(&self) -> bool {
        self.method == "GET"
    }

    /// Its address without the query.
    pub(crate) fn path(&self) -> &str {
        self.url.split('?').next().unwrap_or("")
    }

    pub(super) fn is_twin_of(&self, other: &Self) -> bool {
        self.id != other.id && (&self.url, &self.body) == (&other.url, &other.body)
    }

    pub(super) fn is_lasting(&self) -> bool {
        matches!(self.transport, Transport::EventSource | Transport::WebSocket)
    }
}

impl Connection {
    pub fn awaits_askers(&self) -> bool {
        let is_socket = self.request.transport == Transport::WebSocket && !self.request.matched;
        self.request.subscribes() && self.head.is_some() && self.phase != Phase::Muted && !is_socket
    }
}

impl Recorder {
    pub(super) fn connection(&mut self, id: ConnectionId) -> Option<&mut Connection> {
        self.connections.iter_mut().find(|connection| connection.request.id == id)
    }

    pub(super) fn answer_open_on(&mut self, id: ConnectionId) -> Option<&mut Answer> {
        self.answers.iter_mut().find(|answer| answer.is_open_on(id))
    }

    pub(super) fn requested(&mut self, request: Rc<Request>, at: f64) {
        let is_question = self.sent(&request);
        if let Some(option) = &request.left_out_by {
            self.explain(&request, &["is left out by your `", option, "`."]);
            return self.outputs.push(Output::Forget(request.id));
        }
        self.note_asker(&request, is_question);
        if request.is_message() {
            return;
        }
        let is_socket = request.transport == Transport::WebSocket;
        if is_socket && !self.config.from_screen {
            self.explain(&request, &[explain::SOCKET]);
        }
        let phase = if is_socket { Phase::Later } else { Phase::First };
        let head = is_socket.then(|| Head::of_socket(at));
        self.connections.push(Connection { request: request.clone(), head, phase, bytes: 0 });
        // What a GET carries is settled at its response, by when the job that it may name is known.
        if !request.subscribes() {
            self.open_first_answer(request, at);
        }
    }

    fn open_first_answer(&mut self, carrier: Rc<Request>, at: f64) {
        let job = carrier.subscribes().then(|| self.jobs.claim(&carrier.url, carrier.start)).flatten();
        if let Some((relevance, job)) = self.relevance.as_mut().zip(job.as_ref()) {
            relevance.jobs.insert(carrier.id, job.id);
        }
        let asker = job.unwrap_or_else(|| carrier.clone());
        if carrier.subscribes() {
            self.asker.take_if(|waiting| waiting.id == asker.id);
        }
        self.open_answer(Origin::Asked(asker), carrier, at);
    }

    pub(super) fn happened(&mut self, id: ConnectionId, event: Event, at: f64) {
        let Some(connection) = self.connection(id) else { return };
        let request = connection.request.clone();
        if connection.head.is_none() && connection.phase == Phase::First {
            if self.is_measured_beneath(&request) {
                return self.forget(id);
            }
            if request.subscribes() {
                self.open_first_answer(request, at);
            }
        }
        match event {
            Event::Head(status, headers) => self.responded(id, Head { at, status, headers }),
            Event::Bytes(bytes) => self.received(id, &bytes, at),
            Event::Text(text) => self.received(id, text.as_bytes(), at),
            // The engine has put the bytes in its place.
            Event::Chunk(_) => {}
            Event::Named(name, data) => self.received(id, server_sent_event(&name, &data).as_bytes(), at),
            Event::Delta(delta) => self.pushed(id, Delta::from_json(&delta), at),
            Event::Backpressure => self.answer_open_on(id).map_or((), |answer| answer.backpressure(at)),
            Event::Interrupted => self.interrupted(id, at),
            Event::Closed => self.ended(id, Stop::Closed, at),
            Event::ClosedWith(code) => self.socket_closed(id, code, at),
            Event::Aborted => self.ended(id, Stop::Aborted, at),
            Event::Failed(message) => self.ended(id, Stop::Failed(message), at),
            Event::TimedOut(message) => {
                if let Some(answer) = self.answer_open_on(id) {
                    answer.measurement.clues.timed_out = true;
                }
                self.ended(id, Stop::Failed(message), at);
            }
            Event::Declared(word) => match word.as_str().into() {
                Outcome::Other(_) | Outcome::Settled => {
                    self.ended(id, Stop::Failed(NOT_AN_OUTCOME.into()), at)
                }
                outcome => self.ended(id, Stop::Declared(outcome), at),
            },
            Event::Lost => self.forget(id),
        }
    }

    /// A wrapped fetch may call the hooked one, and give the app a response of its own making.
    fn is_measured_beneath(&self, outer: &Request) -> bool {
        let is_inner = |inner: &Request| {
            !inner.wrapped && inner.id > outer.id && inner.url == outer.url && inner.body == outer.body
        };
        outer.wrapped && self.answers.iter().any(|answer| is_inner(&answer.carrier))
    }

    fn responded(&mut self, id: ConnectionId, head: Head) {
        if let Some(answer) = self.answers.iter_mut().find(|answer| answer.is_open_on(id)) {
            answer.responded(&head);
        }
        self.searches.open.iter_mut().for_each(|search| search.responded(id, &head));
        if let Some(connection) = self.connection(id) {
            connection.head = Some(head);
        }
        self.let_go_if_foreign(id);
    }

    fn received(&mut self, id: ConnectionId, bytes: &[u8], at: f64) {
        let is_it = |connection: &&mut Connection| connection.request.id == id && !bytes.is_empty();
        let Some(connection) = self.connections.iter_mut().find(is_it) else { return };
        self.searches.open.iter_mut().for_each(|search| search.received(connection, bytes, at));
        connection.bytes += bytes.len();
        if connection.request.transport == Transport::Xhr && connection.bytes > LONGEST_XHR_BYTES {
            let request = connection.request.clone();
            self.explain(&request, &[explain::LONG_XHR]);
            return self.forget(id);
        }
        match (connection.phase, connection.request.transport == Transport::WebSocket) {
            (_, true) => {
                if let Some(event) = self.as_event(id, bytes) {
                    self.decode(id, &stream_id(&String::from_utf8_lossy(bytes)), event.as_bytes(), at);
                }
            }
            (Phase::Muted, _) => {}
            _ => self.decode(id, "", bytes, at),
        }
    }

    fn decode(&mut self, id: ConnectionId, stream_id: &str, bytes: &[u8], at: f64) {
        self.make_way(id, stream_id, bytes, at);
        if let Some(answer) = self.answers.iter_mut().find(|answer| answer.is_open_in(id, stream_id)) {
            answer.read(bytes, at, &mut self.screen);
            // A request asks for one answer.
            self.asker.take_if(|asker| Rc::ptr_eq(asker, &answer.asker) && answer.measurement.has_output());
        }
        self.let_go_if_foreign(id);
    }

    fn pushed(&mut self, id: ConnectionId, delta: Delta, at: f64) {
        if let Some(answer) = self.answers.iter_mut().find(|answer| answer.is_open_on(id)) {
            answer.push(delta, at, &mut self.screen);
            if answer.measurement.has_ended_itself() {
                self.ended(id, Stop::Closed, at);
            }
        }
    }

    fn let_go_if_foreign(&mut self, id: ConnectionId) {
        let Some(answer) = self.answer_open_on(id).filter(|answer| answer.measurement.cannot_be_logged())
        else {
            return;
        };
        let reason =
            if answer.measurement.is_of_another_type() { explain::NO_STREAM } else { explain::NOT_A_MODEL };
        let (answer, request) = (answer.id, answer.carrier.clone());
        self.explain_unless_searched(&request, reason);
        self.discard(answer);
        if let Some(connection) = self.connection(id) {
            connection.phase = Phase::Muted;
            self.outputs.push(Output::Mute(id));
        }
    }

    fn interrupted(&mut self, id: ConnectionId, at: f64) {
        if self.connection(id).is_some_and(|connection| connection.head.is_none()) {
            return self.ended(id, Stop::Failed("the connection failed".into()), at);
        }
        let Some(answer) = self.answer_open_on(id).map(|answer| answer.id) else { return };
        self.stop(answer, Stop::Closed, at);
        let was_cut = self.answer(answer).is_some_and(|answer| answer.measurement.was_cut());
        if let Some(connection) = self.connection(id) {
            connection.phase = if was_cut { Phase::Cut } else { Phase::Later };
        }
    }

    pub(super) fn ended(&mut self, id: ConnectionId, stop: Stop, at: f64) {
        self.connections.retain(|connection| connection.request.id != id);
        self.searches.open.iter_mut().for_each(|search| search.ended(id, &stop, at));
        while let Some(answer) = self.answer_open_on(id).map(|answer| answer.id) {
            self.stop(answer, stop.clone(), at);
        }
    }

    pub(super) fn forget(&mut self, id: ConnectionId) {
        self.connections.retain(|connection| connection.request.id != id);
        self.outputs.push(Output::Forget(id));
        while let Some(answer) = self.answer_open_on(id).map(|answer| answer.id) {
            self.discard(answer);
        }
    }
}

/// The browser has taken the framing off. It goes back on, so that one reader serves every transport.
pub fn server_sent_event(name: &str, data: &str) -> String {
    let head = if name == "message" { String::new() } else { ["event: ", name, "\n"].concat() };
    [&head, "data: ", &data.replace('\n', "\ndata: "), "\n\n"].concat()
}
