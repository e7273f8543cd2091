//! Opens a search at each submit, shows it the page's traffic, and closes it with a record or for a known format.

use super::answer::Answer;
use super::search::{QUIET_AFTER_SIGN_MS, Search, Verdict};
use super::submit::{CLOCK_STEP_MS, SAME_ACTION_MS};
use super::{Output, PageLog, Recorder, Request, Scan, Sign, Submit, explain};
use crate::discovery::{Part, Prompt};
use std::rc::Rc;

const MOST_SEARCHES: usize = 4;
const CHATS_KEPT: usize = 16;

#[derive(Default)]
pub struct Searches {
    pub open: Vec<Search>,
    /// The boxes that have had a streamed answer.
    chats: Vec<String>,
    /// The look of the last answer that streamed.
    look: String,
    /// The beginning of the last question, by which Regenerate is known.
    last_prompt: Prompt,
    /// When the latest answers first showed, so that no text is two submits' answer.
    answered: Vec<f64>,
    /// The app has left out a connection that stays open.
    has_blind_spot: bool,
    /// The next survey is the last chance to see the page as it was before an action.
    is_before_action: bool,
    /// Answers in a guessed format that the screen did not bear out. The search may do better.
    pub doubted: Vec<Answer>,
}

impl Searches {
    pub fn due(&self) -> Option<f64> {
        self.open.iter().map(|search| search.due).reduce(f64::min)
    }

    pub fn signed(&mut self, sign: Sign, at: f64) {
        if sign != Sign::Emptied {
            let waiting = self.open.iter_mut().filter(|search| search.followed_at.is_none());
            waiting.for_each(|search| search.signed(sign, at));
        } else if let Some(search) = self.open.iter_mut().rfind(|search| search.is_typed()) {
            search.signed(sign, at);
            let asked_at = search.at;
            self.follow_earlier(asked_at);
        }
    }

    fn note_chat(&mut self, search: &Search) {
        if let Some(composer) = search.submit.composer.as_ref().filter(|name| !self.chats.contains(name)) {
            self.chats.drain(..self.chats.len().saturating_sub(CHATS_KEPT - 1));
            self.chats.push(composer.clone());
        }
    }

    /// The search for the question that was the last when this answer was asked for.
    fn of(&self, answer: &Answer) -> Option<usize> {
        let is_earlier = |search: &Search| search.at <= answer.zero + CLOCK_STEP_MS;
        let caused = self.open.iter().position(|search| Some(search.at) == answer.cause);
        caused.or(self.open.iter().rposition(is_earlier))
    }

    /// An answer that has a record of its own ends the search for its question.
    pub fn claim(&mut self, answer: &Answer) {
        self.open.iter_mut().for_each(|search| search.taken.push(answer.carrier.id));
        let Some(index) = self.of(answer) else { return };
        let search = self.open.remove(index);
        if !answer.context.screen.frames.is_empty() {
            self.note_chat(&search);
        }
        // Clicks on other things while it was awaited.
        self.open.retain(|other| other.at < search.at || other.is_typed() || other.asker.is_some());
    }

    /// Holds an answer back while a search may find it in a better way, or else returns it.
    pub fn doubt(&mut self, mut answer: Answer, may_wait: bool) -> Option<Answer> {
        answer.measurement.doubt();
        let Some(index) = self.of(&answer).filter(|_| may_wait) else { return Some(answer) };
        self.open[index].look_by(answer.zero);
        self.doubted.push(answer);
        None
    }

    fn follow_earlier(&mut self, at: f64) {
        for search in self.open.iter_mut().filter(|search| search.at < at) {
            search.followed_at = search.followed_at.or(Some(at));
            search.look_by(at + QUIET_AFTER_SIGN_MS);
        }
    }
}

impl Recorder {
    pub(super) fn acted(&mut self, at: f64) {
        self.submits.add(at);
        if !self.searches.open.is_empty() {
            self.searches.is_before_action = true;
            self.outputs.push(Output::Scan(Scan::Survey));
        }
    }

    pub(super) fn submitted(&mut self, submit: Submit, at: f64) {
        let typed = submit.composer.as_ref().map(|_| Prompt::new(&submit.text));
        let searches = &mut self.searches;
        let is_chat = submit.is_named
            || submit
                .composer
                .as_ref()
                .map_or(!searches.chats.is_empty(), |name| searches.chats.contains(name));
        if typed.is_none() && !is_chat {
            return;
        }
        let Some(at) = self.submits.ask(typed.clone(), submit.draw, at) else { return };
        searches.open.retain(|search| at - search.at >= SAME_ACTION_MS);
        if let Some(prompt) = typed {
            // The earlier text in the box was never sent: its Enter made a new line, or was refused.
            let is_unsent = |search: &Search| search.submit.composer == submit.composer && !search.was_sent();
            searches.open.retain(|search| !is_unsent(search) || search.kept.is_some());
            searches.last_prompt = prompt;
        }
        let is_sampled = submit.draw < self.config.settings.sample_rate;
        if self.config.from_screen && self.config.screen_since.is_some() && is_sampled {
            searches.open.drain(..searches.open.len().saturating_sub(MOST_SEARCHES - 1));
            let mut search = Search::new(submit, is_chat, at);
            search.has_blind_spot = searches.has_blind_spot;
            searches.open.push(search);
        }
    }

    /// Shows a request or a socket's message to the latest search. True if it is that submit's question.
    pub(super) fn sent(&mut self, request: &Rc<Request>) -> bool {
        let searches = &mut self.searches;
        if request.left_out_by.is_some() {
            searches.has_blind_spot |= request.is_lasting();
            searches.open.iter_mut().for_each(|search| search.has_blind_spot = true);
        }
        let is_question = |search: &Search| {
            let is_repeat = !search.is_typed() && request.holds(&searches.last_prompt);
            // A label such as Send or Copy stands in requests by chance.
            is_repeat || (search.is_typed() || search.prompt.is_sure()) && request.holds(&search.prompt)
        };
        let is_due =
            |search: &Search| search.followed_at.is_none() && search.at <= request.start + CLOCK_STEP_MS;
        let asked = searches.open.iter().position(|search| {
            is_due(search) && (search.asker.is_none() || request.left_out_by.is_some()) && is_question(search)
        });
        searches
            .open
            .iter_mut()
            .filter(|search| is_due(search))
            .for_each(|search| search.has_sent_something = true);
        let Some(index) = asked else { return false };
        let at = searches.open[index].at;
        if request.left_out_by.is_some() {
            searches.open.remove(index);
        } else {
            searches.open[index].asker = Some(request.clone());
        }
        searches.follow_earlier(at);
        true
    }

    /// The page goes away. Text that is still growing gets a record only if the app did not ask for this.
    pub(super) fn close_searches(&mut self, aborts: bool, at: f64) {
        if !self.searches.open.is_empty() {
            self.closing = Some((aborts, at));
            self.outputs.push(Output::Scan(Scan::Survey));
        }
    }

    pub(super) fn survey_if_due(&mut self, at: f64) {
        if self.searches.due().is_some_and(|due| due <= at) {
            // Should no reply come, the next is asked for later and not at once.
            self.searches
                .open
                .iter_mut()
                .for_each(|search| search.due = search.due.max(at + QUIET_AFTER_SIGN_MS));
            self.outputs.push(Output::Scan(Scan::Survey));
        }
    }

    pub(super) fn surveyed(&mut self, outline: Option<&[Part]>, log: &PageLog, now: f64) {
        let is_before_action = std::mem::take(&mut self.searches.is_before_action);
        let closing = self.closing.take();
        let questions: Vec<_> =
            self.searches.open.iter().map(|search| (search.at, search.prompt.clone())).collect();
        for mut search in std::mem::take(&mut self.searches.open) {
            let Some(outline) = outline else {
                self.explain_search(&search, explain::LOST_TRACK);
                continue;
            };
            let found = search.choose(outline, &questions, &self.searches.look);
            let found = found.filter(|found| !self.searches.answered.contains(&found.first_at()));
            // The next question may come before this answer is final, and counts on its box being known.
            if found.as_ref().is_some_and(|found| found.is_streamed) {
                self.searches.note_chat(&search);
            }
            if is_before_action {
                search.kept = found.clone().filter(|found| !found.is_doubtful || search.is_chat);
            }
            let is_own = |answer: &Answer| answer.zero + CLOCK_STEP_MS >= search.at;
            let is_contested = self.answers.iter().any(|answer| is_own(answer) && answer.may_claim());
            if found.is_some() {
                self.searches.doubted.retain(|answer| !is_own(answer));
            }
            let verdict = match closing {
                Some((aborts, at)) => search.judge_at_close(found, aborts, at),
                None => search.judge(found, now),
            };
            match verdict {
                Verdict::Wait(until) => search.due = until,
                _ if is_contested => search.due = now + QUIET_AFTER_SIGN_MS,
                Verdict::Answered(answer, outcome, ended_at) => {
                    self.searches
                        .answered
                        .drain(..self.searches.answered.len().saturating_sub(MOST_SEARCHES));
                    self.searches.answered.push(answer.first_at());
                    if answer.is_streamed {
                        self.searches.look = answer.look.clone();
                    }
                    self.is_leaving |= closing.is_some();
                    self.record_found(search, *answer, outcome, ended_at, log, now);
                    continue;
                }
                Verdict::Unanswered => {
                    let is_failure = search.is_chat && search.is_typed() && search.was_sent();
                    let has_other = !search.taken.is_empty() || self.searches.doubted.iter().any(is_own);
                    if is_failure && !has_other && !search.has_blind_spot {
                        self.record_silence(search, log, now);
                    } else if search.is_typed() && !has_other && !search.is_explained {
                        self.explain_search(&search, explain::NO_GROWTH);
                    }
                    continue;
                }
            }
            if std::mem::take(&mut search.saw_whole_text)
                && !std::mem::replace(&mut search.is_explained, true)
            {
                self.explain_search(&search, explain::ONLY_WHOLE);
            }
            self.searches.open.push(search);
        }
        for answer in std::mem::take(&mut self.searches.doubted) {
            self.publish(answer);
        }
        if closing.is_some() {
            self.searches.open.clear();
        }
    }
}
