//! Groups blocks into passages, any of which may be the answer.

use super::Prompt;
use super::arrival::{Arrival, arrival};
use super::choice::Brief;
use super::outline::{Block, Letter, Purpose};
use std::collections::BTreeMap;

/// A code block or a table is usually wrapped no deeper than this inside a message.
const WRAPPERS: usize = 6;
/// Text that comes this long after the last, with a submit between them, answers that submit.
const TURN_MS: f64 = 300.0;
/// A speaker's name, with its colon.
pub const LONGEST_LABEL: usize = 24;
/// Each goes through the whole tape, and a page of search results has hundreds of paragraphs.
const MOST_LOOK_UPS: usize = 16;

#[derive(Clone, Default)]
pub struct Passage {
    pub blocks: Vec<Block>,
}

/// A submit that is waiting: its moment and its text.
pub type Question = (f64, Prompt);

/// Also says whether the page shows the prompt.
pub fn passages(mut blocks: Vec<Block>, brief: &Brief) -> (Vec<Passage>, bool) {
    let Brief { prompt, questions, .. } = *brief;
    questions.iter().for_each(|question| part_transcript(&mut blocks, question));
    let echoes = cut_echoes(&mut blocks, prompt);
    let echo_at = echoes.iter().flatten().copied().fold(f64::INFINITY, f64::min);
    let mut looked_up = BTreeMap::new();
    let mut came_in_pieces = |block: &Block| {
        if looked_up.len() < MOST_LOOK_UPS {
            let arrival = || Passage { blocks: vec![block.clone()] }.arrival(brief).unwrap_or_default();
            looked_up.entry(block.element).or_insert_with(|| arrival().steps.len() > 2);
        }
        looked_up.get(&block.element) == Some(&true)
    };
    let roots: Vec<usize> = blocks.iter().map(|block| root_of(block, &blocks, &mut came_in_pieces)).collect();
    let mut passages: Vec<Passage> = Vec::new();
    let mut last_root = None;
    for ((block, root), echo) in blocks.into_iter().zip(roots).zip(echoes) {
        last_root = last_root.filter(|_| echo.is_none());
        if block.letters.is_empty() {
            continue;
        }
        let continues = |last: &Block| {
            let (from, to) = (last.last_at(), block.first_at());
            let is_new_turn = (to - from > TURN_MS || block.begins_turn)
                && questions.iter().any(|&(at, _)| from < at && at < to);
            // Some pages give each paragraph an element of its own.
            let is_sibling = last.look == block.look && last.containers.get(1) == block.containers.get(1);
            (last_root == Some(root) || last_root.is_some() && is_sibling)
                // A code block may be an editor of its own.
                && last.purpose.max(Purpose::Editor) == block.purpose.max(Purpose::Editor)
                && !is_new_turn
        };
        match passages.last_mut().filter(|passage| passage.blocks.last().is_some_and(continues)) {
            Some(passage) => passage.blocks.push(block),
            None => passages.push(Passage { blocks: vec![block] }),
        }
        last_root = Some(root);
    }
    passages.iter_mut().for_each(|passage| passage.trim(echo_at, brief));
    (passages, echo_at.is_finite())
}

/// Where one block holds the whole conversation, parts it at the line that shows a later question.
fn part_transcript(blocks: &mut Vec<Block>, (at, prompt): &Question) {
    let turn_in = |block: &Block| {
        let first =
            block.letters.iter().position(|letter| letter.seen.at > *at).filter(|&first| first > 0)?;
        let offset = block.letters[first].offset;
        let is_line = block.text[block.letters[first - 1].offset..offset].contains('\n');
        (is_line && prompt.is_shown_by(block.text[offset..].lines().next()?, LONGEST_LABEL))
            .then_some((first, offset))
    };
    let found = blocks.iter().enumerate().find_map(|(index, block)| Some((index, turn_in(block)?)));
    if let Some((index, (first, offset))) = found {
        let mut turn = blocks[index].clone();
        turn.cut_before(offset);
        (turn.begins_turn, turn.continues_old) = (true, false);
        blocks[index].letters.truncate(first);
        blocks[index].text.truncate(offset);
        blocks.insert(index + 1, turn);
    }
}

/// Cuts each block after the line that shows the prompt, and gives when that line appeared.
fn cut_echoes(blocks: &mut [Block], prompt: &Prompt) -> Vec<Option<f64>> {
    let mut is_found = false;
    let cut = |block: &mut Block| {
        let at = block.first_at();
        let mut end = 0;
        for line in block.text.split_inclusive('\n') {
            end += line.len();
            if block.letters.iter().any(|letter| letter.offset < end && letter.seen.at != at) {
                return None;
            }
            // Only the first copy may have a label, since an answer may quote the prompt as well.
            if prompt.is_shown_by(&block.text[..end], if is_found { 0 } else { LONGEST_LABEL }) {
                is_found = true;
                block.cut_before(end);
                return Some(at);
            }
        }
        None
    };
    blocks.iter_mut().map(cut).collect()
}

/// The outermost container near the block that has prose of its own. Failing that, the nearest whose prose streamed.
fn root_of(block: &Block, blocks: &[Block], came_in_pieces: &mut impl FnMut(&Block) -> bool) -> usize {
    let prose_in = |container: usize| {
        let is_own =
            move |other: &&Block| other.containers.first() == Some(&container) && other.element != container;
        blocks.iter().filter(is_own).filter(|other| !other.letters.is_empty() && other.tag != "span")
    };
    let (near, far) = block.containers.split_at(block.containers.len().min(WRAPPERS));
    let has_prose = |container: &&usize| prose_in(**container).next().is_some();
    let has_streamed = |container: &&usize| {
        prose_in(**container).map(Block::steps).sum::<usize>() > 2
            || prose_in(**container).any(&mut *came_in_pieces)
    };
    near.iter()
        .rfind(has_prose)
        .or_else(|| far.iter().find(has_streamed))
        .or(near.first())
        .copied()
        .unwrap_or(0)
}

impl Passage {
    pub fn arrival(&self, brief: &Brief) -> Option<Arrival> {
        let (text, letters) = self.joined();
        arrival(brief.tape, &text, &letters, brief.asked_at)
    }

    pub fn purpose(&self) -> Purpose {
        match &self.blocks[..] {
            [title] if title.is_heading() => Purpose::Aside,
            blocks => blocks.iter().map(|block| block.purpose).min().unwrap_or_default(),
        }
    }

    /// The text as shown, and its letters.
    pub fn joined(&self) -> (String, Vec<Letter>) {
        let (mut text, mut letters, mut last) = (String::new(), Vec::new(), None::<&Block>);
        for block in &self.blocks {
            if let Some(last) = last {
                text.push(if last.parent == block.parent && matches!(block.tag.as_str(), "td" | "th") {
                    '\t'
                } else {
                    '\n'
                });
            }
            let (start, skipped) = (text.len(), block.text.len() - block.text.trim_start().len());
            letters.extend(
                block
                    .letters
                    .iter()
                    .map(|letter| Letter { offset: start + letter.offset - skipped, ..*letter }),
            );
            text.push_str(block.text.trim());
            last = Some(block);
        }
        (text, letters)
    }
}
