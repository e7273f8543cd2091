//! Drops what only stands beside a passage: a speaker's name, a status line, a timer, a caption.

use super::choice::Brief;
use super::ends_sentence;
use super::outline::Block;
use super::passage::{LONGEST_LABEL, Passage};

/// A label or a status line comes at least this long before the answer, and several times the answer's own pace.
const LEAD_MS: f64 = 150.0;
const LEAD_STEPS: f64 = 5.0;
const MOST_WORDS_IN_NAME: usize = 3;

impl Block {
    /// It ends as a sentence or an introduction does, and not as a status line's dots or a speaker's name.
    fn is_paragraph(&self) -> bool {
        let mut ending = self.letters.iter().rev().map(|letter| letter.char);
        let is_sentence = ending.next().is_some_and(ends_sentence) && ending.next() != Some('.');
        let may_be_name =
            self.letters.len() < LONGEST_LABEL && self.text.split_whitespace().count() <= MOST_WORDS_IN_NAME;
        self.tag == "p" && (is_sentence || self.text.trim_end().ends_with([':', '：']) && !may_be_name)
    }
}

impl Passage {
    /// Of a passage that grew, drops the labels, status lines and timers at its ends. The prompt showed at `echo_at`.
    pub fn trim(&mut self, echo_at: f64, brief: &Brief) {
        let Some(main) = self.blocks.iter().find(|block| block.steps() > 2) else { return };
        let pace = (main.last_at() - main.first_at()) / main.steps() as f64;
        let lead = LEAD_MS.max(LEAD_STEPS * pace);
        while !self.opens_with_answer(lead, brief) {
            self.blocks.remove(0);
        }
        while let [.., before, last] = &self.blocks[..]
            && last.steps() <= 2
            && last.first_at() < before.last_at()
        {
            self.blocks.pop();
        }
        if let Some(end) = self.end_of_label(lead, echo_at, brief) {
            self.blocks[0].cut_before(end);
        }
    }

    fn opens_with_answer(&self, lead: f64, brief: &Brief) -> bool {
        let [first, next, ..] = &self.blocks[..] else { return true };
        let is_item = matches!(first.tag.as_str(), "li" | "td" | "th");
        let runs_on = (0.0..lead).contains(&(next.first_at() - first.last_at()));
        if first.steps() > 2 || is_item || runs_on {
            return true;
        }
        self.arrival(brief).is_some_and(|arrival| {
            // A busy backend may send a whole block at once. A speaker's name may be a heading too, but not Markdown's.
            let is_prose = first.is_paragraph() || first.is_heading() && arrival.has_heading_mark(brief.tape);
            is_prose && first.containers.first() == next.containers.first()
                || arrival.opens_stream(brief.tape, first.letters.len(), lead)
        })
    }

    /// Where a label ends that stood in the first block well before the rest of it, in bytes.
    fn end_of_label(&self, lead: f64, echo_at: f64, brief: &Brief) -> Option<usize> {
        let first = &self.blocks[0];
        let label_at = first.first_at();
        let next = first.letters.iter().take(LONGEST_LABEL).find(|letter| letter.seen.at > label_at)?;
        let colon = first.text[..next.offset]
            .rfind([':', '：'])
            .and_then(|at| first.text[at..].find(' ').map(|space| at + space));
        // An answer's first word may also come with the prompt, and stall. It then looks like the words after it.
        let is_apart = next.is_styled_apart || first.text[..next.offset].trim_start().contains('\n');
        let is_name = is_apart && (label_at - echo_at).abs() < LEAD_MS;
        let end = colon.unwrap_or(next.offset).min(next.offset);
        let letters = first.letters.partition_point(|letter| letter.offset < end);
        let is_label = next.seen.at - label_at > lead
            && (colon.is_some() || is_name)
            && self.arrival(brief).is_none_or(|arrival| !arrival.opens_stream(brief.tape, letters, lead));
        is_label.then_some(end)
    }

    /// Drops a speaker's name that came with the first text. False if there is none.
    pub fn drop_label(&mut self) -> bool {
        if let [first, next, ..] = &self.blocks[..]
            && first.letters.len() < LONGEST_LABEL
            && first.last_at() == next.first_at()
        {
            self.blocks.remove(0);
            return true;
        }
        let first = &mut self.blocks[0];
        let limit = first.letters[first.letters.len().min(LONGEST_LABEL) - 1].offset;
        first.text[..limit].find(':').map(|colon| first.cut_before(colon + 1)).is_some()
    }

    /// With no wire to ask, a last block that came whole and is no sentence is taken for a time or a caption.
    pub fn drop_captions(&mut self) {
        let is_caption = |block: &Block| {
            let is_item = matches!(block.tag.as_str(), "li" | "td" | "th" | "pre" | "code");
            block.steps() <= 2
                && !is_item
                && !block.letters.last().is_some_and(|last| ends_sentence(last.char))
        };
        while self.blocks.last().is_some_and(is_caption) && self.blocks.iter().any(|block| block.steps() > 2)
        {
            self.blocks.pop();
        }
    }
}
