//! How a request ended, and whether it belongs in the log.

use super::{Measurement, Stop};
use crate::record::{Format, Outcome, Transport};

/// Plain text up to this long, in one piece and never shown, is an acknowledgement such as "Saved.".
const ACKNOWLEDGEMENT_WORDS: u32 = 12;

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
            (Some(Stop::Failed(cause)), _) if self.headers_at.is_none() => {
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

    fn is_model_call(&self) -> bool {
        let about = &self.request.about;
        self.asked.model_call || about.model.is_some() || about.prompt.is_some() || self.is_resumed()
    }

    /// Nothing that may still come can make it a record, so it need not be followed.
    pub fn is_foreign(&self) -> bool {
        let facts = self.decoder.facts();
        facts.foreign && facts.error.is_none() && !self.request.matched && !self.refused()
    }

    /// Whether it is a model's answer, or a failed attempt at one, by what is known so far.
    pub fn is_logged(&self, seen: bool) -> bool {
        let has_output = self.output.first_token.is_some();
        let is_acknowledgement =
            self.reads.len() == 1 && !seen && self.output.answer.words.count <= ACKNOWLEDGEMENT_WORDS;
        self.request.matched
            || match self.decoder.facts().format {
                _ if self.refused() => self.is_model_call() || self.request.stream_request.is_some(),
                Some(Format::Text | Format::Generic) | None if self.is_model_call() => {
                    has_output || (!self.is_foreign() && self.outcome().0 != Outcome::Complete)
                }
                Some(Format::Text) => has_output && self.request.posted && !is_acknowledgement,
                Some(Format::Generic) | None => has_output && self.request.posted,
                Some(_) => true,
            }
    }

    /// A reply that was not streamed and never shown is a side request, unless the app says otherwise.
    pub fn is_background(&self, missed: bool) -> bool {
        self.request.about.background.unwrap_or(missed && self.output.answer.chars > 0 && !self.is_streamed())
    }

    pub(super) fn is_streamed(&self) -> bool {
        self.refused() || !self.decoder.facts().whole_reply
    }

    pub(super) fn is_resumed(&self) -> bool {
        self.request.about.resumed.unwrap_or(self.decoder.facts().resumed)
    }

    /// An answer that the app pushes ends with the delta that says so.
    pub fn has_ended_itself(&self) -> bool {
        self.request.transport == Transport::Manual && self.decoder.facts().ending.is_some()
    }
}
