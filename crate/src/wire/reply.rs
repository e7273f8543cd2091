//! The reply so far. Formats say what they read; the rules that hold for all of them are here.

use super::error::UNEXPLAINED;
use super::shape::Shape;
use super::think::append;
use super::{Decoded, Facts, Kind, Passages, Usage};
use crate::record::{Outcome, Point, ServerTimings};

/// Ids, model names and finish reasons go into every record. A Bedrock ARN, the longest, has about 120 bytes.
const MAX_NAME_BYTES: usize = 256;
/// A server's timing of more than a day is in some other unit.
const MAX_SERVER_MS: f64 = 86_400_000.0;
/// A point for each token of the longest answers, in 2 MB.
const MAX_WRITTEN: usize = 1 << 17;

#[derive(Default)]
pub struct Reply {
    pub facts: Facts,
    /// When the bytes being read arrived.
    pub at: f64,
    /// The server's timestamp of the event being read.
    pub sent: Option<f64>,
    /// What has been read since `take`.
    pub decoded: Decoded,
    /// How often output was given, held back or not.
    pub outputs: u64,
    pub passages: Passages,
    pub shape: Shape,
    /// A text, with its moment, that is the answer only if no other output follows.
    pub draft: Option<(f64, String)>,
    /// An error that the run may get over. It ends the answer only if no answer text follows.
    pub setback: Option<String>,
    /// The timestamp of the first event with output of any kind.
    pub first_output_sent: Option<f64>,
    is_refusal: bool,
    /// The stream has opened as its format does, so it owes that format's ending.
    is_open: bool,
    /// Of the answer as the stream spells it, inline reasoning included.
    pub answer_chars: usize,
    /// The timestamp of each event that added to those characters, and their number after it.
    pub written: Vec<Point>,
    streamed_bytes: usize,
    reasoning_bytes: usize,
    hides_output: bool,
    usage: Usage,
    earlier_calls: Usage,
}

impl Reply {
    pub fn answer(&mut self, text: &str) {
        if !text.is_empty() {
            self.note_output();
            self.setback = None;
            self.shape.push(text);
            self.answer_chars = self.answer_chars.saturating_add(text.chars().count());
            let pieces = &mut self.decoded.pieces;
            self.passages.enter(&self.facts.model, pieces).think.push(text, self.at, pieces);
        }
    }

    /// Answer text by which the model declines to answer.
    pub fn refusal(&mut self, text: &str) {
        self.is_refusal |= !text.is_empty();
        self.answer(text);
    }

    /// Says whose answer text follows, and in which message.
    pub fn speaker(&mut self, name: &str, message: &str, is_subagent: bool) {
        let speaker = &mut self.passages.speaker;
        name[..name.floor_char_boundary(MAX_NAME_BYTES)].clone_into(&mut speaker.name);
        message[..message.floor_char_boundary(MAX_NAME_BYTES)].clone_into(&mut speaker.message);
        speaker.is_subagent = is_subagent;
    }

    /// The speaker's message has ended, so one that has the same id is another.
    pub fn end_message(&mut self) {
        let Passages { all, speaker, .. } = &mut self.passages;
        for passage in all.iter_mut().filter(|passage| passage.speaker.message == speaker.message) {
            passage.speaker.message.clear();
        }
    }

    /// Sets the point that `retract` goes back to.
    pub fn mark(&mut self) {
        self.passages.mark(&mut self.decoded.pieces);
    }

    /// The stream takes back its output since the mark.
    pub fn retract(&mut self) {
        self.passages.retract(&mut self.decoded.pieces);
    }

    /// Takes what is new in the whole answer so far.
    pub fn answer_so_far(&mut self, text: &str) {
        self.answer(after_chars(text, self.answer_chars));
    }

    pub fn reasoning(&mut self, text: &str) {
        self.output(Kind::Reasoning, text);
    }

    /// The start of a call that the app is to run.
    pub fn tool_call(&mut self, name: &str) {
        self.tool(Kind::ToolCall, name);
    }

    /// The start of a call of either kind. Its arguments follow through `output`.
    pub fn tool(&mut self, kind: Kind, name: &str) {
        self.facts.tool_calls = self.facts.tool_calls.saturating_add(u32::from(kind == Kind::ToolCall));
        self.add(kind, name);
    }

    pub fn output(&mut self, kind: Kind, text: &str) {
        match kind {
            Kind::Answer => self.answer(text),
            _ if text.is_empty() => {}
            _ => self.add(kind, text),
        }
    }

    /// Output that was held back, under the moment when it came.
    pub fn output_at(&mut self, at: f64, kind: Kind, text: &str) {
        let now = std::mem::replace(&mut self.at, at);
        self.output(kind, text);
        self.at = now;
    }

    /// The provider counts output that it does not stream.
    pub fn hides_output(&mut self) {
        self.hides_output = true;
    }

    pub fn other_choice(&mut self) {
        self.facts.other_choices = true;
        self.hides_output();
    }

    pub fn id(&mut self, id: Option<&str>) {
        if self.facts.id.is_none() {
            set_name(&mut self.facts.id, id);
        }
    }

    pub fn model(&mut self, model: Option<&str>) {
        set_name(&mut self.facts.model, model);
    }

    pub fn finish_reason(&mut self, reason: Option<&str>) {
        // OpenAI ends a refusal as it ends any answer.
        let is_refused = self.is_refusal && matches!(reason, Some("stop" | "completed"));
        set_name(&mut self.facts.finish_reason, if is_refused { Some("refusal") } else { reason });
    }

    /// The totals of the current model call. Each replaces the one before.
    pub fn usage(&mut self, usage: Usage) {
        self.usage = usage.or(self.usage);
    }

    /// Totals that stand only where the model call reports none of its own.
    pub fn usage_if_unreported(&mut self, usage: Usage) {
        self.usage = self.usage.or(usage);
    }

    /// Another model call begins in the same response, so its usage adds to that of the earlier ones.
    pub fn next_call(&mut self) {
        self.earlier_calls = self.earlier_calls.plus(std::mem::take(&mut self.usage));
        self.reopen();
    }

    /// The server's own timings in milliseconds, and the tokens that it generated in `decode`.
    pub fn timings(
        &mut self,
        load: Option<f64>,
        prefill: Option<f64>,
        decode: Option<f64>,
        tokens: Option<f64>,
    ) {
        let [load_ms, prefill_ms, decode_ms] =
            [load, prefill, decode].map(|ms| ms.filter(|ms| (0.0..MAX_SERVER_MS).contains(ms)));
        if load_ms.or(prefill_ms).or(decode_ms).is_some() {
            let rate = tokens.zip(decode_ms).map(|(tokens, ms)| tokens * 1000.0 / ms);
            let decode_tps = rate.filter(|rate| rate.is_finite() && *rate > 0.0);
            self.facts.server = Some(ServerTimings { load_ms, prefill_ms, decode_ms, decode_tps });
        }
    }

    pub fn open(&mut self) {
        self.is_open = true;
    }

    /// `[DONE]` says only that the server has stopped writing. SDKs add it to a stream that was cut short too.
    pub fn done(&mut self) {
        let is_cut = self.is_open && self.facts.ending.is_none() && self.facts.finish_reason.is_none();
        self.end(if is_cut { Outcome::Truncated } else { Outcome::Complete });
    }

    /// An ending, with the stream's own word for how it went.
    pub fn finish(&mut self, reason: Option<&str>) {
        self.finish_reason(reason);
        self.end_as(reason.unwrap_or(""));
    }

    pub fn end_as(&mut self, status: &str) {
        match status {
            "abort" | "aborted" | "cancelled" | "canceled" | "rollback" => self.end(Outcome::Aborted),
            "interrupted" | "insufficient_system_resource" => self.end(Outcome::Truncated),
            "timeout" => self.fail("The run timed out"),
            "error" | "failed" => self.fail(UNEXPLAINED),
            _ => self.complete(),
        }
    }

    pub fn complete(&mut self) {
        self.end(Outcome::Complete);
    }

    /// An end marker that follows an error or a stop does not undo it.
    pub fn end(&mut self, outcome: Outcome) {
        self.reopen();
        self.facts.ending.get_or_insert(outcome);
    }

    pub fn fail(&mut self, message: &str) {
        self.facts.error.get_or_insert_with(|| message.to_owned());
        self.end(Outcome::Error);
    }

    /// The event that was just read has a timestamp. `chars_before` is `answer_chars` as it was before that event.
    pub fn stamp(&mut self, sent: f64, chars_before: usize) {
        self.decoded.sent.push(sent);
        self.first_output_sent = self.first_output_sent.or((self.outputs > 0).then_some(sent));
        if self.answer_chars > chars_before && self.written.len() < MAX_WRITTEN {
            self.written.push((sent, self.answer_chars as u32));
        }
    }

    pub fn skip_event(&mut self) {
        self.facts.skipped_events = self.facts.skipped_events.saturating_add(1);
    }

    pub fn release_held(&mut self) {
        self.passages.release(&mut self.decoded.pieces);
    }

    /// Hands over what has been read, and brings the facts up to date.
    pub fn take(&mut self) -> Decoded {
        if self.facts.ending.is_some() {
            self.release_held();
        }
        self.passages.hand_over(&mut self.decoded.pieces);
        for piece in &self.decoded.pieces {
            self.streamed_bytes = self.streamed_bytes.saturating_add(piece.text.len());
            if piece.kind == Kind::Reasoning {
                self.reasoning_bytes = self.reasoning_bytes.saturating_add(piece.text.len());
            }
        }
        let usage = self.earlier_calls.plus(self.usage).credible(self.streamed_bytes);
        self.facts.usage = usage;
        // No token is shorter than a byte.
        self.facts.unstreamed_output =
            self.hides_output || usage.reasoning.is_some_and(|tokens| tokens as usize > self.reasoning_bytes);
        std::mem::take(&mut self.decoded)
    }

    fn add(&mut self, kind: Kind, text: &str) {
        self.note_output();
        self.release_held();
        append(&mut self.decoded.pieces, self.at, kind, text);
    }

    fn note_output(&mut self) {
        self.outputs += 1;
        self.draft = None;
        self.reopen();
    }

    /// A backend that runs tools may relay several model calls, each with its own ending.
    fn reopen(&mut self) {
        self.facts.ending.take_if(|ending| matches!(ending, Outcome::Complete));
    }
}

/// What follows the first `count` characters.
pub fn after_chars(text: &str, count: usize) -> &str {
    let mut chars = text.chars();
    if count > 0 {
        chars.nth(count - 1);
    }
    chars.as_str()
}

fn set_name(slot: &mut Option<String>, name: Option<&str>) {
    if name.is_some_and(|name| (1..=MAX_NAME_BYTES).contains(&name.len())) && slot.as_deref() != name {
        *slot = name.map(str::to_owned);
    }
}
