//! Chooses the framing from a body's first bytes. The content type only settles what they leave open: prose is
//! served as events, and events as plain text.

use super::amazon::{Amazon, PRELUDE_BYTES};
use super::look::{LOOKAHEAD_BYTES, Look};
use super::sse::Sse;
use super::text::Text;
use super::values::Values;
use super::{Frame, Framer, Sink, is_json};

const BOM: &[u8] = b"\xef\xbb\xbf";
/// Bounds what is kept of a first JSON value, or of white space sent to keep a connection open.
const MAX_HELD_BYTES: usize = 64 << 10;
/// A model that writes JSON as plain text is slow to close it, and sends it in many reads. An event is not.
const TRICKLE_MS: f64 = 300.0;
const TRICKLE_READS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum Declared {
    Events,
    Lines,
    Json,
    Media,
    Other,
}

#[derive(Clone, Copy)]
enum Framing {
    Sse,
    Lines,
    Values,
    Amazon,
    Text,
    Foreign,
}

pub struct Opening {
    declared: Declared,
    /// The app reads the events itself, so lines need not be JSON.
    has_reader: bool,
    held: Vec<u8>,
    /// Each held read's moment, and where it ends.
    reads: Vec<(f64, usize)>,
    /// The length of the byte order mark, and that of it and the white space after it.
    mark: usize,
    blank: usize,
    /// Finds the end of a first JSON value, and how much of `held` it has seen.
    values: Values,
    probed: usize,
}

impl Opening {
    pub fn new(content_type: &str, has_reader: bool) -> Self {
        let content_type = content_type.to_ascii_lowercase();
        let says = |words: &[&str]| words.iter().any(|&word| content_type.contains(word));
        let declared = if says(&["event-stream"]) {
            Declared::Events
        } else if says(&["ndjson", "jsonl", "json-seq", "stream+json"]) {
            Declared::Lines
        } else if says(&["json"]) {
            Declared::Json
        } else if says(&["image/", "audio/", "video/", "font/", "proto", "pdf", "zip", "wasm"])
            || says(&["text/x-component"]) && !has_reader
        {
            Declared::Media
        } else {
            Declared::Other
        };
        Self {
            declared,
            has_reader,
            held: Vec::new(),
            reads: Vec::new(),
            mark: 0,
            blank: 0,
            values: Values::any(),
            probed: 0,
        }
    }

    /// Once the framing is clear, returns its framer, which has then read everything so far.
    pub fn push(&mut self, bytes: &[u8], at: f64, sink: &mut dyn Sink) -> Option<Box<dyn Framer>> {
        if self.blank == self.held.len() && self.blank >= MAX_HELD_BYTES {
            self.held.clear();
            self.reads.clear();
            (self.mark, self.blank) = (0, 0);
        }
        self.held.extend_from_slice(bytes);
        if !bytes.is_empty() {
            self.reads.push((at, self.held.len()));
        }
        let framing = self.choose(false)?;
        self.replay(framing, sink)
    }

    pub fn finish(&mut self, sink: &mut dyn Sink) -> Option<Box<dyn Framer>> {
        let framing = self.choose(true)?;
        self.replay(framing, sink)
    }

    pub fn mid_event(&self) -> bool {
        self.declared != Declared::Other && self.blank < self.held.len()
    }

    fn choose(&mut self, ended: bool) -> Option<Framing> {
        if self.held.starts_with(BOM) {
            self.mark = BOM.len();
        } else if BOM.starts_with(&self.held) {
            return None;
        }
        let start = self.held.get(self.blank.max(self.mark)..)?.trim_ascii_start();
        self.blank = self.held.len() - start.len();
        let head = start.get(..LOOKAHEAD_BYTES).unwrap_or(start);
        let look = Look { head, more: !ended && head.len() < LOOKAHEAD_BYTES };

        Some(match (head.first()?, self.declared) {
            (_, Declared::Media) => Framing::Foreign,
            // The name of a frame's first header begins with a colon.
            (0, _) if *head.get(PRELUDE_BYTES + 1)? == b':' => Framing::Amazon,
            (0x1e, _) | (b'{' | b'[' | b'"', Declared::Lines) => Framing::Lines,
            (..=0x08, _) => Framing::Foreign,
            (b'{' | b'[', Declared::Json) => Framing::Values,
            (b'{' | b'[', _) if look.opens_object()? => self.probe_value(ended)?,
            _ if look.opens_field()? && (self.declared == Declared::Events || look.is_sse()?) => Framing::Sse,
            _ if look.opens_coded_line()? => Framing::Lines,
            (_, Declared::Events) if look.opens_unknown_field()? => Framing::Sse,
            _ if look.opens_message_line()? => Framing::Sse,
            _ if look.opens_document()? => Framing::Foreign,
            (_, Declared::Lines) if self.has_reader => Framing::Lines,
            (_, Declared::Json) if look.opens_scalar()? => Framing::Foreign,
            _ => Framing::Text,
        })
    }

    /// Tells JSON events from an answer that is itself JSON, or only begins like it.
    fn probe_value(&mut self, ended: bool) -> Option<Framing> {
        let mut first = FirstValue::default();
        self.values.push(self.held.get(self.probed.max(self.blank)..)?, &mut first);
        self.probed = self.held.len();
        let since_start = self.reads.get(self.reads.partition_point(|&(_, end)| end <= self.blank)..)?;
        let trickles = since_start.len() >= TRICKLE_READS
            && since_start.last()?.0 - since_start.first()?.0 >= TRICKLE_MS
            && self.held.len() - self.blank < since_start.len() * LOOKAHEAD_BYTES;
        match first.is_json {
            Some(true) => Some(Framing::Values),
            Some(false) => Some(Framing::Text),
            None if trickles || ended && self.declared == Declared::Other => Some(Framing::Text),
            None => (ended || self.held.len() > MAX_HELD_BYTES).then_some(Framing::Values),
        }
    }

    fn replay(&self, framing: Framing, sink: &mut dyn Sink) -> Option<Box<dyn Framer>> {
        let (mut framer, mut from): (Box<dyn Framer>, _) = match framing {
            Framing::Sse => (Box::<Sse>::default(), self.blank),
            Framing::Lines => (Box::new(Values::lines()), self.blank),
            Framing::Values => (Box::new(Values::any()), self.blank),
            Framing::Amazon => (Box::<Amazon>::default(), self.blank),
            Framing::Text => (Box::<Text>::default(), self.mark),
            Framing::Foreign => {
                sink.foreign();
                return None;
            }
        };
        for &(at, end) in &self.reads {
            if let Some(bytes) = self.held.get(from..end) {
                sink.set_moment(at);
                framer.push(bytes, sink);
                from = end;
            }
        }
        Some(framer)
    }
}

#[derive(Default)]
struct FirstValue {
    is_json: Option<bool>,
}

impl Sink for FirstValue {
    fn event(&mut self, frame: Frame) {
        self.is_json.get_or_insert_with(|| is_json(frame.data));
    }

    fn set_moment(&mut self, _at: f64) {}
    fn text(&mut self, _text: &str) {}
    fn skipped(&mut self) {}
    fn foreign(&mut self) {}
}
