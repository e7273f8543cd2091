//! JSON values one after another: on lines, run together, in an array, or one alone.
//! A line that does not open with a bracket is an event too.

use super::{Frame, Framer, Origin, Pending, Sink, is_line_end};

/// Begins each record of `application/json-seq` (RFC 7464).
const RECORD_SEPARATOR: u8 = 0x1e;

pub struct Values {
    /// That of the next event.
    origin: Origin,
    /// The body is known to hold a value a line, so a broken value ends with its line.
    by_line: bool,
    pending: Pending,
    scan: Option<Scan>,
}

/// How far a value has got.
#[derive(Default)]
struct Scan {
    bare: bool,
    depth: usize,
    in_string: bool,
    escaped: bool,
    has_string: bool,
    multi_line: bool,
}

impl Values {
    pub fn lines() -> Self {
        Self { origin: Origin::FirstLine, by_line: true, ..Self::any() }
    }

    pub fn any() -> Self {
        Self { origin: Origin::Body, by_line: false, pending: Pending::default(), scan: None }
    }

    /// Whether this byte, met between values, begins one.
    fn begins_value(&mut self, byte: u8) -> bool {
        match byte {
            b'[' if self.origin == Origin::Body => {
                self.origin = Origin::Element;
                false
            }
            b',' | b']' => self.origin != Origin::Element,
            _ => !byte.is_ascii_whitespace() && byte != RECORD_SEPARATOR,
        }
    }

    fn emit(&mut self, sink: &mut dyn Sink) {
        let Some(scan) = self.scan.take() else { return };
        if self.pending.too_long {
            sink.skipped();
        } else {
            let origin = if scan.bare && self.origin.opens_body() { Origin::Line } else { self.origin };
            sink.event(Frame::unnamed(&self.pending.bytes, origin));
        }
        self.pending.clear();
        if self.origin.opens_body() {
            self.origin = Origin::Line;
            self.by_line |= !scan.multi_line;
        }
    }
}

impl Scan {
    /// How many of these bytes complete the value, if they do.
    fn length(&mut self, bytes: &[u8], by_line: bool) -> Option<usize> {
        for (index, &byte) in bytes.iter().enumerate() {
            if is_line_end(byte) {
                // An indented value, such as an error among lines, breaks its line before its first key.
                self.multi_line |= !by_line || !self.has_string;
                if self.bare || self.in_string || !self.multi_line {
                    return Some(index);
                }
            } else if self.in_string {
                self.in_string = self.escaped || byte != b'"';
                self.escaped = !self.escaped && byte == b'\\';
            } else if !self.bare {
                match byte {
                    b'"' => (self.in_string, self.has_string) = (true, true),
                    // No indented value has a second brace where its first key should be.
                    b'{' if by_line && self.multi_line && !self.has_string => return Some(index),
                    b'{' | b'[' => self.depth = self.depth.saturating_add(1),
                    b'}' | b']' if self.depth <= 1 => return Some(index + 1),
                    b'}' | b']' => self.depth -= 1,
                    _ => {}
                }
            }
        }
        None
    }
}

impl Framer for Values {
    fn push(&mut self, mut bytes: &[u8], sink: &mut dyn Sink) {
        while let Some((&first, rest)) = bytes.split_first() {
            if self.scan.is_none() && !self.begins_value(first) {
                bytes = rest;
                continue;
            }
            let scan =
                self.scan.get_or_insert(Scan { bare: !matches!(first, b'{' | b'['), ..Scan::default() });
            let length = scan.length(bytes, self.by_line);
            let (value, rest) = bytes.split_at(length.unwrap_or(bytes.len()));
            self.pending.extend(value);
            if length.is_some() {
                self.emit(sink);
            }
            bytes = rest;
        }
    }

    fn finish(&mut self, sink: &mut dyn Sink) {
        self.emit(sink);
    }

    fn mid_event(&self) -> bool {
        self.scan.is_some()
    }
}
