//! One answer, from the request that asked for it until its record is made.

use super::connection::Head;
use super::submit::Submits;
use super::{AnswerId, ConnectionId, Request, headers};
use crate::measurement::{self, Context, Measurement, Stop};
use crate::record::Transport;
use crate::screen::{Screen, Sighting, Watch};
use crate::trace::Span;
use crate::turn::{Awaits, Cause, Handover};
use crate::wire::{Delta, Kind, Piece};
use std::rc::Rc;

/// A connection may stay open after its answer. Usage follows an ending at once, if at all.
const LINGER_MS: f64 = 1000.0;
/// A backend that runs tools may relay a further model call in the same response, after the first one's ending.
const LINGER_FOR_NEXT_CALL_MS: f64 = 5000.0;
const SOCKET_QUIET_MS: f64 = 30_000.0;
/// The browser's timing entries come this long after the response or the frame that they describe.
const ENTRIES_MS: f64 = 20.0;
/// No reader presses Stop this soon, and an app that means to ask again does so as quickly.
const AT_ONCE_MS: f64 = 250.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Open,
    /// The network has ended, and the screen may still be catching up.
    Settling,
    /// The tokenizer has until this moment.
    Counting(f64),
}

pub struct Answer {
    pub id: AnswerId,
    /// The moment from which its record counts.
    pub zero: f64,
    pub asker: Rc<Request>,
    pub carrier: Rc<Request>,
    /// Tells apart the answers that one socket carries at once. It is empty for most.
    pub stream_id: String,
    pub cause: Option<Cause>,
    pub task: Option<u32>,
    pub measurement: Measurement,
    pub context: Context,
    pub stage: Stage,
    /// It was asked for by a POST or by the app, so the page is watched before it has proved to be an answer.
    pub is_expected: bool,
    pub watch: Option<Watch>,
    pub was_watched: bool,
    /// It was shown outside the conversation.
    pub is_aside: bool,
    /// Why it was not found on screen.
    pub advice: &'static str,
    pub retry_after_ms: f64,
    pub stop_pressed_at: Option<f64>,
    /// It has news for `onProgress`.
    pub has_news: bool,
    pub last_read_at: f64,
}

impl Answer {
    pub fn is_open_on(&self, id: ConnectionId) -> bool {
        self.stage == Stage::Open && self.carrier.id == id
    }

    pub fn is_open_in(&self, id: ConnectionId, stream_id: &str) -> bool {
        self.is_open_on(id) && self.stream_id == stream_id
    }

    pub fn expects_text(&self) -> bool {
        (self.is_expected || self.watch.is_some()) && !matches!(self.stage, Stage::Counting(_))
    }

    /// It belongs to an action of the reader's, and more of it is still to come.
    pub fn is_being_answered(&self) -> bool {
        self.stage == Stage::Open && self.cause.is_some() && self.may_claim() && !self.measurement.has_ended()
    }

    pub fn is_logged(&self) -> bool {
        self.measurement.is_logged(!self.context.screen.frames.is_empty())
    }

    /// It may yet get a record of its own, and so must not be found from the screen as well.
    pub fn may_claim(&self) -> bool {
        let is_awaited = self.measurement.awaits_response() && self.measurement.is_model_call();
        !self.measurement.is_from_screen()
            && (self.is_logged() || is_awaited && !self.measurement.has_joined())
    }

    /// The screen may know its text better: a guessed format's text was not shown, or a known format had none.
    pub fn is_doubted(&self) -> bool {
        let measurement::Screen { frames, all_shown, hidden_tab, interrupted, .. } = &self.context.screen;
        let is_borne_out = *hidden_tab || *all_shown || *interrupted && !frames.is_empty();
        let is_wrong_guess = self.measurement.is_guessed()
            && self.measurement.has_output()
            && self.was_watched
            && !is_borne_out;
        let is_own = matches!(self.carrier.transport, Transport::Manual | Transport::Stream);
        (is_wrong_guess || self.measurement.has_no_text()) && !is_own && !self.measurement.is_from_screen()
    }

    pub fn was_cancelled_at_once(&self) -> bool {
        let is_brief = self.measurement.stopped_at().is_some_and(|end| end < AT_ONCE_MS);
        is_brief
            && !self.asker.url.is_empty()
            && self.measurement.clues.closed_by_page
            && !self.measurement.has_output()
            // An SDK cancels the body of a refusal before it tries again.
            && !self.measurement.refused()
    }

    pub fn stopped_at(&self) -> Option<f64> {
        self.measurement.stopped_at().map(|end| self.zero + end)
    }

    /// From its request to the last that the network or the screen had of it.
    pub fn span(&self) -> Span {
        let shown_until = self.context.screen.frames.last().map_or(0.0, |frame| frame.0);
        Span {
            from: self.zero,
            to: self.stopped_at().unwrap_or(self.last_read_at).max(self.zero + shown_until),
        }
    }

    /// When it moves on if nothing else happens.
    pub fn due(&self, screen: &Screen) -> Option<f64> {
        match self.stage {
            Stage::Open => self.lingers_until(),
            Stage::Settling => {
                let settles_at =
                    self.watch.as_ref().map_or(f64::NEG_INFINITY, |watch| screen.settles_at(watch));
                Some(
                    settles_at.max(
                        self.span().to + if self.was_cancelled_at_once() { AT_ONCE_MS } else { ENTRIES_MS },
                    ),
                )
            }
            Stage::Counting(until) => Some(until),
        }
    }

    /// When an answer whose format has ended stops waiting for its connection to do so.
    fn lingers_until(&self) -> Option<f64> {
        let may_go_on = !self.carrier.subscribes() && !self.measurement.has_failed();
        let linger = if may_go_on { LINGER_FOR_NEXT_CALL_MS } else { LINGER_MS };
        // Nothing closes a socket after an answer that was cut.
        let on_socket = (self.carrier.transport == Transport::WebSocket).then_some(SOCKET_QUIET_MS);
        self.measurement.has_ended().then_some(linger).or(on_socket).map(|quiet| self.last_read_at + quiet)
    }

    /// When it was open, if it counts towards `concurrent`.
    pub fn load(&self) -> Option<Span> {
        let is_background = self.measurement.is_background(self.context.screen.frames.is_empty());
        let open_until = if self.measurement.has_ended() { self.last_read_at } else { f64::INFINITY };
        let counts = self.is_logged() && !is_background && !self.was_cancelled_at_once();
        counts.then_some(Span { from: self.zero, to: self.stopped_at().unwrap_or(open_until) })
    }

    /// What its turn waits for, now that it has ended.
    pub fn handover(&self, submits: &Submits, at: f64) -> Handover {
        let awaits = match () {
            () if self.measurement.may_be_retried() => Awaits::Retry { after_ms: self.retry_after_ms },
            () if self.measurement.awaits_tool() => Awaits::Tool,
            () => Awaits::Nothing,
        };
        let question = self.cause.and_then(|cause| submits.typed_at(cause.action));
        Handover { awaits, began_at: self.zero, since: at, url: self.asker.path().to_owned(), question }
    }

    pub fn responded(&mut self, head: &Head) {
        let measurement = &mut self.measurement;
        measurement.headers(head.at - self.zero, head.status, &|name| headers::get(&head.headers, name));
        measurement.clues.server_timing = headers::server_timing(&head.headers);
        measurement.trace_context =
            measurement.trace_context.take().or_else(|| headers::trace_context(&head.headers));
        self.retry_after_ms = headers::retry_after_ms(&head.headers);
    }

    pub fn read(&mut self, bytes: &[u8], at: f64, screen: &mut Screen) {
        self.last_read_at = at;
        let pieces = self.measurement.read(at - self.zero, bytes);
        self.show(pieces, at, screen);
    }

    pub fn push(&mut self, delta: Delta, at: f64, screen: &mut Screen) {
        self.last_read_at = at;
        let pieces = self.measurement.delta(at - self.zero, delta);
        self.show(pieces, at, screen);
    }

    pub fn backpressure(&mut self, at: f64) {
        self.measurement.backpressure(at - self.zero);
    }

    pub fn stop(&mut self, stop: Stop, at: f64, screen: &mut Screen) {
        let pieces = self.measurement.stop(at - self.zero, stop);
        self.show(pieces, at, screen);
        self.stage = Stage::Settling;
        self.watch.iter().for_each(|watch| screen.end(watch, at));
    }

    fn show(&mut self, pieces: Vec<Piece>, at: f64, screen: &mut Screen) {
        if pieces.is_empty() {
            return;
        }
        self.has_news = true;
        if !self.was_watched && (self.is_expected || self.measurement.is_logged(true)) {
            self.watch = screen.watch();
            self.was_watched = self.watch.is_some();
            self.watch
                .iter()
                .zip(self.measurement.prompt())
                .for_each(|(watch, prompt)| screen.add_other_text(watch, prompt));
        }
        let Some(watch) = &mut self.watch else { return };
        for (index, piece) in pieces.iter().enumerate().filter(|(_, piece)| !piece.text.is_empty()) {
            match piece.kind {
                Kind::Answer => screen.add_text(watch, self.measurement.passage_of(index), &piece.text, at),
                Kind::Reasoning => screen.add_other_text(watch, &piece.text),
                _ => {}
            }
        }
    }

    /// Takes the frames that have shown more of it. True if they are its first.
    pub fn take_new_frames(&mut self, screen: &Screen) -> bool {
        let frames = self.watch.as_ref().map(|watch| screen.frames(watch)).unwrap_or_default();
        let known = &mut self.context.screen.frames;
        let is_first = known.is_empty() && !frames.is_empty();
        let new = frames.get(known.len()..).unwrap_or_default();
        self.has_news |= !new.is_empty();
        known.extend(new.iter().map(|&(at, chars)| (at - self.zero, chars)));
        is_first
    }

    /// Takes what the screen showed of each of its passages.
    pub fn take_sightings(&mut self, sightings: Vec<Sighting>) {
        self.advice = sightings.iter().find_map(|sighting| sighting.advice).unwrap_or(self.advice);
        self.is_aside = sightings.first().is_some_and(|sighting| sighting.is_aside);
        let screens = sightings.into_iter().map(
            |Sighting { frames, all_shown, hidden_tab, interrupted, left_at, .. }| {
                let frames = frames.into_iter().map(|(at, chars)| (at - self.zero, chars)).collect();
                let left_at = left_at.map(|at| at - self.zero);
                measurement::Screen { frames, all_shown, hidden_tab, interrupted, left_at }
            },
        );
        self.context.screen = self.measurement.choose_answer(screens.collect());
        self.has_news = true;
    }
}
