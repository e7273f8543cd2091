//! Finds an answer whose format is unknown: first the text that grew on screen, then that text on the wire.
//!
//! While a submit waits, a [`Ledger`] notes when each letter on the page became visible, and a `Tape` keeps what came
//! in. Nothing is chosen until the text has stopped. Then an outline of the new text is cut into passages, each is looked
//! for on the tape, and `choice` picks the answer. No step knows an app's markup or its messages' layout.

mod arrival;
mod candidate;
mod choice;
mod fields;
mod ledger;
mod outline;
mod passage;
mod tape;
mod trim;

pub use ledger::{Ledger, Seen};
pub use outline::{Part, Purpose};
pub(crate) use {
    candidate::Candidate,
    choice::{Brief, Choice, choose},
    fields::Prompt,
    passage::Question,
    tape::Tape,
};

/// The characters that are the same on the wire and on screen, whatever a renderer does with syntax and white space.
fn is_letter(c: char) -> bool {
    super::align::is_significant(c) || ends_sentence(c)
}

fn ends_sentence(c: char) -> bool {
    matches!(c, '.' | '!' | '?' | '。' | '！' | '？')
}

fn letters(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|c| is_letter(*c))
}

fn common_prefix(a: &[char], b: &[char]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

fn find(text: &[char], part: &[char]) -> Option<usize> {
    text.windows(part.len().max(1)).position(|window| window == part)
}
