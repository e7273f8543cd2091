//! A stand-in for a model: prepared text, made token by token on a schedule.

use crate::{Failure, Settings};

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

/// A step of an answer, before it is put in any format.
#[derive(Clone, Copy)]
pub enum Part {
    Opening,
    Reasoning(&'static str),
    Answer(&'static str),
    ToolCall,
    Error(&'static str),
    /// With the counts of tokens.
    Finish {
        input: usize,
        answer: usize,
        reasoning: usize,
    },
}

/// Times are milliseconds since the request.
pub struct Script {
    pub parts: Vec<(f64, Part)>,
    pub end_ms: f64,
}

impl Script {
    pub fn new(settings: &Settings, prompt: &str) -> Self {
        let mut script = Self { parts: Vec::new(), end_ms: settings.delay_ms };
        if settings.failure == Failure::RateLimit {
            script.add(0.0, Part::Error("Simulated failure: too many requests."));
            return script;
        }
        let text = split(answer_to(prompt));
        let length = if settings.tokens == 0 { text.len() } else { settings.tokens as usize };
        let sent = if settings.failure == Failure::None { length } else { length / 2 };
        let reasoning = settings.reasoning_tokens as usize;

        let mut random = fastrand::Rng::with_seed(settings.seed.into());
        let mut next_gap = || {
            let stray = (random.f64() * 2.0 - 1.0) * settings.jitter / 100.0;
            1000.0 / settings.rate * (1.0 + stray)
        };
        // The first token has no gap, so it comes exactly at the delay.
        let mut gap_ms = 0.0;
        script.add(0.0, Part::Opening);
        for token in split(REASONING).into_iter().cycle().take(reasoning) {
            script.add(gap_ms, Part::Reasoning(token));
            gap_ms = next_gap();
        }
        for (index, token) in text.into_iter().cycle().take(sent).enumerate() {
            if settings.tool_wait_ms > 0.0 && index == length.div_ceil(3) {
                script.add(0.0, Part::ToolCall);
                gap_ms = settings.tool_wait_ms;
            }
            script.add(gap_ms, Part::Answer(token));
            gap_ms = next_gap();
        }
        match settings.failure {
            Failure::None => {
                script.add(0.0, Part::Finish { input: split(prompt).len(), answer: length, reasoning })
            }
            Failure::StreamError => {
                script.add(0.0, Part::Error("Simulated failure: the model is overloaded."))
            }
            Failure::IdleTimeout => script.end_ms += IDLE_SILENCE_MS,
            Failure::Cut | Failure::RateLimit => {}
        }
        script
    }

    fn add(&mut self, after_ms: f64, part: Part) {
        self.end_ms += after_ms;
        self.parts.push((self.end_ms, part));
    }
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
