//! How the model and the path behave, as a query string.

use crate::Buffer;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Failure {
    #[default]
    None,
    /// HTTP 429, and no stream.
    RateLimit,
    /// An error event inside a 200, halfway through.
    StreamError,
    /// The stream closes halfway, without its ending.
    Cut,
    /// A long silence halfway, then the same close.
    IdleTimeout,
}

impl Failure {
    pub const ALL: [Self; 5] = [Self::None, Self::RateLimit, Self::StreamError, Self::Cut, Self::IdleTimeout];

    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::RateLimit => "rate-limit",
            Self::StreamError => "stream-error",
            Self::Cut => "cut",
            Self::IdleTimeout => "idle-timeout",
        }
    }
}

/// A numeric setting: its name in a query string, and its range.
#[derive(Clone, Copy, Debug)]
pub struct Number {
    pub name: &'static str,
    pub min: f64,
    pub max: f64,
}

impl Number {
    pub const fn new(name: &'static str, min: f64, max: f64) -> Self {
        Self { name, min, max }
    }

    pub fn parse(self, text: &str) -> Result<f64, String> {
        let Self { name, min, max } = self;
        let value = text.trim().parse().ok().filter(|value| (min..=max).contains(value));
        value.ok_or_else(|| format!("`{name}` must be a number from {min} to {max}, not `{text}`."))
    }
}

const DELAY: Number = Number::new("delay", 0.0, 60_000.0);
const RATE: Number = Number::new("rate", 1.0, 10_000.0);
const REASONING: Number = Number::new("reasoning", 0.0, 20_000.0);
const TOOL_WAIT: Number = Number::new("tool", 0.0, 60_000.0);
const PAUSE: Number = Number::new("pause", 0.0, 600_000.0);
const JITTER: Number = Number::new("jitter", 0.0, 100.0);
const TOKENS: Number = Number::new("tokens", 0.0, 20_000.0);
const CALL: Number = Number::new("call", 0.0, 1.0);
const SEED: Number = Number::new("seed", 0.0, u32::MAX as f64);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// From the request to the first token.
    pub delay_ms: f64,
    /// Tokens per second.
    pub rate: f64,
    /// Streamed before the answer.
    pub reasoning_tokens: u32,
    /// A tool call in the middle of the answer takes this long. Zero means no call.
    pub tool_wait_ms: f64,
    /// A silence in the middle of the answer, with nothing to explain it.
    pub pause_ms: f64,
    /// How far a gap between tokens may stray from the mean, in percent.
    pub jitter: f64,
    /// The answer's length. Zero leaves it at the length of the text.
    pub tokens: u32,
    /// The reply is a short line and a call of a tool, which the page is to run before it asks again.
    pub calls_tool: bool,
    pub failure: Failure,
    pub buffer: Buffer,
    pub seed: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            delay_ms: 400.0,
            rate: 40.0,
            reasoning_tokens: 0,
            tool_wait_ms: 0.0,
            pause_ms: 0.0,
            jitter: 20.0,
            tokens: 0,
            calls_tool: false,
            failure: Failure::None,
            buffer: Buffer::Direct,
            seed: 1,
        }
    }
}

impl Settings {
    /// Other names are ignored, so that a page can keep its own settings in the same query.
    pub fn from_query(query: &str) -> Result<Self, String> {
        let mut settings = Self::default();
        for (name, value) in form_urlencoded::parse(query.as_bytes()) {
            settings.set(&name, &value)?;
        }
        Ok(settings)
    }

    /// Ignores a name that it does not know.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), String> {
        match name {
            "delay" => self.delay_ms = DELAY.parse(value)?,
            "rate" => self.rate = RATE.parse(value)?,
            "reasoning" => self.reasoning_tokens = REASONING.parse(value)? as u32,
            "tool" => self.tool_wait_ms = TOOL_WAIT.parse(value)?,
            "pause" => self.pause_ms = PAUSE.parse(value)?,
            "jitter" => self.jitter = JITTER.parse(value)?,
            "tokens" => self.tokens = TOKENS.parse(value)? as u32,
            "seed" => self.seed = SEED.parse(value)? as u32,
            "call" => self.calls_tool = CALL.parse(value)? > 0.0,
            "failure" => self.failure = one_of(name, value, &Failure::ALL, Failure::name)?,
            "buffer" => self.buffer = one_of(name, value, &Buffer::ALL, Buffer::name)?,
            _ => {}
        }
        Ok(())
    }

    /// Holds only what differs from the defaults.
    pub fn to_query(&self) -> String {
        let changed =
            self.pairs().into_iter().zip(Self::default().pairs()).filter(|(own, usual)| own != usual);
        form_urlencoded::Serializer::new(String::new()).extend_pairs(changed.map(|(own, _)| own)).finish()
    }

    fn pairs(&self) -> [(&'static str, String); 11] {
        [
            (DELAY.name, self.delay_ms.to_string()),
            (RATE.name, self.rate.to_string()),
            (REASONING.name, self.reasoning_tokens.to_string()),
            (TOOL_WAIT.name, self.tool_wait_ms.to_string()),
            (PAUSE.name, self.pause_ms.to_string()),
            (JITTER.name, self.jitter.to_string()),
            (TOKENS.name, self.tokens.to_string()),
            (SEED.name, self.seed.to_string()),
            (CALL.name, u8::from(self.calls_tool).to_string()),
            ("failure", self.failure.name().to_owned()),
            ("buffer", self.buffer.name().to_owned()),
        ]
    }
}

fn one_of<T: Copy>(setting: &str, value: &str, all: &[T], name: fn(T) -> &'static str) -> Result<T, String> {
    all.iter().copied().find(|&choice| name(choice) == value).ok_or_else(|| {
        let names: Vec<_> = all.iter().copied().map(name).collect();
        format!("`{setting}` must be one of {}, not `{value}`.", names.join(", "))
    })
}
