//! The model reasoned, or used tools, for long before it began to answer.

use super::LONG_WAIT_MS;
use crate::diagnosis::evidence::Evidence;
use crate::diagnosis::{measured, whole};
use crate::record::{Finding, Place};

pub fn find(evidence: &Evidence) -> Option<Finding> {
    let from = evidence.first_output_at()?;
    let (to, blocked, until) = match evidence.bursts.iter().find(|burst| burst.answer_chars > 0.0) {
        Some(burst) => (burst.at, burst.blocked, "before the first answer text"),
        None => (evidence.output().last()?.end, 0.0, "and gave no answer text"),
    };
    let wait = Some(to - from - blocked).filter(|&wait| wait >= LONG_WAIT_MS)?;

    let mut seen = format!("The model reasoned or used tools for {} ms {until}.", whole(wait));
    let in_tools = evidence.tool_waits.within(from, to);
    if in_tools > 0.0 {
        seen += &format!(" {} ms of it followed a tool call.", whole(in_tools));
    }
    let advice = "Lower the reasoning effort or its token budget, run tools side by side, or have the model say \
                  something first. Show the reasoning or the tool's progress meanwhile.";
    Some(measured("long-reasoning", Place::Source, Some(wait), seen, advice))
}
