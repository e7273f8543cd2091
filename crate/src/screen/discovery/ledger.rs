//! When each letter on the page became visible.
//!
//! Pages rebuild their nodes freely, so a letter is not known by its node. In each frame the text that came is compared
//! with the text that went, and what is the same keeps its moment.

use super::{common_prefix, letters};
use crate::screen::align::LATE_FRAME_MS;
use std::collections::BTreeMap;

/// Names a text node.
type Key = crate::capture::NodeId;

/// A run this long is the same text, even if what followed it has changed.
const SURE_RUN: usize = 8;
/// A page may remove a node, and fill its replacement a few frames later.
const REMOUNT_MS: f64 = 500.0;
/// A text of this many letters, and what followed it, is known again however late it comes back. A server may take
/// seconds to render the history anew.
const MEMORABLE: usize = 20;
/// Each frame goes through the texts that are missing.
const MOST_MISSING_LETTERS: usize = 1 << 14;
/// About 60,000 tokens, in 3 MB.
const MOST_LETTERS: usize = 1 << 18;
const MOST_TEXTS: usize = 1 << 14;

/// A frame's number, or one of the two below.
type Frame = u32;
/// Before the ledger was begun.
const OLD: Frame = 0;
const NOT_YET: Frame = Frame::MAX;

#[derive(Clone, Copy)]
struct Birth {
    visible: Frame,
    in_view: Frame,
    /// The moment at which a running fade makes it readable.
    fade: Frame,
}

const UNSEEN: Birth = Birth { visible: NOT_YET, in_view: NOT_YET, fade: NOT_YET };

/// The moments of one letter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Seen {
    /// When it became visible, wherever the page was scrolled to. Before the ledger began it is minus infinity.
    pub at: f64,
    /// When it was first inside the viewport, or infinity.
    pub in_view_at: f64,
    /// False if the tab was hidden, so that `at` is only when it was noticed.
    pub is_painted: bool,
}

impl Seen {
    /// Of a letter that was there before the ledger began.
    pub const OLD: Self = Self { at: f64::NEG_INFINITY, in_view_at: f64::NEG_INFINITY, is_painted: true };
}

#[derive(Default)]
struct Text {
    letters: Vec<char>,
    births: Vec<Birth>,
    changed_at: f64,
}

/// Texts end to end.
#[derive(Default)]
struct Pool {
    all: Text,
    /// Where each text ends, and when it went.
    ends: Vec<(usize, f64)>,
    is_taken: Vec<bool>,
}

#[derive(Default)]
pub struct Ledger {
    texts: BTreeMap<Key, Text>,
    letters: usize,
    /// Texts that went in the last frames and have not come back.
    missing: Vec<Text>,
    /// Each frame's moment, and whether it was painted. The frame being read has none yet.
    frames: Vec<(f64, bool)>,
    is_frame_used: bool,
    has_lost_track: bool,
}

impl Ledger {
    pub fn keys(&self) -> impl Iterator<Item = Key> {
        self.texts.keys().copied()
    }

    /// More has changed than can be followed, so no moment here is sure.
    pub fn has_lost_track(&self) -> bool {
        self.has_lost_track
    }

    pub fn lose_track(&mut self) {
        *self = Self { has_lost_track: true, ..Self::default() };
    }

    /// Takes one frame's changes, each in document order. A node that changed is in both. What went is given as it
    /// last read, which matters only for a node that the ledger does not know.
    pub fn change(&mut self, went: &[(Key, String)], came: &[(Key, String)], now: f64) {
        let mut pool = Pool::default();
        for (key, data) in went {
            let known = self.texts.remove(key).inspect(|text| self.letters -= text.letters.len());
            pool.add(known.unwrap_or_else(|| Text::old(data)), now);
        }
        let mut room = MOST_MISSING_LETTERS;
        let may_return = |text: &Text| {
            room = room.saturating_sub(text.letters.len());
            now - text.changed_at < REMOUNT_MS || room > 0
        };
        for text in std::mem::take(&mut self.missing).into_iter().filter(may_return) {
            let went_at = text.changed_at;
            pool.add(text, went_at);
        }

        let (mut all, mut ends) = (Vec::new(), Vec::new());
        for (_, data) in came {
            all.extend(letters(data));
            ends.push(all.len());
        }
        let (mut births, mut cursor, mut start) = (Vec::new(), 0, 0);
        for ((key, _), end) in came.iter().zip(ends) {
            if births.len() == start && start < end {
                births.extend_from_slice(pool.take(&all[start..], &mut cursor, now));
            }
            births.resize(births.len().max(end), UNSEEN);
            self.keep(
                *key,
                Text { letters: all[start..end].into(), births: births[start..end].into(), changed_at: now },
            );
            start = end;
        }
        self.missing = pool.left_over();
        if self.letters > MOST_LETTERS || self.texts.len() > MOST_TEXTS {
            self.lose_track();
        }
    }

    fn keep(&mut self, key: Key, text: Text) {
        // History that is only rendered again stays unknown, so that a long one takes no room.
        if text.births.is_empty() || text.births.iter().any(|birth| birth.visible != OLD) {
            self.letters += text.letters.len();
            self.letters -= self.texts.insert(key, text).map_or(0, |before| before.letters.len());
        }
    }

    /// The text is too faint to read, and a fade will or will not change that. Call it before any `see` of the frame.
    pub fn await_fade(&mut self, key: Key, due: Option<f64>) {
        let Some(text) = self.texts.get_mut(&key) else { return };
        self.frames.extend(due.map(|due| (due, true)));
        for birth in &mut text.births {
            birth.fade = if due.is_some() { birth.fade.min(self.frames.len() as Frame) } else { NOT_YET };
        }
    }

    /// This frame shows the text, inside the viewport or outside it.
    pub fn see(&mut self, key: Key, is_in_view: bool, now: f64) {
        let Some(text) = self.texts.get_mut(&key) else { return };
        for birth in &mut text.births {
            // The compositor plays a fade by itself, so it may have shown the text long before a busy page's next frame.
            let has_faded_in =
                self.frames.get(birth.fade as usize - 1).is_some_and(|due| due.0 < now - LATE_FRAME_MS);
            let frame = if has_faded_in { birth.fade } else { self.frames.len() as Frame + 1 };
            birth.visible = birth.visible.min(frame);
            birth.in_view = birth.in_view.min(if is_in_view { frame } else { NOT_YET });
        }
        self.is_frame_used = true;
    }

    /// Gives the frame that was read its moment.
    pub fn stamp(&mut self, at: f64, is_painted: bool) {
        if std::mem::take(&mut self.is_frame_used) {
            self.frames.push((at, is_painted));
        }
    }

    /// The moments of a text's letters, as far as they have been visible.
    pub fn seen(&self, key: Key) -> Vec<Seen> {
        let moment = |frame: Frame| match frame {
            OLD => Some((f64::NEG_INFINITY, true)),
            _ => self.frames.get(frame as usize - 1).copied(),
        };
        let seen = |birth: &Birth| {
            let (at, is_painted) = moment(birth.visible)?;
            Some(Seen {
                at,
                is_painted,
                in_view_at: moment(birth.in_view).map_or(f64::INFINITY, |frame| frame.0),
            })
        };
        self.texts.get(&key).map(|text| text.births.iter().map_while(seen).collect()).unwrap_or_default()
    }
}

impl Text {
    fn old(data: &str) -> Self {
        let letters: Vec<char> = letters(data).collect();
        Self {
            births: vec![Birth { visible: OLD, in_view: OLD, ..UNSEEN }; letters.len()],
            letters,
            changed_at: 0.0,
        }
    }
}

impl Pool {
    fn add(&mut self, text: Text, went_at: f64) {
        if !text.letters.is_empty() {
            self.all.letters.extend(text.letters);
            self.all.births.extend(text.births);
            self.ends.push((self.all.letters.len(), went_at));
            self.is_taken.push(false);
        }
    }

    fn start(&self, index: usize) -> usize {
        index.checked_sub(1).map_or(0, |before| self.ends[before].0)
    }

    /// The births of as much of a text's beginning as has been here before. Text that is rendered again comes in the
    /// same order, so the text at the cursor goes first.
    fn take(&mut self, text: &[char], cursor: &mut usize, now: f64) -> &[Birth] {
        let mut best = (self.run(*cursor, text, now), *cursor);
        if best.0 == 0 {
            let runs = (0..self.ends.len()).map(|index| (self.run(index, text, now), index));
            best = runs.fold(best, |best, next| if next.0 > best.0 { next } else { best });
        }
        let (start, (length, first)) = (self.start(best.1), best);
        if length > 0 {
            *cursor = first;
            while *cursor < self.ends.len() && self.start(*cursor) < start + length {
                self.is_taken[*cursor] = true;
                *cursor += 1;
            }
        }
        &self.all.births[start..start + length]
    }

    /// How many letters of a text are those that went, from this one of them on.
    fn run(&self, first: usize, text: &[char], now: f64) -> usize {
        let mut length = 0;
        for index in (first..self.ends.len()).take_while(|&index| !self.is_taken[index]) {
            let (start, (end, went_at)) = (self.start(index), self.ends[index]);
            let is_fresh =
                went_at == now || now - went_at < REMOUNT_MS && self.all.births[end - 1].visible != OLD;
            if index == first && !is_fresh && end - start < MEMORABLE {
                return 0;
            }
            let same = common_prefix(&self.all.letters[start..end], &text[length..]);
            if start + same < end {
                // A new answer may begin as an old one did, or as a draft that was just taken away.
                let is_reshaped =
                    same >= SURE_RUN && went_at == now && self.all.births[start + same - 1].visible != OLD;
                let is_most = same * 2 > end - start || same < text.len() - length;
                return length + if is_reshaped && is_most { same } else { 0 };
            }
            length += same;
        }
        length
    }

    fn left_over(&self) -> Vec<Text> {
        let text = |index: usize| {
            let (range, changed_at) = (self.start(index)..self.ends[index].0, self.ends[index].1);
            Text {
                letters: self.all.letters[range.clone()].into(),
                births: self.all.births[range].into(),
                changed_at,
            }
        };
        (0..self.ends.len()).filter(|&index| !self.is_taken[index]).map(text).collect()
    }
}
