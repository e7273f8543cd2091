//! Gives each event to the app's own reader or to the format that knows it, and decides when none will.

use super::format::{self, Event, Reader};
use super::framing::{Frame, Origin, Sink};
use super::reply::Reply;
use super::{CustomReader, Delta, Kind, Reading, error};
use crate::json::{Json, Surrogates};
use crate::record::{Format, Outcome};

/// Backends report progress and sources before the answer. A stream that opens with this many events of no
/// known format, heartbeats aside, is something else.
const MAX_UNKNOWN_EVENTS: u32 = 32;

pub struct Dispatch {
    pub reply: Reply,
    custom: Option<CustomReader>,
    readers: Vec<Box<dyn Reader>>,
    /// The reader whose format the body has. Until there is output, another may take its place:
    /// home-made streams borrow openings such as `{"type":"start"}`.
    current: Option<usize>,
    surrogates: Surrogates,
    known_events: u32,
    unknown_events: u32,
    /// Nothing has come but one JSON value that stands alone.
    lone_value: bool,
}

impl Dispatch {
    pub fn new(custom: Option<CustomReader>) -> Self {
        Self {
            reply: Reply::default(),
            custom,
            readers: format::readers(),
            current: None,
            surrogates: Surrogates::default(),
            known_events: 0,
            unknown_events: 0,
            lone_value: false,
        }
    }

    pub fn delta(&mut self, delta: Delta) {
        let outputs = self.reply.outputs;
        self.tell(delta);
        self.count_event(outputs);
    }

    pub fn close(&mut self, clean: bool) {
        let reply = &mut self.reply;
        if reply.facts.foreign {
            return;
        }
        // Text that a reader held back does not reopen a stream that has ended since.
        let ending = reply.facts.ending.take();
        let mut complete = true;
        if let Some(reader) = self.current.and_then(|index| self.readers.get_mut(index)) {
            reader.release(reply);
            complete = reader.complete_at_close(&reply.facts);
        }
        if let Some((at, text)) = reply.draft.take() {
            reply.output_at(at, Kind::Answer, &text);
        }
        reply.release_held();

        reply.facts.ending = ending;
        if let Some(message) = reply.setback.take() {
            reply.fail(&message);
        }
        let facts = &mut reply.facts;
        let mostly_unknown = self.unknown_events > 0 && self.unknown_events >= self.known_events;
        if mostly_unknown && reply.outputs == 0 && facts.ending.is_none() {
            self.foreign();
        } else if clean && facts.format.is_some() {
            facts.whole_reply |= self.lone_value && complete;
            if complete || facts.format == Some(Format::Custom) {
                facts.ending.get_or_insert(Outcome::Complete);
            }
        }
    }

    fn tell(&mut self, delta: Delta) {
        self.reply.facts.format = Some(Format::Custom);
        delta.tell(&mut self.reply);
    }

    /// Whether the app's own reader dealt with it.
    fn offer_to_app(&mut self, name: &str, data: &str) -> bool {
        let Some(custom) = &mut self.custom else { return false };
        match custom(Some(name).filter(|name| !name.is_empty()), data) {
            Reading::Delta(delta) => self.tell(delta),
            Reading::Metadata => {}
            Reading::Pass => return false,
        }
        true
    }

    fn read(&mut self, frame: &Frame, data: &str) {
        let mended;
        let parsed = match Json::parse(data) {
            None => {
                mended = self.surrogates.mend(data);
                Json::parse(&mended)
            }
            parsed => parsed,
        };
        let json = parsed.as_ref().unwrap_or(&Json::Null);
        let name = if frame.name == "message" { "" } else { frame.name };
        let event = Event { name, data, json, origin: frame.origin };
        let silent = self.reply.outputs == 0;
        let has_failed = |reply: &Reply| reply.facts.error.is_some() || reply.setback.is_some();
        let had_failed = has_failed(&self.reply);

        if silent && self.current.is_none() && self.custom.is_none() && json["jsonrpc"].exists() {
            self.foreign();
        } else if data.trim_ascii() == "[DONE]" {
            self.offer_to_formats(&event);
            self.reply.done();
        } else if frame.origin != Origin::Stray && self.offer_to_formats(&event) {
            self.known_events = self.known_events.saturating_add(1);
        } else if let Some(message) = error::declared(&event) {
            self.reply.fail(message);
        } else if !format::is_heartbeat(&event)
            && !self.readers.iter().any(|reader| reader.awaits_answer(&event))
        {
            // An event with a name of the app's own need not be JSON.
            let owes_json = name.is_empty() && self.current.is_some() || data.starts_with('{');
            if parsed.is_none() && owes_json && frame.origin != Origin::Stray {
                self.reply.skip_event();
            }
            if self.lone_value {
                self.reply.facts.explanation = error::implied(json).map(str::to_owned);
            }
            self.unknown_events = self.unknown_events.saturating_add(1);
            if silent && self.unknown_events >= MAX_UNKNOWN_EVENTS && self.custom.is_none() {
                self.foreign();
            }
        }
        if !had_failed && (has_failed(&self.reply) || self.lone_value) {
            self.reply.facts.error_code = error::code(&event);
        }
    }

    /// Whether a format knew it.
    fn offer_to_formats(&mut self, event: &Event) -> bool {
        let reply = &mut self.reply;
        let outputs = reply.outputs;
        if let Some(reader) = self.current.and_then(|index| self.readers.get_mut(index)) {
            if reader.read(event, reply) {
                return true;
            }
            if outputs > 0 && reader.format() != Format::Generic {
                return false;
            }
        }
        for (index, reader) in self.readers.iter_mut().enumerate() {
            if Some(index) != self.current && reader.read(event, reply) {
                if outputs == 0 || reply.outputs > outputs {
                    self.current = Some(index);
                    if reply.facts.format != Some(Format::Custom) {
                        reply.facts.format = Some(reader.format());
                    }
                }
                return true;
            }
        }
        false
    }

    fn count_event(&mut self, outputs_before: u64) {
        let reply = &mut self.reply;
        reply.decoded.events += 1;
        reply.decoded.deltas += u32::from(reply.outputs > outputs_before);
    }
}

impl Sink for Dispatch {
    fn set_moment(&mut self, at: f64) {
        self.reply.at = at;
    }

    fn event(&mut self, frame: Frame) {
        if self.reply.facts.foreign {
            return;
        }
        self.lone_value = frame.origin.opens_body();
        let (outputs, answer_chars) = (self.reply.outputs, self.reply.answer_chars);
        let data = String::from_utf8_lossy(frame.data);
        if frame.origin == Origin::Stray || !self.offer_to_app(frame.name, &data) {
            self.read(&frame, &data);
        }
        self.count_event(outputs);
        let reply = &mut self.reply;
        if let Some(sent) = frame.sent.or(reply.sent.take()) {
            reply.stamp(sent, answer_chars);
        }
        if frame.origin != Origin::Element {
            reply.facts.whole_reply = self.lone_value && reply.facts.ending.is_some();
        }
    }

    fn text(&mut self, text: &str) {
        if !self.offer_to_app("", text) {
            self.reply.facts.format.get_or_insert(Format::Text);
            self.reply.answer(text);
        }
    }

    fn skipped(&mut self) {
        self.reply.decoded.events += 1;
        self.reply.skip_event();
    }

    fn foreign(&mut self) {
        self.reply.facts.foreign = true;
        self.reply.facts.format = None;
    }
}
