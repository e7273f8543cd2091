//! The simulated model's answer over a WebSocket, in a format that is the demo's own.
//!
//! streamgauge has no reader for it, on purpose: it must find such an answer from the screen.

use crate::script::{Part, Script};
use crate::{Event, Settings, demo};

pub const PATH: &str = "/socket";

/// The page sends its prompt, and gets these. Each is spelled as a word, a bar and its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Message<'a> {
    Think(&'a str),
    Say(&'a str),
    Tool,
    Fail(&'a str),
    Done,
}

impl<'a> Message<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        Some(match text.split_once('|')? {
            ("think", text) => Self::Think(text),
            ("say", text) => Self::Say(text),
            ("tool", _) => Self::Tool,
            ("fail", why) => Self::Fail(why),
            ("done", _) => Self::Done,
            _ => return None,
        })
    }

    fn spell(self) -> String {
        match self {
            Self::Think(text) => format!("think|{text}"),
            Self::Say(text) => format!("say|{text}"),
            Self::Tool => "tool|".into(),
            Self::Fail(why) => format!("fail|{why}"),
            Self::Done => "done|".into(),
        }
    }
}

/// The messages that answer a prompt, and when the socket closes.
pub fn messages(settings: &Settings, prompt: &str) -> (Vec<Event>, f64) {
    let Script { parts, end_ms } = demo::script(settings, prompt);
    let event = |(at_ms, part)| {
        let message = match &part {
            Part::Opening => return None,
            Part::Reasoning(token) => Message::Think(token),
            Part::Answer(token) => Message::Say(token),
            Part::Call(_) => Message::Tool,
            Part::Error(why) => Message::Fail(why),
            Part::Finish(..) => Message::Done,
        };
        Some(Event { at_ms, text: message.spell() })
    };
    (parts.into_iter().filter_map(event).collect(), end_ms)
}
