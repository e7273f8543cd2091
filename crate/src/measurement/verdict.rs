//! How an answer ended.

use super::{Measurement, Stop};
use crate::record::{Outcome, Transport};
use crate::wire::Decoder;

impl Measurement {
    /// The outcome, and the error as it came.
    pub(super) fn outcome(&self) -> (Outcome, Option<String>) {
        let facts = self.decoder.facts();
        let said = facts.error.clone();
        let stop = self.stop.as_ref().map(|stop| &stop.0);
        if let Some(status) = self.status.filter(|_| self.refused()) {
            let said = said.or_else(|| facts.explanation.clone());
            return (Outcome::Error, Some(said.unwrap_or_else(|| format!("HTTP {status}"))));
        }
        match (stop, &facts.ending) {
            (Some(Stop::Declared(outcome)), _) if *outcome != Outcome::Complete => (outcome.clone(), said),
            _ if said.is_some() => (Outcome::Error, said),
            (_, Some(ending)) => (ending.clone(), None),
            (Some(Stop::Declared(_)), _) => (Outcome::Complete, None),
            (Some(Stop::Aborted) | None, _) => (Outcome::Aborted, None),
            (Some(Stop::Failed(cause)), _) if self.headers_at.is_none() && !self.has_joined() => {
                (Outcome::Error, Some(cause.clone()))
            }
            (Some(Stop::Failed(cause)), _) => (Outcome::Truncated, Some(cause.clone())),
            // With no format there is no ending to miss, unless a model's stream was promised and never began.
            (Some(Stop::Closed), _) if facts.format.is_none() && !self.is_empty_stream() => {
                (Outcome::Complete, None)
            }
            (Some(Stop::Closed), _) => (Outcome::Truncated, None),
        }
    }

    fn is_empty_stream(&self) -> bool {
        let is_stream = |media_type: &str| media_type.contains("stream") || media_type.contains("ndjson");
        self.status == Some(200)
            && !self.decoder.facts().foreign
            && self.hints.content_type.as_deref().is_some_and(is_stream)
    }

    pub(super) fn is_streamed(&self) -> bool {
        let came_whole = self.asked.no_stream && self.output.arrival.len() == 1;
        self.refused() || !(self.decoder.facts().whole_reply || came_whole)
    }

    pub(super) fn is_resumed(&self) -> bool {
        self.request.about.resumed.unwrap_or(self.decoder.facts().resumed)
    }

    /// An answer that the app pushes ends with the delta that says so.
    pub fn has_ended_itself(&self) -> bool {
        self.request.transport == Transport::Manual && self.decoder.facts().ending.is_some()
    }

    /// Its format has ended, and not with a call for tools, after which a backend goes on.
    pub(crate) fn has_ended(&self) -> bool {
        let ending = self.decoder.facts().ending.as_ref();
        ending.is_some_and(|ending| *ending != Outcome::Complete || self.output.tool_since.is_none())
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.decoder.facts().error.is_some()
    }

    /// It stopped in the middle of its text.
    pub(crate) fn was_cut(&self) -> bool {
        self.has_output() && self.decoder.facts().ending.is_none()
    }

    /// It has ended, and these bytes are neither its usage nor a further end marker.
    pub(crate) fn is_followed_by(&self, bytes: &[u8]) -> bool {
        if !self.has_ended() || self.is_mid_event() {
            return false;
        }
        let mut decoder = Decoder::new(self.hints.content_type.as_deref().unwrap_or(""), None);
        let has_output = !decoder.push(bytes, 0.0).pieces.is_empty();
        let next = decoder.facts();
        let is_own_usage =
            next.usage.output.is_some() && (next.id.is_none() || next.id == self.decoder.facts().id);
        has_output || !(next.ending.is_some() || is_own_usage)
    }

    /// Nothing has come that belongs to an answer.
    pub(crate) fn is_blank(&self) -> bool {
        self.decoder.facts().format.is_none() && !self.has_output() && !self.is_mid_event()
    }

    fn is_mid_event(&self) -> bool {
        self.reads.last().is_some_and(|read| read.mid_event)
    }
}
