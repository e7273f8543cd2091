//! Stands in for a page: it keeps the clock, does as the recorder wants, and shows each answer's text at once.

use crate::screen::{Area, Key, Screen};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use streamgauge::GaugeRecord;
use streamgauge::capture::*;
use streamgauge::record::Transport;
use streamgauge::recorder::{Browser, Config, Output, Recorder};
use streamgauge::wire::{Decoder, Kind};

pub const ASK: &str =
    r#"{"model":"m","stream":true,"messages":[{"role":"user","content":"A private question"}]}"#;
pub const EVENTS: &str = "text/event-stream";
/// From a text's arrival to its frame.
pub const PAINT_MS: f64 = 10.0;

pub fn sse(payload: Value) -> String {
    format!("data: {payload}\n\n")
}

pub fn delta(content: &str) -> Value {
    json!({"choices": [{"index": 0, "delta": {"content": content}}]})
}

pub fn finish() -> Value {
    json!({"choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}]})
}

pub fn post(url: &str, body: &str) -> Request {
    Request { method: "POST".into(), body: Some(body.into()), ..get(url) }
}

pub fn get(url: &str) -> Request {
    Request { method: "GET".into(), url: format!("https://a.test{url}"), ..Request::default() }
}

pub fn event_source(url: &str) -> Request {
    Request { transport: Transport::EventSource, ..get(url) }
}

/// How the app reads one response, and the message of each speaker in it.
struct Reading {
    decoder: Decoder,
    speakers: Vec<(String, Key)>,
}

pub struct Page {
    pub recorder: Recorder,
    pub now: f64,
    pub records: Vec<GaugeRecord>,
    pub explained: Vec<String>,
    /// The ids of the records that wait for the tokenizer.
    pub uncounted: Vec<String>,
    pub shows_answers: bool,
    /// The speakers of an answer whom the page leaves out, in the order of their first words.
    pub unshown: &'static [usize],
    pub let_go: BTreeSet<ConnectionId>,
    pub screen: Screen,
    is_watching: bool,
    readings: BTreeMap<ConnectionId, Reading>,
    last_id: ConnectionId,
}

impl Page {
    pub fn new() -> Self {
        Self::with(|_| {})
    }

    pub fn with(configure: impl FnOnce(&mut Config)) -> Self {
        let browser = Browser { name: None, has_long_frames: true, has_interactions: true };
        let mut config = Config { browser, from_screen: true, debug: true, ..Config::default() };
        config.settings.keep_text = true;
        configure(&mut config);
        Self {
            recorder: Recorder::new(config),
            now: 1000.0,
            records: Vec::new(),
            explained: Vec::new(),
            uncounted: Vec::new(),
            shows_answers: true,
            unshown: &[],
            let_go: BTreeSet::new(),
            screen: Screen::default(),
            is_watching: false,
            readings: BTreeMap::new(),
            last_id: 0,
        }
    }

    pub fn give(&mut self, input: Input) {
        if matches!(input, Input::Submit(_) | Input::Request(_) | Input::On(_, Event::Bytes(_))) {
            self.watch(true);
        }
        self.give_at(input, self.now);
    }

    fn give_at(&mut self, input: Input, at: f64) {
        for output in self.recorder.handle(input, at) {
            match output {
                Output::Record(record) => self.records.push(*record),
                Output::Mute(id) | Output::Forget(id) => drop(self.let_go.insert(id)),
                Output::Count(id, ..) => self.uncounted.push(id),
                Output::Explain(line) => self.explained.push(line),
                _ => {}
            }
        }
    }

    fn watch(&mut self, is_on: bool) {
        if std::mem::replace(&mut self.is_watching, is_on) != is_on {
            self.screen.forget();
            self.give(Input::Screen(if is_on { ScreenState::Watched } else { ScreenState::Unwatched }));
        }
    }

    /// Gives a message this text, in the next frame.
    pub fn set(&mut self, key: Key, text: &str) {
        let frame = self.screen.set(key, text, self.now + PAINT_MS);
        if self.is_watching {
            self.give_at(Input::Frame(frame.into()), self.now + PAINT_MS);
        }
    }

    pub fn append(&mut self, key: Key, text: &str) {
        self.set(key, &[self.screen.text(key), text].concat());
    }

    pub fn add(&mut self, class: &'static str, area: Area, text: &str) -> Key {
        let key = self.screen.add(class, area);
        self.append(key, text);
        key
    }

    /// The reader types a question and presses Enter.
    pub fn submit(&mut self, question: &str) {
        self.give(Input::Action(Action::Enter));
        self.give(Input::Submit(
            Submit { text: question.into(), composer: Some("box".into()), ..Submit::default() }.into(),
        ));
    }

    /// The same in a chat, which empties its box and shows the question.
    pub fn ask(&mut self, question: &str) {
        self.submit(question);
        self.give(Input::Sign(Sign::Emptied));
        self.add("user", Area::Conversation, question);
    }

    /// Renders a chunk as an app that knows its format would.
    fn render(&mut self, id: ConnectionId, chunk: &str) {
        let Some(reading) = self.readings.get_mut(&id).filter(|_| self.shows_answers) else { return };
        if reading.decoder.facts().ending.is_some() && chunk.contains("content") {
            *reading = Reading { decoder: Decoder::new(EVENTS, None), speakers: Vec::new() };
        }
        let pieces = reading.decoder.push(chunk.as_bytes(), self.now).pieces;
        let text: String =
            pieces.iter().filter(|piece| piece.kind == Kind::Answer).map(|piece| &*piece.text).collect();
        let name = chunk.split("langgraph_node").nth(1).and_then(|rest| rest.split('"').nth(2)).unwrap_or("");
        if !text.is_empty() && !reading.speakers.iter().any(|speaker| speaker.0 == name) {
            reading.speakers.push((name.into(), self.screen.add("reply", Area::Conversation)));
        }
        let Some(index) = reading.speakers.iter().position(|speaker| speaker.0 == name) else { return };
        let key = reading.speakers[index].1;
        if chunk.contains("reset-step") {
            self.set(key, "");
        } else if !text.is_empty() && !self.unshown.contains(&index) {
            self.append(key, &text);
        }
    }

    pub fn wait(&mut self, ms: f64) {
        let until = self.now + ms;
        while let Some(at) = self.recorder.due().filter(|at| *at <= until) {
            self.now = self.now.max(at);
            self.give(Input::Tick);
        }
        self.now = until;
        self.watch(self.recorder.wants().screen);
    }

    /// Gives the request an id, and this moment as its start.
    pub fn stamp(&mut self, request: Request) -> Request {
        self.last_id += 1;
        Request { id: self.last_id, start: self.now, ..request }
    }

    pub fn send(&mut self, request: Request) -> ConnectionId {
        let request = self.stamp(request);
        self.give(Input::Request(request.into()));
        self.last_id
    }

    pub fn on(&mut self, id: ConnectionId, event: Event) {
        self.give(Input::On(id, event));
    }

    pub fn head(&mut self, id: ConnectionId, status: u16, media_type: &str) {
        self.readings.insert(id, Reading { decoder: Decoder::new(media_type, None), speakers: Vec::new() });
        self.on(id, Event::Head(status, vec![("content-type".into(), media_type.into())]));
    }

    /// Sends a request, and takes the head of its event stream 20 ms later.
    pub fn open(&mut self, request: Request) -> ConnectionId {
        let id = self.send(request);
        self.wait(20.0);
        self.head(id, 200, EVENTS);
        id
    }

    /// After 20 ms, which makes 50 a second.
    pub fn chunk(&mut self, id: ConnectionId, text: &str) {
        self.wait(20.0);
        self.on(id, Event::Bytes(text.into()));
        self.render(id, text);
    }

    /// An answer of so many tokens, with its usage and end marker.
    pub fn stream(&mut self, id: ConnectionId, tokens: u32) {
        (0..tokens).for_each(|_| self.chunk(id, &sse(delta("word "))));
        self.chunk(id, &sse(finish()));
        self.chunk(
            id,
            &sse(json!({"choices": [], "usage": {"prompt_tokens": 9, "completion_tokens": tokens}})),
        );
        self.chunk(id, "data: [DONE]\n\n");
    }

    /// A whole exchange.
    pub fn fetch(
        &mut self,
        request: Request,
        status: u16,
        media_type: &str,
        chunks: &[&str],
    ) -> ConnectionId {
        let id = self.send(request);
        self.wait(20.0);
        self.head(id, status, media_type);
        chunks.iter().for_each(|chunk| self.chunk(id, chunk));
        self.on(id, Event::Closed);
        id
    }

    pub fn chat(&mut self, request: Request) {
        let id = self.open(request);
        self.stream(id, 5);
        self.on(id, Event::Closed);
    }

    /// Lets all time limits run out, and checks that nothing is left running.
    pub fn end(mut self) -> Vec<GaugeRecord> {
        self.wait(600_000.0);
        assert!(self.recorder.due().is_none() && !self.is_watching && !self.recorder.wants().traffic);
        self.records
    }
}
