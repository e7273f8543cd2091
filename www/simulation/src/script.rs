//! What the simulated model says and when, before it is put in any format.

use crate::{Failure, Settings, tokens};

const REASONING: &str = include_str!("answers/reasoning.txt");
/// What the model says before it calls a tool.
pub const PREAMBLE: &str = "Let me check that.";

/// Shorter than any real proxy's limit, so that nobody has to wait a minute.
const IDLE_SILENCE_MS: f64 = 5_000.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub id: String,
    pub name: String,
    /// A JSON object.
    pub arguments: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Ending {
    #[default]
    Complete,
    TokenLimit,
    ToolCall,
}

/// Counts of the tokens written. `output` includes `reasoning`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Usage {
    pub output: usize,
    pub reasoning: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Opening,
    Reasoning(String),
    Answer(String),
    Call(Call),
    Error(&'static str),
    Finish(Ending, Usage),
}

/// What a reply is to hold.
#[derive(Default)]
pub struct Content {
    /// One token each.
    pub answer: Vec<String>,
    /// Follows the answer and ends the reply, for the caller to run.
    pub call: Option<Call>,
    /// The most tokens that the request allows, reasoning included.
    pub limit: Option<usize>,
}

/// Times are milliseconds since the request.
#[derive(Default)]
pub struct Script {
    pub parts: Vec<(f64, Part)>,
    pub end_ms: f64,
}

impl Script {
    pub fn new(settings: &Settings, content: Content) -> Self {
        let mut script = Self { parts: Vec::new(), end_ms: settings.delay_ms };
        if settings.failure == Failure::RateLimit {
            script.add(0.0, Part::Error(crate::api::TOO_MANY_REQUESTS));
            return script;
        }
        let limit = content.limit.unwrap_or(usize::MAX);
        let reasoning = (settings.reasoning_tokens as usize).min(limit);
        let length = content.answer.len().min(limit - reasoning);
        let is_whole = reasoning + length == settings.reasoning_tokens as usize + content.answer.len();
        let sent = if settings.failure == Failure::None { length } else { length / 2 };

        let mut random = fastrand::Rng::with_seed(settings.seed.into());
        let mut next_gap = || {
            let stray = (random.f64() * 2.0 - 1.0) * settings.jitter / 100.0;
            1000.0 / settings.rate * (1.0 + stray)
        };
        // The first token has no gap, so it comes exactly at the delay.
        let mut gap_ms = 0.0;
        script.add(0.0, Part::Opening);
        for token in tokens::owned(REASONING).into_iter().cycle().take(reasoning) {
            script.add(gap_ms, Part::Reasoning(token));
            gap_ms = next_gap();
        }
        for (index, token) in content.answer.into_iter().take(sent).enumerate() {
            if index == length.div_ceil(3) {
                if settings.tool_wait_ms > 0.0 {
                    script.add(0.0, Part::Call(crate::demo::search()));
                    gap_ms = settings.tool_wait_ms;
                }
                gap_ms += settings.pause_ms;
            }
            script.add(gap_ms, Part::Answer(token));
            gap_ms = next_gap();
        }
        match settings.failure {
            Failure::None => {
                let mut usage = Usage { output: reasoning + length, reasoning };
                let mut ending = if is_whole { Ending::Complete } else { Ending::TokenLimit };
                if let Some(call) = content.call.filter(|_| is_whole) {
                    usage.output += tokens::split(&call.arguments).len();
                    ending = Ending::ToolCall;
                    script.add(gap_ms, Part::Call(call));
                }
                script.add(0.0, Part::Finish(ending, usage));
            }
            Failure::StreamError => script.add(0.0, Part::Error(crate::api::OVERLOADED)),
            Failure::IdleTimeout => script.end_ms += IDLE_SILENCE_MS,
            Failure::Cut | Failure::RateLimit => {}
        }
        script
    }

    pub fn add(&mut self, after_ms: f64, part: Part) {
        self.end_ms += after_ms;
        self.parts.push((self.end_ms, part));
    }

    /// The same reply with no wait, and with its reasoning and its answer in one piece each.
    pub fn at_once(self) -> Self {
        let mut joined = Self::default();
        for (_, part) in self.parts {
            match (joined.parts.last_mut(), part) {
                (Some((_, Part::Reasoning(text))), Part::Reasoning(more))
                | (Some((_, Part::Answer(text))), Part::Answer(more)) => *text += &more,
                (_, part) => joined.add(0.0, part),
            }
        }
        joined
    }
}
