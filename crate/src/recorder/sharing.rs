//! A connection that stays open: where one answer on it ends, and which request asked for the next.

use super::connection::{Connection, Phase};
use super::opening::Origin;
use super::{ConnectionId, Recorder, Request};
use crate::measurement::Stop;
use crate::record::Transport;
use crate::request::Asked;
use crate::wire::stream_id;
use std::rc::Rc;

/// How long a request may wait for its answer to begin on another connection.
pub const ASKS_FOR_MS: f64 = 120_000.0;
/// Requests on one socket whose answers have not begun.
const MOST_STREAMS: usize = 32;

impl Recorder {
    pub(super) fn note_asker(&mut self, request: &Rc<Request>, is_question: bool) {
        let is_socket = |connection: &Connection| connection.request.transport == Transport::WebSocket;
        let may_answer = |connection: &Connection| connection.awaits_askers() || is_socket(connection);
        if !(request.is_post() || request.is_message()) || !self.connections.iter().any(may_answer) {
            return;
        }
        let asked = Asked::read(&request.url, request.body.as_deref());
        // On a socket a `text` or a `message` may be anything.
        let has_prompt =
            asked.prompt.is_some() && !request.is_message() || request.is_message() && request.matched;
        if is_question || has_prompt || asked.model_call || request.about().prompt.is_some() {
            self.asker = Some(request.clone());
            let named = stream_id(request.body.as_deref().unwrap_or(""));
            if request.is_message() && !named.is_empty() {
                self.stream_askers.drain(..self.stream_askers.len().saturating_sub(MOST_STREAMS - 1));
                self.stream_askers.push((named, request.clone()));
            }
        }
    }

    /// Sees to it that these bytes go to the right answer: the one under way, or a new one.
    pub(super) fn make_way(&mut self, id: ConnectionId, stream_id: &str, bytes: &[u8], at: f64) {
        let named = self.stream_askers.iter().position(|(named, _)| named == stream_id);
        let is_anothers =
            |asker: &Rc<Request>| self.stream_askers.iter().any(|(_, it)| Rc::ptr_eq(it, asker));
        let asker = match named {
            Some(index) => Some(self.stream_askers[index].1.clone()),
            None => self.asker.clone().filter(|asker| !is_anothers(asker)),
        };
        if let Some(answer) = self.answers.iter().find(|answer| answer.is_open_in(id, stream_id)) {
            let (id, last_read) = (answer.id, answer.last_read_at);
            let is_outdated = match &asker {
                Some(asker) => asker.start > answer.zero || !answer.measurement.knows_zero(),
                None => answer.measurement.has_joined(),
            };
            if !answer.carrier.subscribes() {
                return;
            } else if answer.measurement.is_followed_by(bytes) {
                self.stop(id, Stop::Closed, last_read);
            } else if answer.measurement.is_blank() && is_outdated {
                // It has had only heartbeats, which say nothing of when an answer began.
                self.discard(id);
            } else {
                return;
            }
        }
        let Some(connection) = self.connection(id) else { return };
        let carrier = connection.request.clone();
        let origin = match std::mem::replace(&mut connection.phase, Phase::Later) {
            Phase::Cut => Origin::Resumed,
            _ => asker.filter(|_| carrier.subscribes()).map_or(Origin::Unknown, Origin::Asked),
        };
        self.open_answer(origin, carrier, at);
        if let Some(opened) = self.answers.last_mut() {
            opened.stream_id = stream_id.into();
        }
        if let Some(index) = named {
            self.stream_askers.remove(index);
        }
    }
}
