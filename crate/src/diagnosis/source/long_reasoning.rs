//! The model reasoned, or used tools, for long before it began to answer.

use super::LONG_WAIT_MS;
use crate::diagnosis::evidence::Evidence;
use crate::diagnosis::{measured, whole};
use crate::record::{Finding, Place};

/// Fewer messages than this are a status line or two, not reasoning as it is written.
const MIN_MESSAGES: usize = 5;

pub fn find(evidence: &Evidence) -> Option<Finding> {
    let from =
        if evidence.clues.opaque_reads { shown_reasoning_at(evidence) } else { evidence.first_output_at() }?;
    let (to, blocked, until) = match evidence.first_answer() {
        Some(burst) => (burst.at, burst.blocked, "before the first answer text"),
        None => (evidence.output().last()?.end, 0.0, "and gave no answer text"),
    };
    // A buffer delivers the reasoning with the answer, and only the server's timestamps show how long it took.
    let written = evidence.clues.written_before_answer.filter(|_| evidence.stamps.is_some());
    let wait = written.map_or(to - from - blocked, |written| written.to - written.from);
    if wait < LONG_WAIT_MS {
        return None;
    }

    let mut seen = format!("The model reasoned or used tools for {} ms {until}.", whole(wait));
    let in_tools = evidence.tool_waits.within(from, to);
    if in_tools > 0.0 {
        seen += &format!(" {} ms of it followed a tool call.", whole(in_tools));
    }
    let advice = "Lower the reasoning effort or its token budget, run tools in parallel, or have the model say \
                  something first. Show the reasoning or the tool's progress meanwhile.";
    Some(measured("long-reasoning", Place::Source, Some(wait), seen, advice))
}

/// In an unknown format: when the page began to show other text, if messages then kept coming until the answer.
fn shown_reasoning_at(evidence: &Evidence) -> Option<f64> {
    let (shown_at, silence) = (evidence.clues.other_text_shown_at?, evidence.silence_before_answer()?);
    let from = if silence.to - silence.from >= LONG_WAIT_MS { shown_at.max(silence.to) } else { shown_at };
    let later = evidence.clues.messages_before_answer.iter().flatten().filter(|&&at| at >= from);
    (later.count() >= MIN_MESSAGES).then_some(from)
}
