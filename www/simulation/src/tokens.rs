//! The simulated model's own tokens.

/// Longer words take several tokens, which brings the mean near a real tokenizer's.
const TOKEN_LETTERS: usize = 8;
/// A Chinese, Japanese or Korean character counts as this many letters.
const IDEOGRAPH_LETTERS: usize = 4;
const FIRST_IDEOGRAPH: char = '\u{2e80}';

/// A token is a run of letters or of marks, with the space before it.
pub fn split(text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let (mut start, mut letters, mut previous) = (0, 0, ' ');
    for (index, next) in text.char_indices() {
        let changes = next.is_alphanumeric() != previous.is_alphanumeric() || next == ' ';
        if index > start && previous != ' ' && (changes || letters >= TOKEN_LETTERS) {
            tokens.push(&text[start..index]);
            (start, letters) = (index, 0);
        }
        letters += if next >= FIRST_IDEOGRAPH { IDEOGRAPH_LETTERS } else { usize::from(next != ' ') };
        previous = next;
    }
    tokens.extend(Some(&text[start..]).filter(|rest| !rest.is_empty()));
    tokens
}

pub fn owned(text: &str) -> Vec<String> {
    split(text).into_iter().map(str::to_owned).collect()
}
