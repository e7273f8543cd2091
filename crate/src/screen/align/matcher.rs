//! The open answers and their trails: which trail is which answer, and when an answer has settled.

use super::answer::{Answer, Miss, PATIENCE_MS, SYNTAX_GRACE_MS, Shown};
use super::page::Page;
use super::reading::Reading;
use super::trail::Trail;

/// Units that a trail must show to be the answer rather than a chance match.
const PROOF_UNITS: usize = 16;
/// Frames in step with the network that tell an answer from a copy of the prompt or the reasoning.
const PROOF_FRAMES: u32 = 3;
/// After a quarter of a second without progress, the answer may be going on somewhere else.
const STUCK_FRAMES: u32 = 15;
/// Text that is gone for longer than this was not just rendered again: the page showed something else.
const AWAY_MS: f64 = 200.0;

pub type AnswerId = u32;

pub struct Matcher<N> {
    pub(super) answers: Vec<Answer>,
    pub(super) trails: Vec<Trail<N>>,
    /// Where answers began that were closed while another had lost its text. That one must not take theirs.
    pub(super) closed_starts: Vec<N>,
    next_id: AnswerId,
}

impl<N> Default for Matcher<N> {
    fn default() -> Self {
        Self { answers: Vec::new(), trails: Vec::new(), closed_starts: Vec::new(), next_id: 0 }
    }
}

impl<N: Clone + PartialEq> Matcher<N> {
    pub fn open(&mut self) -> AnswerId {
        self.next_id = self.next_id.wrapping_add(1);
        self.answers.push(Answer::new(self.next_id));
        self.next_id
    }

    /// Opens another passage of a response: what a router, a subagent or a second model says in it.
    /// `earlier` are the passages so far.
    pub fn open_passage(&mut self, earlier: &[AnswerId]) -> AnswerId {
        let id = self.open();
        let is_sequel = earlier.iter().any(|id| !self.frames(*id).is_empty());
        for answer in self.answers.iter_mut().filter(|answer| earlier.contains(&answer.id)) {
            answer.source.has_sequel = true;
        }
        let first = earlier.first().and_then(|first| self.answer(*first));
        if let Some(passage) = first.map(|first| first.next(id, earlier.len(), is_sequel)) {
            self.answers.pop();
            self.answers.push(passage);
        }
        id
    }

    fn answer(&self, id: AnswerId) -> Option<&Answer> {
        self.answers.iter().find(|answer| answer.id == id)
    }

    fn answer_mut(&mut self, id: AnswerId) -> Option<&mut Answer> {
        self.answers.iter_mut().find(|answer| answer.id == id)
    }

    pub(super) fn trails_of(&self, id: AnswerId) -> impl Iterator<Item = &Trail<N>> {
        self.trails.iter().filter(move |trail| trail.owner == id)
    }

    /// Text that the page may show and that is not the answer: the prompt, the reasoning.
    pub fn add_other_text(&mut self, id: AnswerId, text: &str) {
        if let Some(answer) = self.answer_mut(id).filter(|answer| !answer.proven) {
            answer.add_other_text(text);
        }
    }

    pub fn add_text(&mut self, id: AnswerId, text: &str, now: f64) {
        if let Some(answer) = self.answer_mut(id).filter(|answer| !answer.frozen && !answer.source.too_long) {
            answer.source.push(text);
            if answer.source.len() > 0 {
                answer.first_text_at.get_or_insert(now);
                answer.active_at = now;
            }
        }
    }

    pub fn end(&mut self, id: AnswerId, now: f64) {
        if let Some(answer) = self.answer_mut(id) {
            answer.ended_at.get_or_insert(now);
        }
    }

    /// Stops counting the frames of each answer that is not yet wholly shown.
    pub fn freeze_those_behind(&mut self) {
        for index in 0..self.answers.len() {
            let answer = &self.answers[index];
            let shown = self.best(answer).map_or(0, |trail| trail.furthest);
            let is_behind = answer.is_open() && (shown == 0 || !answer.source.only_syntax_after(shown));
            self.answers[index].frozen |= is_behind;
        }
    }

    /// The nodes' names no longer hold, so no answer that has text can be followed further.
    pub fn forget_nodes(&mut self) {
        self.answers.iter_mut().for_each(|answer| answer.is_lost |= answer.first_text_at.is_some());
    }

    /// It is the only answer with text, and nothing in the page has proved to be it.
    pub fn is_alone_and_missing(&self, id: AnswerId) -> bool {
        let is_unproven = |answer: &&Answer| answer.first_text_at.is_some() && !answer.proven;
        self.answers.iter().filter(is_unproven).map(|answer| answer.id).eq([id])
            && self.answer(id).is_some_and(|answer| self.miss(answer) == Some(Miss::NoMatch))
    }

    /// The node in which an answer begins.
    pub fn start_of(&self, id: AnswerId) -> Option<N> {
        Some(self.best(self.answer(id)?)?.start().node.clone())
    }

    pub(super) fn is_sought(&self, answer: &Answer) -> bool {
        answer.is_open() && (!answer.proven || answer.idle_frames >= STUCK_FRAMES)
    }

    /// False while every answer is followed where it is.
    fn is_searching(&self) -> bool {
        self.answers.iter().any(|answer| self.is_sought(answer))
    }

    /// Some received text may appear in the next frame, with or without a mutation.
    pub fn needs_frame(&self, now: f64) -> bool {
        self.answers.iter().filter(|answer| answer.is_open()).any(|answer| {
            let waits = self.trails_of(answer.id).all(|trail| trail.shown < answer.source.len());
            waits
                && (now - answer.active_at < PATIENCE_MS
                    || self.trails_of(answer.id).any(|trail| trail.expects))
        })
    }

    pub(super) fn walls(&self, id: AnswerId) -> Vec<N> {
        let others = self.trails.iter().filter(|trail| trail.owner != id && trail.lost_in.is_none());
        others.map(|trail| trail.start().node.clone()).collect()
    }

    /// Reads the page as the coming frame will paint it.
    pub fn frame(&mut self, page: &impl Page<Node = N>) {
        let layers = self.answers.iter().map(|answer| answer.layer).max().unwrap_or(0);
        if layers == 0 {
            return self.read_layer(page);
        }
        for layer in 0..=layers {
            let answers: Vec<_> = self.answers.extract_if(.., |answer| answer.layer == layer).collect();
            let is_its = |trail: &mut Trail<N>| answers.iter().any(|answer| answer.id == trail.owner);
            let mut part =
                Self { trails: self.trails.extract_if(.., is_its).collect(), answers, ..Self::default() };
            part.read_layer(page);
            self.answers.append(&mut part.answers);
            self.trails.append(&mut part.trails);
        }
    }

    fn read_layer(&mut self, page: &impl Page<Node = N>) {
        let (mut starts, mut moves) = (Vec::new(), Vec::new());
        let searching = self.is_searching();
        if searching || self.answers.len() > 1 {
            for trail in self.trails.iter_mut().filter(|trail| trail.lost_in.is_none()) {
                let earlier = trail.start().node.clone();
                trail.renew_start(page);
                moves.push((earlier, trail.start().node.clone()));
                starts.push(trail.start().node.clone());
            }
        }
        let mut taken = starts.clone();
        for index in 0..self.trails.len() {
            self.follow(page, index, &starts, &mut taken);
        }
        if searching {
            self.search(page, &mut taken, &moves);
        }
        for index in 0..self.answers.len() {
            self.take_spare_trail(index);
        }
        for index in 0..self.answers.len() {
            self.judge(index);
        }
    }

    /// `starts` are where trails begin. The nodes that this one matches are added to `taken`.
    fn follow(&mut self, page: &impl Page<Node = N>, index: usize, starts: &[N], taken: &mut Vec<N>) {
        let trail = &mut self.trails[index];
        let Some(answer) = self.answers.iter().find(|answer| answer.id == trail.owner) else { return };
        let is_done = answer.proven && trail.shown >= answer.source.len();
        if !answer.is_open() || is_done {
            return;
        }
        if trail.lost_in.is_some() {
            // It may come back by a change that leaves its first node alone.
            if answer.proven && answer.idle_frames.is_power_of_two() {
                self.search_again(page, index, taken);
            }
            return;
        }
        // Another trail of the same answer is no wall: its first word may simply have come again.
        let alone = self.answers.len() == 1;
        let walls = if alone { &[] } else { starts };
        let reading = trail.rewind(page).then(|| trail.read(page, &answer.source, walls, !answer.proven));
        let (answer, reading) = match reading {
            Some(reading) if !answer.proven && !alone => {
                self.rival(page, index, &reading, walls).unwrap_or((answer, reading))
            }
            Some(reading) => (answer, reading),
            None => return self.lose(page, index, taken),
        };
        let id = answer.id;
        let Some(answer) = self.answers.iter().find(|answer| answer.id == id) else { return };
        let trail = &mut self.trails[index];
        trail.owner = id;
        trail.contradicted = reading.contradicted;
        // The chat was cleared, and what now begins in the same place may be the same answer given again.
        let began_anew =
            answer.proven && !alone && reading.matched * 2 < trail.shown && reading.first_miss.is_none();
        if reading.nodes.is_empty() && reading.matched == 0 || began_anew {
            return self.lose(page, index, taken);
        }
        if !starts.is_empty() {
            taken.extend_from_slice(&reading.nodes);
        }
        let is_stuck_at_end = answer.ended_at.is_some() && answer.idle_frames >= STUCK_FRAMES;
        if !trail.advance(page, &answer.source, reading) && is_stuck_at_end && !trail.recounted {
            trail.recount(page, &answer.source, walls);
        }
    }

    fn lose(&mut self, page: &impl Page<Node = N>, index: usize, taken: &mut Vec<N>) {
        let trail = &self.trails[index];
        let was_number =
            self.answer(trail.owner).is_some_and(|answer| answer.begins_with_number(trail.shown));
        let trail = &mut self.trails[index];
        taken.retain(|node| *node != trail.start().node);
        trail.lose(page, was_number);
        let id = trail.owner;
        if let Some(answer) = self.answer_mut(id).filter(|answer| answer.proven) {
            answer.idle_frames = STUCK_FRAMES;
            self.search_again(page, index, taken);
        }
    }

    /// Another answer that began alike and that this trail's text now follows better.
    fn rival(
        &self,
        page: &impl Page<Node = N>,
        index: usize,
        own: &Reading<N>,
        walls: &[N],
    ) -> Option<(&Answer, Reading<N>)> {
        let trail = &self.trails[index];
        let owner = self.answer(trail.owner)?;
        let (position, c) = own.first_miss?;
        let mut best: Option<(&Answer, Reading<N>, usize)> = None;
        for answer in
            self.answers.iter().filter(|answer| answer.id != owner.id && answer.is_open() && !answer.proven)
        {
            if answer.source.step(position, c).is_some()
                && answer.first_text_at.is_some_and(|at| at <= trail.began_at())
                && answer.source.begins_like(&owner.source, position.index())
            {
                let trails = self.trails_of(answer.id).count();
                if best
                    .as_ref()
                    .is_some_and(|(_, reading, fewest)| reading.first_miss.is_none() && trails >= *fewest)
                {
                    continue;
                }
                let reading = trail.read(page, &answer.source, walls, true);
                if reach(&reading) > reach(own)
                    && best.as_ref().is_none_or(|(_, best, _)| reach(&reading) >= reach(best))
                {
                    best = Some((answer, reading, trails));
                }
            }
        }
        best.map(|(answer, reading, _)| (answer, reading))
    }

    /// An answer that has lost its trail to one that begins alike takes one that the other has to spare.
    fn take_spare_trail(&mut self, index: usize) {
        let answer = &self.answers[index];
        let live = |id| self.trails_of(id).filter(|trail| trail.lost_in.is_none()).count();
        if !answer.is_open() || answer.proven || live(answer.id) > 0 {
            return;
        }
        let fits = |trail: &Trail<N>| {
            trail.lost_in.is_none()
                && answer.first_text_at.is_some_and(|at| at <= trail.began_at())
                && self
                    .answer(trail.owner)
                    .is_some_and(|owner| owner.source.begins_like(&answer.source, trail.shown))
                && live(trail.owner) > 1
        };
        let spare = self.trails.iter().enumerate().rev().filter(|(_, trail)| fits(trail));
        if let Some((spare, _)) = spare.min_by_key(|(_, trail)| trail.shown) {
            self.trails[spare].owner = answer.id;
        }
    }

    /// Decides whether one of an answer's trails has proved itself.
    fn judge(&mut self, index: usize) {
        let answer = &self.answers[index];
        let id = answer.id;
        if answer.proven {
            let waits =
                |trail: &Trail<N>| !trail.is_painting() && answer.source.has_text_after(trail.furthest);
            let is_idle = self.trails_of(id).all(|trail| waits(trail) || trail.lost_in.is_some());
            self.answers[index].idle_frames = if is_idle { answer.idle_frames.saturating_add(1) } else { 0 };
            return;
        }
        let is_proof = |trail: &Trail<N>| {
            let is_alike = |other: &Answer| {
                other.id != id
                    && other.is_open()
                    && !other.proven
                    && other.source.begins_like(&answer.source, trail.shown.min(other.source.len()))
            };
            trail.owner == id
                && trail.shown >= PROOF_UNITS
                && !trail.contradicted
                && trail.lost_in.is_none()
                && (trail.in_step >= PROOF_FRAMES || !answer.is_echo(trail.shown))
                && !self.answers.iter().any(is_alike)
        };
        if let Some(winner) = self.trails.iter().position(is_proof) {
            let winner = self.trails.remove(winner);
            self.trails.retain(|trail| trail.owner != id);
            self.trails.push(winner);
            self.answers[index].proven = true;
        }
    }

    /// Gives the frame that was read its moment.
    pub fn painted(&mut self, at: f64) {
        for trail in &mut self.trails {
            let shows_more = trail.stamp(at);
            let Some(answer) = self.answers.iter_mut().find(|answer| answer.id == trail.owner) else {
                continue;
            };
            if shows_more {
                answer.active_at = at;
            }
            if answer.proven && trail.is_away() {
                answer.gone_since.get_or_insert(at);
            } else if let Some(since) = answer.gone_since.take().filter(|since| at - since > AWAY_MS) {
                answer.left_at.get_or_insert(since);
            }
        }
    }

    /// The trail that would count if the answer closed now.
    fn best(&self, answer: &Answer) -> Option<&Trail<N>> {
        let is_doubtful = |trail: &Trail<N>| answer.is_echo(trail.shown) || answer.is_small_number();
        let is_credible = |trail: &&Trail<N>| {
            let is_whole = !answer.source.has_text_after(trail.furthest) && trail.lost_in.is_none();
            let is_long = trail.shown >= PROOF_UNITS || trail.frames.len() >= PROOF_FRAMES as usize;
            let was_in_step = trail.in_step >= PROOF_FRAMES || answer.frozen && trail.in_step > 0;
            let holds = is_whole || was_in_step || is_long && !is_doubtful(trail);
            answer.proven || holds && (!trail.contradicted || trail.shown >= 2 * PROOF_UNITS)
        };
        // Of equals the first counts, but the answer comes after any copy of the prompt or the reasoning.
        let seen = self.trails_of(answer.id).filter(|trail| !trail.frames.is_empty());
        seen.filter(is_credible).reduce(|best, trail| {
            if trail.shown > best.shown || trail.shown == best.shown && is_doubtful(trail) {
                trail
            } else {
                best
            }
        })
    }

    /// The moment from which an ended answer needs no more frames.
    pub fn settles_at(&self, id: AnswerId) -> Option<f64> {
        let answer = self.answer(id)?;
        let ended_at = answer.ended_at?;
        if !answer.is_open() {
            return Some(ended_at);
        }
        let is_sure = |trail: &&Trail<N>| {
            answer.proven
                || trail.in_step >= PROOF_FRAMES
                || !answer.is_echo(trail.shown) && !answer.is_small_number()
        };
        Some(match self.best(answer).filter(is_sure).filter(|trail| !trail.is_painting()) {
            Some(trail) if trail.shown >= answer.source.len() => ended_at,
            Some(trail) if !trail.expects && answer.source.only_syntax_after(trail.furthest) => {
                answer.active_at + SYNTAX_GRACE_MS
            }
            _ => answer.active_at.max(ended_at) + PATIENCE_MS,
        })
    }

    /// The frames so far. They only grow once the answer is proven.
    pub fn frames(&self, id: AnswerId) -> &[(f64, u32)] {
        let answer = self.answer(id).filter(|answer| !answer.found_late);
        answer.and_then(|answer| self.best(answer)).map_or(&[], |trail| &trail.frames)
    }

    fn miss(&self, answer: &Answer) -> Option<Miss> {
        match () {
            () if answer.first_text_at.is_none() || !self.frames(answer.id).is_empty() => None,
            () if answer.found_late => Some(Miss::FoundLate),
            () if self.trails_of(answer.id).any(|trail| trail.expects) => Some(Miss::NeverVisible),
            () => Some(Miss::NoMatch),
        }
    }

    pub fn close(&mut self, id: AnswerId) -> Shown {
        let Some(answer) = self.answer(id) else { return Shown::default() };
        let mut shown = Shown {
            frames: self.frames(id).to_vec(),
            all: false,
            received: answer.source.chars_at(usize::MAX),
            frozen: answer.frozen,
            is_cut_off: answer.source.too_long || answer.is_lost || answer.gone_since.is_some(),
            left_at: answer.left_at,
            miss: self.miss(answer),
        };
        if let Some((trail, last)) = self.best(answer).zip(shown.frames.last_mut()) {
            shown.all =
                !answer.frozen && !answer.source.too_long && !answer.source.has_prose_after(trail.furthest);
            if shown.all && !answer.source.has_text_after(trail.furthest) {
                last.1 = shown.received;
            }
        }
        self.closed_starts.extend(self.start_of(id));
        self.answers.retain(|answer| answer.id != id);
        self.trails.retain(|trail| trail.owner != id);
        if self.trails.iter().all(|trail| trail.lost_in.is_none()) {
            self.closed_starts.clear();
        }
        shown
    }
}

/// How far a reading came before its first mismatch.
fn reach<N>(reading: &Reading<N>) -> usize {
    reading.first_miss.map_or(reading.matched, |(position, _)| position.index())
}
