//! Token counts, each from the best source that there is for it.

use crate::wire::Facts;

/// Providers bill a few tokens that have no text, such as the end of the turn.
const TEXTLESS_TOKENS: u64 = 8;
/// And for a tool call its id and the markup around it.
const TOKENS_AROUND_A_CALL: u64 = 64;
/// No tokenizer makes a third as many tokens as another, so such a count is of only part of the text.
const TOO_FEW: u64 = 3;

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
    pub has_answer: bool,
    pub has_reasoning: bool,
    pub has_tools: bool,
    /// Another speaker's text, or text that was taken back.
    pub has_asides: bool,
    /// The most tokens that its text can be, reasoning that the provider counts apart aside.
    pub most_tokens: u64,
    /// Reads that carried answer text.
    pub deltas: u64,
}

pub struct Counts<'a> {
    pub output: Option<(u32, &'a str)>,
    pub answer: Option<(u32, &'a str)>,
    /// `output` includes tokens that never came over the wire.
    pub hidden_output: bool,
    /// The text cannot bear `output` out, and nothing in the stream says why.
    pub is_doubtful: bool,
}

impl<'a> Counts<'a> {
    pub fn new(source: &Source, counted: &'a Counted) -> Self {
        let Source { facts, has_answer, has_reasoning, has_tools, has_asides, most_tokens, deltas } = *source;
        let streamed = counted.answer.saturating_add(counted.other);
        // A stream that stops early may leave behind the placeholder that it opened with.
        let usage = facts.usage.output.filter(|&output| facts.ending.is_some() || output >= streamed / 2);
        let reasoning = facts.usage.reasoning.unwrap_or(0);
        let rest = usage.map(|output| output.saturating_sub(reasoning)).filter(|&rest| rest > 0);

        // A read holds a token or more, so their number vouches for a tokenizer that cuts the text finely.
        let calls = u64::from(facts.tool_calls.max(has_tools.into()));
        let most = most_tokens.max(deltas + deltas / 4) + TEXTLESS_TOKENS + calls * TOKENS_AROUND_A_CALL;
        let too_many = rest.is_some_and(|rest| u64::from(rest) > most);
        let too_few = |count: u32, text: u32| u64::from(count) * TOO_FEW + TEXTLESS_TOKENS < text.into();
        let answer_alone = !has_tools
            && !has_asides
            && !facts.other_choices
            && (reasoning > 0 || !(has_reasoning || facts.unstreamed_output));
        let answer = rest.filter(|&rest| answer_alone && !too_many && !too_few(rest, counted.answer));
        let is_explained = facts.other_choices || facts.unstreamed_output && reasoning == 0;

        let own = |count: u32| (count > 0).then_some((count, counted.source.as_str()));
        Self {
            output: usage.map(|output| (output, "usage")).or(own(streamed)),
            answer: answer.map(|answer| (answer, "usage")).or(own(counted.answer)).filter(|_| has_answer),
            hidden_output: usage.is_some()
                && (facts.unstreamed_output || (reasoning > 0 && !has_reasoning) || too_many),
            is_doubtful: too_many && !is_explained || usage.is_some_and(|output| too_few(output, streamed)),
        }
    }
}
