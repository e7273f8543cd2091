//! What part a request plays in its turn: a preamble, an attempt that failed, a title, a replay.

use super::{About, Measurement, Stop};
use crate::record::{Outcome, Transport};
use crate::request::is_chat_route;

/// No model writes this many tokens at once, and so soon after a request.
const REPLAYED_DELTAS: u32 = 8;
const REPLAY_WITHIN_MS: f64 = 400.0;
const AT_ONCE_MS: f64 = 10.0;

impl Measurement {
    /// Its format has ended, with a call for tools or without.
    pub(crate) fn has_finished(&self) -> bool {
        self.decoder.facts().ending.is_some()
    }

    /// It ended well, with a tool call that no text has followed.
    pub(crate) fn awaits_tool(&self) -> bool {
        self.output.tool_since.is_some() && self.outcome().0 == Outcome::Complete
    }

    /// It failed in a way that an SDK tries again. A request that is wrong in itself would only fail again.
    pub(crate) fn may_be_retried(&self) -> bool {
        let is_lasting = self
            .status
            .is_some_and(|status| (400..500).contains(&status) && ![401, 408, 409, 429].contains(&status));
        matches!(self.outcome().0, Outcome::Error | Outcome::Truncated) && !is_lasting
    }

    pub(crate) fn was_stopped_midway(&self) -> bool {
        self.has_output() && self.outcome().0 == Outcome::Aborted
    }

    /// The answer's characters before the last tool call, if there was one.
    pub(crate) fn preamble_chars(&self) -> Option<u32> {
        let output = &self.output;
        let before_last_wait = output.tool_waits.last().map_or(0, |wait| wait.after_chars);
        output.has_tools.then_some(if output.tool_since.is_some() {
            output.answer.chars
        } else {
            before_last_wait
        })
    }

    /// It is in a known format and did not fail, yet no reader found any output in it.
    pub(crate) fn has_no_text(&self) -> bool {
        let is_known = self.decoder.facts().format.is_some() && !self.is_guessed();
        is_known && !self.has_output() && !self.refused() && !self.has_failed()
    }

    pub(crate) fn is_plain_text_within(&self, chars: u32) -> bool {
        (1..=chars).contains(&self.output.answer.chars)
            && !self.output.has_tools
            && self.outcome().0 == Outcome::Complete
    }

    /// It was refused as a form is, and only the names of its fields suggest a model.
    pub(crate) fn is_doubtful_refusal(&self) -> bool {
        let is_sure = self.request.matched
            || self.request.about != About::default()
            || self.asked.is_plainly_chat
            || is_chat_route(&self.request.url);
        self.status.is_some_and(|status| [400, 422].contains(&status)) && !is_sure
    }

    /// Unless the app has said otherwise.
    pub(crate) fn assume_background(&mut self) {
        self.request.about.background.get_or_insert(true);
    }

    /// A GET that nobody asked for, and that opens with a rush of text, is an answer replayed after a reload.
    pub(crate) fn mark_if_replayed(&mut self) {
        let request = &self.request;
        let is_unasked = !request.posted
            && request.input_delay.is_none()
            && request.stream_request.is_none()
            && !self.has_joined();
        let is_fetched = matches!(request.transport, Transport::Fetch | Transport::EventSource)
            && !request.url.contains('?');
        let Some(first) = self.output.first_token.filter(|first| *first < REPLAY_WITHIN_MS) else { return };
        let at_once: u32 =
            self.reads.iter().take_while(|read| read.at <= first + AT_ONCE_MS).map(|read| read.deltas).sum();
        if is_unasked && is_fetched && at_once >= REPLAYED_DELTAS {
            self.request.about.resumed.get_or_insert(true);
        }
    }

    /// The reader pressed Stop before the page had shown all that came.
    pub(crate) fn stopped_by_reader(&mut self) {
        let is_whole = self.outcome().0 == Outcome::Complete;
        if let Some((stop, _)) = self.stop.as_mut().filter(|_| is_whole) {
            *stop = Stop::Declared(Outcome::Aborted);
        }
    }
}
