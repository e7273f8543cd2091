//! Reasoning that a server left in the answer, between `<think>` and `</think>`.

use super::{Kind, Piece};

const OPEN: &str = "<think>";
const CLOSE: &str = "</think>";
/// Templates put a line break or two before the tag. An answer that opens with more is not waited for.
const MAX_LEADING_SPACE: usize = 16;

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    /// Only a tag at the very start is a marker.
    #[default]
    Start,
    Thinking,
    /// The blank lines after the closing tag belong to it.
    Closed,
    Answering,
}

#[derive(Default)]
pub struct Think {
    stage: Stage,
    /// Characters that may turn out to be part of a tag, and the same by the moment each came.
    maybe_tag: String,
    held: Vec<Piece>,
}

impl Think {
    pub fn push(&mut self, mut text: &str, at: f64, pieces: &mut Vec<Piece>) {
        while let Some(next) = text.chars().next() {
            let plain = match self.stage {
                Stage::Answering => text.len(),
                Stage::Thinking if self.maybe_tag.is_empty() => text.find('<').unwrap_or(text.len()),
                _ => 0,
            };
            let (head, rest) = text.split_at(plain.max(next.len_utf8()));
            if plain > 0 {
                append(pieces, at, self.kind(), head);
            } else if !self.take(head, at, pieces) {
                continue;
            }
            text = rest;
        }
    }

    /// Gives up what is held as ordinary text.
    pub fn release(&mut self, pieces: &mut Vec<Piece>) {
        self.maybe_tag.clear();
        pieces.append(&mut self.held);
    }

    /// Takes one character as part of a marker. If it is none, moves on to the stage in which it is text.
    fn take(&mut self, character: &str, at: f64, pieces: &mut Vec<Piece>) -> bool {
        if self.stage == Stage::Closed {
            let blank = character.trim_ascii().is_empty();
            if !blank {
                self.stage = Stage::Answering;
            }
            return blank;
        }
        self.maybe_tag.push_str(character);
        let (tag, seen, next) = match self.stage {
            Stage::Start => (OPEN, self.maybe_tag.trim_ascii_start(), Stage::Thinking),
            _ => (CLOSE, self.maybe_tag.as_str(), Stage::Closed),
        };
        if seen == tag {
            *self = Self { stage: next, ..Self::default() };
        } else if tag.starts_with(seen) && self.maybe_tag.len() - seen.len() <= MAX_LEADING_SPACE {
            let kind = self.kind();
            append(&mut self.held, at, kind, character);
        } else {
            self.release(pieces);
            if self.stage == Stage::Start {
                self.stage = Stage::Answering;
            }
            return false;
        }
        true
    }

    fn kind(&self) -> Kind {
        if self.stage == Stage::Thinking { Kind::Reasoning } else { Kind::Answer }
    }
}

/// Adds text to the last piece if that is of the same kind and moment.
pub fn append(pieces: &mut Vec<Piece>, at: f64, kind: Kind, text: &str) {
    match pieces.last_mut() {
        Some(last) if last.at == at && last.kind == kind => last.text.push_str(text),
        _ => pieces.push(Piece { at, kind, text: text.to_owned() }),
    }
}
