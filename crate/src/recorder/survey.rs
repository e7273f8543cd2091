//! Has each open search choose from the page's new text, and closes it with a record once it is decided.

use super::answer::Answer;
use super::search::{QUIET_AFTER_SIGN_MS, QUIET_MS, Search, Verdict};
use super::searching::MOST_SEARCHES;
use super::submit::{CLOCK_STEP_MS, WAITS_MS};
use super::{Recorder, explain};
use crate::capture::ScreenState;
use crate::record::Outcome;
use crate::screen::discovery::{Choice, Part, Question};

impl Recorder {
    /// The page goes away. Text that is still growing gets a record only if the app did not ask for this.
    pub(super) fn close_searches(&mut self, aborts: bool, at: f64) {
        self.survey(Survey::Last { aborts }, at);
        (self.searches.open, self.searches.shelved) = Default::default();
    }

    pub(super) fn screen_changed(&mut self, state: ScreenState, at: f64) {
        // A saved capture stops watching when the release that made it had decided, which may be sooner than this one.
        if state == ScreenState::Unwatched {
            self.survey(Survey::Last { aborts: false }, at);
        }
        self.screen.set_state(state, at);
    }

    pub(super) fn survey_if_due(&mut self, at: f64) {
        self.searches.shelved.take_if(|shelved| shelved.2 <= at);
        if self.searches.due().is_some_and(|due| due <= at) {
            self.survey(Survey::Due, at);
        }
    }

    pub(super) fn survey(&mut self, survey: Survey, now: f64) {
        let open = std::mem::take(&mut self.searches.open);
        let questions: Vec<_> = open.iter().map(|search| (search.at, search.prompt.clone())).collect();
        let outline = (!open.is_empty()).then(|| self.screen.outline()).flatten();
        for search in open {
            match &outline {
                Some(outline) => self.decide(search, outline, &questions, survey, now),
                None => self.explain_search(&search, explain::LOST_TRACK),
            }
        }
        for answer in std::mem::take(&mut self.searches.doubted) {
            self.publish(answer);
        }
    }

    fn decide(
        &mut self,
        mut search: Search,
        outline: &[Part],
        questions: &[Question],
        survey: Survey,
        now: f64,
    ) {
        let mut choice = search.choose(outline, questions, &self.searches.chats.look, &self.log);
        choice.answer.take_if(|found| self.searches.answered.contains(&found.first_at()));
        self.mark_relevant(choice.carriers(&search.tape));
        // The next question may come before this answer is final, and counts on its box being known.
        if choice.answer.as_ref().is_some_and(|found| found.is_streamed) {
            self.searches.chats.add_box_of(&search.submit);
            self.record_shelved();
        }
        if survey == Survey::BeforeAction {
            search.kept = choice.answer.clone().filter(|found| !found.is_doubtful || search.is_chat);
        }
        let (asked_at, verdict) = (
            search.at,
            match survey {
                Survey::Last { aborts } => search.judge_at_close(&choice, aborts, now),
                _ => search.judge(&choice, now),
            },
        );
        let is_own = |answer: &Answer| answer.zero + CLOCK_STEP_MS >= asked_at;
        if choice.answer.is_some() || choice.error.is_some() {
            self.searches.doubted.retain(|answer| !is_own(answer));
        }
        let is_contested = self.answers.iter().any(|answer| is_own(answer) && answer.may_claim());
        let verdict = match verdict {
            Verdict::Wait(_) => verdict,
            _ if is_contested => Verdict::Wait(now + QUIET_AFTER_SIGN_MS),
            _ => verdict,
        };
        if !matches!(verdict, Verdict::Wait(_)) {
            self.explain_choice(&search, &choice);
        }
        match verdict {
            Verdict::Wait(until) => {
                // The reason for a long wait may pass as more text comes.
                search.due = until.clamp(now + CLOCK_STEP_MS, now + QUIET_MS);
                if choice.answer.is_none()
                    && choice.has_whole_text
                    && !std::mem::replace(&mut search.is_explained, true)
                {
                    self.explain_search(&search, explain::ONLY_WHOLE);
                }
                self.searches.open.push(search);
            }
            Verdict::Answered(answer, outcome, ended_at) => {
                let searches = &mut self.searches;
                searches.answered.drain(..searches.answered.len().saturating_sub(MOST_SEARCHES));
                searches.answered.push(answer.first_at());
                if answer.is_streamed {
                    searches.chats.look = answer.look.clone();
                }
                self.record_found(search, *answer, outcome, ended_at);
            }
            Verdict::Failed(at) => self.record_failure(search, choice.error.as_deref(), Outcome::Error, at),
            Verdict::Unanswered if search.taken.is_empty() && !self.searches.doubted.iter().any(is_own) => {
                self.give_up(search, &choice, outline, questions, now)
            }
            Verdict::Unanswered => {}
        }
    }

    fn give_up(
        &mut self,
        mut search: Search,
        choice: &Choice,
        outline: &[Part],
        questions: &[Question],
        now: f64,
    ) {
        if search.is_chat && search.is_typed() && search.was_sent() && !search.has_blind_spot {
            let (outcome, ended_at) = search.silence(now);
            return self.record_failure(search, None, outcome, ended_at);
        }
        if search.is_typed() && !search.is_explained {
            self.explain_search(&search, explain::NO_GROWTH);
        }
        if search.is_typed() && choice.has_echo && search.was_taken() {
            search.is_chat = true;
            let whole = search
                .choose(outline, questions, "", &self.log)
                .answer
                .filter(|whole| whole.carrier.is_some());
            self.searches.shelved = whole.map(|whole| (search, whole, now + WAITS_MS));
            self.record_shelved();
        }
    }

    fn record_shelved(&mut self) {
        let chats = &self.searches.chats;
        if let Some((search, whole, _)) =
            self.searches.shelved.take_if(|shelved| chats.has_box_of(&shelved.0.submit))
        {
            let choice = Choice { answer: Some(whole), ..Choice::default() };
            if let Verdict::Answered(whole, outcome, ended_at) = search.judge(&choice, f64::INFINITY) {
                self.record_found(search, *whole, outcome, ended_at);
            }
        }
    }
}

/// Why the open searches look at the page.
#[derive(Clone, Copy, PartialEq)]
pub enum Survey {
    Due,
    BeforeAction,
    /// With whether what is still growing counts as aborted.
    Last {
        aborts: bool,
    },
}
