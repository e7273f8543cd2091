//! The demo's answers: prepared texts about streaming, chosen by the words of the prompt.

use crate::api::{self, Api, Envelope, Reply};
use crate::script::{Call, Content, PREAMBLE, Script};
use crate::{Failure, Settings, tokens};

/// Each answer, after the words of a prompt that choose it. The last is the default.
const ANSWERS: [(&[&str], &str); 3] = [
    (&["nginx", "proxy", "buffer"], include_str!("answers/buffering.md")),
    (&["fast", "rate", "speed", "per second"], include_str!("answers/rates.md")),
    (&[], include_str!("answers/clocks.md")),
];

/// The answer as OpenAI chat events. The same settings and prompt always give the same reply.
pub fn reply(settings: &Settings, prompt: &str) -> Reply {
    if settings.failure == Failure::RateLimit {
        return Api::Chat.refuse(settings.delay_ms, 429, api::TOO_MANY_REQUESTS);
    }
    let envelope = Envelope {
        id: format!("simulated-{}", settings.seed),
        created: 0,
        input_tokens: tokens::split(prompt).len(),
        with_usage: true,
    };
    Api::Chat.stream(script(settings, prompt), &envelope)
}

pub fn script(settings: &Settings, prompt: &str) -> Script {
    if settings.calls_tool {
        let plain = Settings { tool_wait_ms: 0.0, pause_ms: 0.0, failure: Failure::None, ..*settings };
        let content = Content { answer: tokens::owned(PREAMBLE), call: Some(search()), ..Content::default() };
        return Script::new(&plain, content);
    }
    let text = tokens::owned(answer_to(prompt));
    let length = if settings.tokens == 0 { text.len() } else { settings.tokens as usize };
    let answer = text.into_iter().cycle().take(length).collect();
    Script::new(settings, Content { answer, ..Content::default() })
}

/// The demo's only tool.
pub fn search() -> Call {
    Call { id: "call_1".into(), name: "search_manual".into(), arguments: "{}".into() }
}

fn answer_to(prompt: &str) -> &'static str {
    let prompt = prompt.to_ascii_lowercase();
    let [.., (_, default)] = ANSWERS;
    ANSWERS
        .iter()
        .find(|(words, _)| words.iter().any(|word| prompt.contains(word)))
        .map_or(default, |found| found.1)
}
