//! Who says what. A router, a subagent or a second model may speak in the same stream as the answer, so answer
//! text is kept in passages: each is what one speaker says until another takes over.

use super::Piece;
use super::think::Think;
use std::ops::Range;

/// Each is looked for in the page by itself. Later text goes on in the last.
const MAX_PASSAGES: usize = 32;

#[derive(Clone, Default)]
pub struct Speaker {
    /// A node, an agent or a model. Empty if the stream names none.
    pub name: String,
    /// Tells messages apart while several are under way.
    pub message: String,
    pub is_subagent: bool,
}

#[derive(Default)]
pub struct Passage {
    pub speaker: Speaker,
    pub model: Option<String>,
    pub(super) think: Think,
}

#[derive(Default)]
pub struct Passages {
    pub all: Vec<Passage>,
    /// Pieces that the stream has taken back, counted from its first.
    pub retracted: Vec<Range<usize>>,
    /// The passage of each piece that was last handed over.
    pub of_pieces: Vec<usize>,
    /// Of the next answer text.
    pub(super) speaker: Speaker,
    /// The next answer text begins a passage even if the speaker is the same.
    pub(super) breaks: bool,
    current: usize,
    /// Pieces of this read whose passage is settled.
    sealed: Vec<Piece>,
    sealed_in: Vec<usize>,
    count: usize,
    mark: usize,
}

impl Passages {
    /// The passage that the next answer text belongs to. `pieces` are those that came before that text.
    pub(super) fn enter(&mut self, model: &Option<String>, pieces: &mut Vec<Piece>) -> &mut Passage {
        let speaker = &self.speaker;
        let resumed = self.all.iter().rposition(|passage| passage.speaker.message == speaker.message);
        let continued = self.all.get(self.current).filter(|passage| passage.speaker.name == speaker.name);
        let next = resumed
            .filter(|_| !speaker.message.is_empty())
            .or(continued.map(|_| self.current))
            .filter(|_| !self.breaks)
            .unwrap_or(self.all.len().min(MAX_PASSAGES - 1));
        if next == self.all.len() {
            self.all.push(Passage::default());
        }
        if next != self.current {
            self.seal(pieces);
        }
        (self.current, self.breaks) = (next, false);
        let passage = &mut self.all[next];
        if resumed != Some(next) || self.speaker.message.is_empty() {
            passage.speaker = self.speaker.clone();
        }
        passage.model.clone_from(model);
        passage
    }

    /// Gives up what the current passage holds back as a possible tag.
    pub(super) fn release(&mut self, pieces: &mut Vec<Piece>) {
        if let Some(passage) = self.all.get_mut(self.current) {
            passage.think.release(pieces);
        }
    }

    /// Sets the point that `retract` goes back to.
    pub(super) fn mark(&mut self, pieces: &mut Vec<Piece>) {
        self.seal(pieces);
        self.mark = self.count;
    }

    pub(super) fn retract(&mut self, pieces: &mut Vec<Piece>) {
        let from = self.mark;
        self.release(pieces);
        self.mark(pieces);
        if from < self.count && self.retracted.len() < MAX_PASSAGES {
            self.retracted.push(from..self.count);
            self.breaks = true;
        }
    }

    /// Puts all of a read's pieces back together.
    pub(super) fn hand_over(&mut self, pieces: &mut Vec<Piece>) {
        self.seal(pieces);
        *pieces = std::mem::take(&mut self.sealed);
        self.of_pieces = std::mem::take(&mut self.sealed_in);
    }

    /// Keeps later text from being joined to these pieces.
    fn seal(&mut self, pieces: &mut Vec<Piece>) {
        self.count += pieces.len();
        self.sealed.append(pieces);
        self.sealed_in.resize(self.sealed.len(), self.current);
    }
}
