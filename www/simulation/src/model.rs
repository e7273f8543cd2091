//! A stand-in for a model: prepared text, streamed as OpenAI chat events on a schedule.

use crate::{Failure, Settings};
use serde_json::{Value, json};

/// The name that the simulated model gives in every event.
pub const MODEL: &str = "simulated";

/// Each answer, after the words of a prompt that choose it. The last is the default.
const ANSWERS: [(&[&str], &str); 3] = [
    (&["nginx", "proxy", "buffer"], include_str!("answers/buffering.md")),
    (&["fast", "rate", "speed", "per second"], include_str!("answers/rates.md")),
    (&[], include_str!("answers/clocks.md")),
];
const REASONING: &str = include_str!("answers/reasoning.txt");

/// Longer words take several tokens, which brings the mean near a real tokenizer's.
const TOKEN_LETTERS: usize = 8;
/// Shorter than any real proxy's limit, so that the demo need not wait a minute.
const IDLE_SILENCE_MS: f64 = 5_000.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// Since the request.
    pub at_ms: f64,
    /// A whole SSE event, with its closing blank line.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reply {
    Refused { at_ms: f64, status: u16, body: String },
    Stream { events: Vec<Event>, end_ms: f64 },
}

/// The same settings and prompt always give the same reply.
pub fn reply(settings: &Settings, prompt: &str) -> Reply {
    if settings.failure == Failure::RateLimit {
        let body = error("Simulated failure: too many requests.", "rate_limit_error").to_string();
        return Reply::Refused { at_ms: settings.delay_ms, status: 429, body };
    }
    let text = split(answer_to(prompt));
    let length = if settings.tokens == 0 { text.len() } else { settings.tokens as usize };
    let sent = if settings.failure == Failure::None { length } else { length / 2 };

    let mut script = Script::new(settings);
    script.delta(json!({ "role": "assistant", "content": "" }));
    for token in split(REASONING).iter().cycle().take(settings.reasoning_tokens as usize) {
        script.token(json!({ "reasoning_content": token }));
    }
    for (index, token) in text.iter().cycle().take(sent).enumerate() {
        if settings.tool_wait_ms > 0.0 && index == length.div_ceil(3) {
            script.call_tool(settings.tool_wait_ms);
        }
        script.token(json!({ "content": token }));
    }
    match settings.failure {
        Failure::None => script.finish(split(prompt).len(), length, settings.reasoning_tokens as usize),
        Failure::StreamError => {
            script.send(&error("Simulated failure: the model is overloaded.", "server_error"))
        }
        Failure::IdleTimeout => script.now += IDLE_SILENCE_MS,
        Failure::Cut | Failure::RateLimit => {}
    }
    Reply::Stream { events: script.events, end_ms: script.now }
}

fn answer_to(prompt: &str) -> &'static str {
    let prompt = prompt.to_ascii_lowercase();
    let [.., (_, default)] = ANSWERS;
    ANSWERS
        .iter()
        .find(|(words, _)| words.iter().any(|word| prompt.contains(word)))
        .map_or(default, |found| found.1)
}

/// The simulated model's own tokens: a run of letters or of marks, with the space before it.
fn split(text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let (mut start, mut letters, mut previous) = (0, 0, ' ');
    for (index, next) in text.char_indices() {
        let changes = next.is_alphanumeric() != previous.is_alphanumeric() || next == ' ';
        if index > start && previous != ' ' && (changes || letters == TOKEN_LETTERS) {
            tokens.push(&text[start..index]);
            (start, letters) = (index, 0);
        }
        letters += usize::from(next != ' ');
        previous = next;
    }
    tokens.extend(Some(&text[start..]).filter(|rest| !rest.is_empty()));
    tokens
}

fn error(message: &str, kind: &str) -> Value {
    json!({ "error": { "message": message, "type": kind } })
}

struct Script {
    events: Vec<Event>,
    now: f64,
    /// Owed before the next token. The first has none, so it comes exactly at the delay.
    gap_ms: f64,
    settings: Settings,
    random: fastrand::Rng,
}

impl Script {
    fn new(settings: &Settings) -> Self {
        let random = fastrand::Rng::with_seed(settings.seed.into());
        Self { events: Vec::new(), now: settings.delay_ms, gap_ms: 0.0, settings: *settings, random }
    }

    fn token(&mut self, delta: Value) {
        self.now += self.gap_ms;
        self.delta(delta);
        let stray = (self.random.f64() * 2.0 - 1.0) * self.settings.jitter / 100.0;
        self.gap_ms = 1000.0 / self.settings.rate * (1.0 + stray);
    }

    fn call_tool(&mut self, wait_ms: f64) {
        let function = json!({ "name": "search_manual", "arguments": "{}" });
        let call = json!({ "index": 0, "id": "call_1", "type": "function", "function": function });
        self.delta(json!({ "tool_calls": [call] }));
        self.gap_ms = wait_ms;
    }

    fn finish(&mut self, input: usize, answer: usize, reasoning: usize) {
        self.chunk(json!([{ "index": 0, "delta": {}, "finish_reason": "stop" }]), None);
        let usage = json!({
            "prompt_tokens": input,
            "completion_tokens": answer + reasoning,
            "total_tokens": input + answer + reasoning,
            "completion_tokens_details": { "reasoning_tokens": reasoning },
        });
        self.chunk(json!([]), Some(usage));
        self.send(&"[DONE]");
    }

    fn delta(&mut self, delta: Value) {
        self.chunk(json!([{ "index": 0, "delta": delta, "finish_reason": null }]), None);
    }

    fn chunk(&mut self, choices: Value, usage: Option<Value>) {
        self.send(&json!({
            "id": format!("chatcmpl-simulated-{}", self.settings.seed),
            "object": "chat.completion.chunk",
            "created": 0,
            "model": MODEL,
            "choices": choices,
            "usage": usage,
        }));
    }

    fn send(&mut self, data: &dyn std::fmt::Display) {
        self.events.push(Event { at_ms: self.now, text: format!("data: {data}\n\n") });
    }
}
