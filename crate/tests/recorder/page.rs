//! Stands in for the browser layer: it keeps the clock, carries out the recorder's outputs, and shows text at once.

use crate::screen::Screen;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use streamgauge::GaugeRecord;
use streamgauge::record::Transport;
use streamgauge::recorder::*;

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

pub struct Page {
    pub recorder: Recorder,
    pub now: f64,
    pub records: Vec<GaugeRecord>,
    pub explained: Vec<String>,
    pub shows_answers: bool,
    /// The passages of an answer that the page leaves out.
    pub unshown: &'static [usize],
    pub let_go: BTreeSet<ConnectionId>,
    pub attention: Attention,
    pub screen: Screen,
    wake: Option<f64>,
    is_probing: bool,
    watches: BTreeMap<AnswerId, Sighting>,
    last_id: ConnectionId,
}

impl Page {
    pub fn new() -> Self {
        Self::with(|_| {})
    }

    pub fn with(configure: impl FnOnce(&mut Config)) -> Self {
        let mut config =
            Config { screen_since: Some(0.0), from_screen: true, debug: true, ..Config::default() };
        config.settings.keep_text = true;
        configure(&mut config);
        Self {
            recorder: Recorder::new(config),
            now: 1000.0,
            records: Vec::new(),
            explained: Vec::new(),
            shows_answers: true,
            unshown: &[],
            let_go: BTreeSet::new(),
            attention: Attention::Streams,
            screen: Screen::default(),
            wake: None,
            is_probing: false,
            watches: BTreeMap::new(),
            last_id: 0,
        }
    }

    pub fn give(&mut self, input: Input) {
        let mut replies = Vec::new();
        for output in self.recorder.handle(input, self.now) {
            match output {
                Output::Record(record) => self.records.push(*record),
                Output::Wake(at) => self.wake = at,
                Output::Attend(attention) => self.attention = attention,
                Output::Mute(id) | Output::Forget(id) => drop(self.let_go.insert(id)),
                Output::Probe(is_on) => self.is_probing = is_on,
                Output::Explain(line) => self.explained.push(line),
                Output::Scan(Scan::Start) => self.screen.ledger = Some(Default::default()),
                Output::Scan(Scan::Stop) => self.screen.ledger = None,
                Output::Scan(Scan::Survey) => {
                    replies.push(Input::Survey(self.screen.outline(), PageLog::default()))
                }
                Output::Watch(id, order) => {
                    replies.extend(self.watch(id, order).map(|sight| Input::Screen(id, sight)))
                }
                _ => {}
            }
        }
        replies.into_iter().for_each(|reply| self.give(reply));
    }

    fn watch(&mut self, id: AnswerId, order: Watch) -> Option<Sight> {
        match order {
            Watch::Start => assert!(self.watches.insert(id, Sighting::default()).is_none()),
            Watch::Text(text) => return self.show(id, 0, &text),
            Watch::Passage(passage, text) => return self.show(id, passage, &text),
            Watch::End => return Some(Sight::Settled),
            Watch::Collect => {
                return Some(Sight::Collected(
                    self.watches.remove(&id).unwrap_or_default(),
                    PageLog::default(),
                ));
            }
            Watch::Cancel => drop(self.watches.remove(&id)),
            _ => {}
        }
        None
    }

    fn show(&mut self, id: AnswerId, passage: usize, text: &str) -> Option<Sight> {
        if !self.shows_answers || self.unshown.contains(&passage) {
            return None;
        }
        let first = self.watches.get_mut(&id).unwrap();
        first.later.resize_with(passage.max(first.later.len()), Sighting::default);
        let sighting = if passage == 0 { first } else { &mut first.later[passage - 1] };
        let chars = sighting.frames.last().map_or(0, |frame| frame.1) + text.chars().count() as u32;
        sighting.frames.push((self.now + PAINT_MS, chars));
        sighting.all_shown = true;
        Some(Sight::Shown(vec![(self.now + PAINT_MS, chars)]))
    }

    pub fn wait(&mut self, ms: f64) {
        let until = self.now + ms;
        while let Some(at) = self.wake.take_if(|at| *at <= until) {
            self.now = self.now.max(at);
            self.give(Input::Tick);
        }
        self.now = until;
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
        assert!(self.wake.is_none() && !self.is_probing && self.watches.is_empty());
        assert!(self.screen.ledger.is_none());
        self.records
    }
}
