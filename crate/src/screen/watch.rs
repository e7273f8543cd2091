//! Follows one decoded answer on screen, from its first text to what the reader saw of it.

use super::align::{AnswerId, Miss, Page, Shown};
use super::discovery::Purpose;
use super::{Screen, survey};
use crate::capture::NodeId;
use crate::record::Point;

/// A page that shows raw Markdown while the answer streams has this long to render it at the end.
const FINAL_RENDER_MS: f64 = 250.0;

/// Each speaker's text is looked for by itself. Most answers have one such passage.
pub struct Watch {
    passages: Vec<AnswerId>,
    first_text_at: Option<f64>,
}

/// What the screen showed of one passage.
#[derive(Clone, Debug, Default)]
pub struct Sighting {
    /// Each frame that showed more: its moment, and the characters so far.
    pub frames: Vec<Point>,
    pub all_shown: bool,
    /// The tab was hidden while part of it was still to be shown. No later frame is counted.
    pub hidden_tab: bool,
    /// The watching ended while the page may still have been showing more.
    pub interrupted: bool,
    /// When the page began to show something else for a while, such as another chat.
    pub left_at: Option<f64>,
    /// It stands outside the conversation, as a title does.
    pub is_aside: bool,
    /// Why no frame was found and which option cures it, for `debug`.
    pub advice: Option<&'static str>,
}

impl Screen {
    pub fn watch(&mut self) -> Option<Watch> {
        self.is_watched.then(|| Watch { passages: vec![self.matcher.open()], first_text_at: None })
    }

    /// More of the prompt or the reasoning, which is not the answer even where the answer repeats it.
    pub fn add_other_text(&mut self, watch: &Watch, text: &str) {
        watch.passages.iter().for_each(|&id| self.matcher.add_other_text(id, text));
    }

    pub fn add_text(&mut self, watch: &mut Watch, passage: usize, text: &str, at: f64) {
        while watch.passages.len() <= passage {
            watch.passages.push(self.matcher.open_passage(&watch.passages));
        }
        self.matcher.add_text(watch.passages[passage], text, at);
        watch.first_text_at.get_or_insert(at);
        self.active_at = self.active_at.max(at);
        if self.is_hidden {
            self.matcher.freeze_those_behind();
        }
    }

    /// No more text will come.
    pub fn end(&mut self, watch: &Watch, at: f64) {
        watch.passages.iter().for_each(|&id| self.matcher.end(id, at));
    }

    /// After `end`: when the screen has caught up, or has shown nothing new for long enough.
    pub fn settles_at(&self, watch: &Watch) -> f64 {
        let passages = watch.passages.iter().filter_map(|&id| self.matcher.settles_at(id));
        let settles_at = passages.fold(f64::NEG_INFINITY, f64::max);
        let Some(first_text_at) = watch.first_text_at.filter(|_| !self.is_hidden) else {
            return if self.is_hidden { f64::NEG_INFINITY } else { settles_at };
        };
        let grew_at =
            self.growth(watch).last().map_or(settles_at, |frame| frame.0 + super::IDLE_FRAMES_FOR_MS);
        let shows_markup = self.markup.showing.last().is_some_and(|&since| since > first_text_at);
        settles_at.max(grew_at) + if shows_markup { FINAL_RENDER_MS } else { 0.0 }
    }

    /// The frames so far of the first passage that has any.
    pub fn frames(&self, watch: &Watch) -> &[Point] {
        let mut all = watch.passages.iter().map(|&id| self.matcher.frames(id));
        all.find(|frames| !frames.is_empty()).unwrap_or_default()
    }

    /// Growth cannot tell two answers apart, so it stands in only for one that is alone and matches nothing.
    fn growth(&self, watch: &Watch) -> Vec<Point> {
        let root = self.mirror.newest_root().filter(|_| self.matcher.is_alone_and_missing(watch.passages[0]));
        match (&self.ledger, root, watch.first_text_at) {
            (Some(ledger), Some(root), Some(since)) => survey::growth(ledger, &self.mirror, root, since),
            _ => Vec::new(),
        }
    }

    /// What the screen showed of each passage.
    pub fn close(&mut self, watch: Watch, at: f64) -> Vec<Sighting> {
        let is_settled = self.settles_at(&watch) <= at;
        let mut growth = self.growth(&watch);
        let sighting = |id| {
            let is_aside = self.matcher.start_of(id).is_some_and(|start| self.is_aside(start));
            let Shown { frames, all, received, frozen, is_cut_off, left_at, miss } = self.matcher.close(id);
            let mut sighting = Sighting {
                frames,
                all_shown: all,
                hidden_tab: frozen,
                left_at,
                is_aside,
                ..Sighting::default()
            };
            sighting.interrupted = !is_settled || is_cut_off;
            if let Some(&(_, letters)) = growth.last() {
                // Each frame is given the share of the answer that it has of the root's final text.
                let chars =
                    |shown: u32| (u64::from(shown) * u64::from(received)).div_ceil(letters.into()) as u32;
                sighting.frames = growth.drain(..).map(|(at, shown)| (at, chars(shown))).collect();
                sighting.all_shown = !frozen;
            }
            sighting.advice = miss.filter(|_| !frozen).map(|miss| advice(miss, self.has_root));
            sighting
        };
        watch.passages.into_iter().map(sighting).collect()
    }

    /// In navigation, a link or a heading of the page's own, or ahead of the question.
    fn is_aside(&self, text: NodeId) -> bool {
        let mirror = &self.mirror;
        mirror.purpose(text) == Purpose::Control
            || mirror.elements_around(text).any(|element| element.is_landmark())
            || self.news.echo.is_some_and(|echo| mirror.is_attached(&text) && mirror.precedes(text, echo))
    }
}

fn advice(miss: Miss, has_root: bool) -> &'static str {
    match miss {
        Miss::NeverVisible => "the answer is in the document, but it stayed hidden or outside the viewport",
        Miss::FoundLate => "the answer was on screen before it was found; set answerRoot to its element",
        Miss::NoMatch if has_root => {
            "no new text became visible in answerRoot; check that it names the answer's element"
        }
        Miss::NoMatch => {
            "no text in the page matched the answer; if the page rewrites it or shows it in a closed shadow root, \
             set answerRoot"
        }
    }
}
