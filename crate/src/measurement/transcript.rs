use super::words::Words;
use crate::tokens::Estimate;

/// About a million tokens. Past it text is still counted, but no longer kept.
const KEPT_BYTES: usize = 4 << 20;

/// One kind of a response's text, in bounded memory.
#[derive(Default)]
pub struct Transcript {
    pub text: String,
    pub chars: u32,
    pub bytes: u64,
    pub estimate: Estimate,
    pub words: Words,
}

impl Transcript {
    /// Returns the number of characters added.
    pub fn push(&mut self, text: &str) -> u32 {
        if self.is_whole() {
            self.text.push_str(&text[..text.floor_char_boundary(KEPT_BYTES - self.text.len())]);
        }
        let chars = text.chars().count() as u32;
        self.chars = self.chars.saturating_add(chars);
        self.bytes += text.len() as u64;
        self.estimate.push(text);
        self.words.push(text);
        chars
    }

    pub fn most_tokens(&self) -> u64 {
        self.estimate.most(self.bytes)
    }

    pub fn is_whole(&self) -> bool {
        self.text.len() as u64 == self.bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_on_past_what_it_keeps() {
        let mut transcript = Transcript::default();
        transcript.push(&"word ".repeat(1 << 20));
        transcript.push("last");
        assert_eq!((transcript.words.count, transcript.text.len()), ((1 << 20) + 1, KEPT_BYTES));
        assert!(!transcript.is_whole());
    }
}
