//! Tells whether a stream's texts are deltas or the whole text so far, which nothing in them says.

use crate::wire::Kind;
use crate::wire::reply::{Reply, after_chars};

/// By chance a delta may begin with the one before it, as `*` and `**` do. It does not happen twice running,
/// nor after a delta of this many bytes.
const CONVINCING_BYTES: usize = 8;
/// A text that begins with this much of the answer's start is the answer again.
const OPENING_CHARS: usize = 16;
/// Equal texts tell nothing. After this many they are taken for deltas.
const MAX_UNDECIDED: usize = 8;

#[derive(Clone, Copy, Default, PartialEq)]
enum Mode {
    #[default]
    Undecided,
    Deltas,
    SoFar,
}

#[derive(Default)]
pub struct Growth {
    mode: Mode,
    /// While undecided, every text with its moment. All but the first are held back.
    texts: Vec<(f64, String)>,
    /// Characters given to the reply.
    chars: usize,
    /// The first of them.
    opening: String,
    /// The last of the texts.
    last: String,
}

impl Growth {
    pub fn push(&mut self, kind: Kind, text: &str, reply: &mut Reply) {
        if text.is_empty() || self.repeats_deltas(text) {
            return;
        }
        if self.mode == Mode::Undecided {
            let (first, last) = (self.texts.first(), self.texts.last());
            let Some(((_, first), (_, last))) = first.zip(last) else {
                self.texts.push((reply.at, text.to_owned()));
                return self.give(reply.at, kind, text, reply);
            };
            if !extends(last, text) || self.texts.len() == MAX_UNDECIDED && text == first {
                self.decide(Mode::Deltas, kind, reply);
            } else if text.len() > last.len() && (last.len() > first.len() || last.len() >= CONVINCING_BYTES)
                || self.texts.len() == MAX_UNDECIDED
            {
                self.decide(Mode::SoFar, kind, reply);
            } else {
                // It is output, though which part of it is new is not yet known.
                reply.outputs += 1;
                return self.texts.push((reply.at, text.to_owned()));
            }
        }
        self.give(reply.at, kind, text, reply);
    }

    /// Takes a text that was held back, under the moment when it came.
    pub fn push_at(&mut self, at: f64, kind: Kind, text: &str, reply: &mut Reply) {
        let now = std::mem::replace(&mut reply.at, at);
        self.push(kind, text, reply);
        reply.at = now;
    }

    /// Takes the text of a last event, which may be a last delta or repeat everything.
    pub fn push_last(&mut self, kind: Kind, text: &str, may_be_delta: bool, reply: &mut Reply) {
        self.release(kind, reply);
        let repeats = text.trim_ascii_start().starts_with(self.opening.trim_ascii());
        if repeats && (self.chars == 0 || self.mode == Mode::SoFar) {
            self.give(reply.at, kind, text, reply);
        } else if repeats && self.mode == Mode::Undecided {
            self.give(reply.at, kind, after_chars(text, self.chars), reply);
        } else if !repeats && may_be_delta {
            self.give(reply.at, kind, text, reply);
        }
    }

    pub fn release(&mut self, kind: Kind, reply: &mut Reply) {
        if let [(_, first), .., (_, last)] = self.texts.as_slice() {
            let grew = last.len() > first.len() || first.len() >= CONVINCING_BYTES;
            self.decide(if grew { Mode::SoFar } else { Mode::Deltas }, kind, reply);
        }
    }

    /// Agents send the finished message again after its deltas.
    fn repeats_deltas(&self, text: &str) -> bool {
        self.mode == Mode::Deltas
            && self.chars >= OPENING_CHARS
            && text.starts_with(&self.opening)
            && text.chars().count() == self.chars
    }

    fn decide(&mut self, mode: Mode, kind: Kind, reply: &mut Reply) {
        self.mode = mode;
        for (at, text) in std::mem::take(&mut self.texts).iter().skip(1) {
            self.give(*at, kind, text, reply);
        }
    }

    fn give(&mut self, at: f64, kind: Kind, text: &str, reply: &mut Reply) {
        let new = if self.mode == Mode::SoFar { added(&self.last, text) } else { text };
        // A much shorter text in a stream of whole ones is about something else.
        if self.mode != Mode::SoFar || text.len() * 2 > self.last.len() {
            text.clone_into(&mut self.last);
        }
        self.opening.extend(new.chars().take(OPENING_CHARS.saturating_sub(self.chars)));
        self.chars = self.chars.saturating_add(new.chars().count());
        reply.output_at(at, kind, new);
    }
}

/// Two texts without their common start, and then without their common end, such as a typing cursor.
fn difference<'a, 'b>(old: &'a str, new: &'b str) -> (&'a str, &'b str) {
    let same = |(old, new): &(u8, u8)| old == new;
    let start = old.floor_char_boundary(old.bytes().zip(new.bytes()).take_while(same).count());
    let (old, new) = (&old[start..], &new[start..]);
    let end = old.bytes().rev().zip(new.bytes().rev()).take_while(same).count();
    let end = old.len() - old.ceil_char_boundary(old.len() - end);
    (&old[..old.len() - end], &new[..new.len() - end])
}

fn extends(old: &str, new: &str) -> bool {
    old.chars().next() == new.chars().next() && difference(old, new).0.is_empty()
}

/// What a whole text adds to the one before it.
fn added<'a>(old: &str, new: &'a str) -> &'a str {
    let (old, new) = difference(old, new);
    let mut rest = new;
    for c in old.chars() {
        match rest.strip_prefix(c) {
            Some(after) => rest = after,
            // Markdown's signs go once the server has rendered them.
            None if c.is_ascii() && !c.is_ascii_alphanumeric() => {}
            None => return after_chars(new, old.chars().count()),
        }
    }
    rest
}
