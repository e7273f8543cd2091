//! Cuts bytes into events. Every framer looks at a byte once, and keeps at most one event.

mod amazon;
mod look;
mod opening;
mod sse;
mod text;
mod values;

pub use opening::Opening;

/// Above any real event: the largest hold a generated image in base64, of a few megabytes.
const MAX_EVENT_BYTES: usize = 16 << 20;

/// Where in the body an event stood.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Sse,
    /// Among server-sent events, but in no field.
    Stray,
    /// A JSON value that opens the body, and may be all of it.
    Body,
    /// The same, in a body that is served as lines.
    FirstLine,
    Line,
    /// In an array that is the whole body.
    Element,
    Amazon,
}

impl Origin {
    pub fn opens_body(self) -> bool {
        matches!(self, Self::Body | Self::FirstLine)
    }
}

pub struct Frame<'a> {
    /// Empty if it has none.
    pub name: &'a str,
    pub data: &'a [u8],
    pub origin: Origin,
    /// The server's timestamp, if the framing carries one.
    pub sent: Option<f64>,
}

impl<'a> Frame<'a> {
    fn unnamed(data: &'a [u8], origin: Origin) -> Self {
        Self { name: "", data, origin, sent: None }
    }
}

pub trait Sink {
    /// What follows arrived at this moment.
    fn set_moment(&mut self, at: f64);
    fn event(&mut self, frame: Frame);
    /// Text of a body that has no framing.
    fn text(&mut self, text: &str);
    /// An event was past the limit, or its framing broken.
    fn skipped(&mut self);
    /// The body is neither text nor events.
    fn foreign(&mut self);
}

pub trait Framer {
    fn push(&mut self, bytes: &[u8], sink: &mut dyn Sink);
    /// The body has closed cleanly.
    fn finish(&mut self, sink: &mut dyn Sink);
    fn mid_event(&self) -> bool;
}

/// The bytes of one event, which are let go once they pass the limit.
#[derive(Default)]
struct Pending {
    bytes: Vec<u8>,
    too_long: bool,
}

impl Pending {
    /// Room that is kept between events, so that usual ones allocate nothing.
    const KEPT_BYTES: usize = 64 << 10;

    fn extend(&mut self, bytes: &[u8]) {
        let length = self.bytes.len() + bytes.len();
        if length > MAX_EVENT_BYTES {
            self.give_up();
        } else if !self.too_long {
            // Doubling from an odd size would overshoot the limit by up to as much again.
            self.bytes.reserve_exact(length.next_power_of_two() - self.bytes.len());
            self.bytes.extend_from_slice(bytes);
        }
    }

    fn give_up(&mut self) {
        *self = Self { bytes: Vec::new(), too_long: true };
    }

    fn is_empty(&self) -> bool {
        self.bytes.is_empty() && !self.too_long
    }

    fn clear(&mut self) {
        if self.bytes.capacity() > Self::KEPT_BYTES {
            self.bytes = Vec::new();
        }
        self.bytes.clear();
        self.too_long = false;
    }
}

fn is_line_end(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

fn is_json(bytes: &[u8]) -> bool {
    crate::json::Json::parse(&String::from_utf8_lossy(bytes)).is_some()
}
