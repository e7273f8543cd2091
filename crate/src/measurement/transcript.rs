use crate::tokens::Estimate;
use unicode_segmentation::UnicodeSegmentation;

/// About a million tokens. Past it text is still counted, but no longer kept.
const KEPT_BYTES: usize = 4 << 20;
/// Words are counted a stretch at a time, so that no single moment pays for a whole answer.
const STRETCH_BYTES: usize = 1024;

/// One kind of a response's text, in bounded memory.
#[derive(Default)]
pub struct Transcript {
    pub text: String,
    pub chars: u32,
    pub bytes: u64,
    pub estimate: Estimate,
    words: u32,
    uncounted: String,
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

        self.uncounted.push_str(text);
        if self.uncounted.len() > STRETCH_BYTES {
            // The last word may go on in the next piece. Text without spaces is cut anywhere.
            let end = self
                .uncounted
                .rfind([' ', '\n', '。'])
                .filter(|&end| end > 0)
                .unwrap_or(self.uncounted.len());
            self.words = self.words.saturating_add(count_words(&self.uncounted[..end]));
            self.uncounted = self.uncounted[end..].to_owned();
        }
        chars
    }

    pub fn is_whole(&self) -> bool {
        self.text.len() as u64 == self.bytes
    }

    pub fn words(&self) -> u32 {
        self.words.saturating_add(count_words(&self.uncounted))
    }
}

fn count_words(text: &str) -> u32 {
    text.unicode_words().count() as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_do_not_depend_on_where_the_text_is_cut() {
        let text = "It's 3.5 km, naïve café 👍🏽 日本語。ok\n".repeat(200);
        let characters: Vec<char> = text.chars().collect();
        for size in [1, 3, 50, 5000] {
            let mut transcript = Transcript::default();
            for piece in characters.chunks(size) {
                transcript.push(&String::from_iter(piece));
            }
            assert_eq!((transcript.words(), transcript.chars), (9 * 200, characters.len() as u32));
            assert_eq!(transcript.text, text);
        }
    }

    #[test]
    fn counts_on_past_what_it_keeps() {
        let mut transcript = Transcript::default();
        transcript.push(&"word ".repeat(1 << 20));
        transcript.push("last");
        assert_eq!((transcript.words(), transcript.text.len()), ((1 << 20) + 1, KEPT_BYTES));
        assert!(!transcript.is_whole());
    }
}
