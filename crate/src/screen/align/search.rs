//! Starts trails where changed text begins as an open answer does.

use super::matcher::Matcher;
use super::page::{Page, Place};
use super::reading::SURE_RUN;
use super::source::{Position, Role, Source, is_significant};
use super::trail::Trail;

/// Code units of a node's start, and of its end, that are searched for an answer's beginning.
const SEARCHED: u32 = 2048;
/// Beginnings tried in the middle of one node, or for one lost answer.
const MAX_TRIES: usize = 32;
/// Trails of one answer: its own, a copy for screen readers, and chance matches of a short first token.
const MAX_TRAILS: usize = 8;

/// Whether a text, from its first character on, is the beginning of the source.
fn begins(source: &Source, text: &str) -> bool {
    let (mut position, mut letters) = (Position::at(0), 0);
    let mut marks = 0;
    for c in text.chars().filter(|c| !c.is_whitespace()) {
        match source.step(position, c) {
            Some(next) if is_significant(c) => {
                if letters == 0 && next.index() > source.start_limit() {
                    return false;
                }
                (position, letters) = (next, letters + 1);
            }
            Some(next) => (position, marks) = (next, marks + 1),
            // The page may have left something out, but it cannot know what has not been received.
            None if is_significant(c) => {
                return match source.has_text_after(position.index()) {
                    true => letters >= 2 * SURE_RUN,
                    false => source.has_sequel && letters >= SURE_RUN,
                };
            }
            None => {}
        }
    }
    // Punctuation alone must be the very first characters, or a spinner's dots would do.
    letters > 0 || (marks > 0 && source.count(Role::Mark, position.index()) == position.index())
}

/// The offset at which an answer begins after a label or an earlier transcript, and runs to the text's end.
/// Inside a word it can only go on from an earlier answer, which `continues` is asked about.
fn begins_inside(source: &Source, text: &str, continues: &mut dyn FnMut(&str) -> bool) -> Option<u32> {
    let (mut offset, mut tries, mut after_letter) = (0, [0, 0], false);
    let mut left = text.chars().filter(|c| is_significant(*c)).count();
    for (at, c) in text.char_indices() {
        let may_begin = at > 0 && left > 0 && left <= source.len() && !c.is_whitespace();
        if may_begin && source.step(Position::at(0), c).is_some() {
            let tries = &mut tries[usize::from(after_letter)];
            *tries += 1;
            let (before, rest) = text.split_at_checked(at)?;
            if *tries <= MAX_TRIES && begins(source, rest) && (!after_letter || continues(before)) {
                return Some(offset);
            }
        }
        after_letter = is_significant(c);
        left -= usize::from(after_letter);
        offset += c.len_utf16() as u32;
    }
    None
}

/// A changed text node's two ends.
struct Candidate {
    head: String,
    tail: Option<(u32, String)>,
}

impl Candidate {
    fn of<P: Page>(page: &P, node: &P::Node) -> Self {
        let head = page.read(node, 0, SEARCHED);
        let from =
            if head.len() < SEARCHED as usize { 0 } else { page.length(node).saturating_sub(SEARCHED) };
        Self { head, tail: (from > 0).then(|| (from, page.read(node, from, SEARCHED))) }
    }

    fn start_of(&self, source: &Source, continues: &mut dyn FnMut(&str) -> bool) -> Option<u32> {
        if begins(source, &self.head) {
            return Some(0);
        }
        let (from, text) = self.tail.as_ref().map_or((0, &self.head), |(from, text)| (*from, text));
        begins_inside(source, text, continues).map(|offset| from + offset)
    }

    fn is(&self, text: &str) -> bool {
        match &self.tail {
            Some((_, tail)) => {
                text.starts_with(&self.head) && text.ends_with(tail.trim_start_matches('\u{fffd}'))
            }
            None => text == self.head,
        }
    }
}

impl<N: Clone + PartialEq> Matcher<N> {
    /// Looks through this frame's changes. `taken` are the nodes that trails have matched in it. `starts` are
    /// the nodes where trails began before it, each with the node that has that place now.
    pub(super) fn search(&mut self, page: &impl Page<Node = N>, taken: &mut Vec<N>, starts: &[(N, N)]) {
        let (mut old_texts, mut old_endings) = (None, None);
        let mut continues = |before: &str| {
            let endings: &Vec<String> =
                old_endings.get_or_insert_with(|| page.old_texts().iter().map(|text| ending(text)).collect());
            endings.contains(&ending(before))
        };
        let is_shared = self.answers.len() > 1;
        let (held, free): (Vec<N>, Vec<N>) =
            page.new_texts().into_iter().partition(|node| taken.contains(node));
        for node in free {
            let candidate = Candidate::of(page, &node);
            let Some((answer, offset)) = self.claimant(&candidate, &mut continues) else { continue };
            if taken.contains(&node) || !page.may_hold_answer(&node) {
                continue;
            }
            let Some(place) = Place::of(page, &node) else { continue };
            let old_texts = old_texts.get_or_insert_with(|| {
                let mut texts = page.old_texts();
                for node in &held {
                    let earlier = starts.iter().find(|(_, start)| start == node).map(|(earlier, _)| earlier);
                    // A node that was replaced still says what it said. One that has stayed may have grown.
                    // Further into a trail, a node's past is unknown. Taking it for unchanged would use up the
                    // text of an older equal answer, so that is risked only where answers must be told apart.
                    let earlier =
                        earlier.map_or(is_shared.then_some(node), |old| (old != node).then_some(old));
                    let is_known =
                        earlier.is_some_and(|old| take_equal(&mut texts, &Candidate::of(page, old)));
                    if !is_known {
                        take_earlier_state(&mut texts, &Candidate::of(page, node));
                    }
                }
                texts
            });
            let trail = Trail::new(self.answers[answer].id, place, offset);
            let heir = self.trails.iter().position(|lost| self.is_heir(lost, &trail));
            // Text that was only rendered again is not new, unless a trail has just lost it.
            if heir.is_none() && take_equal(old_texts, &candidate) {
                continue;
            }
            let source = &self.answers[answer].source;
            // A chat that is cleared and gets the same answer again has less of it than it had.
            let was_anothers = |old: &str| {
                let mut others = self.answers.iter().filter(|other| other.id != trail.owner);
                old.len() > candidate.head.len() && others.any(|other| begins(&other.source, old))
            };
            let grew = |old: &String| {
                offset == 0 && is_earlier_state(source, old, &candidate.head) && !was_anothers(old)
            };
            if self.trails_of(trail.owner).next().is_none() && old_texts.iter().any(grew) {
                self.answers[answer].found_late = true;
            }
            self.admit(page, answer, trail, heir, taken);
        }
    }

    /// Looks for a proven answer whose text has just gone: where it was, and then anywhere.
    pub(super) fn search_again(&mut self, page: &impl Page<Node = N>, lost: usize, taken: &mut Vec<N>) {
        let trail = &self.trails[lost];
        let Some(answer) = self.answers.iter().position(|answer| answer.id == trail.owner) else { return };
        let root = trail.start().ancestors().last().map(|place| place.node.clone());
        for within in [trail.lost_in.clone(), root].into_iter().flatten() {
            let source = &self.answers[answer].source;
            let wanted = source.count(Role::Text, self.trails[lost].shown);
            let (mut best, mut passed, mut tries) = (None, [&taken[..], &self.closed_starts].concat(), 0);
            for node in page.texts_in(&within) {
                if let Some(offset) = Candidate::of(page, &node).start_of(source, &mut |_| false)
                    && !passed.contains(&node)
                    && page.may_hold_answer(&node)
                    && let Some(place) = Place::of(page, &node)
                {
                    let trail = Trail::new(self.answers[answer].id, place, offset);
                    let reading = trail.read(page, source, &[], false);
                    // Of those that hold all that was shown it is the last, since an older equal answer comes first.
                    let letters = source.count(Role::Text, reading.matched).min(wanted);
                    if best.as_ref().is_none_or(|(most, _)| letters >= *most) {
                        best = Some((letters, trail));
                    }
                    passed.extend(reading.nodes);
                    tries += 1;
                }
                if tries == MAX_TRIES {
                    break;
                }
            }
            if let Some((_, trail)) = best {
                self.admit(page, answer, trail, Some(lost), taken);
            }
            if self.trails[lost].lost_in.is_none() {
                return;
            }
        }
    }

    /// The answer that a text goes to. Among those that begin alike it is the one with the fewest trails,
    /// then one that has not been shown before, then the one that came first; they trade trails when they part.
    fn claimant(
        &self,
        candidate: &Candidate,
        continues: &mut dyn FnMut(&str) -> bool,
    ) -> Option<(usize, u32)> {
        let mut best: Option<((usize, bool, f64), usize, u32)> = None;
        for (index, answer) in self.answers.iter().enumerate() {
            if let Some(offset) =
                self.is_sought(answer).then(|| candidate.start_of(&answer.source, continues)).flatten()
            {
                let live = self.trails_of(answer.id).filter(|trail| trail.lost_in.is_none()).count();
                let was_shown =
                    self.trails_of(answer.id).any(|trail| trail.lost_in.is_some() && trail.frames.len() > 1);
                let rank = (live, answer.proven || was_shown, answer.first_text_at.unwrap_or(0.0));
                if best.is_none_or(|(least, ..)| rank < least) {
                    best = Some((rank, index, offset));
                }
            }
        }
        best.map(|(_, index, offset)| (index, offset))
    }

    /// A new trail continues a lost one if it is in the same element, or if that one was the answer for sure.
    fn is_heir(&self, lost: &Trail<N>, new: &Trail<N>) -> bool {
        let is_near = |within: &N| new.start().ancestors().any(|place| place.node == *within);
        let proven = self.answers.iter().any(|answer| answer.id == lost.owner && answer.proven);
        lost.owner == new.owner
            && lost.lost_in.as_ref().is_some_and(|within| proven || !lost.contradicted && is_near(within))
    }

    fn admit(
        &mut self,
        page: &impl Page<Node = N>,
        answer: usize,
        mut trail: Trail<N>,
        heir: Option<usize>,
        taken: &mut Vec<N>,
    ) {
        let answer = &self.answers[answer];
        let own = self.trails.iter().position(|known| known.owner == answer.id);
        let continued = if answer.proven { own } else { heir };
        let known = continued.map(|index| &self.trails[index]);
        (trail.shown, trail.is_sequel) = (known.map_or(0, |known| known.shown), answer.is_sequel);
        let reading = trail.read(page, &answer.source, &self.walls(answer.id), !answer.proven);
        if let Some(known) = known.filter(|_| answer.proven) {
            // A lost answer is taken up where most of it is, and a stuck one only where there is more.
            let enough = if known.lost_in.is_some() {
                let letters = |units| answer.source.count(Role::Text, units);
                letters(reading.matched) * 2 >= letters(known.shown)
            } else {
                reading.steps.last().is_some_and(|step| step.position.index() > known.shown)
            };
            if !enough || reading.contradicted && reading.matched == answer.source.len() {
                return;
            }
        }
        taken.extend_from_slice(&reading.nodes);
        if let Some(index) = continued {
            self.trails[index].move_to(trail);
            self.trails[index].advance(page, &answer.source, reading);
            return;
        }
        trail.advance(page, &answer.source, reading);
        if self.trails_of(answer.id).count() >= MAX_TRAILS {
            let own = self.trails.iter().enumerate().filter(|(_, known)| known.owner == answer.id);
            let weakest = own.min_by_key(|(_, known)| (known.lost_in.is_none(), known.shown));
            if let Some((index, _)) = weakest {
                self.trails.remove(index);
            }
        }
        self.trails.push(trail);
    }
}

/// A text's last letters, the last first.
fn ending(text: &str) -> String {
    text.chars().rev().filter(|c| is_significant(*c)).take(SURE_RUN).collect()
}

fn take_equal(texts: &mut Vec<String>, candidate: &Candidate) -> bool {
    texts.iter().position(|text| candidate.is(text)).map(|index| texts.swap_remove(index)).is_some()
}

/// Removes what a trail's node said before: less than now if it has grown, else the same.
fn take_earlier_state(texts: &mut Vec<String>, candidate: &Candidate) {
    let is_shorter = |text: &String| {
        !text.is_empty() && text.len() < candidate.head.len() && candidate.head.starts_with(text)
    };
    match texts.iter().enumerate().filter(|(_, text)| is_shorter(text)).max_by_key(|(_, text)| text.len()) {
        Some((index, _)) => drop(texts.swap_remove(index)),
        None => drop(take_equal(texts, candidate)),
    }
}

/// Whether `old` already showed some of the answer that `new` shows, perhaps with words of the page's after it.
fn is_earlier_state(source: &Source, old: &str, new: &str) -> bool {
    let common = old.chars().zip(new.chars()).take_while(|(old, new)| old == new);
    let letters = common.filter(|(c, _)| is_significant(*c)).count();
    letters >= 2 * SURE_RUN || new.starts_with(old) && begins(source, old)
}
