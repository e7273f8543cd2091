//! What the model will write for a prompt, worked out without asking it.

use super::order::{Order, Workload};
use super::text;
use crate::script::{Content, Part};
use crate::{Event, Failure, Settings};
use serde::Serialize;

/// After a tool call or a retry, this is the request that brings the answer.
#[derive(Debug, Default, Serialize)]
pub struct Expected {
    /// The answer's Markdown.
    pub text: String,
    pub reasoning: String,
    /// Each piece of `text`, with when it is written.
    pub pieces: Vec<Event>,
    pub end_ms: f64,
    pub fails: bool,
}

/// `defaults` are those of the model, and count only where the prompt does not give its own.
pub fn expected(defaults: Settings, prompt: &str) -> Result<Expected, String> {
    let order = Order::read(defaults, prompt)?;
    if matches!(order.workload, Workload::Failure | Workload::RateLimit) {
        return Ok(Expected { end_ms: order.settings.delay_ms, fails: true, ..Expected::default() });
    }
    let script = super::script(&order, Content { answer: text::write(&order), ..Content::default() });
    let fails = order.settings.failure != Failure::None;
    let mut expected = Expected { end_ms: script.end_ms, fails, ..Expected::default() };
    for (at_ms, part) in script.parts {
        match part {
            Part::Reasoning(text) => expected.reasoning += &text,
            Part::Answer(text) => {
                expected.text += &text;
                expected.pieces.push(Event { at_ms, text });
            }
            _ => {}
        }
    }
    Ok(expected)
}
