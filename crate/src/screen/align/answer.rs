//! One open answer: what was received, what it must not be confused with, and when to stop waiting.

use super::matcher::AnswerId;
use super::source::{Source, is_significant};
use std::cell::Cell;

/// The screen is given up on when it has shown nothing new for this long.
pub const PATIENCE_MS: f64 = 2000.0;
/// The wait for closing syntax, which a Markdown page never shows and a plain one shows at once.
pub const SYNTAX_GRACE_MS: f64 = 120.0;
/// Of the prompt and the reasoning, the latest this many bytes are kept.
const MAX_OTHER_TEXT: usize = 1 << 18;
/// An answer that repeats this many units of them is taken to repeat them throughout.
const MAX_ECHO: usize = 400;

/// Why an answer has no frames.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Miss {
    NoMatch,
    /// It is in the document, but hidden or outside the viewport.
    NeverVisible,
    /// It was on screen before it was found, so its first frame is unknown.
    FoundLate,
}

/// What the screen showed of one answer.
#[derive(Clone, Debug, Default)]
pub struct Shown {
    /// Each frame that showed more: its moment, and the answer's characters so far.
    pub frames: Vec<(f64, u32)>,
    pub all: bool,
    /// The characters that were received.
    pub received: u32,
    /// The tab was hidden while some of it was still to be shown.
    pub frozen: bool,
    /// Later frames are unknown: it outgrew what is kept of it, or the page has taken it away.
    pub is_cut_off: bool,
    pub left_at: Option<f64>,
    pub miss: Option<Miss>,
}

#[derive(Default)]
pub struct Answer {
    pub id: AnswerId,
    /// Its number among the passages of one response. Passages compete for a place only with others of the same
    /// number, since one may go on in the very node where the last ended.
    pub layer: usize,
    /// An earlier passage was on screen, so this one need not begin inside the viewport.
    pub is_sequel: bool,
    /// Since when its text has been gone from the page.
    pub gone_since: Option<f64>,
    /// When it first went for a while, as when the reader looks at another chat.
    pub left_at: Option<f64>,
    /// The page changed more than can be followed.
    pub is_lost: bool,
    pub source: Source,
    /// The significant characters of the prompt and the reasoning.
    other_text: String,
    /// The most units known to occur in that text, and the fewest known not to.
    echo_bounds: Cell<(usize, Option<usize>)>,
    pub first_text_at: Option<f64>,
    /// When text last came or was shown.
    pub active_at: f64,
    pub ended_at: Option<f64>,
    /// Its one trail has proved to be the answer.
    pub proven: bool,
    /// Frames in a row that showed none of the text that was waiting.
    pub idle_frames: u32,
    pub found_late: bool,
    /// No more text or frames count.
    pub frozen: bool,
}

impl Answer {
    pub fn new(id: AnswerId) -> Self {
        Self { id, ..Self::default() }
    }

    /// The next passage of the same response.
    pub fn next(&self, id: AnswerId, layer: usize, is_sequel: bool) -> Self {
        Self { layer, is_sequel, other_text: self.other_text.clone(), ..Self::new(id) }
    }

    pub fn add_other_text(&mut self, text: &str) {
        for c in text.chars().filter(|c| is_significant(*c)) {
            if self.other_text.len() >= 2 * MAX_OTHER_TEXT {
                let keep = (MAX_OTHER_TEXT..).find_map(|from| self.other_text.get(from..));
                self.other_text = keep.unwrap_or("").into();
            }
            self.other_text.push(c);
        }
        self.echo_bounds.set((self.echo_bounds.get().0, None));
    }

    fn is_other_text(&self, skeleton: &str) -> bool {
        self.other_text.contains(skeleton)
    }

    /// Its first units could as well be the prompt's bubble or the thinking panel.
    pub fn is_echo(&self, units: usize) -> bool {
        let units = units.min(MAX_ECHO);
        let (inside, outside) = self.echo_bounds.get();
        if units <= inside || outside.is_some_and(|outside| units >= outside) {
            return units <= inside;
        }
        let head = self.source.head(units);
        let echo = !head.is_empty() && self.is_other_text(&head);
        if !head.is_empty() {
            self.echo_bounds.set(if echo { (units, outside) } else { (inside, Some(units)) });
        }
        echo
    }

    /// So short a number could as well be a counter.
    pub fn is_small_number(&self) -> bool {
        self.source.len() <= 3 && self.begins_with_number(3)
    }

    pub fn begins_with_number(&self, units: usize) -> bool {
        let head = self.source.head(units.min(MAX_ECHO));
        !head.is_empty() && head.bytes().all(|byte| byte.is_ascii_digit())
    }

    pub fn is_open(&self) -> bool {
        self.first_text_at.is_some() && !self.frozen && !self.is_lost
    }
}
