//! Token counts, each from the best source that there is for it.

use crate::wire::Facts;

/// Providers bill a few tokens that have no text, such as the end of the turn.
const TEXTLESS_TOKENS: u64 = 8;

/// A count of the text that was streamed, by a tokenizer or by the estimate.
#[derive(Clone, Debug, PartialEq)]
pub struct Counted {
    pub source: String,
    pub answer: u32,
    /// Reasoning and tool calls.
    pub other: u32,
}

/// What was streamed, as far as it decides whether usage describes it.
pub struct Source<'a> {
    pub facts: &'a Facts,
    pub answer_bytes: u64,
    pub has_reasoning: bool,
    pub has_tools: bool,
}

pub struct Counts<'a> {
    pub output: Option<(u32, &'a str)>,
    pub answer: Option<(u32, &'a str)>,
    /// `output` includes tokens that never came over the wire.
    pub hidden_output: bool,
}

impl<'a> Counts<'a> {
    pub fn new(source: &Source, counted: &'a Counted) -> Self {
        let Source { facts, answer_bytes, has_reasoning, has_tools } = *source;
        let streamed = counted.answer.saturating_add(counted.other);
        // A stream that stops early may leave behind the placeholder that it opened with.
        let usage = facts.usage.output.filter(|&output| facts.ending.is_some() || output >= streamed / 2);
        let reasoning = facts.usage.reasoning.unwrap_or(0);

        let rest = usage.map(|output| output.saturating_sub(reasoning)).filter(|&rest| rest > 0);
        // No token is shorter than a byte, so a larger count holds output that the provider does not break down.
        let too_many = |rest: u32| u64::from(rest) > answer_bytes + TEXTLESS_TOKENS;
        let answer_alone = !has_tools
            && !facts.other_choices
            && (reasoning > 0 || !(has_reasoning || facts.unstreamed_output));
        let answer = rest.filter(|&rest| answer_alone && !too_many(rest));

        let own = |count: u32| (count > 0).then_some((count, counted.source.as_str()));
        Self {
            output: usage.map(|output| (output, "usage")).or(own(streamed)),
            answer: answer
                .map(|answer| (answer, "usage"))
                .or(own(counted.answer))
                .filter(|_| answer_bytes > 0),
            hidden_output: usage.is_some()
                && (facts.unstreamed_output
                    || (reasoning > 0 && !has_reasoning)
                    || (answer_alone && rest.is_some_and(too_many))),
        }
    }
}
