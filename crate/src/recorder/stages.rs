//! From the end of an answer on the network until it is ready for its record: the screen settles, the tokenizer counts.

use super::answer::{Answer, Stage};
use super::{AnswerId, Output, Recorder, Request, explain};
use crate::measurement::{Counted, Stop};
use crate::record::Outcome;
use crate::screen::discovery::Prompt;

/// Long enough for a first download of the tokenizer on a slow line.
const TOKENIZER_WITHIN_MS: f64 = 15_000.0;

impl Recorder {
    pub(super) fn answer(&mut self, id: AnswerId) -> Option<&mut Answer> {
        self.answers.iter_mut().find(|answer| answer.id == id)
    }

    pub(super) fn remove(&mut self, id: AnswerId) -> Option<Answer> {
        self.answers.iter().position(|answer| answer.id == id).map(|index| self.answers.remove(index))
    }

    /// Drops an answer without a record.
    pub(super) fn discard(&mut self, id: AnswerId) {
        if let Some(watch) = self.remove(id).and_then(|answer| answer.watch) {
            self.screen.close(watch, self.now);
        }
    }

    /// Ends an answer's time on the network.
    pub(super) fn stop(&mut self, id: AnswerId, stop: Stop, at: f64) {
        let Some(index) = self.answers.iter().position(|answer| answer.id == id) else { return };
        self.answers[index].stop(stop, at, &mut self.screen);
        let answer = &self.answers[index];
        let is_its_twin = |other: &Answer| other.asker.is_twin_of(&answer.asker);
        if answer.was_cancelled_at_once() && self.answers[index + 1..].iter().any(is_its_twin) {
            return self.discard(id);
        }
        if let Some(cause) = answer.cause.filter(|_| answer.load().is_some()) {
            let is_continued = self.answers[index + 1..]
                .iter()
                .any(|later| later.cause.is_some_and(|own| own.continues(cause)));
            if !is_continued && answer.stop_pressed_at.is_none() {
                self.turns.hand_over(cause.action, answer.handover(&self.submits, at));
            }
            self.submits.spend(cause.action, at);
        }
    }

    /// Moves on an answer that is due.
    pub(super) fn advance(&mut self, id: AnswerId, at: f64) {
        let Some(answer) = self.answer(id) else { return };
        match answer.stage {
            Stage::Open => {
                let (last_read, has_ended) = (answer.last_read_at, answer.measurement.has_ended());
                self.stop(
                    id,
                    if has_ended { Stop::Closed } else { Stop::Declared(Outcome::Settled) },
                    last_read,
                );
            }
            Stage::Settling => self.collect(id, at),
            Stage::Counting(_) => {
                self.outputs.push(Output::Warn(explain::TOKENIZER_FAILED, "it did not answer in time"));
                self.finish(id);
            }
        }
    }

    pub(super) fn take_new_frames(&mut self) {
        for answer in &mut self.answers {
            if answer.take_new_frames(&self.screen) && answer.is_logged() && !answer.measurement.is_guessed()
            {
                self.searches.claim(answer);
            }
        }
    }

    /// The reader sends a text that a model wrote into the box. Their own bubble must not pass for that answer.
    pub(super) fn unwatch_sent_text(&mut self, sent: &Prompt, at: f64) {
        self.collect_settling(at, |answer| {
            answer.context.screen.frames.is_empty()
                && answer.measurement.texts().is_some_and(|(text, _)| sent.is_in(text))
        });
    }

    /// An answer that was stopped and is asked for again must not take the first words of the new one.
    pub(super) fn unwatch_replaced(&mut self, request: &Request, at: f64) {
        self.collect_settling(at, |answer| {
            answer.measurement.was_stopped_midway() && answer.asker.url == request.url
        });
    }

    fn collect_settling(&mut self, at: f64, is_done: impl Fn(&Answer) -> bool) {
        let done = self.answers.iter().filter(|answer| answer.stage == Stage::Settling && is_done(answer));
        for id in done.map(|answer| answer.id).collect::<Vec<_>>() {
            self.collect(id, at);
        }
    }

    /// Stops watching an answer, and takes what the page showed and noted of it.
    fn collect(&mut self, id: AnswerId, at: f64) {
        let Some(cause) = self.answer(id).map(|answer| answer.cause) else { return };
        // A turn's records are made in the order of its requests.
        let is_earlier = |other: &&Answer| {
            other.id < id
                && other.stage == Stage::Settling
                && cause.zip(other.cause).is_some_and(|(own, other)| own.continues(other))
        };
        if let Some(earlier) = self.answers.iter().rfind(is_earlier).map(|answer| answer.id) {
            self.collect(earlier, at);
        }
        let Some(answer) = self.answers.iter_mut().find(|answer| answer.id == id) else { return };
        let sightings = answer.watch.take().map(|watch| self.screen.close(watch, at));
        answer.take_sightings(sightings.unwrap_or_default());
        answer.excuse_stop(&self.submits.moments());
        answer.measurement.mark_if_replayed();
        answer.examine(&self.log);
        self.count(id, at);
    }

    pub(super) fn count(&mut self, id: AnswerId, at: f64) {
        let may_wait = self.config.tokenizer.is_some() && !self.is_leaving;
        let Some(answer) = self.answers.iter_mut().find(|answer| answer.id == id) else { return };
        match answer.measurement.texts().filter(|_| may_wait && answer.is_logged()) {
            Some((text, other)) => {
                self.outputs.push(Output::Count(answer.context.id.clone(), text.to_owned(), other));
                answer.stage = Stage::Counting(at + TOKENIZER_WITHIN_MS);
            }
            None => self.finish(id),
        }
    }

    pub(super) fn counted(&mut self, record_id: &str, counts: Option<(u32, u32)>) {
        let source = self.config.tokenizer.clone().unwrap_or_default();
        let is_it = |answer: &&mut Answer| {
            answer.context.id == record_id && matches!(answer.stage, Stage::Counting(_))
        };
        if let Some(answer) = self.answers.iter_mut().find(is_it) {
            answer.context.counted = counts.map(|(answer, other)| Counted { source, answer, other });
            let id = answer.id;
            self.finish(id);
        }
    }

    /// Makes every record final now. An answer that is still open is aborted, or else gets no record.
    pub(super) fn leave(&mut self, at: f64, aborts: bool) {
        self.is_leaving = true;
        self.tasks.end_all(at);
        while let Some(answer) = self.answers.first() {
            let id = answer.id;
            match answer.stage {
                Stage::Open if aborts || answer.measurement.has_ended() => self.stop(id, Stop::Aborted, at),
                Stage::Open => self.discard(id),
                Stage::Settling => self.collect(id, at),
                Stage::Counting(_) => self.finish(id),
            }
        }
        self.close_searches(aborts, at);
        self.is_leaving = false;
        (self.jobs, self.asker, self.connections) = Default::default();
        self.submits.expire(f64::INFINITY);
        self.turns.end_all();
    }
}
