//! Is this a model's answer? That is decided here, from the request, the response's type and what the body holds.

use super::{Measurement, Stop};
use crate::record::{Format, Outcome};
use crate::request::is_chat_route;

/// Plain text up to this long, in one piece and never shown, is an acknowledgement such as "Saved.".
const ACKNOWLEDGEMENT_WORDS: u32 = 12;
/// Text in a guessed format may be a status line, before a known format begins. This much of it is not.
const PREAMBLE_BYTES: u64 = 4096;

impl Measurement {
    /// Whether it is a model's answer, or a failed attempt at one, by what is known so far.
    pub fn is_logged(&self, seen: bool) -> bool {
        let format = &self.decoder.facts().format;
        if self.is_from_screen() {
            return true;
        } else if self.has_joined() {
            // Whatever else a shared connection carries must not pass for an answer.
            let is_known = format.is_some() && !self.is_guessed();
            return (is_known || self.request.matched) && self.has_output() || is_known && self.has_failed();
        }
        let is_acknowledgement =
            self.reads.len() == 1 && !seen && self.output.answer.words.count <= ACKNOWLEDGEMENT_WORDS;
        let is_posted_text = || self.has_output() && self.request.posted && !self.is_data();
        let is_unanswered = self.headers_at.is_none() && matches!(self.stop, Some((Stop::Failed(_), _)));
        self.request.matched
            || match format {
                _ if self.refused() => self.may_have_asked(),
                Some(Format::Text | Format::Generic) | None if self.is_model_call() => {
                    self.has_output() || (!self.is_foreign() && self.outcome().0 != Outcome::Complete)
                }
                None if is_unanswered => self.may_have_asked(),
                Some(Format::Text) => is_posted_text() && !is_acknowledgement,
                Some(Format::Generic) | None => {
                    is_posted_text() && (self.is_streamed() || self.has_prompt_field)
                }
                Some(_) => true,
            }
    }

    /// Nothing that may still come can make it a record, so it need not be followed.
    pub fn is_foreign(&self) -> bool {
        let facts = self.decoder.facts();
        facts.foreign && facts.error.is_none() && !self.request.matched && !self.refused()
    }

    /// As [`Self::is_foreign`], by the request and the response's type too.
    pub(crate) fn cannot_be_logged(&self) -> bool {
        let is_long_guess = self.is_guessed() && self.output.answer.bytes > PREAMBLE_BYTES;
        match () {
            () if self.request.matched => false,
            () if self.refused() => !self.may_have_asked(),
            () => self.is_foreign() || self.is_of_another_type() || is_long_guess && !self.is_logged(true),
        }
    }

    /// The request does not ask a model, and the response is not served as a stream.
    pub(crate) fn is_of_another_type(&self) -> bool {
        let media_type = self.hints.content_type.as_deref().unwrap_or("").to_ascii_lowercase();
        let says = |words: &[&str]| words.iter().any(|word| media_type.contains(word));
        let is_stream =
            says(&["event-stream", "eventstream", "ndjson", "nd-json", "jsonl", "json-l", "stream+json"]);
        let is_loose =
            media_type.is_empty() || says(&["text/plain"]) || says(&["json"]) && self.may_hold_question();
        let is_chunked_reply = self.request.posted && self.hints.content_length.is_none() && is_loose;
        self.headers_at.is_some()
            && !(is_stream || is_chunked_reply || self.has_prompt_field || self.is_model_call())
    }

    /// Much ordinary JSON is served in chunks, so something else must suggest a chat.
    fn may_hold_question(&self) -> bool {
        let has_text = self.asked.prompt.is_some() && !self.asked.is_query;
        self.has_body && (has_text || self.request.input_delay.is_some() || is_chat_route(&self.request.url))
    }

    /// Its format was guessed from usual keys, or is no format at all.
    pub(crate) fn is_guessed(&self) -> bool {
        matches!(self.decoder.facts().format, Some(Format::Text | Format::Generic))
    }

    pub(crate) fn is_model_call(&self) -> bool {
        let about = &self.request.about;
        self.asked.model_call || about.model.is_some() || about.prompt.is_some() || self.is_resumed()
    }

    /// A failure has no answer to be known by. Where the body is unreadable or holds a message, the route says enough.
    fn may_have_asked(&self) -> bool {
        let may_hold_prompt = self.asked.prompt.is_some() || !self.has_body;
        self.is_model_call()
            || self.request.stream_request.is_some()
            || self.request.posted && may_hold_prompt && is_chat_route(&self.request.url)
    }

    fn is_data(&self) -> bool {
        let in_events = self.decoder.facts().format == Some(Format::Generic);
        self.asked.prompt.is_none() && self.decoder.shape().is_data(&self.output.answer.text, in_events)
    }

    /// A reply that was not streamed and never shown is a side request, unless the app says otherwise.
    pub fn is_background(&self, missed: bool) -> bool {
        self.request.about.background.unwrap_or(missed && self.output.answer.chars > 0 && !self.is_streamed())
    }
}
