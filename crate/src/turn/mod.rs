//! A reader asks one question and waits for one answer, however many requests that takes.
//!
//! This file decides which request continues a turn. `account` adds up what the reader saw of it.

mod account;

pub use account::{Step, TurnEvidence};

use crate::capture::Request;
use crate::request::Asked;
use crate::screen::discovery::Prompt;
use account::Account;
use serde::{Deserialize, Serialize};

/// How long a tool in the page may run before the turn counts as over.
const TOOL_MS: f64 = 60_000.0;
/// The usual SDKs wait up to this long before they try again, on top of any `Retry-After`.
const BACK_OFF_MS: f64 = 9000.0;
const LONGEST_RETRY_AFTER_MS: f64 = 60_000.0;
/// How long after a whole answer a request that holds the same question still belongs to it.
const FOLLOW_UP_MS: f64 = 10_000.0;
const KEPT: usize = 8;

/// The reader's action that may explain a request.
#[derive(Clone, Copy)]
pub struct Explanation {
    pub at: f64,
    /// It was Enter, or a click on a button or a link.
    pub is_deliberate: bool,
    /// If something was typed, whether the request holds that.
    pub holds_typed: Option<bool>,
}

/// Why a request was made.
#[derive(Clone, Copy)]
pub struct Cause {
    /// The moment of the reader's action.
    pub action: f64,
    /// An earlier request of the same turn has ended.
    pub is_sequel: bool,
    /// That request called for a tool, or failed.
    pub was_awaited: bool,
}

impl Cause {
    pub fn first(action: f64) -> Self {
        Self { action, is_sequel: false, was_awaited: false }
    }

    pub fn continues(self, earlier: Self) -> bool {
        self.is_sequel && self.action == earlier.action
    }

    /// Time in the model, a tool or a back-off is never the page's, so only a turn's first request has this delay.
    pub fn input_delay(self, sent_at: f64) -> Option<f64> {
        (!self.is_sequel).then(|| (sent_at - self.action).max(0.0))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Awaits {
    Tool,
    Retry { after_ms: f64 },
    Nothing,
}

/// Where a turn stands between two of its requests.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Handover {
    pub awaits: Awaits,
    /// When the last request began and ended, and where it went.
    pub began_at: f64,
    pub since: f64,
    pub url: String,
    pub question: Option<Prompt>,
}

impl Handover {
    fn lapses_at(&self) -> f64 {
        self.since
            + match self.awaits {
                Awaits::Tool => TOOL_MS,
                Awaits::Retry { after_ms } => after_ms.min(LONGEST_RETRY_AFTER_MS) + BACK_OFF_MS,
                Awaits::Nothing => FOLLOW_UP_MS,
            }
    }

    fn is_continued_by(&self, request: &Request, newer: Option<Explanation>) -> bool {
        let holds_question = self.question.as_ref().is_some_and(|question| request.holds(question));
        let is_explained = newer.is_some_and(|action| match action.holds_typed {
            Some(true) => true,
            // The reader may type ahead while a tool runs.
            Some(false) if holds_question => false,
            _ => action.is_deliberate && action.at >= self.since,
        });
        let is_repeat = request.path() == self.url;
        !is_explained
            && match self.awaits {
                Awaits::Tool => {
                    holds_question
                        || is_repeat
                        || Asked::read(&request.url, request.body.as_deref()).model_call
                }
                Awaits::Retry { .. } => holds_question || is_repeat,
                Awaits::Nothing => holds_question,
            }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Turns {
    /// Each with the moment of its turn's action.
    handovers: Vec<(f64, Handover)>,
    accounts: Vec<Account>,
    count: u32,
}

impl Turns {
    pub fn hand_over(&mut self, action: f64, mut handover: Handover) {
        if let Some(index) = self.handovers.iter().position(|known| known.0 == action) {
            let (_, earlier) = self.handovers.remove(index);
            // A title that ends while a tool runs does not end the wait for that tool.
            let is_side_request = handover.awaits == Awaits::Nothing && handover.began_at < earlier.since;
            handover = if is_side_request {
                earlier
            } else {
                Handover { question: handover.question.or(earlier.question), ..handover }
            };
        }
        // The reader has moved on from any earlier question.
        self.handovers.retain(|(_, earlier)| earlier.since > action);
        self.handovers.drain(..self.handovers.len().saturating_sub(KEPT - 1));
        self.handovers.push((action, handover));
    }

    pub fn cause_of(&self, request: &Request, explanation: Option<Explanation>) -> Option<Cause> {
        let sequel = self.handovers.iter().rfind(|(action, handover)| {
            request.start >= handover.since
                && handover.is_continued_by(request, explanation.filter(|newer| newer.at > *action))
        });
        match sequel {
            Some((action, handover)) => Some(Cause {
                action: *action,
                is_sequel: true,
                was_awaited: handover.awaits != Awaits::Nothing,
            }),
            None => explanation.map(|action| Cause::first(action.at)),
        }
    }

    /// The reader has pressed Stop, or left.
    pub fn end_all(&mut self) {
        self.handovers.clear();
    }

    /// A tool is running or an SDK is backing off, so a turn may go on with no request open.
    pub fn awaits_request(&self) -> bool {
        self.handovers.iter().any(|(_, handover)| handover.awaits != Awaits::Nothing)
    }

    pub fn due(&self) -> Option<f64> {
        self.handovers.iter().map(|(_, handover)| handover.lapses_at()).reduce(f64::min)
    }

    pub fn expire(&mut self, at: f64) {
        self.handovers.retain(|(_, handover)| handover.lapses_at() > at);
    }
}
