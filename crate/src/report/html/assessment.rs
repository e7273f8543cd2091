//! One verdict for a whole answer: how it ended comes before how it flowed.

use super::{Sent, Wait, duration};
use crate::record::{Delivery, Finding, GaugeRecord, Outcome, Place, Visibility};

/// A wait this long is slow even if no finding explains it, as in a log from before `slow-start`.
const SLOW_MS: f64 = 3000.0;

/// Providers' words for an answer that they ended early, in lower case.
const AT_LIMIT: [&str; 5] =
    ["length", "max_tokens", "max_output_tokens", "model_length", "model_context_window_exceeded"];
const FILTERED: [&str; 9] = [
    "content_filter",
    "content-filter",
    "content_filtered",
    "guardrail_intervened",
    "refusal",
    "safety",
    "recitation",
    "blocklist",
    "prohibited_content",
];

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tone {
    Good,
    /// Nothing is known to be wrong, or right.
    Plain,
    Warn,
    Bad,
}

impl Tone {
    pub fn class(self) -> &'static str {
        match self {
            Self::Good => "good",
            Self::Plain => "plain",
            Self::Warn => "warn",
            Self::Bad => "bad",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Assessment {
    pub tone: Tone,
    /// For a badge or a filter. It is `smooth` only if nothing was wrong.
    pub word: &'static str,
    /// Plain text, which may quote the record.
    pub sentence: String,
}

impl Assessment {
    pub fn of(record: &GaugeRecord) -> Self {
        let (tone, word, sentence) = ending(record).unwrap_or_else(|| flow(record));
        Self { tone, word, sentence }
    }
}

type Verdict = (Tone, &'static str, String);

/// None for an answer that came whole.
fn ending(record: &GaugeRecord) -> Option<Verdict> {
    let after = duration(record.end_ms);
    let reason = record.finish_reason.as_deref().unwrap_or_default();
    let ended_by = |reasons: &[&str]| reasons.contains(&reason.to_ascii_lowercase().as_str());
    Some(match record.outcome {
        Outcome::Error => {
            let status = record.status.filter(|status| *status >= 400);
            let status = status.map(|status| format!(" with HTTP {status}")).unwrap_or_default();
            let cause = record.error.as_deref().map(|error| format!(": {}", error.trim_end_matches('.')));
            (
                Tone::Bad,
                "error",
                format!("The request failed{status} after {after}{}.", cause.unwrap_or_default()),
            )
        }
        Outcome::Truncated => {
            (Tone::Bad, "truncated", format!("The stream closed after {after}, before the answer's end."))
        }
        Outcome::Aborted => {
            let early = if record.answer_chars == 0 { ", before any text came" } else { "" };
            let stopped = format!("The answer was stopped after {after}{early}");
            match worst(record) {
                Some(it) => (Tone::Warn, "aborted", format!("{stopped}: {}.", cause(&it.kind, &it.place))),
                None => (Tone::Plain, "aborted", format!("{stopped}.")),
            }
        }
        _ if ended_by(&FILTERED) => {
            (Tone::Warn, "filtered", format!("The provider refused or filtered the answer ({reason})."))
        }
        _ if ended_by(&AT_LIMIT) => {
            (Tone::Warn, "cut short", format!("The answer was cut short at the token limit ({reason})."))
        }
        _ if record.visibility == Visibility::NoAnswer && record.answer_chars == 0 => match record.tool_calls
        {
            0 => (Tone::Bad, "no answer", format!("No answer text came in {after}.")),
            _ => (Tone::Plain, "tool call", "The model called a tool, and wrote no answer text.".to_owned()),
        },
        _ => return None,
    })
}

fn flow(record: &GaugeRecord) -> Verdict {
    let wait = Wait::of(record, &Sent::default());
    let shown = match wait.total_ms {
        Some(ms) => format!("The first text showed after {}", duration(ms)),
        None if record.visibility == Visibility::HiddenTab => "The answer came in a hidden tab".to_owned(),
        None if record.resumed => "The answer was resumed".to_owned(),
        None => "The answer was not found on screen".to_owned(),
    };
    if let Some(worst) = worst(record) {
        let word = word_for(&worst.place);
        let cost = worst.cost_ms.map(|ms| format!(", which cost {}", duration(ms))).unwrap_or_default();
        return (Tone::Warn, word, format!("{shown}, and {}{cost}.", cause(&worst.kind, &worst.place)));
    }
    match (&record.delivery, wait.total_ms, wait.longest()) {
        (Delivery::Buffered, ..) => (Tone::Warn, "buffered", format!("{shown}, and the path buffered it.")),
        (_, Some(SLOW_MS..), Some(part)) => {
            let stage = part.stage.name().to_lowercase();
            (Tone::Warn, "slow", format!("{shown}; the longest stage was {stage}, at {}.", part.figure()))
        }
        (_, None, _) => (Tone::Plain, "not seen", format!("{shown}, so the reader's wait is unknown.")),
        (Delivery::Smooth, ..) => {
            (Tone::Good, "smooth", format!("{shown}, and nothing held the answer back."))
        }
        _ => (Tone::Plain, "complete", format!("{shown}; the stream says too little to rule out buffering.")),
    }
}

pub(super) fn word_for(place: &Place) -> &'static str {
    match place {
        Place::Path => "buffered",
        Place::Page => "slow page",
        Place::Source => "slow source",
        _ => "slow",
    }
}

fn worst(record: &GaugeRecord) -> Option<&Finding> {
    record.findings.iter().reduce(|worst, other| if other.cost_ms > worst.cost_ms { other } else { worst })
}

/// A finding as a clause, for a reader who does not know its name.
pub(super) fn cause(kind: &str, place: &Place) -> &'static str {
    match (kind, place) {
        ("block-buffer", _) => "a buffer held the text until it was full",
        ("whole-body", _) => "a buffer held the whole answer until its end",
        ("timer-flush", _) => "a buffer released the text on a timer",
        ("held-start", _) => "a buffer held the start of the answer",
        ("bursty", _) => "the text arrived in bursts",
        ("idle-timeout", _) => "an idle connection was closed",
        ("coarse-deltas", _) => "the backend wrote in large chunks",
        ("source-stall", _) => "the model or backend paused",
        ("no-response", _) => "the model or backend went silent",
        ("slow-start", _) => "the model or backend was slow to start",
        ("long-reasoning", _) => "reasoning or tools came before the answer",
        ("slow-submit", _) => "the page was slow to send the prompt",
        ("queued", _) => "the request waited for a free connection",
        ("main-thread-blocked", _) => "the page's own scripts blocked rendering",
        ("render-lag", _) => "the page showed text well after it arrived",
        ("held-in-page", _) => "a script in the page held the text back",
        ("not-all-shown", _) => "the page did not show all of the answer",
        (_, Place::Source) => "the model or backend made the reader wait",
        (_, Place::Path) => "something on the network path made the reader wait",
        (_, Place::Page) => "the page made the reader wait",
        _ => "something made the reader wait",
    }
}
