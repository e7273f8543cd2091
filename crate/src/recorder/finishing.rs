//! From the end of an answer on the network to its record: the screen settles, the tokenizer counts, a task releases it.

use super::answer::{Answer, Stage};
use super::{AnswerId, Output, Recorder, Sight, Watch, explain, headers};
use crate::measurement::{Counted, Stop, most_at_once};
use crate::record::{GaugeRecord, Outcome, Visibility};
use crate::trace::Span;

/// Long enough for a first download of the tokenizer on a slow line.
const TOKENIZER_WITHIN_MS: f64 = 15_000.0;
const LOADS_KEPT: usize = 256;

impl Recorder {
    /// Ends an answer's time on the network.
    pub(super) fn stop(&mut self, id: AnswerId, stop: Stop, at: f64) {
        let Some(answer) = self.answers.iter_mut().find(|answer| answer.id == id) else { return };
        answer.stop(stop, at, &mut self.outputs);
        if let Some(cause) = answer.cause.filter(|_| answer.load().is_some()) {
            self.submits.spend(cause, at);
        }
    }

    /// Drops an answer without a record.
    pub(super) fn discard(&mut self, id: AnswerId) {
        if let Some(answer) = self.remove(id) {
            answer.tell_watcher(Watch::Cancel, &mut self.outputs);
        }
    }

    fn remove(&mut self, id: AnswerId) -> Option<Answer> {
        self.answers.iter().position(|answer| answer.id == id).map(|index| self.answers.remove(index))
    }

    /// Moves on an answer that is due.
    pub(super) fn advance(&mut self, id: AnswerId, at: f64) {
        let Some(answer) = self.answers.iter_mut().find(|answer| answer.id == id) else { return };
        answer.read_body(&mut self.outputs);
        answer.has_news = true;
        match answer.stage {
            Stage::Open if answer.lingers_until().is_some_and(|until| until <= at) => {
                let (last_read, has_ended) = (answer.last_read_at, answer.measurement.has_ended());
                self.stop(
                    id,
                    if has_ended { Stop::Closed } else { Stop::Declared(Outcome::Settled) },
                    last_read,
                );
            }
            Stage::Settling if !answer.is_watched() => self.collect(id, at),
            Stage::Counting(_) => {
                self.outputs.push(Output::Warn(explain::TOKENIZER_FAILED, "it did not answer in time"));
                self.finish(id);
            }
            _ => {}
        }
    }

    fn collect(&mut self, id: AnswerId, at: f64) {
        match self.answer(id) {
            Some(answer) if answer.is_probed() => {
                answer.stage = Stage::Collecting;
                self.outputs.push(Output::Watch(id, Watch::Collect));
            }
            Some(answer) => {
                answer.measurement.choose_answer(Vec::new());
                self.count(id, at);
            }
            None => {}
        }
    }

    pub(super) fn saw(&mut self, id: AnswerId, sight: Sight, at: f64) {
        let Some(answer) = self.answers.iter_mut().find(|answer| answer.id == id) else { return };
        match (sight, answer.stage) {
            (Sight::Shown(frames), _) => {
                let is_first = answer.context.screen.frames.is_empty() && !frames.is_empty();
                answer.add_frames(frames);
                if is_first && answer.is_logged() && !answer.measurement.is_guessed() {
                    self.claim_for(id);
                }
            }
            (Sight::Settled, Stage::Settling) => self.collect(id, at),
            (Sight::Collected(sighting, log), Stage::Collecting) => {
                answer.take_sighting(sighting);
                answer.excuse_stop(&self.submits.moments());
                answer.examine(&log);
                self.count(id, at);
            }
            _ => {}
        }
    }

    fn claim_for(&mut self, id: AnswerId) {
        if let Some(index) = self.answers.iter().position(|answer| answer.id == id) {
            self.searches.claim(&self.answers[index]);
        }
    }

    pub(super) fn count_found(&mut self, answer: Answer, at: f64) {
        let id = answer.id;
        self.answers.push(answer);
        self.count(id, at);
    }

    fn count(&mut self, id: AnswerId, at: f64) {
        let may_wait = self.config.tokenizer.is_some() && !self.is_leaving;
        let Some(answer) = self.answers.iter_mut().find(|answer| answer.id == id) else { return };
        match answer.measurement.texts().filter(|_| may_wait && answer.is_logged()) {
            Some((text, other)) => {
                self.outputs.push(Output::Count(id, text.to_owned(), other));
                answer.stage = Stage::Counting(at + TOKENIZER_WITHIN_MS);
            }
            None => self.finish(id),
        }
    }

    pub(super) fn counted(&mut self, id: AnswerId, counts: Option<(u32, u32)>) {
        let source = self.config.tokenizer.clone().unwrap_or_default();
        if let Some(answer) = self.answer(id).filter(|answer| matches!(answer.stage, Stage::Counting(_))) {
            answer.context.counted = counts.map(|(answer, other)| Counted { source, answer, other });
            self.finish(id);
        }
    }

    fn finish(&mut self, id: AnswerId) {
        let Some(answer) = self.remove(id) else { return };
        let may_wait = !self.is_leaving;
        self.is_leaving &= self.answers.iter().any(|other| other.stage == Stage::Collecting);
        if !answer.is_logged() {
            let reason = if answer.is_sampled { explain::NOT_A_MODEL } else { explain::NOT_SAMPLED };
            return self.explain_unless_searched(&answer.carrier, reason);
        }
        let answer = if answer.is_doubted() { self.searches.doubt(answer, may_wait) } else { Some(answer) };
        if let Some(answer) = answer {
            self.publish(answer);
        }
    }

    pub(super) fn publish(&mut self, mut answer: Answer) {
        let own =
            Span { from: answer.zero, to: answer.zero + answer.measurement.stopped_at().unwrap_or(0.0) };
        let mut loads = self.past_loads.clone();
        loads.extend(self.answers.iter().filter_map(Answer::load));
        answer.context.concurrent = most_at_once(own, &loads);
        answer.context.secrets =
            [&answer.asker, &answer.carrier].map(|request| headers::secrets(request)).concat();

        if let Some(count) = self.config.count_words {
            answer.measurement.recount_words(count);
        }
        let (record, trace) = answer.measurement.record(&self.config.settings, &answer.context);
        self.explain_record(&answer, &record);
        self.outputs.extend(self.config.debug.then(|| Output::Trace(crate::json::to_string(&trace))));
        if !record.background && !answer.measurement.is_from_screen() {
            self.searches.claim(&answer);
        }
        if !record.background {
            self.past_loads.drain(..self.past_loads.len().saturating_sub(LOADS_KEPT - 1));
            self.past_loads.push(own);
        }
        let record = self.tasks.hold(answer.task, answer.zero, record);
        self.outputs.extend(record.map(|record| Output::Record(record.into())));
    }

    fn explain_record(&mut self, answer: &Answer, record: &GaugeRecord) {
        if record.visibility == Visibility::NotFound {
            self.explain(&answer.carrier, &["has an answer that was not found on screen. ", answer.advice]);
        } else if record.format.is_none()
            && !answer.measurement.is_from_screen()
            && record.outcome != Outcome::Error
            && record.first_byte_ms.is_some()
        {
            self.explain(&answer.carrier, &[explain::NO_TEXT]);
        }
    }

    pub(super) fn release_tasks(&mut self) {
        let is_open =
            |task| self.answers.iter().any(|answer| answer.task == Some(task) && answer.is_logged());
        let records = self.tasks.release(&is_open);
        self.outputs.extend(records.into_iter().map(|record| Output::Record(record.into())));
    }

    pub(super) fn report_progress(&mut self) {
        for answer in &mut self.answers {
            if std::mem::take(&mut answer.has_news) && answer.is_logged() {
                let so_far = answer.measurement.so_far(&self.config.settings, &answer.context);
                self.outputs.push(Output::Progress(so_far.into()));
            }
        }
    }

    /// Makes every record final now. An answer that is still open is aborted, or else gets no record.
    pub(super) fn leave(&mut self, at: f64, aborts: bool) {
        (self.jobs, self.asker) = Default::default();
        self.submits.expire(f64::INFINITY);
        self.close_searches(aborts, at);
        self.tasks.end_all(at);
        for (id, stage) in self.answers.iter().map(|answer| (answer.id, answer.stage)).collect::<Vec<_>>() {
            let has_ended = self.answer(id).is_some_and(|answer| answer.measurement.has_ended());
            match stage {
                Stage::Open if aborts || has_ended => self.stop(id, Stop::Aborted, at),
                Stage::Open => self.discard(id),
                _ => {}
            }
            self.is_leaving = true;
            match stage {
                Stage::Open | Stage::Settling => self.collect(id, at),
                Stage::Counting(_) => self.finish(id),
                Stage::Collecting => {}
            }
        }
        self.is_leaving = !self.answers.is_empty();
        let ids = self.connections.drain(..).map(|connection| connection.request.id);
        self.outputs.extend(ids.map(Output::Forget));
    }
}
