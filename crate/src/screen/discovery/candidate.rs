//! A passage that may be the answer, and what the tape says of it.

use super::arrival::Arrival;
use super::choice::Brief;
use super::ends_sentence;
use super::outline::{Letter, Purpose};
use super::passage::Passage;
use super::tape::{Asides, Tape};
use crate::capture::ConnectionId;
use crate::record::Point;

/// Fewer letters are a counter or a label, however they grew.
const FEWEST_LETTERS: usize = 8;
/// A text this long has streamed even if a busy page showed it in two frames.
pub const LONG_LETTERS: usize = 60;
/// A text that came in so many pieces has streamed, even if the page held it back and showed it at once.
const FEWEST_MESSAGES: usize = 6;
/// In a chat, so many breaks inside lines are a model's, however many rows or items came whole.
const FEWEST_BREAKS_IN_CHAT: usize = 3;
/// Longer pieces are those of a download.
const LONGEST_MEAN_PIECE: usize = 32;
/// The page notes one key in 100 ms, and quick fingers press more.
const MOST_LETTERS_A_KEY: usize = 3;
/// The wire may lack a closing mark that the page adds.
const UNMATCHED_END: usize = 2;

#[derive(Clone)]
pub struct Candidate {
    pub text: String,
    pub look: String,
    pub is_streamed: bool,
    /// It has the marks of a tool step, reasoning or a label, so that the answer may be still to come.
    pub is_doubtful: bool,
    /// It came whole, and the page or its message marks it as an error.
    pub is_error: bool,
    /// The connection that carried it.
    pub carrier: Option<ConnectionId>,
    pub(super) letters: Vec<Letter>,
    arrival: Option<Arrival>,
    pub(super) asides: Asides,
    /// Some formats say what a text is only in its first message.
    pub(super) opening_asides: Asides,
    pub(super) purpose: Purpose,
    pub(super) continues_old: bool,
}

/// Finds a passage on the tape, less what the tape shows to be no part of it.
fn locate(passage: &mut Passage, brief: &Brief) -> Option<Arrival> {
    let found = passage.arrival(brief).or_else(|| {
        let mut unlabelled = passage.clone();
        let found = unlabelled.drop_label().then(|| unlabelled.arrival(brief))??;
        *passage = unlabelled;
        Some(found)
    })?;
    let (mut start, mut asides, mut plain) = (0, Vec::new(), Asides::ALL);
    for block in &passage.blocks {
        let end = start + block.letters.len();
        // A block that no message reached has every mark.
        let own = found.asides(brief.tape, start, end);
        // One token may be such a word by chance, so it sets no standard.
        if start == 0 || block.steps().max(found.within(start, end).len()) > 2 {
            plain = plain.and(own);
        }
        asides.push(own);
        start = end;
    }
    let from = asides.iter().position(|own| !own.exceed(plain)).unwrap_or(0);
    let to = asides.iter().rposition(|own| !own.exceed(plain)).map_or(asides.len(), |last| last + 1);
    if (from, to) == (0, asides.len()) {
        return Some(found);
    }
    passage.blocks.truncate(to);
    passage.blocks.drain(..from);
    passage.arrival(brief)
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
    pub(super) fn of(mut passage: Passage, brief: &Brief, acts_as_chat: bool) -> Self {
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
        let mut steps = arrival.iter().flat_map(|arrival| &arrival.steps);
        let is_marked = purpose == Purpose::Alert || steps.any(|step| brief.tape.messages[step.0].is_error);
        Self {
            is_error: is_marked && !is_streamed,
            is_doubtful: first.look != brief.look
                && (purpose.is_aside() || asides.precede_answer() || is_label),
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

    pub fn first_at(&self) -> f64 {
        self.letters[0].seen.at
    }

    pub fn last_at(&self) -> f64 {
        self.letters.iter().map(|letter| letter.seen.at).fold(0.0, f64::max)
    }

    pub fn ends_a_sentence(&self) -> bool {
        self.letters.last().is_some_and(|letter| ends_sentence(letter.char))
    }

    /// It grew about as fast as these keys were pressed, as an editor's text or its preview does.
    pub fn grew_with(&self, keys: &[f64], tape: &Tape) -> bool {
        let typed = |from: f64, to: f64| {
            keys.iter().filter(|at| (from..to).contains(*at)).count() * MOST_LETTERS_A_KEY
        };
        let (first_at, last_at) = (self.first_at(), self.last_at());
        // A busy page shows several keys in its first frame, or all of them. A server's preview still follows each.
        let on_screen =
            (first_at, last_at, self.letters.iter().filter(|letter| letter.seen.at > first_at).count());
        let on_wire = self.arrival.as_ref().and_then(|arrival| {
            let (first, last) = (arrival.steps.first()?, arrival.steps.last()?);
            Some((tape.messages[first.0].at, tape.messages[last.0].at, last.1 - first.1))
        });
        let keeps_pace = |(from, to, grown)| (1..=typed(from, to)).contains(&grown);
        (keeps_pace(on_screen) || on_wire.is_some_and(keeps_pace))
            && self.letters.len() <= typed(f64::NEG_INFINITY, last_at)
    }

    /// The connection of each of its messages. With polling, each has its own.
    pub fn carriers(&self, tape: &Tape) -> impl Iterator<Item = ConnectionId> {
        self.arrival.iter().flat_map(|arrival| &arrival.steps).map(|step| tape.messages[step.0].connection)
    }

    /// When its last message came, and how many there were.
    pub fn last_arrival(&self, tape: &Tape) -> Option<(f64, usize)> {
        let steps = &self.arrival.as_ref()?.steps;
        Some((tape.messages[steps.last()?.0].at, steps.len()))
    }

    /// No plain message has followed it on its connection, as one that ends an answer would.
    pub fn may_go_on(&self, tape: &Tape) -> bool {
        let Some(&(last, _)) = self.arrival.as_ref().and_then(|arrival| arrival.steps.last()) else {
            return false;
        };
        let mut later =
            tape.messages[last + 1..].iter().filter(|message| Some(message.connection) == self.carrier);
        later.next_back().is_none_or(|message| message.asides.without(self.asides).precede_answer())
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
