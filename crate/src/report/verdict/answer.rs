//! The verdict on one turn: how it ended comes before how it flowed.

use super::causes::{self, Failure};
use super::{Conclusion, SLOW_MS, Tone, preamble};
use crate::record::{Delivery, Finding, GaugeRecord, Visibility};
use crate::report::text::duration;
use crate::report::{Sent, Wait};
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Assessment {
    pub tone: Tone,
    /// For a badge or a filter. It is `smooth` only if nothing was wrong.
    pub word: &'static str,
    /// Plain text, which may quote the record.
    pub sentence: String,
    /// What to do about what the sentence names. Settings are between backticks.
    pub fix: Option<String>,
}

impl Assessment {
    /// Of a turn as far as this record. [`Assessment::of_turn`] also knows the findings of its earlier requests.
    pub fn of(record: &GaugeRecord) -> Self {
        Self::of_steps(record, record.findings.iter().collect())
    }

    /// Of all the records of one turn, in any order. None if there is none.
    pub fn of_turn(records: &[GaugeRecord]) -> Option<Self> {
        let last = records.iter().max_by_key(|record| record.turn.as_ref().map(|turn| turn.step))?;
        Some(Self::of_steps(last, records.iter().flat_map(|record| &record.findings).collect()))
    }

    fn of_steps(last: &GaugeRecord, findings: Vec<&Finding>) -> Self {
        let worst =
            findings.into_iter().reduce(|worst, it| if it.cost_ms > worst.cost_ms { it } else { worst });
        let (tone, word, sentence) = ending(last, worst).unwrap_or_else(|| flow(last, worst));
        let fix = match Conclusion::of_record(last) {
            conclusion if tone == Tone::Bad => {
                let findings = Vec::from_iter(last.findings.iter().map(|finding| finding.kind.as_str()));
                Some(Failure::of(conclusion, last.status, last.error.as_deref(), &findings).fix().to_owned())
            }
            Conclusion::Filtered | Conclusion::AtTokenLimit | Conclusion::ToolCall => None,
            _ => worst.map(|finding| finding.advice.clone()),
        };
        Self { tone, word, sentence, fix }
    }
}

type Judged = (Tone, &'static str, String);

/// None for an answer that came whole.
fn ending(record: &GaugeRecord, worst: Option<&Finding>) -> Option<Judged> {
    let after = duration(record.end_ms);
    let reason = record.finish_reason.as_deref().unwrap_or_default();
    Some(match Conclusion::of_record(record) {
        Conclusion::Whole => return None,
        Conclusion::NoAnswer if record.turn.as_ref().is_some_and(|turn| turn.answer_ms.is_some()) => {
            return None;
        }
        Conclusion::Error => (Tone::Bad, "error", failure(record)),
        Conclusion::Truncated => {
            (Tone::Bad, "truncated", format!("The stream closed after {after}, before the answer's end."))
        }
        Conclusion::Stopped => {
            let early = if record.answer_chars == 0 { ", before any text came" } else { "" };
            let stopped = format!("The answer was stopped after {after}{early}");
            match worst {
                Some(it) => {
                    (Tone::Warn, "aborted", format!("{stopped}: {}.", causes::clause(&it.kind, &it.place)))
                }
                None => (Tone::Plain, "aborted", format!("{stopped}.")),
            }
        }
        Conclusion::Filtered => {
            (Tone::Warn, "filtered", format!("The provider refused or filtered the answer ({reason})."))
        }
        Conclusion::AtTokenLimit => {
            (Tone::Warn, "cut short", format!("The answer was cut short at the token limit ({reason})."))
        }
        Conclusion::NoAnswer => (Tone::Bad, "no answer", format!("No answer text came in {after}.")),
        Conclusion::ToolCall => {
            (Tone::Plain, "tool call", "The model called a tool, and wrote no answer text.".to_owned())
        }
        Conclusion::Unknown => (
            Tone::Plain,
            "unknown",
            format!("This release does not know the outcome \"{}\".", record.outcome),
        ),
    })
}

fn failure(record: &GaugeRecord) -> String {
    let status = record.status.filter(|status| *status >= 400).map(|status| format!("HTTP {status}"));
    let error = record.error.as_deref().unwrap_or_default();
    // The error often begins with the status, which need not be said twice.
    let error = error.strip_prefix(status.as_deref().unwrap_or_default()).unwrap_or(error);
    let error = error.trim_start_matches([':', ',', ' ']).trim_end_matches('.');
    let status = status.map(|status| format!(" with {status}")).unwrap_or_default();
    let separator = if error.is_empty() {
        ""
    } else if error.starts_with('(') {
        " "
    } else {
        ": "
    };
    format!("The request failed{status} after {}{separator}{error}.", duration(record.end_ms))
}

fn flow(record: &GaugeRecord, worst: Option<&Finding>) -> Judged {
    let turn = record.turn.clone().unwrap_or_default();
    let from_action = turn.first_text_ms.or(record.perceived());
    let late_answer = from_action.zip(turn.answer_ms).filter(|(first, answer)| answer > first);
    let shown = match (late_answer, from_action, record.first_visible_ms) {
        (Some((first, answer)), ..) => {
            format!(
                "The first text showed after {}, but {}",
                duration(first),
                preamble(answer, turn.longest_silence_ms)
            )
        }
        (None, Some(ms), _) => format!("The first text showed after {}", duration(ms)),
        (None, None, Some(ms)) => {
            format!(
                "The wait from Enter was not measured; the first text showed {} after the request",
                duration(ms)
            )
        }
        _ if record.visibility == Visibility::HiddenTab => "The answer came in a hidden tab".to_owned(),
        _ if record.resumed => "The answer was resumed".to_owned(),
        _ => "The answer was not found on screen".to_owned(),
    };
    if let Some(Finding { kind, place, cost_ms, .. }) = worst {
        let cost = cost_ms.map(|ms| format!(", which cost {}", causes::cost(kind, ms))).unwrap_or_default();
        let joint = if late_answer.is_some() { ":" } else { ", and" };
        return (
            Tone::Warn,
            causes::word(place),
            format!("{shown}{joint} {}{cost}.", causes::clause(kind, place)),
        );
    }
    let wait = Wait::of(record, &Sent::default());
    // The stages are this request's, so they explain the wait only if it is the turn's first.
    let longest = wait.longest().filter(|_| turn.step <= 1 && late_answer.is_none());
    let longest_wait = turn.answer_ms.or(from_action).or(record.first_visible_ms);
    match (&record.delivery, longest_wait, longest) {
        (Delivery::Buffered, ..) => (Tone::Warn, "buffered", format!("{shown}, and the path buffered it.")),
        (_, Some(SLOW_MS..), Some(part)) => {
            let stage = part.stage.name().to_lowercase();
            (Tone::Warn, "slow", format!("{shown}; the longest stage was {stage}, at {}.", part.figure()))
        }
        (_, Some(SLOW_MS..), None) => (Tone::Warn, "slow", format!("{shown}.")),
        (_, None, _) => (Tone::Plain, "not seen", format!("{shown}, so the reader's wait is unknown.")),
        _ if record.visibility != Visibility::Seen && record.answer_chars > 0 => {
            (Tone::Plain, "not seen", format!("{shown}, but the rest was not seen on screen."))
        }
        _ if record.tool_calls > 0 && turn.answer_ms.is_none() => {
            (Tone::Plain, "tool call", format!("{shown}, and the model then called a tool."))
        }
        _ if from_action.is_none() || late_answer.is_some() => (Tone::Plain, "complete", format!("{shown}.")),
        (Delivery::Smooth, ..) => {
            (Tone::Good, "smooth", format!("{shown}, and the answer then flowed smoothly."))
        }
        _ => (Tone::Plain, "complete", format!("{shown}; the stream says too little to rule out buffering.")),
    }
}
