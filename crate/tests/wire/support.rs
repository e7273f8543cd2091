use serde_json::{Value, json};
use streamgauge::wire::{Decoded, Decoder, Facts, Kind, Piece};

pub const SSE: &str = "text/event-stream";
pub const LINES: &str = "application/x-ndjson";
pub const JSON: &str = "application/json";
pub const PLAIN: &str = "text/plain; charset=utf-8";

/// Everything that a body gave.
#[derive(Debug, Default)]
pub struct Heard {
    pub pieces: Vec<Piece>,
    pub events: u32,
    pub deltas: u32,
    pub sent: Vec<f64>,
    pub facts: Facts,
}

impl Heard {
    fn add(&mut self, decoded: Decoded) {
        self.pieces.extend(decoded.pieces);
        self.events += decoded.events;
        self.deltas += decoded.deltas;
        self.sent.extend(decoded.sent);
    }

    pub fn text(&self, kind: Kind) -> String {
        self.pieces.iter().filter(|piece| piece.kind == kind).map(|piece| piece.text.as_str()).collect()
    }

    pub fn answer(&self) -> String {
        self.text(Kind::Answer)
    }

    /// All that must not depend on where the body was cut.
    pub fn essence(&self) -> impl PartialEq + std::fmt::Debug + use<> {
        let texts =
            [Kind::Answer, Kind::Reasoning, Kind::ToolCall, Kind::ProviderTool].map(|kind| self.text(kind));
        (texts, self.events, self.deltas, self.sent.clone(), self.facts.clone())
    }

    /// The facts under the names that the record gives them.
    pub fn record(&self) -> Value {
        let facts = &self.facts;
        json!({
            "format": facts.format,
            "outcome": facts.ending.as_ref().map_or("truncated", |ending| ending.as_str()),
            "streamed": !facts.whole_reply,
            "resumed": facts.resumed,
            "request_id": facts.id,
            "model": facts.model,
            "finish_reason": facts.finish_reason,
            "error": facts.error,
            "input_tokens": facts.usage.input,
            "cached_tokens": facts.usage.cached,
            "output_tokens": facts.usage.output,
            "reasoning_tokens": facts.usage.reasoning,
            "tool_calls": facts.tool_calls,
            "skipped_events": facts.skipped_events,
            "server": facts.server,
        })
    }
}

/// Feeds reads 1 ms apart from 0, then closes.
pub fn run<R: AsRef<[u8]>>(mut decoder: Decoder, reads: impl IntoIterator<Item = R>, clean: bool) -> Heard {
    let mut heard = Heard::default();
    for (at, read) in reads.into_iter().enumerate() {
        heard.add(decoder.push(read.as_ref(), at as f64));
    }
    heard.add(decoder.finish(clean));
    heard.facts = decoder.facts().clone();
    heard
}

pub fn hear<R: AsRef<[u8]>>(content_type: &str, reads: impl IntoIterator<Item = R>) -> Heard {
    run(Decoder::new(content_type, None), reads, true)
}

/// Decodes a body whole, byte by byte and cut at random, and requires the same of each.
#[track_caller]
pub fn decode(content_type: &str, body: impl AsRef<[u8]>) -> Heard {
    let body = body.as_ref();
    let whole = hear(content_type, [body]);
    assert_eq!(hear(content_type, body.chunks(1)).essence(), whole.essence(), "byte by byte");
    let mut random = fastrand::Rng::with_seed(body.len() as u64);
    for longest in [3, 40, 700] {
        assert_eq!(
            hear(content_type, cut(body, longest, &mut random)).essence(),
            whole.essence(),
            "cut at random"
        );
    }
    whole
}

pub fn cut<'a>(mut body: &'a [u8], longest: usize, random: &mut fastrand::Rng) -> Vec<&'a [u8]> {
    let mut reads = Vec::new();
    while !body.is_empty() {
        let (read, rest) = body.split_at(random.usize(0..=longest).min(body.len()));
        reads.push(read);
        body = rest;
    }
    reads
}

/// A body with the values that it must give.
pub struct Case {
    pub name: String,
    pub content_type: String,
    pub body: Vec<u8>,
    expected: Value,
}

impl Case {
    pub fn new(name: &Value, body: Vec<u8>, expected: &Value) -> Self {
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        Self {
            name: text(name),
            content_type: text(&expected["content_type"]),
            body,
            expected: expected.clone(),
        }
    }

    /// Checks it cut at every byte, with each kind of line end, and after a byte order mark.
    pub fn check(&self) {
        println!("{}", self.name);
        let heard = decode(&self.content_type, &self.body);
        assert_eq!(heard.answer().trim(), self.expected["answer"].as_str().unwrap_or(""));
        assert_eq!(heard.text(Kind::Reasoning).trim(), self.expected["reasoning"].as_str().unwrap_or(""));
        let record = heard.record();
        for (field, expected) in self.expected["record"].as_object().unwrap() {
            assert_eq!(record.get(field), Some(expected), "{field}");
        }
        assert_eq!((heard.facts.skipped_events, heard.facts.foreign), (0, false));

        if self.content_type.contains("amazon") || record["format"] == "text" {
            return;
        }
        let lf = String::from_utf8(self.body.clone()).unwrap().replace("\r\n", "\n");
        for body in [lf.replace('\n', "\r\n"), lf.replace('\n', "\r"), format!("\u{feff}{lf}")] {
            assert_eq!(decode(&self.content_type, body).essence(), heard.essence());
        }
    }
}

/// The project's own bodies. Each file holds the expected values, a line `---`, and the body.
pub fn fixtures() -> Vec<Case> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures/formats");
    let mut paths: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "case"));
    paths.sort();
    let read = |path: &std::path::PathBuf| {
        let bytes = std::fs::read(path).unwrap();
        let (head, rest) = bytes.split_at(bytes.windows(5).position(|line| line == b"\n---\n").unwrap());
        let name = json!(path.file_stem().unwrap().to_str());
        Case::new(&name, rest[5..].to_vec(), &serde_json::from_slice(head).unwrap())
    };
    paths.iter().map(read).collect()
}

pub fn fixture(name: &str) -> Heard {
    let case = fixtures().into_iter().find(|case| case.name == name).unwrap();
    hear(&case.content_type, [case.body])
}

pub fn event(data: impl std::fmt::Display) -> String {
    format!("data: {data}\n\n")
}

pub fn chat(content: &str) -> String {
    event(json!({ "choices": [{ "delta": { "content": content } }] }))
}
