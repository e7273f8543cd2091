//! The user's actions, and which requests each of them caused.

use super::Request;
use crate::discovery::Prompt;
use crate::request::Asked;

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

struct Action {
    at: f64,
    /// When its answer ended.
    spent_at: f64,
    /// The beginning of what was typed, until it is answered or has waited too long.
    typed: Option<Prompt>,
    /// If it may have asked a question: the number by which all that it causes is sampled.
    draw: Option<f64>,
}

#[derive(Default)]
pub struct Submits(Vec<Action>);

impl Request {
    pub(super) fn holds(&self, prompt: &Prompt) -> bool {
        let body = self.body.as_deref().map(str::as_bytes).or(self.payload.as_deref()).unwrap_or_default();
        let query = self.url.split_once('?').map_or("", |(_, query)| query);
        prompt.is_sent_in(&body[body.len().saturating_sub(SEARCHED_BYTES)..])
            || prompt.is_sent_in(query.as_bytes())
    }
}

impl Submits {
    pub fn add(&mut self, at: f64) {
        if self.0.last().is_some_and(|last| last.typed.is_some() && at - last.at < SAME_ACTION_MS) {
            return;
        }
        self.0.drain(..self.0.len().saturating_sub(KEPT - 1));
        self.0.push(Action { at, spent_at: f64::INFINITY, typed: None, draw: None });
    }

    /// Takes the latest action for a question, and returns its moment. None if it was taken for one already.
    pub fn ask(&mut self, typed: Option<Prompt>, draw: f64, at: f64) -> Option<f64> {
        if self.0.last().is_none_or(|last| at - last.at >= SAME_ACTION_MS) {
            self.add(at);
        }
        let is_news = |last: &&mut Action| last.draw.is_none() || typed.is_some() && last.typed.is_none();
        let action = self.0.last_mut().filter(is_news)?;
        (action.typed, action.draw) = (typed, Some(draw));
        Some(action.at)
    }

    fn action_of(&self, request: &Request) -> Option<&Action> {
        let mut earlier = self.0.iter().rev().filter(|action| action.at <= request.start + CLOCK_STEP_MS);
        let latest = earlier.clone().next().filter(|action| request.start - action.at <= CAUSE_WITHIN_MS);
        let last_at = earlier.clone().next().map(|action| action.at);
        let is_unspent = |action: &&Action| request.start < action.spent_at;
        let typed = earlier.find(|action| action.typed.is_some()).filter(is_unspent).filter(|typed| {
            let is_last = last_at == Some(typed.at);
            let has_no_prompt = || Asked::read(&request.url, request.body.as_deref()).prompt.is_none();
            latest.is_some_and(|latest| latest.at == typed.at)
                || typed.typed.as_ref().is_some_and(|prompt| request.holds(prompt))
                || is_last
                    && request.start - typed.at <= UNREAD_WITHIN_MS
                    && request.is_post()
                    && has_no_prompt()
        });
        typed.or(latest.filter(is_unspent))
    }

    /// The moment of the action that caused a request.
    pub fn cause_of(&self, request: &Request) -> Option<f64> {
        self.action_of(request).map(|action| action.at)
    }

    /// One draw for a question and its requests, so that what is left out gets no second chance from the screen.
    pub fn draw_for(&self, request: &Request) -> f64 {
        self.action_of(request).and_then(|action| action.draw).unwrap_or(request.draw)
    }

    pub fn moments(&self) -> Vec<f64> {
        self.0.iter().map(|submit| submit.at).collect()
    }

    pub fn spend(&mut self, cause: f64, at: f64) {
        for action in self.0.iter_mut().filter(|action| action.at == cause) {
            (action.spent_at, action.typed) = (action.spent_at.min(at), None);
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
