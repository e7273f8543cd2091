//! The user's actions, and which requests each of them caused.

use super::{Action, Request};

/// A request this long after a click or Enter is no longer taken for its effect.
const CAUSE_WITHIN_MS: f64 = 3000.0;
/// A request may be recognised only by its response, after further clicks.
const KEPT: usize = 16;

struct Submit {
    at: f64,
    /// When its answer ended.
    spent_at: f64,
}

#[derive(Default)]
pub struct Submits(Vec<Submit>);

impl Submits {
    pub fn add(&mut self, _action: Action, at: f64) {
        if self.0.len() == KEPT {
            self.0.remove(0);
        }
        self.0.push(Submit { at, spent_at: f64::INFINITY });
    }

    /// The moment of the action that caused a request.
    pub fn cause_of(&self, request: &Request) -> Option<f64> {
        let submit = self.0.iter().rfind(|submit| submit.at <= request.start + 1.0)?;
        (request.start - submit.at <= CAUSE_WITHIN_MS && request.start < submit.spent_at).then_some(submit.at)
    }

    pub fn spend(&mut self, cause: f64, at: f64) {
        for submit in self.0.iter_mut().filter(|submit| submit.at == cause) {
            submit.spent_at = submit.spent_at.min(at);
        }
    }
}
