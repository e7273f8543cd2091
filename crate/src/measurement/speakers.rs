//! Picks the answer from a stream in which a router, a subagent or a second model speaks too, or which takes text
//! back. Only the screen can say who was meant, so all of it counts as the answer until the end, and is then told
//! again: what the reader was not shown becomes reasoning.

use super::output::{MOST_ENTRIES, Output};
use super::{Measurement, Screen};
use crate::trace::Span;
use crate::wire::{Kind, Piece};

/// A piece of output without its text, which the transcripts have.
pub struct Said {
    at: f64,
    kind: Kind,
    passage: u8,
    bytes: u32,
    chars: u32,
    /// The index of the read that brought it.
    read: u32,
}

/// What is left of a passage after retractions.
#[derive(Clone, Copy)]
struct Extent {
    time: Span,
    chars: u32,
    is_cut: bool,
}

impl Measurement {
    /// The passage of one of the pieces that were last returned.
    pub(crate) fn passage_of(&self, piece: usize) -> usize {
        self.decoder.passages().of_pieces.get(piece).copied().unwrap_or(0)
    }

    pub(super) fn note_said(&mut self, index: usize, piece: &Piece, chars: u32) {
        let (passage, bytes) = (self.passage_of(index) as u8, piece.text.len() as u32);
        if self.said.len() < MOST_ENTRIES {
            let read = self.reads.len() as u32;
            self.said.push(Said { at: piece.at, kind: piece.kind, passage, bytes, chars, read });
        }
    }

    /// Takes what the screen showed of each passage, and gives what it showed of the answer.
    pub(crate) fn choose_answer(&mut self, mut screens: Vec<Screen>) -> Screen {
        let said = std::mem::take(&mut self.said);
        let passages = self.decoder.passages();
        screens.resize(passages.all.len().max(1), Screen::default());
        let is_simple = passages.all.len() <= 1 && passages.retracted.is_empty();
        if is_simple || said.is_empty() || said.len() == MOST_ENTRIES || self.texts().is_none() {
            return screens.swap_remove(0);
        }
        let extents = self.extents(&said);
        let chosen = self.choose(&extents, &screens);
        let ends = self.retell(&said, &chosen);

        let mut whole = Screen { all_shown: true, ..Screen::default() };
        for (index, screen) in screens.iter().enumerate().filter(|(index, _)| chosen.contains(index)) {
            let Extent { chars, is_cut, .. } = extents[index];
            for &(at, shown) in &screen.frames {
                let last = whole.frames.last().copied().unwrap_or((at, 0));
                let shown = ends[index].saturating_sub(chars.saturating_sub(shown));
                whole.frames.extend((shown > last.1).then_some((at.max(last.0), shown)));
            }
            whole.all_shown &=
                screen.all_shown || is_cut && screen.frames.last().is_some_and(|frame| frame.1 >= chars);
            whole.hidden_tab |= screen.hidden_tab;
            whole.interrupted |= screen.interrupted;
            whole.left_at = whole.left_at.or(screen.left_at);
        }
        whole
    }

    fn is_retracted(&self, piece: usize) -> bool {
        self.decoder.passages().retracted.iter().any(|range| range.contains(&piece))
    }

    fn extents(&self, said: &[Said]) -> Vec<Extent> {
        let empty = Extent { time: Span { from: f64::INFINITY, to: 0.0 }, chars: 0, is_cut: false };
        let mut extents = vec![empty; self.decoder.passages().all.len().max(1)];
        for (index, piece) in said.iter().enumerate().filter(|(_, piece)| piece.kind == Kind::Answer) {
            let extent = &mut extents[usize::from(piece.passage)];
            if self.is_retracted(index) {
                extent.is_cut = true;
            } else {
                extent.time = Span { from: extent.time.from.min(piece.at), to: piece.at };
                extent.chars += piece.chars;
            }
        }
        extents
    }

    /// The passages that were shown. Where the screen cannot tell, those of the speaker who has the longest.
    fn choose(&self, extents: &[Extent], screens: &[Screen]) -> Vec<usize> {
        let all = &self.decoder.passages().all;
        let with_text = || (0..all.len()).filter(|&index| extents[index].chars > 0);
        let is_shown = |index: usize| !screens[index].frames.is_empty();
        let is_subagent = |index: &usize| all[*index].speaker.is_subagent;
        let is_unsure = !with_text().any(is_shown)
            || screens.iter().any(|screen| screen.hidden_tab || screen.interrupted);
        let longest = with_text().max_by_key(|index| (!is_subagent(index), extents[*index].chars));
        let main = longest.filter(|_| is_unsure).map(|index| &all[index].speaker.name);

        let mut chosen: Vec<usize> = Vec::new();
        for index in with_text().filter(|index| !is_subagent(index)).chain(with_text().filter(is_subagent)) {
            // Two that are written at once would add up to a rate that neither has.
            let own = extents[index].time;
            let is_alone = chosen
                .iter()
                .map(|&other| extents[other].time)
                .all(|other| own.from >= other.to || other.from >= own.to);
            if is_alone && (is_shown(index) || main == Some(&all[index].speaker.name)) {
                chosen.push(index);
            }
        }
        chosen
    }

    /// Builds the output anew, and gives the answer's length at the end of each passage.
    fn retell(&mut self, said: &[Said], chosen: &[usize]) -> Vec<u32> {
        let old = std::mem::take(&mut self.output);
        let mut texts = [old.answer.text.as_str(), &old.reasoning.text, &old.tools.text];
        let mut output = Output::default();
        let mut ends = vec![0; self.decoder.passages().all.len().max(1)];
        for (index, piece) in said.iter().enumerate() {
            let rest = &mut texts[match piece.kind {
                Kind::Answer => 0,
                Kind::Reasoning => 1,
                Kind::ToolCall | Kind::ProviderTool => 2,
            }];
            let text;
            (text, *rest) = rest.split_at_checked(piece.bytes as usize).unwrap_or_default();
            let mut told = Piece { at: piece.at, kind: piece.kind, text: text.to_owned() };
            if piece.kind != Kind::Answer {
                output.take(&mut told);
                continue;
            }

            let mut kept = 0;
            if self.is_retracted(index) {
                output.has_asides = true;
            } else if chosen.contains(&piece.passage.into()) {
                kept = output.take(&mut told);
                ends[usize::from(piece.passage)] = output.answer.chars;
            } else {
                output.has_asides |= output.take(&mut Piece { kind: Kind::Reasoning, ..told }) > 0;
            }
            // What was held back until the close counts with the last read.
            let read = (piece.read as usize).min(self.reads.len().saturating_sub(1));
            if let Some(read) = self.reads.get_mut(read) {
                read.answer_chars = read.answer_chars.saturating_sub(piece.chars - kept);
                read.other_chars += piece.chars - kept;
            }
        }
        output.model = chosen.first().and_then(|&first| self.decoder.passages().all[first].model.clone());
        self.output = output;
        ends
    }
}
