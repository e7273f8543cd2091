//! Opens a search at each submit, shows it the page's traffic, and closes it when a known format claims the submit.

use super::answer::Answer;
use super::search::{QUIET_AFTER_SIGN_MS, Search};
use super::submit::{CLOCK_STEP_MS, SAME_ACTION_MS};
use super::survey::Survey;
use super::{Recorder, Request, Sign, Submit};
use crate::capture::Action;
use crate::screen::discovery::{Candidate, Prompt};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

pub const MOST_SEARCHES: usize = 4;
const CHATS_KEPT: usize = 16;

/// What earlier questions have taught about this page.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Chats {
    /// The boxes that have had a streamed answer.
    boxes: Vec<String>,
    /// The look of the last answer that streamed.
    pub look: String,
    /// The beginning of the last question, by which Regenerate is known.
    last_prompt: Prompt,
    /// The app has left out a connection that stays open.
    has_blind_spot: bool,
}

impl Chats {
    pub fn has_any(&self) -> bool {
        !self.boxes.is_empty()
    }

    pub fn has_box_of(&self, submit: &Submit) -> bool {
        submit.is_named || submit.composer.as_ref().map_or(self.has_any(), |name| self.boxes.contains(name))
    }

    pub fn add_box_of(&mut self, submit: &Submit) {
        if let Some(composer) = submit.composer.as_ref().filter(|name| !self.boxes.contains(name)) {
            self.boxes.drain(..self.boxes.len().saturating_sub(CHATS_KEPT - 1));
            self.boxes.push(composer.clone());
        }
    }
}

#[derive(Default)]
pub struct Searches {
    pub open: Vec<Search>,
    pub chats: Chats,
    /// When the latest answers first showed, so that no text is two submits' answer.
    pub answered: Vec<f64>,
    /// Answers whose own text the screen did not bear out. The search may do better.
    pub doubted: Vec<Answer>,
    /// A reply that came in one piece. It is an answer if its box proves to be a chat's by this moment.
    pub shelved: Option<(Search, Box<Candidate>, f64)>,
}

impl Searches {
    pub fn due(&self) -> Option<f64> {
        self.open
            .iter()
            .map(|search| search.due)
            .chain(self.shelved.as_ref().map(|shelved| shelved.2))
            .reduce(f64::min)
    }

    /// The page has acted on a submit as on a question.
    pub fn has_question(&self) -> bool {
        self.open.iter().any(Search::was_sent)
    }

    /// What was typed for this answer is still in a box that is not known to be a chat's.
    pub fn has_kept_text(&self, answer: &Answer) -> bool {
        self.of(answer)
            .map(|index| &self.open[index])
            .is_some_and(|search| !search.is_chat && !search.is_emptied)
    }

    pub fn signed(&mut self, sign: Sign, at: f64) {
        if sign != Sign::Emptied {
            let waiting = self.open.iter_mut().filter(|search| search.followed_at.is_none());
            waiting.for_each(|search| search.signed(sign, at));
        } else if let Some(search) = self.open.iter_mut().rfind(|search| search.is_typed()) {
            search.signed(sign, at);
            if let Some(asked_at) = search.is_under_way().then_some(search.at) {
                self.follow_earlier(asked_at, asked_at);
            }
        }
    }

    /// The search for the question that was the last when this answer was asked for.
    fn of(&self, answer: &Answer) -> Option<usize> {
        let is_earlier = |search: &Search| search.at <= answer.zero + CLOCK_STEP_MS;
        let caused =
            self.open.iter().position(|search| Some(search.at) == answer.cause.map(|cause| cause.action));
        // A later request of a turn says nothing of a question that was typed meanwhile.
        let is_earlier = |search: &Search| {
            is_earlier(search) && search.is_under_way() && !answer.cause.is_some_and(|cause| cause.is_sequel)
        };
        caused.or(self.open.iter().rposition(is_earlier))
    }

    /// An answer that has a record of its own ends the search for its question.
    pub fn claim(&mut self, answer: &Answer) {
        self.open.iter_mut().for_each(|search| search.taken.push(answer.carrier.id));
        let Some(index) = self.of(answer) else { return };
        let search = self.open.remove(index);
        if !answer.context.screen.frames.is_empty() {
            self.chats.add_box_of(&search.submit);
        }
        // Clicks on other things while it was awaited.
        self.open.retain(|other| other.at < search.at || other.is_typed() || other.asker.is_some());
    }

    /// Holds an answer back while a search may find it in a better way, or else returns it.
    pub fn doubt(&mut self, mut answer: Answer, now: f64) -> Option<Answer> {
        if answer.measurement.has_output() {
            answer.measurement.doubt();
        }
        let Some(index) = self.of(&answer) else { return Some(answer) };
        self.open[index].due = now.max(answer.span().to + QUIET_AFTER_SIGN_MS);
        self.doubted.push(answer);
        None
    }

    /// The question of one moment was sent at another, so nothing after that answers an earlier one.
    fn follow_earlier(&mut self, asked_at: f64, sent_at: f64) {
        for search in self.open.iter_mut().filter(|search| search.at < asked_at) {
            search.followed_at = search.followed_at.or(Some(sent_at));
            search.look_by(sent_at + QUIET_AFTER_SIGN_MS);
        }
    }
}

impl Recorder {
    pub(super) fn acted(&mut self, action: Action, at: f64) {
        self.submits.add(action, at);
        // The action may take an answer off the screen.
        self.survey(Survey::BeforeAction, at);
    }

    pub(super) fn submitted(&mut self, submit: Submit, at: f64) {
        let typed = submit.composer.as_ref().map(|_| Prompt::new(&submit.text));
        let is_chat = self.searches.chats.has_box_of(&submit);
        if typed.is_none() && !is_chat {
            return;
        }
        let Some(at) = self.submits.ask(typed.clone(), at) else { return };
        self.searches.open.retain(|search| at - search.at >= SAME_ACTION_MS);
        if let Some(prompt) = typed {
            self.unwatch_sent_text(&prompt, at);
            self.screen.asked(&submit.text);
            // The earlier text in the box was never sent: its Enter made a new line, or was refused.
            let is_unsent = |search: &Search| search.submit.composer == submit.composer && !search.was_sent();
            self.searches.open.retain(|search| !is_unsent(search) || search.kept.is_some());
            self.searches.chats.last_prompt = prompt;
        }
        if self.config.from_screen && self.screen.is_watched() {
            let searches = &mut self.searches;
            let is_answering = |search: &Search| search.asker.is_some() && search.is_busy();
            let mut search = Search::new(submit, is_chat, at);
            search.is_queued = search.is_typed()
                && (searches.open.iter().any(is_answering)
                    || self.answers.iter().any(Answer::is_being_answered));
            search.has_blind_spot = searches.chats.has_blind_spot;
            searches.open.drain(..searches.open.len().saturating_sub(MOST_SEARCHES - 1));
            searches.open.push(search);
        }
    }

    /// Shows a request or a socket's message to the open searches. True if it holds a submit's question.
    pub(super) fn sent(&mut self, request: &Rc<Request>) -> bool {
        let searches = &mut self.searches;
        if request.left_out_by.is_some() {
            searches.chats.has_blind_spot |= request.is_lasting();
            searches.open.iter_mut().for_each(|search| search.has_blind_spot = true);
        }
        let is_question = |search: &Search| {
            let is_repeat = !search.is_typed() && request.holds(&searches.chats.last_prompt);
            // A label such as Send or Copy stands in requests by chance.
            is_repeat || (search.is_typed() || search.prompt.is_sure()) && request.holds(&search.prompt)
        };
        let is_due =
            |search: &Search| search.followed_at.is_none() && search.at <= request.start + CLOCK_STEP_MS;
        let is_unasked = |search: &Search| {
            search.asker.is_none() || search.refusal.is_some() || request.left_out_by.is_some()
        };
        let asked = |search: &Search| is_due(search) && is_unasked(search) && is_question(search);
        // A history holds earlier questions too, so of those that were typed the latest counts.
        let typed = searches.open.iter().rposition(|search| search.is_typed() && asked(search));
        let asked = typed.or_else(|| searches.open.iter().position(asked));
        searches
            .open
            .iter_mut()
            .filter(|search| is_due(search))
            .for_each(|search| search.has_sent_something = true);
        let Some(index) = asked else { return false };
        let search = &mut searches.open[index];
        let (at, sent_at) = (search.at, if search.is_queued { request.start } else { search.at });
        (search.attempt, search.refusal) = (Some(request.clone()), None);
        search.asker.get_or_insert_with(|| request.clone());
        // Questions that waited in a queue and leave together get one answer.
        let left_with_it =
            |other: &Search| other.at < at && !other.is_under_way() && request.holds(&other.prompt);
        searches
            .open
            .retain(|other| !(left_with_it(other) || other.at == at && request.left_out_by.is_some()));
        searches.follow_earlier(at, sent_at);
        if request.left_out_by.is_none() {
            self.mark_relevant([request.id]);
        }
        true
    }
}
