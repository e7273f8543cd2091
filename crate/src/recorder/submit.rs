//! The user's actions, and which requests each of them caused.

use super::Request;
use crate::capture;
use crate::request::Asked;
use crate::screen::discovery::Prompt;
use crate::turn::Explanation;
use serde::{Deserialize, Serialize};

/// A request this long after a click or Enter is no longer taken for its effect, unless it sends what was typed.
const CAUSE_WITHIN_MS: f64 = 3000.0;
/// The same for a POST in which no prompt can be read, as when its body is a stream or names an earlier upload.
const UNREAD_WITHIN_MS: f64 = 15_000.0;
/// How long what was typed may wait to be sent, and then for its answer.
pub const WAITS_MS: f64 = 120_000.0;
/// Enter, the click that a browser makes of it and the form's submit are one action.
pub const SAME_ACTION_MS: f64 = 50.0;
/// An event's own time and the page's clock are rounded apart.
pub const CLOCK_STEP_MS: f64 = 1.0;
/// A request may be recognised only by its response, after further clicks.
const KEPT: usize = 16;
/// A history comes before its newest message, so the end of a longer body is searched.
const SEARCHED_BYTES: usize = 1 << 16;

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Action {
    at: f64,
    is_deliberate: bool,
    /// It may have asked a question.
    is_submit: bool,
    /// When its first answer ended.
    spent_at: Option<f64>,
    /// The beginning of what was typed, until it is answered or has waited too long.
    typed: Option<Prompt>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Submits(Vec<Action>);

impl Request {
    pub(crate) fn holds(&self, prompt: &Prompt) -> bool {
        let body = self.body.as_deref().or(self.payload.as_deref()).unwrap_or_default().as_bytes();
        let query = self.url.split_once('?').map_or("", |(_, query)| query);
        prompt.is_sent_in(&body[body.len().saturating_sub(SEARCHED_BYTES)..])
            || prompt.is_sent_in(query.as_bytes())
    }
}

impl Submits {
    pub fn add(&mut self, action: capture::Action, at: f64) {
        if self.0.last().is_some_and(|last| last.typed.is_some() && at - last.at < SAME_ACTION_MS) {
            return;
        }
        self.0.drain(..self.0.len().saturating_sub(KEPT - 1));
        let is_deliberate = action != capture::Action::Elsewhere;
        self.0.push(Action { at, is_deliberate, is_submit: false, spent_at: None, typed: None });
    }

    /// Takes the latest action for a question, and returns its moment. None if it was taken for one already.
    pub fn ask(&mut self, typed: Option<Prompt>, at: f64) -> Option<f64> {
        if self.0.last().is_none_or(|last| at - last.at >= SAME_ACTION_MS) {
            self.add(capture::Action::Control, at);
        }
        let is_news = |last: &&mut Action| !last.is_submit || typed.is_some() && last.typed.is_none();
        let action = self.0.last_mut().filter(is_news)?;
        (action.typed, action.is_submit) = (typed, true);
        Some(action.at)
    }

    /// The action that caused a request, unless the request continues a turn.
    pub fn explanation_of(&self, request: &Request) -> Option<Explanation> {
        let earlier = || self.0.iter().rev().filter(|action| action.at <= request.start + CLOCK_STEP_MS);
        let is_unspent = |action: &&Action| action.spent_at.is_none_or(|spent| request.start < spent);
        let is_held = |action: &Action| action.typed.as_ref().map(|prompt| request.holds(prompt));
        let is_in_time = |last: &&Action| {
            let is_unread =
                || request.is_post() && Asked::read(&request.url, request.body.as_deref()).prompt.is_none();
            let waited = request.start - last.at;
            waited <= CAUSE_WITHIN_MS || last.typed.is_some() && waited <= UNREAD_WITHIN_MS && is_unread()
        };
        // A history holds earlier questions too, so it is the latest that counts.
        let typed = earlier().filter(is_unspent).find(|action| is_held(action) == Some(true));
        let action = typed.or_else(|| earlier().next().filter(is_unspent).filter(is_in_time))?;
        Some(Explanation { at: action.at, is_deliberate: action.is_deliberate, holds_typed: is_held(action) })
    }

    pub fn typed_at(&self, at: f64) -> Option<Prompt> {
        self.0.iter().find(|action| action.at == at)?.typed.clone()
    }

    pub fn moments(&self) -> Vec<f64> {
        self.0.iter().map(|submit| submit.at).collect()
    }

    pub fn spend(&mut self, cause: f64, at: f64) {
        for action in self.0.iter_mut().filter(|action| action.at == cause) {
            (action.spent_at, action.typed) = (action.spent_at.or(Some(at)), None);
        }
    }

    /// When the oldest text is let go.
    pub fn due(&self) -> Option<f64> {
        self.0.iter().find(|action| action.typed.is_some()).map(|action| action.at + WAITS_MS)
    }

    pub fn expire(&mut self, at: f64) {
        self.0.iter_mut().filter(|action| action.at + WAITS_MS <= at).for_each(|action| action.typed = None);
    }
}
