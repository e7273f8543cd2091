//! A connection that stays open: where one answer on it ends, and which request asked for the next.

use super::connection::{Connection, Phase};
use super::opening::Origin;
use super::{ConnectionId, Recorder, Request};
use crate::measurement::Stop;
use crate::record::Transport;
use crate::request::Asked;
use std::rc::Rc;

/// How long a request may wait for its answer to begin on another connection.
pub const ASKS_FOR_MS: f64 = 120_000.0;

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
        }
    }

    /// Sees to it that these bytes go to the right answer: the one under way, or a new one.
    pub(super) fn make_way(&mut self, id: ConnectionId, bytes: &[u8], at: f64) {
        let asker = self.asker.clone();
        if let Some(answer) = self.answer_open_on(id) {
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
    }
}
