//! A request from the moment it is looked at until its record is final.

use super::Engine;
use super::custom::custom_reader;
use super::explain::{self, explain};
use super::message::{Message, Translator};
use super::op::Op;
use super::secrets::secrets;
use super::sys::{self, get, text};
use super::tokenizer;
use crate::browser::handles::{Timer, now};
use crate::browser::probe::Probe;
use crate::browser::watcher::{Sighting, Watch};
use crate::measurement::{Context, Counted, Measurement, Request, Screen, Stop};
use crate::record::{GaugeRecord, Point, Transport, Visibility};
use crate::trace::Span;
use crate::wire::{Kind, Piece};
use js_sys::{Date, Uint8Array};
use std::rc::Rc;
use wasm_bindgen::{JsCast, JsValue};

/// Long enough for a first download of the tokenizer on a slow line.
const TOKENIZER_WITHIN_MS: i32 = 15_000;
/// WebKit can hand over tens of MB in one chunk, and Wasm memory never shrinks.
const LARGEST_COPY_BYTES: u32 = 1 << 20;

enum Stage {
    Open,
    /// The network has ended, and the screen may still be catching up.
    Settling,
    Counting,
    Counted,
}

pub struct Flight {
    pub number: u32,
    /// The record's zero on the page's clock.
    pub zero: f64,
    pub input: Option<f64>,
    pub task: Option<u32>,
    /// It has news for `onProgress`.
    pub changed: bool,
    pub measurement: Measurement,
    /// The hook's object for the request that carries the answer.
    request: JsValue,
    /// The body that asked for the answer, until it has been read.
    unread_body: Option<JsValue>,
    translator: Translator,
    has_decoder: bool,
    stage: Stage,
    context: Context,
    watch: Option<Watch>,
    probe: Option<Probe>,
    /// Why the answer was not found.
    advice: &'static str,
    /// Part of the answer came before anything could watch the screen.
    too_early: bool,
    timer: Timer,
}

impl Flight {
    /// `job` is the POST that started the answer, if another request carries it.
    pub fn new(engine: &Rc<Engine>, number: u32, request: JsValue, job: Option<JsValue>) -> Self {
        let asker = job.as_ref().unwrap_or(&request);
        let start_of = |request| get(request, "start").as_f64().unwrap_or(0.0);
        let zero = start_of(asker);
        let input = get(asker, "input").as_f64().filter(|&input| engine.is_cause(input, zero));
        let facts = Request {
            url: text(asker, "url").unwrap_or_default(),
            transport: text(&request, "transport").unwrap_or_default().as_str().into(),
            posted: text(asker, "method").is_some_and(|method| method == "POST"),
            matched: get(&request, "matched").is_truthy() || get(asker, "matched").is_truthy(),
            about: sys::about(&get(asker, "about")).or(sys::about(&get(&request, "about"))),
            input_delay: input.map(|input| (zero - input).max(0.0)),
            stream_request: job.is_some().then(|| start_of(&request) - zero),
        };
        if get(&get(&request, "about"), "then").is_function() {
            engine.host.warn("`describe` must answer at once. It returned", &"a promise".into());
        }
        let expects_headers = !matches!(facts.transport, Transport::Manual | Transport::Stream);
        let custom = (facts.transport != Transport::Manual)
            .then(|| custom_reader(&engine.decoder, &request, &engine.host))
            .flatten();
        let started_at = Date::new(&(Date::now() - (now() - zero)).into()).to_iso_string().into();
        let advance = engine.advancer(number);

        let mut flight = Self {
            number,
            zero,
            input,
            task: engine.tasks.borrow().running_at(zero),
            changed: true,
            unread_body: Some(get(asker, "body")),
            context: Context { id: engine.host.new_id(), started_at, ..Context::default() },
            probe: (facts.posted || facts.matched).then(Probe::start),
            has_decoder: custom.is_some(),
            measurement: Measurement::new(facts, custom),
            request,
            translator: Translator::default(),
            stage: Stage::Open,
            watch: None,
            advice: explain::NOT_FOUND,
            too_early: false,
            timer: Timer::new(move || advance()),
        };
        // The body is parsed in a task of its own, so that neither the request nor its response waits for that.
        flight.timer.set(0);
        if !expects_headers {
            flight.start_watching(engine);
        }
        flight
    }

    pub fn is_open(&self) -> bool {
        matches!(self.stage, Stage::Open)
    }

    /// The app's `decoder` is never run late, from inside another callback.
    pub fn can_wait(&self) -> bool {
        !self.has_decoder && self.watch.as_ref().is_some_and(Watch::awaits_frame)
    }

    pub fn wraps(&self, inner: &Self) -> bool {
        let is_wrapped = |flight: &Self| get(&flight.request, "wrapped").is_truthy();
        let is_same = |name| get(&self.request, name) == get(&inner.request, name);
        is_wrapped(self) && !is_wrapped(inner) && is_same("url") && is_same("body")
    }

    /// Takes a hook's message. False means that the request is not to be measured after all.
    pub fn take(&mut self, engine: &Rc<Engine>, op: Op, at: f64, value: &JsValue) -> bool {
        if let Some(chunk) = value.dyn_ref::<Uint8Array>().filter(|chunk| chunk.length() > LARGEST_COPY_BYTES)
        {
            let part = |from| chunk.subarray(from, from + LARGEST_COPY_BYTES);
            let mut starts = (0..chunk.length()).step_by(LARGEST_COPY_BYTES as usize);
            return starts.all(|from| self.take(engine, op, at, &part(from)));
        }
        let since_zero = at - self.zero;
        match self.translator.translate(op, value) {
            Message::Head(head) => {
                self.measurement.headers(since_zero, head.status, &|name| head.header(name));
                // Any other stream may be an idle subscription, and is not watched until it proves to be an answer.
                if self.probe.is_some() && head.status < 400 {
                    self.start_watching(engine);
                }
            }
            Message::Bytes(bytes) if bytes.is_empty() => {}
            Message::Bytes(bytes) => {
                let pieces = self.measurement.read(since_zero, &bytes);
                self.show(engine, at, pieces);
            }
            Message::Delta(delta) => {
                let pieces = self.measurement.delta(since_zero, *delta);
                self.show(engine, at, pieces);
                if self.measurement.has_ended_itself() {
                    self.stop(engine, at, Stop::Closed);
                }
            }
            Message::Backpressure => self.measurement.backpressure(since_zero),
            Message::Stop(stop) => self.stop(engine, at, stop),
            Message::Misuse(warning) => {
                engine.host.warn(warning, &"".into());
                return false;
            }
            Message::Forget => return false,
        }
        true
    }

    pub fn stop(&mut self, engine: &Rc<Engine>, at: f64, stop: Stop) {
        let pieces = self.measurement.stop(at - self.zero, stop);
        self.show(engine, at, pieces);
        self.stage = Stage::Settling;
        if let Some(watch) = &self.watch {
            watch.end();
        }
        self.timer.set(0);
    }

    fn start_watching(&mut self, engine: &Rc<Engine>) {
        let watch = engine.watcher.watch(engine.advancer(self.number));
        watch.prompt(self.measurement.prompt().unwrap_or(""));
        self.watch = Some(watch);
        self.probe.get_or_insert_with(Probe::start);
    }

    fn show(&mut self, engine: &Rc<Engine>, at: f64, pieces: Vec<Piece>) {
        if pieces.is_empty() {
            return;
        }
        self.changed = true;
        self.read_body();
        if self.watch.is_none() && !self.too_early && self.measurement.is_logged(true) {
            self.start_watching(engine);
        }
        for piece in pieces.iter().filter(|piece| !piece.text.is_empty()) {
            if piece.kind == Kind::Answer && at < engine.started {
                // It may be on screen already, and the next frame would pass for its first.
                (self.too_early, self.watch, self.advice) = (true, None, explain::TOO_EARLY);
            }
            match (&self.watch, piece.kind) {
                (Some(watch), Kind::Answer) => watch.answer(&piece.text),
                (Some(watch), Kind::Reasoning) => watch.reasoning(&piece.text),
                _ => {}
            }
        }
    }

    fn read_body(&mut self) {
        if let Some(body) = self.unread_body.take() {
            self.measurement.read_request(body.as_string().as_deref());
            if let Some(watch) = &self.watch {
                watch.prompt(self.measurement.prompt().unwrap_or(""));
            }
        }
    }

    /// Moves on as far as it can, and says whether the record can be made.
    pub fn advance(&mut self, engine: &Rc<Engine>) -> bool {
        self.read_body();
        self.changed = true;
        match self.stage {
            Stage::Settling if self.watch.as_ref().is_none_or(Watch::settled) => {
                self.stop_watching();
                let is_counted = engine.tokenizer.is_object() && self.is_logged();
                let Some((answer, other)) = self.measurement.texts().filter(|_| is_counted) else {
                    return true;
                };
                tokenizer::count(&engine.tokenizer, answer, &other, engine.count_taker(self.number));
                self.timer.set(TOKENIZER_WITHIN_MS);
                self.stage = Stage::Counting;
                false
            }
            Stage::Open | Stage::Settling => false,
            Stage::Counting => {
                self.counted(engine, Err("it did not answer in time".into()));
                true
            }
            Stage::Counted => true,
        }
    }

    pub fn counted(&mut self, engine: &Engine, counts: Result<Counted, JsValue>) {
        let warn =
            |cause: &JsValue| engine.host.warn("the tokenizer failed, so counts are estimates:", cause);
        self.context.counted = counts.inspect_err(warn).ok();
        self.stage = Stage::Counted;
    }

    fn stop_watching(&mut self) {
        if let Some(watch) = self.watch.take() {
            let interrupted = !watch.settled();
            let Sighting { frames, all_shown, hidden_tab, too_long, advice } = watch.finish();
            let interrupted = interrupted || too_long;
            self.context.screen = Screen { frames: self.rebased(frames), all_shown, hidden_tab, interrupted };
            self.advice = advice.unwrap_or(self.advice);
        }
        if let Some(probe) = self.probe.take() {
            let start = get(&self.request, "start").as_f64().unwrap_or(self.zero);
            self.context.page =
                probe.evidence(&text(&self.request, "url").unwrap_or_default(), self.zero, start);
        }
    }

    fn rebased(&self, mut frames: Vec<Point>) -> Vec<Point> {
        frames.iter_mut().for_each(|frame| frame.0 -= self.zero);
        frames
    }

    fn is_seen(&self) -> bool {
        !self.context.screen.frames.is_empty()
            || self.watch.as_ref().is_some_and(|watch| !watch.frames_from(0).is_empty())
    }

    pub fn is_logged(&self) -> bool {
        self.measurement.is_logged(self.is_seen())
    }

    /// When it was open on the page's clock, if it counts towards `concurrent`.
    pub fn load(&self) -> Option<Span> {
        let to = self.measurement.stopped_at().map_or(f64::INFINITY, |end| self.zero + end);
        (self.is_logged() && !self.measurement.is_background(!self.is_seen()))
            .then_some(Span { from: self.zero, to })
    }

    pub fn so_far(&mut self, engine: &Engine) -> GaugeRecord {
        if let Some(watch) = &self.watch {
            let frames = self.rebased(watch.frames_from(self.context.screen.frames.len()));
            self.context.screen.frames.extend(frames);
        }
        self.measurement.so_far(&engine.settings, &self.context)
    }

    /// The final record, unless it proved to be no model's answer.
    pub fn finish(&mut self, engine: &Engine, concurrent: u32) -> Option<GaugeRecord> {
        self.read_body();
        self.stop_watching();
        if !self.is_logged() {
            self.explain(engine, &[explain::NOT_A_MODEL]);
            return None;
        }
        self.context.concurrent = concurrent;
        self.context.secrets = secrets(&self.request);
        let (record, trace) = self.measurement.record(&engine.settings, &self.context);
        if record.visibility == Visibility::NotFound {
            self.explain(engine, &["has an answer that was not found on screen. ", self.advice]);
        } else if record.format.is_none()
            && record.outcome != crate::Outcome::Error
            && record.first_byte_ms.is_some()
        {
            self.explain(engine, &[explain::NO_TEXT]);
        }
        if engine.debug {
            let trace = crate::json::to_string(&trace);
            web_sys::console::debug_2(&"streamgauge: trace".into(), &trace.into());
        }
        Some(record)
    }

    pub fn explain(&self, engine: &Engine, parts: &[&str]) {
        if engine.debug {
            explain(&self.request, parts);
        }
    }
}
