//! One answer, from the request that asked for it until its record is made.

use super::connection::{Head, Phase};
use super::{AnswerId, ConnectionId, Output, Recorder, Request, Sighting, Watch, explain, headers};
use crate::measurement::{self, Context, Measurement, Screen, Stop};
use crate::privacy::hash;
use crate::record::iso_time;
use crate::record::{Point, Transport};
use crate::trace::Span;
use crate::wire::{Delta, Kind, Piece};
use std::rc::Rc;

/// A connection may stay open after its answer. Usage follows an ending at once, if at all.
const LINGER_MS: f64 = 1000.0;
/// A backend that runs tools may relay a further model call in the same response, after the first one's ending.
const LINGER_FOR_NEXT_CALL_MS: f64 = 5000.0;
const SOCKET_QUIET_MS: f64 = 30_000.0;
const ID_DIGITS: usize = 16;

/// What an answer's times are counted from.
pub enum Origin {
    Asked(Rc<Request>),
    /// It came on an open connection, and no request for it was seen.
    Unknown,
    /// It is the rest of an answer whose connection was lost.
    Resumed,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Open,
    /// The network has ended, and the screen may still be catching up.
    Settling,
    /// The screen and the probes have been asked what they saw.
    Collecting,
    /// The tokenizer has until this moment.
    Counting(f64),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Watching {
    /// It may begin, for text that comes after this moment.
    Possible(f64),
    Since(f64),
    Never,
}

pub struct Answer {
    pub id: AnswerId,
    /// The moment from which its record counts.
    pub zero: f64,
    pub asker: Rc<Request>,
    pub carrier: Rc<Request>,
    /// The moment of the user's action that caused it.
    pub cause: Option<f64>,
    pub task: Option<u32>,
    /// One that is not sampled is decoded only to learn where it ends.
    pub is_sampled: bool,
    pub has_reader: bool,
    pub measurement: Measurement,
    pub context: Context,
    pub stage: Stage,
    pub watching: Watching,
    /// Why it was not found on screen.
    pub advice: &'static str,
    /// It has news for `onProgress`.
    pub has_news: bool,
    pub last_read_at: f64,
    /// The request's body is parsed in a task of its own, so that neither the request nor its response waits.
    is_body_read: bool,
    has_probes: bool,
}

impl Recorder {
    pub(super) fn open_answer(&mut self, origin: Origin, carrier: Rc<Request>, at: f64) {
        let id = self.new_id();
        let record_id = self.record_id(id);
        let (asker, zero, is_sampled) = match &origin {
            Origin::Asked(asker) => (asker.clone(), asker.start, self.is_sampled(asker)),
            _ => (carrier.clone(), at, draw(&record_id) < self.config.settings.sample_rate),
        };
        let is_asked = matches!(origin, Origin::Asked(_));
        let cause = self.submits.cause_of(&asker).filter(|_| is_asked);
        let mut about = asker.about.clone().or(carrier.about.clone());
        about.resumed = about.resumed.or(matches!(origin, Origin::Resumed).then_some(true));
        let is_underway =
            self.connection(carrier.id).is_some_and(|connection| connection.phase != Phase::First);
        let request = measurement::Request {
            url: asker.url.clone(),
            transport: carrier.transport.clone(),
            posted: asker.is_post() && !is_underway,
            matched: asker.matched || carrier.matched,
            about,
            input_delay: cause.map(|cause| (zero - cause).max(0.0)),
            stream_request: (carrier.start > zero).then(|| carrier.start - zero),
        };
        let decoders = self.config.decoders.as_ref().filter(|_| carrier.transport != Transport::Manual);
        let reader = decoders.and_then(|decoders| decoders(&carrier));
        let screen = self.config.screen_since.filter(|_| is_sampled);

        let mut answer = Answer {
            id,
            zero,
            cause,
            task: self.tasks.running_at(zero),
            is_sampled,
            has_reader: reader.is_some(),
            // Any other stream may be an idle subscription, and costs nothing until it proves to be an answer.
            has_probes: screen.is_some() && (request.posted || request.matched) && !is_underway,
            measurement: Measurement::new(request, reader),
            context: Context {
                id: record_id,
                started_at: iso_time(asker.epoch + zero).unwrap_or_default(),
                ..Context::default()
            },
            stage: Stage::Open,
            watching: screen.map_or(Watching::Never, Watching::Possible),
            advice: explain::NOT_FOUND,
            has_news: true,
            last_read_at: at,
            is_body_read: false,
            asker,
            carrier,
        };
        answer.measurement.set_page(answer.asker.page.as_deref(), answer.asker.page_name.as_deref());
        answer.measurement.trace_context = headers::trace_context(&answer.asker.headers);
        if is_underway {
            let head = self.connection(answer.carrier.id).and_then(|connection| connection.head.as_ref());
            let header = |name: &str| headers::get(&head?.headers, name);
            answer.measurement.join(is_asked, head.map_or(0, |head| head.status), &header);
        } else if matches!(answer.carrier.transport, Transport::Manual | Transport::Stream) {
            answer.start_watching(&mut self.outputs);
        }
        self.answers.push(answer);
    }

    /// An answer that is known only now that it is over.
    pub(super) fn ended_answer(
        &mut self,
        cause: f64,
        asker: Rc<Request>,
        carrier: Rc<Request>,
        mut measurement: Measurement,
    ) -> Answer {
        let (id, zero) = (self.new_id(), asker.start);
        measurement.set_page(asker.page.as_deref(), asker.page_name.as_deref());
        let (record_id, started_at) = (self.record_id(id), iso_time(asker.epoch + zero).unwrap_or_default());
        Answer {
            id,
            zero,
            cause: Some(cause),
            task: self.tasks.running_at(zero),
            is_sampled: true,
            has_reader: false,
            has_probes: false,
            measurement,
            context: Context { id: record_id, started_at, ..Context::default() },
            stage: Stage::Collecting,
            watching: Watching::Never,
            advice: explain::OUT_OF_VIEW,
            has_news: false,
            last_read_at: zero,
            is_body_read: true,
            asker,
            carrier,
        }
    }

    fn record_id(&self, id: AnswerId) -> String {
        hash(&self.config.seed, &id.to_string())[..ID_DIGITS].to_owned()
    }

    pub(super) fn answer(&mut self, id: AnswerId) -> Option<&mut Answer> {
        self.answers.iter_mut().find(|answer| answer.id == id)
    }

    pub(super) fn answer_open_on(&mut self, id: ConnectionId) -> Option<&mut Answer> {
        self.answers.iter_mut().find(|answer| answer.is_open_on(id))
    }
}

/// A number from 0 to 1, as random as the id.
fn draw(id: &str) -> f64 {
    u32::from_str_radix(&id[..8], 16).map_or(0.0, |number| f64::from(number) / 2f64.powi(32))
}

impl Answer {
    pub fn is_open_on(&self, id: ConnectionId) -> bool {
        self.stage == Stage::Open && self.carrier.id == id
    }

    pub fn is_probed(&self) -> bool {
        self.has_probes && !matches!(self.stage, Stage::Counting(_))
    }

    pub fn is_watched(&self) -> bool {
        matches!(self.watching, Watching::Since(_))
    }

    pub fn is_logged(&self) -> bool {
        self.is_sampled && self.measurement.is_logged(!self.context.screen.frames.is_empty())
    }

    /// It may yet get a record of its own, and so must not be found from the screen as well.
    pub fn may_claim(&self) -> bool {
        let is_awaited = self.measurement.awaits_response() && self.measurement.is_model_call();
        !self.measurement.is_from_screen()
            && (self.is_logged() || is_awaited && !self.measurement.has_joined())
    }

    /// Its format was guessed, and the screen has not shown what the guess took for its text.
    pub fn is_doubted(&self) -> bool {
        let Screen { frames, all_shown, hidden_tab, interrupted } = &self.context.screen;
        let is_borne_out = *hidden_tab || *all_shown || *interrupted && !frames.is_empty();
        let is_guess = self.measurement.is_guessed() && !self.measurement.is_from_screen();
        let is_own = matches!(self.carrier.transport, Transport::Manual | Transport::Stream);
        is_guess && self.has_probes && self.measurement.has_output() && !is_borne_out && !is_own
    }

    /// When it moves on if nothing else happens.
    pub fn due(&self) -> Option<f64> {
        match self.stage {
            _ if !self.is_body_read => Some(self.zero),
            Stage::Open => self.lingers_until(),
            Stage::Settling if !self.is_watched() => Some(self.zero),
            Stage::Counting(until) => Some(until),
            Stage::Settling | Stage::Collecting => None,
        }
    }

    /// When an answer whose format has ended stops waiting for its connection to do so.
    pub fn lingers_until(&self) -> Option<f64> {
        let may_go_on = !self.carrier.subscribes() && !self.measurement.has_failed();
        let linger = if may_go_on { LINGER_FOR_NEXT_CALL_MS } else { LINGER_MS };
        // Nothing closes a socket after an answer that was cut.
        let on_socket = (self.carrier.transport == Transport::WebSocket).then_some(SOCKET_QUIET_MS);
        self.measurement.has_ended().then_some(linger).or(on_socket).map(|quiet| self.last_read_at + quiet)
    }

    /// When it was open, if it counts towards `concurrent`.
    pub fn load(&self) -> Option<Span> {
        let is_background = self.measurement.is_background(self.context.screen.frames.is_empty());
        let to = match self.measurement.stopped_at() {
            Some(end) => self.zero + end,
            None if self.measurement.has_ended() => self.last_read_at,
            None => f64::INFINITY,
        };
        (self.is_logged() && !is_background).then_some(Span { from: self.zero, to })
    }

    pub fn read_body(&mut self, outputs: &mut Vec<Output>) {
        if !std::mem::replace(&mut self.is_body_read, true) {
            self.measurement.read_request(self.asker.body.as_deref());
            self.show_prompt(outputs);
        }
    }

    pub fn responded(&mut self, head: &Head, outputs: &mut Vec<Output>) {
        self.read_body(outputs);
        let measurement = &mut self.measurement;
        measurement.headers(head.at - self.zero, head.status, &|name| headers::get(&head.headers, name));
        measurement.clues.server_timing = headers::server_timing(&head.headers);
        measurement.trace_context =
            measurement.trace_context.take().or_else(|| headers::trace_context(&head.headers));
        if self.has_probes && head.status < 400 && !self.measurement.cannot_be_logged() {
            self.start_watching(outputs);
        }
    }

    pub fn read(&mut self, bytes: &[u8], at: f64, outputs: &mut Vec<Output>) {
        self.read_body(outputs);
        self.last_read_at = at;
        let pieces = self.measurement.read(at - self.zero, bytes);
        self.show(pieces, at, outputs);
    }

    pub fn push(&mut self, delta: Delta, at: f64, outputs: &mut Vec<Output>) {
        self.last_read_at = at;
        let pieces = self.measurement.delta(at - self.zero, delta);
        self.show(pieces, at, outputs);
    }

    pub fn backpressure(&mut self, at: f64) {
        self.measurement.backpressure(at - self.zero);
    }

    pub fn stop(&mut self, stop: Stop, at: f64, outputs: &mut Vec<Output>) {
        self.read_body(outputs);
        let pieces = self.measurement.stop(at - self.zero, stop);
        self.show(pieces, at, outputs);
        self.stage = Stage::Settling;
        self.tell_watcher(Watch::End, outputs);
    }

    fn start_watching(&mut self, outputs: &mut Vec<Output>) {
        if let Watching::Possible(since) = self.watching {
            (self.watching, self.has_probes) = (Watching::Since(since), true);
            self.tell_watcher(Watch::Start, outputs);
            self.show_prompt(outputs);
        }
    }

    pub fn tell_watcher(&self, watch: Watch, outputs: &mut Vec<Output>) {
        outputs.extend(self.is_watched().then_some(Output::Watch(self.id, watch)));
    }

    fn show_prompt(&self, outputs: &mut Vec<Output>) {
        if let Some(prompt) = self.measurement.prompt().filter(|_| self.is_watched()) {
            self.tell_watcher(Watch::OtherText(prompt.to_owned()), outputs);
        }
    }

    fn show(&mut self, pieces: Vec<Piece>, at: f64, outputs: &mut Vec<Output>) {
        if pieces.is_empty() {
            return;
        }
        self.has_news = true;
        if !self.is_watched() && self.measurement.is_logged(true) {
            self.start_watching(outputs);
        }
        for (index, piece) in pieces.into_iter().enumerate().filter(|(_, piece)| !piece.text.is_empty()) {
            let passage = self.measurement.passage_of(index);
            match (piece.kind, self.watching) {
                (Kind::Answer, Watching::Since(since) | Watching::Possible(since)) if at < since => {
                    // It may be on screen already, and the next frame would pass for its first.
                    self.tell_watcher(Watch::Cancel, outputs);
                    (self.watching, self.advice) = (Watching::Never, explain::TOO_EARLY);
                }
                (Kind::Answer, _) if passage > 0 => {
                    self.tell_watcher(Watch::Passage(passage, piece.text), outputs)
                }
                (Kind::Answer, _) => self.tell_watcher(Watch::Text(piece.text), outputs),
                (Kind::Reasoning, _) => self.tell_watcher(Watch::OtherText(piece.text), outputs),
                _ => {}
            }
        }
    }

    pub fn add_frames(&mut self, frames: Vec<Point>) {
        self.has_news = true;
        self.context.screen.frames.extend(frames.into_iter().map(|(at, chars)| (at - self.zero, chars)));
    }

    pub fn take_sighting(&mut self, sighting: Sighting) {
        let screens = [&sighting].into_iter().chain(&sighting.later).map(|passage| {
            let Sighting { all_shown, hidden_tab, interrupted, .. } = *passage;
            let frames = passage.frames.iter().map(|&(at, chars)| (at - self.zero, chars)).collect();
            Screen { frames, all_shown, hidden_tab, interrupted }
        });
        self.context.screen = self.measurement.choose_answer(screens.collect());
        self.has_news = true;
        self.advice = sighting.advice.unwrap_or(self.advice);
        self.watching = Watching::Never;
    }
}
