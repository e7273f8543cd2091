//! Server-sent events: <https://html.spec.whatwg.org/multipage/server-sent-events.html#event-stream-interpretation>

use super::{Frame, Framer, Origin, Pending, Sink, is_json, is_line_end};
use crate::json::Json;

#[derive(Default)]
pub struct Sse {
    line: Pending,
    after_cr: bool,
    name: String,
    data: Pending,
    has_data: bool,
    /// From a comment `: t=<milliseconds>`, which stamps the next event.
    sent: Option<f64>,
    /// JSON outside any field. Gemini reports an error so.
    stray: Pending,
}

impl Sse {
    fn end_line(&mut self, sink: &mut dyn Sink) {
        let line = self.line.bytes.as_slice();
        if self.line.too_long {
            self.data.give_up();
            self.has_data = true;
        } else if line.is_empty() {
            self.dispatch(sink);
        } else if let Some(value) = field(line, b"data") {
            if std::mem::replace(&mut self.has_data, true) {
                self.data.extend(b"\n");
            }
            self.data.extend(value);
        } else if let Some(value) = field(line, b"event") {
            self.name.clear();
            self.name.push_str(&String::from_utf8_lossy(value));
        } else if let Some(comment) = field(line, b"") {
            if let Some(moment) = comment.strip_prefix(b"t=") {
                self.sent = Json::parse(&String::from_utf8_lossy(moment)).and_then(|json| json.number());
            }
        } else if line.starts_with(b"{") || !self.stray.is_empty() {
            self.stray.extend(line);
        }
        self.line.clear();
    }

    fn dispatch(&mut self, sink: &mut dyn Sink) {
        if self.data.too_long {
            self.sent = None;
            sink.skipped();
        } else if self.has_data {
            let sent = self.sent.take();
            sink.event(Frame { name: &self.name, data: &self.data.bytes, origin: Origin::Sse, sent });
        }
        if !self.stray.bytes.is_empty() {
            sink.event(Frame::unnamed(&self.stray.bytes, Origin::Stray));
        }
        self.name.clear();
        self.data.clear();
        self.stray.clear();
        self.has_data = false;
    }
}

impl Framer for Sse {
    fn push(&mut self, mut bytes: &[u8], sink: &mut dyn Sink) {
        while let Some((&first, rest)) = bytes.split_first() {
            let ends_crlf = std::mem::replace(&mut self.after_cr, first == b'\r') && first == b'\n';
            if is_line_end(first) {
                if !ends_crlf {
                    self.end_line(sink);
                }
                bytes = rest;
            } else {
                let length = bytes.iter().position(|&byte| is_line_end(byte)).unwrap_or(bytes.len());
                let (text, rest) = bytes.split_at(length);
                self.line.extend(text);
                bytes = rest;
            }
        }
    }

    /// The standard discards an unterminated event, but clients read one that is plainly whole.
    fn finish(&mut self, sink: &mut dyn Sink) {
        if !self.line.is_empty() {
            self.end_line(sink);
        }
        if self.has_data && self.data.bytes != b"[DONE]" && !is_json(&self.data.bytes) {
            self.data.give_up();
        }
        self.dispatch(sink);
    }

    fn mid_event(&self) -> bool {
        self.has_data || !self.line.is_empty() || !self.name.is_empty()
    }
}

/// The line's value, if it is this field.
fn field<'a>(line: &'a [u8], name: &[u8]) -> Option<&'a [u8]> {
    match line.strip_prefix(name)? {
        [b':', b' ', value @ ..] | [b':', value @ ..] | value @ [] => Some(value),
        _ => None,
    }
}
