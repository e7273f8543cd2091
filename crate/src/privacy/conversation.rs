//! Tells whether a short text repeats a part of the conversation.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;
use std::cell::OnceCell;

/// Letters and digits in a row that two texts do not share by chance. A model's name in a question is usually shorter.
const QUOTED_BYTES: usize = 16;
/// A shorter message, such as "chat", is a part of many ids and names.
const SHORTEST_MESSAGE_BYTES: usize = 6;
/// A longer line cannot be the whole of a name or of a path's segment.
const LONGEST_NAME_BYTES: usize = 200;

/// The texts of one request that must stay out of its record.
#[derive(Default)]
pub struct Conversation<'a> {
    texts: Vec<&'a str>,
    letters: OnceCell<String>,
}

impl<'a> Conversation<'a> {
    pub fn new(texts: impl IntoIterator<Item = &'a str>) -> Self {
        Self { texts: texts.into_iter().collect(), letters: OnceCell::new() }
    }

    /// Whether a model's name, an id or a reason that the server gave can be kept.
    pub fn allows_name(&self, name: &str) -> bool {
        let is_name = name.len() <= LONGEST_NAME_BYTES
            && name.split(' ').count() <= 4
            && name.chars().all(|c| c.is_alphanumeric() || " _-.:/@+=()[]|~".contains(c));
        is_name && !decodings(name).any(|text| self.is_quoted_by(&letters(&text)))
    }

    /// Whether one whole message says just this, apart from case and punctuation.
    pub(super) fn has_message(&self, text: &str) -> bool {
        let text = letters(text);
        !text.is_empty() && self.short_messages().any(|message| message == text)
    }

    /// Whether a lower-case ASCII word could have been cut from the start of a word, as a slug is.
    pub(super) fn has_word(&self, word: &str) -> bool {
        let begins = |rest: &str| {
            let mut rest = rest.chars().filter(|c| c.is_alphanumeric());
            // A slug spells an accented letter without its accent.
            let is_accented = |c| matches!(c, 'À'..='ɏ' | 'Ḁ'..='ỿ');
            word.chars()
                .all(|letter| rest.next().is_some_and(|c| c.to_ascii_lowercase() == letter || is_accented(c)))
        };
        self.texts.iter().any(|text| {
            let mut is_in_word = false;
            text.char_indices().any(|(at, c)| {
                let was_in_word = std::mem::replace(&mut is_in_word, c.is_alphanumeric());
                is_in_word && !was_in_word && begins(&text[at..])
            })
        })
    }

    fn is_quoted_by(&self, text: &str) -> bool {
        let all = self.letters.get_or_init(|| self.texts.iter().map(|text| letters(text)).collect());
        let mut runs =
            text.char_indices().map(|(at, _)| &text[at..text.ceil_char_boundary(at + QUOTED_BYTES)]);
        runs.any(|run| run.len() >= QUOTED_BYTES && all.contains(run))
            || self
                .short_messages()
                .any(|message| message.len() >= SHORTEST_MESSAGE_BYTES && text.contains(&message))
    }

    fn short_messages(&self) -> impl Iterator<Item = String> {
        let lines = self.texts.iter().flat_map(|text| text.lines());
        lines.filter(|line| line.len() <= LONGEST_NAME_BYTES).map(letters)
    }
}

/// The letters and digits, in lower case, so that no way of joining words hides them.
fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The text as it is, and as it would read if its end were in percent-encoding, base64 or hex.
fn decodings(text: &str) -> impl Iterator<Item = String> {
    let digits: Vec<u8> = text.replace('-', "+").replace('_', "/").into_bytes();
    // An id may have a prefix of any length, so each alignment is tried, and what does not decode is passed over.
    let base64 = (0..4).map(|offset| {
        let groups = digits.get(offset..).unwrap_or_default().chunks(4);
        let unpadded = groups.filter_map(|group| group.split(|&digit| digit == b'=').next());
        unpadded.flat_map(|group| STANDARD_NO_PAD.decode(group).unwrap_or_default()).collect()
    });
    let hex = (0..2).map(|offset| {
        let pairs = digits.get(offset..).unwrap_or_default().chunks_exact(2);
        pairs.filter_map(|pair| u8::from_str_radix(str::from_utf8(pair).ok()?, 16).ok()).collect()
    });
    let all: Vec<Vec<u8>> = base64.chain(hex).chain([percent_decode_str(text).collect()]).collect();
    all.into_iter().map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
}
