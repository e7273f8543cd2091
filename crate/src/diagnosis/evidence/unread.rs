//! The wait before an answer in an unknown format. Messages in that time cannot be read, and may have held reasoning.

use super::Evidence;
use crate::trace::Span;

impl Evidence<'_> {
    /// The longest time before the answer in which nothing at all came. None if the messages were not noted.
    pub fn silence_before_answer(&self) -> Option<Span> {
        let answer_at = self.first_answer()?.at;
        let until_headers = self.trace.headers_at.map(|to| Span { from: 0.0, to });
        let Some(messages) = &self.clues.messages_before_answer else { return until_headers };
        let mut longest = Span { from: 0.0, to: 0.0 };
        let mut from = 0.0;
        for &to in messages.iter().filter(|&&at| at < answer_at).chain([&answer_at]) {
            if to - from > longest.to - longest.from {
                longest = Span { from, to };
            }
            from = to.max(from);
        }
        Some(longest)
    }
}
