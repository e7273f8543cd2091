//! How many requests it takes to answer a question, and what the page does between them.

use streamgauge_simulation::{Failure, RETRY_AFTER_SECONDS, Settings};

const TOOL_MS: f64 = 3000.0;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Course {
    #[default]
    Single,
    Agent,
    Retry,
}

impl Course {
    pub const ALL: [Self; 3] = [Self::Single, Self::Agent, Self::Retry];

    pub fn name(self) -> &'static str {
        match self {
            Self::Single => "single",
            Self::Agent => "agent",
            Self::Retry => "retry",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Single => "One request",
            Self::Agent => "An agent’s tool call",
            Self::Retry => "HTTP 429, then a retry",
        }
    }

    /// The settings of a request that comes before the answer's, and how long the page waits after it.
    pub fn first_step(self, settings: Settings) -> Option<(Settings, f64)> {
        match self {
            Self::Single => None,
            Self::Agent => Some((Settings { calls_tool: true, ..settings }, TOOL_MS)),
            Self::Retry => {
                let wait_ms = f64::from(RETRY_AFTER_SECONDS) * 1000.0;
                Some((Settings { failure: Failure::RateLimit, ..settings }, wait_ms))
            }
        }
    }
}
