//! What the page showed, worked out from its frames.
//!
//! The frames keep a mirror of the page's changed text up to date. An answer is found in it in one of two ways.
//! [`align`] matches text that was decoded from the network. Failing that, [`discovery`] chooses among the texts that grew.

pub mod align;
pub mod discovery;
mod markup;
mod mirror;
mod news;
mod survey;
mod watch;

pub use watch::{Sighting, Watch};

use crate::capture::{Frame, NodeId, ScreenState};
use crate::trace::Span;
use align::Matcher;
use discovery::{Ledger, Part};
use markup::Markup;
use mirror::Mirror;
use news::News;

/// The page reports only the frames that change something. The others are filled in at this pace, for this long.
const IDLE_FRAME_MS: f64 = 1000.0 / 60.0;
const IDLE_FRAMES_FOR_MS: f64 = 2000.0;

pub struct Screen {
    mirror: Mirror,
    matcher: Matcher<NodeId>,
    /// Only while an answer may have to be chosen.
    ledger: Option<Ledger>,
    news: News,
    markup: Markup,
    has_root: bool,
    is_watched: bool,
    is_hidden: bool,
    /// When the tab was last known to be hidden.
    hidden_at: f64,
    /// When a frame last changed something or text last arrived, and the last frame of any kind.
    active_at: f64,
    read_at: f64,
}

impl Screen {
    /// `has_root` says that the app has set `answerRoot`.
    pub fn new(has_root: bool) -> Self {
        Self {
            mirror: Mirror::new(has_root),
            matcher: Matcher::default(),
            ledger: None,
            news: News::default(),
            markup: Markup::default(),
            has_root,
            is_watched: false,
            is_hidden: false,
            hidden_at: f64::NEG_INFINITY,
            active_at: 0.0,
            read_at: 0.0,
        }
    }

    pub fn is_watched(&self) -> bool {
        self.is_watched
    }

    pub fn was_hidden_since(&self, at: f64) -> bool {
        self.is_hidden || self.hidden_at >= at
    }

    pub fn set_state(&mut self, state: ScreenState, at: f64) {
        if self.is_hidden {
            self.hidden_at = at;
        }
        self.is_hidden = state == ScreenState::Hidden || state == ScreenState::Overwhelmed && self.is_hidden;
        match state {
            ScreenState::Hidden => return self.matcher.freeze_those_behind(),
            ScreenState::Shown => return,
            ScreenState::Overwhelmed => self.ledger.iter_mut().for_each(Ledger::lose_track),
            ScreenState::Watched | ScreenState::Unwatched => self.ledger = None,
        }
        self.is_watched = state != ScreenState::Unwatched;
        self.mirror = Mirror::new(self.has_root);
        self.matcher.forget_nodes();
        self.news.forget_nodes();
        self.markup.forget_nodes();
    }

    /// Starts or stops noting when each letter appears. With `answerRoot` that is always needed.
    pub fn keep_ledger(&mut self, is_wanted: bool) {
        let is_wanted = self.is_watched && (is_wanted || self.has_root);
        self.ledger = is_wanted.then(|| self.ledger.take().unwrap_or_default());
    }

    /// The page's new text, unless too much has changed to follow.
    pub fn outline(&self) -> Option<Vec<Part>> {
        let ledger = self.ledger.as_ref().filter(|ledger| !ledger.has_lost_track())?;
        Some(survey::outline(ledger, &self.mirror))
    }

    pub fn asked(&mut self, question: &str) {
        self.news.asked(question);
    }

    pub fn frame(&mut self, frame: Frame, at: f64) {
        let is_painted = frame.paint.is_some();
        self.mirror.apply(frame);
        if let Some(ledger) = &mut self.ledger {
            survey::note_frame(ledger, &self.mirror, at, is_painted);
        }
        self.news.note_frame(&self.mirror, at);
        self.markup.note_frame(&self.mirror, at);
        if !is_painted {
            self.matcher.freeze_those_behind();
        }
        self.active_at = at;
        self.read(at);
    }

    fn read(&mut self, at: f64) {
        self.matcher.frame(&self.mirror);
        self.matcher.painted(at);
        self.read_at = at;
    }

    /// Goes through the frames before this moment in which nothing changed. In those, waiting text counts as stuck.
    pub fn pass_time(&mut self, until: f64) {
        // A frame that did change something may be on its way.
        let until = until.min(self.active_at + IDLE_FRAMES_FOR_MS) - IDLE_FRAME_MS;
        let mut at = self.read_at.max(self.active_at) + IDLE_FRAME_MS;
        while at < until && self.matcher.needs_frame(at) && at > self.read_at {
            self.mirror.apply(Frame::default());
            self.read(at);
            at += IDLE_FRAME_MS;
        }
    }

    /// The frames after a moment that showed new words, each with the most new letters in one text.
    pub fn news_since(&self, at: f64) -> &[(f64, usize)] {
        &self.news.moments[self.news.moments.partition_point(|moment| moment.0 < at)..]
    }

    /// For how long in this time Markdown syntax showed that has since been rendered away.
    pub fn markup_ms(&self, during: Span) -> f64 {
        let flashes =
            self.markup.flashes.iter().filter(|flash| flash.from >= during.from && flash.from <= during.to);
        flashes.fold(0.0, |sum, flash| sum + flash.to - flash.from)
    }
}
