//! Makes an answer's record, and places it in its turn and its task.

use super::answer::Answer;
use super::{AnswerId, Output, Recorder, explain, headers};
use crate::diagnosis::reader;
use crate::measurement::most_at_once;
use crate::record::{GaugeRecord, Outcome, Visibility};
use crate::trace::Span;
use crate::turn::Step;

const LOADS_KEPT: usize = 256;
/// A title or a list of suggestions is no longer than this.
const LONGEST_SIDE_TEXT: u32 = 200;

impl Recorder {
    pub(super) fn finish(&mut self, id: AnswerId) {
        let Some(answer) = self.remove(id) else { return };
        if !answer.is_logged() || self.is_refused_form(&answer) {
            return self.explain_unless_searched(&answer.carrier, explain::NOT_A_MODEL);
        }
        self.mark_relevant([answer.asker.id, answer.carrier.id]);
        let answer = if answer.is_doubted() { self.searches.doubt(answer, self.now) } else { Some(answer) };
        if let Some(answer) = answer {
            self.publish(answer);
        }
    }

    /// An ordinary form may have fields named `model` and `message`. Unlike a chat, it keeps what was typed.
    fn is_refused_form(&self, answer: &Answer) -> bool {
        answer.measurement.is_doubtful_refusal() && self.searches.has_kept_text(answer)
    }

    /// A short text that the conversation does not show, beside an answer that it does: a title, for instance.
    fn is_side_request(&self, answer: &Answer) -> bool {
        let is_outside = answer.is_aside || answer.was_watched && answer.context.screen.frames.is_empty();
        let action = answer.cause.map(|cause| cause.action);
        let is_sibling = |other: &Answer| {
            action.is_some()
                && other.cause.map(|cause| cause.action) == action
                && other.measurement.is_model_call()
                && other.measurement.prompt() != answer.measurement.prompt()
        };
        is_outside
            && !answer.context.screen.hidden_tab
            && !answer.cause.is_some_and(|cause| cause.was_awaited)
            && answer.measurement.is_plain_text_within(LONGEST_SIDE_TEXT)
            && (self.answers.iter().any(is_sibling) || self.turns.has_answered(action, answer.zero))
    }

    pub(super) fn publish(&mut self, mut answer: Answer) {
        if self.is_side_request(&answer) {
            answer.measurement.assume_background();
        }
        let own = Span { from: answer.zero, to: answer.stopped_at().unwrap_or(answer.zero) };
        let mut loads = self.past_loads.clone();
        loads.extend(self.answers.iter().filter_map(Answer::load));
        answer.context.concurrent = most_at_once(own, &loads);
        answer.context.secrets =
            [&answer.asker, &answer.carrier].map(|request| headers::secrets(request)).concat();
        if let Some(count) = self.config.count_words {
            answer.measurement.recount_words(count);
        }

        let (mut record, trace) = answer.measurement.record(&self.config.settings, &answer.context);
        (record.browser, record.dom_nodes) = (self.config.browser.name.clone(), answer.asker.dom_nodes);
        if record.background {
            record.perceived_ms = None;
        } else {
            let mut evidence = self.describe_experience(&answer, &mut record);
            if let Some(cause) = answer.cause {
                evidence.turn = self.turns.add(cause, &self.step_of(&answer), &mut record);
            }
            reader::add_findings(&mut record, &evidence);
            if !answer.measurement.is_from_screen() {
                self.searches.claim(&answer);
            }
            self.past_loads.drain(..self.past_loads.len().saturating_sub(LOADS_KEPT - 1));
            self.past_loads.push(own);
        }
        self.explain_record(&answer, &record);
        self.outputs.extend(self.config.debug.then(|| Output::Trace(crate::json::to_string(&trace))));
        let record = self.tasks.hold(answer.task, answer.zero, record);
        self.outputs.extend(record.map(|record| Output::Record(record.into())));
    }

    fn step_of(&self, answer: &Answer) -> Step {
        let action = answer.cause.map_or(answer.zero, |cause| cause.action);
        let span = answer.span();
        Step {
            span,
            frames: answer
                .context
                .screen
                .frames
                .iter()
                .map(|&(at, chars)| (answer.zero + at, chars))
                .collect(),
            preamble_chars: answer.measurement.preamble_chars(),
            news: self
                .screen
                .news_since(action)
                .iter()
                .copied()
                .take_while(|news| news.0 <= span.to)
                .collect(),
            is_seen_throughout: !self.screen.was_hidden_since(action)
                && answer.context.screen.left_at.is_none(),
        }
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
        } else if self.config.explains_choices && !answer.measurement.is_from_screen() {
            self.explain(&answer.carrier, &[explain::KNOWN_FORMAT]);
        }
    }

    pub(super) fn release_tasks(&mut self) {
        let is_open =
            |task| self.answers.iter().any(|answer| answer.task == Some(task) && answer.is_logged());
        let records = self.tasks.release(&is_open);
        self.outputs.extend(records.into_iter().map(|record| Output::Record(record.into())));
    }

    /// The figures so far of each open answer that has changed since this was last asked.
    pub fn progress(&mut self) -> Vec<Output> {
        let changed = self
            .answers
            .iter_mut()
            .filter_map(|answer| std::mem::take(&mut answer.has_news).then_some(&*answer));
        let so_far = |answer: &Answer| answer.measurement.so_far(&self.config.settings, &answer.context);
        changed
            .filter(|answer| answer.is_logged())
            .map(|answer| Output::Progress(so_far(answer).into()))
            .collect()
    }
}
