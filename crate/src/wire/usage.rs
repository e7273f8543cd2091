//! Token counts, whatever the provider calls them.

use crate::json::Json;
use serde::Serialize;

/// The largest context windows hold ten million tokens, and an agent's run may fill one several times.
const MAX_TOKENS: u32 = 50_000_000;

/// The provider's token counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Usage {
    /// Cached tokens included.
    pub input: Option<u32>,
    pub cached: Option<u32>,
    /// Reasoning and tool calls included.
    pub output: Option<u32>,
    pub reasoning: Option<u32>,
}

impl Usage {
    /// Reads any of the usual spellings. A format whose counts leave something out adds it afterwards.
    pub(super) fn read(usage: &Json) -> Self {
        if !usage.is_object() {
            return Self::default();
        }
        let input_details = usage.any(&[
            "prompt_tokens_details",
            "input_tokens_details",
            "input_token_details",
            "inputTokenDetails",
        ]);
        let output_details = usage.any(&[
            "completion_tokens_details",
            "output_tokens_details",
            "output_token_details",
            "outputTokenDetails",
        ]);
        Self {
            input: count(usage.any(&["prompt_tokens", "input_tokens", "promptTokens", "inputTokens"])),
            cached: count(input_details.any(&["cached_tokens", "cache_read", "cacheReadTokens"]))
                .or(count(usage.any(&["prompt_cache_hit_tokens", "cached_tokens", "cachedInputTokens"]))),
            output: count(usage.any(&[
                "completion_tokens",
                "output_tokens",
                "completionTokens",
                "outputTokens",
            ])),
            reasoning: count(output_details.any(&[
                "reasoning_tokens",
                "thinking_tokens",
                "reasoning",
                "reasoningTokens",
            ]))
            .or(count(usage.any(&["reasoning_tokens", "reasoningTokens"]))),
        }
    }

    /// These counts, and the earlier ones where these have none.
    pub(super) fn or(self, earlier: Self) -> Self {
        self.combine(earlier, Option::or)
    }

    pub(super) fn plus(self, other: Self) -> Self {
        self.combine(other, sum)
    }

    /// Without the counts that cannot be true. Some servers fill in zeros for what they do not count.
    pub(super) fn credible(self, streamed_bytes: usize) -> Self {
        /// The longest token of o200k_base.
        const MAX_TOKEN_BYTES: usize = 128;
        let counts = self.combine(self, |count, _| count.filter(|&count| count <= MAX_TOKENS));
        let input = counts.input.filter(|&input| input > 0);
        let output =
            counts.output.filter(|&output| output as usize >= streamed_bytes.div_ceil(MAX_TOKEN_BYTES));
        Self {
            input,
            cached: counts.cached.filter(|&cached| cached <= input.unwrap_or(MAX_TOKENS)),
            output,
            reasoning: counts.reasoning,
        }
    }

    fn combine(self, other: Self, each: fn(Option<u32>, Option<u32>) -> Option<u32>) -> Self {
        Self {
            input: each(self.input, other.input),
            cached: each(self.cached, other.cached),
            output: each(self.output, other.output),
            reasoning: each(self.reasoning, other.reasoning),
        }
    }
}

/// A number that can be a count of tokens.
pub(super) fn count(json: &Json) -> Option<u32> {
    let number = json.number()?;
    Some(number as u32).filter(|&count| f64::from(count) == number && count <= MAX_TOKENS)
}

/// The sum of those that are known.
pub(super) fn sum(a: Option<u32>, b: Option<u32>) -> Option<u32> {
    a.or(b).map(|_| a.unwrap_or(0).saturating_add(b.unwrap_or(0)))
}
