//! Which of the passages that appeared after a submit is its answer, if any is.

use super::arrival::{Arrival, arrival};
use super::outline::{Letter, Part, Purpose, blocks};
use super::passage::{Passage, Question, passages};
use super::tape::{Asides, Tape};
use super::{Prompt, ends_sentence};
use crate::record::Point;
use crate::recorder::ConnectionId;

/// Fewer letters are a counter or a label, however they grew.
const FEWEST_LETTERS: usize = 8;
/// A text this long has streamed even if a busy page showed it in two frames.
const LONG_LETTERS: usize = 60;
/// A text that came in so many pieces has streamed, even if the page held it back and showed it at once.
const FEWEST_MESSAGES: usize = 6;
/// In a chat, so many breaks inside lines are a model's, however many rows or items came whole.
const FEWEST_BREAKS_IN_CHAT: usize = 3;
/// Longer pieces are those of a download.
const LONGEST_MEAN_PIECE: usize = 32;
/// Of several texts that streamed the last is the answer, unless an earlier one is so many times as long.
const DWARFED: usize = 3;
/// The wire may lack a closing mark that the page adds.
const UNMATCHED_END: usize = 2;
const MOST_PASSAGES: usize = 64;

/// What is known of a submit.
pub struct Brief<'a> {
    pub prompt: &'a Prompt,
    pub tape: &'a Tape,
    /// Its answer first appears in this time, and does not arrive before `asked_at`.
    pub during: std::ops::Range<f64>,
    pub asked_at: f64,
    pub questions: &'a [Question],
    /// The box is known to be a chat's.
    pub is_chat: bool,
    /// The page has emptied the box, which a search does not.
    pub is_emptied: bool,
    /// A text that came in one piece may be the answer.
    pub takes_whole: bool,
    /// A text that is not on the tape may be the answer.
    pub takes_unseen: bool,
    /// The same, but only if the page shows the prompt as a chat does. A form's thanks may be typed out too.
    pub unseen_needs_echo: bool,
    /// These carry answers that have records of their own.
    pub taken: &'a [ConnectionId],
    /// The look of the last answer that streamed on this page.
    pub look: &'a str,
}

#[derive(Clone)]
pub struct Candidate {
    pub text: String,
    pub look: String,
    pub is_streamed: bool,
    /// It has the marks of a tool step, reasoning or a label, so that the answer may be still to come.
    pub is_doubtful: bool,
    /// The connection that carried it.
    pub carrier: Option<ConnectionId>,
    letters: Vec<Letter>,
    arrival: Option<Arrival>,
    asides: Asides,
    /// Some formats say what a text is only in its first message.
    opening_asides: Asides,
    purpose: Purpose,
    continues_old: bool,
}

pub enum Choice {
    Answer(Box<Candidate>),
    /// There is text on the wire and on screen, but it came in one piece.
    OnlyWhole,
    Nothing,
}

pub fn choose(outline: &[Part], brief: &Brief) -> Choice {
    let (mut passages, has_echo) = passages(blocks(outline), brief.prompt, brief.questions);
    passages.retain(|passage| brief.during.contains(&passage.blocks[0].first_at()));
    // A page of search results has hundreds, none of which grew.
    let is_crowded = passages.len() > MOST_PASSAGES;
    passages.retain(|passage| !is_crowded || passage.blocks.iter().any(|block| block.steps() > 1));
    let acts_as_chat = brief.is_chat || has_echo && brief.is_emptied;
    let candidate = |passage| Candidate::of(passage, brief, acts_as_chat);
    let mut all: Vec<Candidate> = passages.into_iter().take(MOST_PASSAGES).map(candidate).collect();
    let has_whole = all.iter().any(|text| text.carrier.is_some() && text.letters.len() >= LONG_LETTERS);
    all.retain(|text| {
        text.may_answer(brief) && (text.carrier.is_some() || has_echo || !brief.unseen_needs_echo)
    });

    keep_if_any(&mut all, &|text| text.carrier.is_some());
    keep_if_any(&mut all, &|text| text.purpose != Purpose::Aside);
    keep_least_marked(&mut all, brief, &|text| text.asides);
    keep_if_any(&mut all, &|text| text.look == brief.look);
    keep_least_marked(&mut all, brief, &|text| text.opening_asides);
    keep_if_any(&mut all, &|text| text.is_streamed);
    // A title or a step that follows an answer is shorter, and is no sentence.
    let sentences: Vec<(f64, usize)> = all
        .iter()
        .filter(|text| text.is_streamed && text.ends_a_sentence())
        .map(|text| (text.last_at(), text.letters.len()))
        .collect();
    let is_afterthought = |text: &Candidate| {
        let is_label = text.letters.len() < LONG_LETTERS && !text.ends_a_sentence();
        is_label && sentences.iter().any(|&(at, length)| at <= text.last_at() && length > text.letters.len())
    };
    all.retain(|text| !is_afterthought(text));
    let longest = all.iter().map(|text| text.letters.len()).max().unwrap_or(0);
    all.retain(|text| text.letters.len() * if text.is_streamed { DWARFED } else { 1 } >= longest);
    match all.into_iter().reduce(|last, text| if text.first_at() > last.first_at() { text } else { last }) {
        Some(answer) => Choice::Answer(answer.into()),
        None if has_whole => Choice::OnlyWhole,
        None => Choice::Nothing,
    }
}

fn keep_least_marked(all: &mut Vec<Candidate>, brief: &Brief, marks: &dyn Fn(&Candidate) -> Asides) {
    let standards: Vec<Asides> =
        all.iter().filter(|text| text.is_streamed || text.look == brief.look).map(marks).collect();
    keep_if_any(all, &|text| !standards.iter().any(|&other| marks(text).exceed(other)));
}

fn keep_if_any(all: &mut Vec<Candidate>, is_better: &dyn Fn(&Candidate) -> bool) {
    if all.iter().any(is_better) {
        all.retain(is_better);
    }
}

/// Finds a passage on the tape, less what the tape shows to be no part of it.
fn locate(passage: &mut Passage, brief: &Brief) -> Option<Arrival> {
    let look_up = |passage: &Passage| {
        let (text, letters) = passage.joined();
        arrival(brief.tape, &text, &letters, brief.asked_at)
    };
    let found = look_up(passage).or_else(|| {
        let mut unlabelled = passage.clone();
        let found = unlabelled.drop_label().then(|| look_up(&unlabelled))??;
        *passage = unlabelled;
        Some(found)
    })?;
    let (mut start, mut asides) = (0, Vec::new());
    for block in &passage.blocks {
        asides.push(found.asides(brief.tape, start, start + block.letters.len()));
        start += block.letters.len();
    }
    // A block that no message reached has every mark. One token may be such a word by chance, so it sets no standard.
    let plain = passage.blocks.iter().zip(&asides).filter(|(block, _)| block.steps() > 2);
    let plain = plain.fold(asides[0], |all, (_, own)| all.and(*own));
    let from = asides.iter().position(|own| !own.exceed(plain)).unwrap_or(0);
    let to = asides.iter().rposition(|own| !own.exceed(plain)).map_or(asides.len(), |last| last + 1);
    if (from, to) == (0, asides.len()) {
        return Some(found);
    }
    passage.blocks.truncate(to);
    passage.blocks.drain(..from);
    look_up(passage)
}

/// A model's pieces break anywhere. A log, a ticker, a list of results and people's messages come in whole lines.
fn is_streamed(text: &str, letters: &[Letter], arrival: Option<&Arrival>, acts_as_chat: bool) -> bool {
    let breaks_in_lines = |starts: &mut dyn Iterator<Item = usize>, fewest: usize| {
        let starts = starts.filter(|&start| letters.get(start).is_some_and(|letter| letter.char != '.'));
        let gaps = starts.map(|start| &text[letters[start - 1].offset..letters[start].offset]);
        let (count, in_line) = gaps.fold((0, 0), |(count, in_line), gap| {
            (count + 1, in_line + usize::from(!gap.contains(['\n', '•', '·', '|'])))
        });
        let is_mostly_in_line = in_line >= fewest && in_line * 5 > count * 3;
        is_mostly_in_line || acts_as_chat && count >= fewest && in_line >= FEWEST_BREAKS_IN_CHAT
    };
    let mut frames = (1..letters.len()).filter(|&index| letters[index].seen.at > letters[index - 1].seen.at);
    let mut messages = arrival.iter().flat_map(|arrival| &arrival.steps).map(|step| step.1);
    let count = arrival.map_or(0, |arrival| arrival.steps.len());
    let (is_long, is_fine) =
        (letters.len() >= LONG_LETTERS && count > 1, letters.len() <= count * LONGEST_MEAN_PIECE);
    letters.len() >= FEWEST_LETTERS
        && (breaks_in_lines(&mut frames, if is_long { 1 } else { 2 })
            || is_fine && breaks_in_lines(&mut messages, FEWEST_MESSAGES))
}

impl Candidate {
    fn of(mut passage: Passage, brief: &Brief, acts_as_chat: bool) -> Self {
        let arrival = locate(&mut passage, brief);
        if arrival.is_none() {
            passage.drop_captions();
        }
        let (text, letters) = passage.joined();
        let is_streamed = is_streamed(&text, &letters, arrival.as_ref(), acts_as_chat);

        let asides =
            arrival.as_ref().map(|arrival| arrival.asides(brief.tape, 0, letters.len())).unwrap_or_default();
        let opening = arrival.as_ref().map(|arrival| arrival.asides(brief.tape, 0, 1)).unwrap_or_default();
        // Its own first word may be one of them by chance.
        let opening_asides = opening.without(Asides::named_in(text.split(' ').next().unwrap_or("")));
        let carrier = arrival
            .as_ref()
            .map(|arrival| brief.tape.messages[arrival.steps[arrival.steps.len() / 2].0].connection);
        let (purpose, first) = (passage.purpose(), &passage.blocks[0]);
        let is_label = !is_streamed && letters.len() < LONG_LETTERS;
        Self {
            is_doubtful: first.look != brief.look
                && (purpose == Purpose::Aside || asides.precede_answer() || is_label),
            look: first.look.clone(),
            continues_old: first.continues_old,
            text,
            is_streamed,
            carrier,
            letters,
            arrival,
            asides,
            opening_asides,
            purpose,
        }
    }

    fn may_answer(&self, brief: &Brief) -> bool {
        let has_source = match self.carrier {
            Some(carrier) => !brief.taken.contains(&carrier),
            None => brief.takes_unseen && self.purpose != Purpose::Editor,
        };
        let digits = self.letters.iter().filter(|letter| letter.char.is_ascii_digit()).count();
        let is_prose = digits * 5 < self.letters.len() * 2;
        let is_placeholder = self.text.ends_with('…') || self.text.ends_with("..");
        // With nothing on the wire to vouch for it, only its place tells an answer from an error or a label.
        let is_placed =
            self.carrier.is_some() || self.look == brief.look || self.letters.len() >= LONG_LETTERS;
        let is_whole_answer =
            brief.takes_whole && self.purpose != Purpose::Aside && !is_placeholder && is_placed;
        has_source
            && !self.continues_old
            && if self.is_streamed { brief.is_chat || is_prose } else { is_whole_answer }
    }

    pub fn first_at(&self) -> f64 {
        self.letters[0].seen.at
    }

    pub fn last_at(&self) -> f64 {
        self.letters.iter().map(|letter| letter.seen.at).fold(0.0, f64::max)
    }

    pub fn ends_a_sentence(&self) -> bool {
        self.letters.last().is_some_and(|letter| ends_sentence(letter.char))
    }

    /// When its last message came, and how many there were.
    pub fn last_arrival(&self, tape: &Tape) -> Option<(f64, usize)> {
        let steps = &self.arrival.as_ref()?.steps;
        Some((tape.messages[steps.last()?.0].at, steps.len()))
    }

    pub fn came_only_on(&self, connection: ConnectionId, tape: &Tape) -> bool {
        let steps = self.arrival.iter().flat_map(|arrival| &arrival.steps);
        steps.into_iter().all(|step| tape.messages[step.0].connection == connection)
    }

    /// Where the text ends that goes with so many letters.
    fn offset(&self, letters: usize) -> usize {
        self.letters.get(letters).map_or(self.text.len(), |next| self.text[..next.offset].trim_end().len())
    }

    /// Each message on the tape that carried some of the text, and that text. None if any of its moments is unknown.
    pub fn deliveries(&self) -> Option<Vec<(usize, &str)>> {
        let is_whole = |arrival: &&Arrival| {
            !arrival.is_ambiguous && arrival.reach() + UNMATCHED_END >= self.letters.len()
        };
        let steps = &self.arrival.as_ref().filter(is_whole)?.steps;
        let mut from = 0;
        let delivery = |(index, step): (usize, &(usize, usize))| {
            let to = if index + 1 == steps.len() { self.text.len() } else { self.offset(step.1) };
            (step.0, &self.text[std::mem::replace(&mut from, to)..to])
        };
        Some(steps.iter().enumerate().map(delivery).collect())
    }

    /// Each frame that showed more, with the characters so far, and whether the tab was hidden before the last.
    pub fn frames(&self) -> (Vec<Point>, bool) {
        // Text that grew below the fold is first seen when it is scrolled to.
        let mut at = self.letters.iter().map(|letter| letter.seen.in_view_at).fold(f64::INFINITY, f64::min);
        let (mut frames, mut from, mut chars) = (Vec::<Point>::new(), 0, 0);
        for (index, letter) in self.letters.iter().enumerate() {
            if !letter.seen.is_painted {
                return (frames, true);
            }
            let to = self.offset(index + 1);
            chars += self.text[std::mem::replace(&mut from, to)..to].chars().count() as u32;
            at = at.max(letter.seen.at);
            frames.pop_if(|frame| frame.0 == at);
            frames.extend(at.is_finite().then_some((at, chars)));
        }
        (frames, false)
    }
}
