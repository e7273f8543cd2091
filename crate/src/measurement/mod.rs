//! One request, from its start to its record. It is handed bytes and moments, and reads no clock.

mod about;
mod assemble;
mod concurrency;
mod figures;
mod from_screen;
mod output;
mod private;
mod recognition;
mod role;
mod speakers;
mod tasks;
mod transcript;
mod verdict;
mod words;

pub use crate::metrics::Counted;
pub use about::About;
pub(crate) use about::labels_from_json;
pub use assemble::{Context, Screen, Settings};
pub use concurrency::most_at_once;
pub use tasks::Tasks;

use crate::record::{Outcome, TraceContext, Transport};
use crate::request::Asked;
use crate::trace::{Clues, Hints, Read, Stamp};
use crate::wire::{CustomReader, Decoded, Decoder, Delta, Piece};
use output::{MOST_ENTRIES, Output};

/// Where providers and gateways put the id of a response whose body has none.
const ID_HEADERS: [&str; 4] = ["x-request-id", "request-id", "x-amzn-requestid", "apim-request-id"];

/// Keys that only a request to a model has. A `message` or a `text` may be for anyone.
const PROMPT_FIELDS: [&str; 4] = ["\"prompt\"", "\"input", "\"messages\"", "\"contents\""];

/// What is known when a request is made. Every moment here and below is in milliseconds since the
/// request that asked for the answer.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub url: String,
    pub transport: Transport,
    /// The answer was asked for by a POST.
    pub posted: bool,
    /// The app asked for it to be measured.
    pub matched: bool,
    pub about: About,
    pub input_delay: Option<f64>,
    /// When the request for a job's stream was made.
    pub stream_request: Option<f64>,
}

/// How a response stopped coming.
#[derive(Clone, Debug, PartialEq)]
pub enum Stop {
    Closed,
    /// With the browser's message.
    Failed(String),
    Aborted,
    /// The app said how its own answer ended.
    Declared(Outcome),
}

/// Where in its connection an answer stands.
#[derive(Clone, Copy, PartialEq)]
enum Start {
    /// It is the response's beginning.
    Response,
    /// It comes later on an open connection, for a request that was seen.
    Asked,
    /// The same with no such request, so that its zero is only its own first event.
    Unasked,
}

pub struct Measurement {
    request: Request,
    start: Start,
    basis: from_screen::Basis,
    /// The page's path, as it is.
    page: Option<String>,
    /// What the `page` option calls it.
    page_name: Option<String>,
    pub(crate) trace_context: Option<TraceContext>,
    pub(crate) clues: Clues,
    asked: Asked,
    has_body: bool,
    has_prompt_field: bool,
    /// A body in which no prompt was found. Any part of it may be one.
    opaque_body: String,
    decoder: Decoder,
    /// Waits here for the content type.
    custom: Option<CustomReader>,
    status: Option<u16>,
    headers_at: Option<f64>,
    hints: Hints,
    header_id: Option<String>,
    output: Output,
    said: Vec<speakers::Said>,
    reads: Vec<Read>,
    stamps: Vec<Stamp>,
    /// From this moment reads kept the app's pace, not the network's.
    held_since: Option<f64>,
    stop: Option<(Stop, f64)>,
}

impl Measurement {
    pub fn new(request: Request, custom: Option<CustomReader>) -> Self {
        let (decoder, custom) = match request.transport {
            // These have no headers to wait for.
            Transport::Stream | Transport::Manual => (Decoder::new("text/plain", custom), None),
            _ => (Decoder::new("", None), custom),
        };
        Self {
            start: Start::Response,
            basis: from_screen::Basis::Format,
            page: None,
            page_name: None,
            trace_context: None,
            clues: Clues { input_delay_ms: request.input_delay, ..Clues::default() },
            request,
            asked: Asked::default(),
            has_body: false,
            has_prompt_field: false,
            opaque_body: String::new(),
            decoder,
            custom,
            status: None,
            headers_at: None,
            hints: Hints::default(),
            header_id: None,
            output: Output::default(),
            said: Vec::new(),
            reads: Vec::new(),
            stamps: Vec::new(),
            held_since: None,
            stop: None,
        }
    }

    /// Reads the model and the prompt. It is apart from `new` so that it can wait until the request has left.
    pub fn read_request(&mut self, body: Option<&str>) {
        self.asked = Asked::read(&self.request.url, body);
        self.has_body = body.is_some();
        self.has_prompt_field =
            self.asked.prompt.is_some() && PROMPT_FIELDS.iter().any(|key| body.unwrap_or("").contains(key));
        if self.prompt().is_none() {
            self.opaque_body = body.unwrap_or("").into();
        }
    }

    pub fn headers(&mut self, at: f64, status: u16, header: &dyn Fn(&str) -> Option<String>) {
        self.headers_at = Some(at);
        // An opaque response hides its status behind a zero.
        self.status = Some(status).filter(|&status| status > 0);
        self.hints = Hints::read(header);
        self.clues.read_headers(header);
        self.header_id = ID_HEADERS.into_iter().find_map(header);
        let custom = self.custom.take().filter(|_| !self.refused());
        self.decoder = Decoder::new(self.hints.content_type.as_deref().unwrap_or(""), custom);
    }

    /// In place of [`Self::headers`], on a connection that was open before this answer was asked for.
    pub(crate) fn join(&mut self, is_asked: bool, status: u16, header: &dyn Fn(&str) -> Option<String>) {
        // With no headers there was nothing to wait for, and the decoder is ready.
        if self.custom.is_some() || header("content-type").is_some() {
            self.headers(0.0, status, header);
        }
        (self.headers_at, self.header_id) = (None, None);
        self.start = if is_asked { Start::Asked } else { Start::Unasked };
    }

    pub(crate) fn set_page(&mut self, path: Option<&str>, name: Option<&str>) {
        (self.page, self.page_name) = (path.map(str::to_owned), name.map(str::to_owned));
    }

    /// Takes a piece of the body, and returns the output that it held.
    pub fn read(&mut self, at: f64, bytes: &[u8]) -> Vec<Piece> {
        let decoded = self.decoder.push(bytes, at);
        self.note(at, bytes.len(), decoded)
    }

    /// Takes output that the app has decoded itself.
    pub fn delta(&mut self, at: f64, delta: Delta) -> Vec<Piece> {
        let decoded = self.decoder.push_delta(delta, at);
        self.note(at, 0, decoded)
    }

    /// The app has left so much unread that streamgauge stops reading ahead.
    pub fn backpressure(&mut self, at: f64) {
        self.held_since = self.held_since.or(Some(at));
    }

    /// Ends the network's part, and returns any output that was held back until now.
    pub fn stop(&mut self, at: f64, stop: Stop) -> Vec<Piece> {
        let mut decoded =
            self.decoder.finish(matches!(stop, Stop::Closed | Stop::Declared(Outcome::Complete)));
        let late = self.take(at, &mut decoded);
        if let Some(last) = self.reads.last_mut() {
            last.events += late.events;
            last.deltas += late.deltas;
            last.answer_chars += late.answer_chars;
            last.other_chars += late.other_chars;
        }
        self.clues.closed_by_page = stop == Stop::Aborted;
        self.stop = Some((stop, at));
        decoded.pieces
    }

    fn note(&mut self, at: f64, bytes: usize, mut decoded: Decoded) -> Vec<Piece> {
        let read = Read { bytes: bytes as u32, ..self.take(at, &mut decoded) };
        if self.reads.len() < MOST_ENTRIES {
            self.reads.push(read);
        }
        decoded.pieces
    }

    fn take(&mut self, at: f64, decoded: &mut Decoded) -> Read {
        let Decoded { events, deltas, mid_event, .. } = *decoded;
        let mut read = Read { at, events, deltas, mid_event, ..Read::default() };
        if self.refused() {
            // The text of an error page is no answer.
            decoded.pieces.clear();
        }
        for (index, piece) in decoded.pieces.iter_mut().enumerate() {
            let chars = self.output.take(piece);
            self.note_said(index, piece, chars);
            match piece.kind {
                crate::wire::Kind::Answer => read.answer_chars += chars,
                _ => read.other_chars += chars,
            }
        }
        let room = MOST_ENTRIES - self.stamps.len();
        self.stamps.extend(decoded.sent.iter().take(room).map(|&sent| Stamp { arrived: at, sent }));
        read
    }

    pub(crate) fn refused(&self) -> bool {
        self.status.is_some_and(|status| status >= 400)
    }

    pub fn request(&self) -> &Request {
        &self.request
    }

    pub fn prompt(&self) -> Option<&str> {
        self.request.about.prompt.as_deref().or(self.asked.prompt.as_deref())
    }

    pub fn awaits_response(&self) -> bool {
        self.headers_at.is_none()
    }

    pub(crate) fn headers_at(&self) -> Option<f64> {
        self.headers_at
    }

    pub(crate) fn has_joined(&self) -> bool {
        self.start != Start::Response
    }

    pub(crate) fn knows_zero(&self) -> bool {
        self.start != Start::Unasked
    }

    pub(crate) fn has_output(&self) -> bool {
        self.output.first_token.is_some()
    }

    /// Has the answer's words counted again, if it is in a script that needs a dictionary.
    pub(crate) fn recount_words(&mut self, count: fn(&str) -> Option<u32>) {
        let answer = &mut self.output.answer;
        if answer.words.is_rough && answer.is_whole() {
            answer.words.count = count(&answer.text).unwrap_or(answer.words.count);
        }
    }

    pub(crate) fn bytes_read(&self) -> f64 {
        self.reads.iter().map(|read| f64::from(read.bytes)).sum()
    }

    /// When the network ended.
    pub fn stopped_at(&self) -> Option<f64> {
        self.stop.as_ref().map(|stop| stop.1)
    }

    /// The answer and the rest of the output, for a tokenizer. `None` if there is none, or too much to keep.
    pub fn texts(&self) -> Option<(&str, String)> {
        let Output { answer, reasoning, tools, first_token, .. } = &self.output;
        (first_token.is_some() && answer.is_whole() && reasoning.is_whole() && tools.is_whole())
            .then(|| (answer.text.as_str(), [reasoning.text.as_str(), &tools.text].concat()))
    }
}
