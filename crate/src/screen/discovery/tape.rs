//! What has come in since a submit, on any connection, in bounded memory.

use super::fields::{Prompt, fields, loose};
use super::{common_prefix, letters};
use crate::capture::ConnectionId;

/// The letters that are kept, four bytes each. Each message counts as some, and each field as one.
const MOST_LETTERS: usize = 1 << 20;
const MESSAGE_LETTERS: usize = 16;
/// Of a longer message only the end is read, which is where a history has its newest text.
const LONGEST_MESSAGE_BYTES: usize = 1 << 18;
/// More than this is a download, and reading it would slow the page.
const MOST_BYTES: usize = 32 << 20;
/// Of text that the message before held too, this much is kept to find the place by.
pub const CONTEXT: usize = 16;
/// Parts two fields.
const BREAK: char = '\n';
/// Words by which a message says that its text is not the answer. The first few say that an answer is still to come.
const ASIDE_WORDS: [&str; 9] =
    ["tool", "reason", "think", "thought", "step", "title", "suggest", "follow", "status"];
const BEFORE_ANSWER: u16 = 0b1111;
const LONGEST_NAME_BYTES: usize = 32;

/// Which of the words a message has in its names, as bits.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Asides(u16);

impl Asides {
    pub const ALL: Self = Self(u16::MAX);

    pub fn named_in(text: &str) -> Self {
        let has = |word: &str| {
            text.as_bytes().windows(word.len()).any(|part| part.eq_ignore_ascii_case(word.as_bytes()))
        };
        Self(ASIDE_WORDS.iter().enumerate().map(|(bit, word)| u16::from(has(word)) << bit).sum())
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// A format may have such a word in all its messages, so only a difference tells.
    pub fn exceed(self, other: Self) -> bool {
        self.0 & !other.0 != 0 && other.0 & !self.0 == 0
    }

    pub fn precede_answer(self) -> bool {
        self.0 & BEFORE_ANSWER != 0
    }
}

fn is_name(field: &str) -> bool {
    field.len() <= LONGEST_NAME_BYTES && !field.trim_ascii().contains(' ')
}

fn begins_heading(field: &str) -> bool {
    field.split_whitespace().next().is_some_and(|word| word.bytes().all(|byte| byte == b'#'))
}

/// It has a field or a type with an error's name, and not as `"error": null` does.
fn reports_error(message: &str) -> bool {
    let names_error = |field: &str| {
        let field = field.to_ascii_lowercase();
        field.ends_with("error")
            || field.ends_with("exception")
            || field.starts_with("error")
            || field == "failed"
    };
    let is_empty = |rest: &str| {
        let value = rest.trim_start_matches(['"', ' ']).strip_prefix(':').unwrap_or("").trim_start();
        ["null", "false", "0", "\"\"", "[]", "{}"].iter().any(|empty| value.starts_with(empty))
    };
    fields(message).filter(|field| is_name(field) && names_error(field)).any(|field| {
        let end = field.as_ptr() as usize - message.as_ptr() as usize + field.len();
        !is_empty(&message[end..])
    })
}

pub struct Message {
    pub at: f64,
    pub connection: ConnectionId,
    pub bytes: usize,
    pub holds_prompt: bool,
    /// One of its names says that it reports an error.
    pub is_error: bool,
    /// One of its fields begins as a heading does in Markdown.
    pub has_heading_mark: bool,
    pub asides: Asides,
    letters: Vec<char>,
}

impl Message {
    pub fn fields(&self) -> impl Iterator<Item = &[char]> {
        self.letters.split(|c| *c == BREAK).filter(|field| !field.is_empty())
    }
}

#[derive(Default)]
pub struct Tape {
    pub messages: Vec<Message>,
    /// The long fields of the last message that had any. Many apps send the whole text again each time.
    last: Vec<Vec<char>>,
    letters: usize,
    bytes: usize,
}

impl Tape {
    pub fn is_full(&self) -> bool {
        self.letters > MOST_LETTERS || self.bytes > MOST_BYTES
    }

    pub fn push(&mut self, connection: ConnectionId, bytes: &[u8], at: f64, prompt: &Prompt) {
        if self.is_full() {
            return;
        }
        let text = loose(&bytes[bytes.len().saturating_sub(LONGEST_MESSAGE_BYTES)..]);
        let (mut kept, mut long, mut asides) = (Vec::new(), Vec::new(), 0);
        for field in fields(&text) {
            if is_name(field) {
                asides |= Asides::named_in(field).0;
            }
            let field: Vec<char> = letters(field).collect();
            if let Some(new) = self.new_part(&field).filter(|new| !new.is_empty()) {
                kept.extend_from_slice(new);
                kept.push(BREAK);
            }
            long.extend((field.len() > CONTEXT).then_some(field));
        }
        if !long.is_empty() {
            self.last = long;
        }
        self.letters += kept.len() + MESSAGE_LETTERS;
        self.bytes += bytes.len();
        let (holds_prompt, asides) = (prompt.is_in(&text), Asides(asides));
        self.messages.push(Message {
            at,
            connection,
            bytes: bytes.len(),
            holds_prompt,
            is_error: reports_error(&text),
            has_heading_mark: fields(&text).any(begins_heading),
            asides,
            letters: kept,
        });
    }

    /// None if the last message had the very same field. Each of its fields accounts for one of this message's.
    fn new_part<'a>(&mut self, field: &'a [char]) -> Option<&'a [char]> {
        if field.len() <= CONTEXT {
            return Some(field);
        }
        // A field that has grown holds nearly all of what it was. A closing tag or a length may have been part of it.
        let shared = |old: &Vec<char>| {
            Some(common_prefix(old, field)).filter(|&same| same > CONTEXT && same + 2 >= old.len())
        };
        let Some((index, same)) =
            self.last.iter().enumerate().find_map(|(index, old)| Some((index, shared(old)?)))
        else {
            return Some(field);
        };
        self.last.remove(index);
        (same < field.len()).then(|| &field[same - CONTEXT..])
    }
}
