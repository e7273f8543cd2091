//! Reads a message of any format loosely, as the runs of text in it. JSON, HTML, protobuf, MessagePack and socket.io
//! all carry text in the clear.

use super::{find, letters};

/// A shorter prompt stands in other text by chance, so it must be a whole field.
const SURE_PROMPT: usize = 8;
/// A prompt is known by its first letters, since a page may shorten a long one.
const PROMPT_LETTERS: usize = 64;
/// Enough for `&#x10FFFF;` and `&thinsp;`.
const LONGEST_ENTITY: usize = 10;

/// The message with its escapes undone and its tags gone. Parts of it are fields.
pub fn loose(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes);
    if !bytes.iter().any(|byte| b"\\&<".contains(byte)) {
        return text.into();
    }
    // HTML is often escaped once more on its way through a template.
    without_tags(&without_entities(&without_entities(&without_backslashes(&text))))
}

/// One text may be parted into several fields, which does no harm: they follow each other.
pub fn fields(loose: &str) -> impl Iterator<Item = &str> {
    loose
        .split(|c| matches!(c, '\0'..='\x1f' | '"' | ':' | '|' | '=' | '&' | '\x7f' | '\u{fffd}'))
        .filter(|field| !field.is_empty())
}

fn without_backslashes(text: &str) -> String {
    let (mut plain, mut rest) = (String::new(), text);
    let mut high_surrogate = 0;
    while let Some((before, after)) = rest.split_once('\\') {
        plain.push_str(before);
        // JSON inside JSON doubles its backslashes.
        rest = after.trim_start_matches('\\');
        let unit = rest.strip_prefix('u').and_then(|digits| u32::from_str_radix(digits.get(..4)?, 16).ok());
        match (unit, rest.as_bytes().first()) {
            (Some(high @ 0xd800..0xdc00), _) => high_surrogate = high - 0xd800,
            (Some(low @ 0xdc00..0xe000), _) => {
                plain.extend(char::from_u32(0x10000 + (high_surrogate << 10) + low - 0xdc00))
            }
            (Some(unit), _) => plain.extend(char::from_u32(unit)),
            (None, Some(b'n' | b'r' | b't')) => plain.push('\n'),
            (None, _) => continue,
        }
        rest = &rest[if unit.is_some() { 5 } else { 1 }..];
    }
    plain + rest
}

fn without_entities(text: &str) -> String {
    let mut parts = text.split('&');
    let mut plain = parts.next().unwrap_or("").to_owned();
    for part in parts {
        let Some((name, rest)) =
            part.split_once(';').filter(|(name, _)| name.len() <= LONGEST_ENTITY && !name.contains(' '))
        else {
            plain.push('&');
            plain.push_str(part);
            continue;
        };
        let number = name
            .strip_prefix("#x")
            .map(|hex| (hex, 16))
            .or(name.strip_prefix('#').map(|digits| (digits, 10)));
        plain.push(match (name, number) {
            ("lt", _) => '<',
            ("gt", _) => '>',
            ("amp", _) => '&',
            (_, Some((digits, radix))) => {
                u32::from_str_radix(digits, radix).ok().and_then(char::from_u32).unwrap_or(' ')
            }
            _ => ' ',
        });
        plain.push_str(rest);
    }
    plain
}

/// A tag parts two fields. What it holds is kept as a field of its own, since in a code block it is shown.
fn without_tags(text: &str) -> String {
    let mut parts = text.split('<');
    let mut plain = parts.next().unwrap_or("").to_owned();
    for part in parts {
        plain.push('\n');
        let (tag, rest) = part.split_once('>').unwrap_or(("", part));
        // The name of a bare tag is so short that it would match by chance.
        if tag.len() > 4 {
            plain.push_str(tag);
            plain.push('\n');
        }
        plain.push_str(rest);
    }
    plain
}

/// What the user typed, to be recognised in a request, in a reply and on screen.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Prompt {
    head: Vec<char>,
    length: usize,
}

impl Prompt {
    pub fn new(text: &str) -> Self {
        Self {
            head: letters(&loose(text.as_bytes())).take(PROMPT_LETTERS).collect(),
            length: letters(text).count(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.head.is_empty()
    }

    pub fn is_sure(&self) -> bool {
        self.head.len() >= SURE_PROMPT
    }

    pub fn is_in(&self, loose: &str) -> bool {
        match self.is_sure() {
            true => find(&letters(loose).collect::<Vec<_>>(), &self.head).is_some(),
            false => {
                !self.is_empty() && fields(loose).any(|field| letters(field).eq(self.head.iter().copied()))
            }
        }
    }

    /// In an address or a request's body, either of which may be percent-encoded.
    pub fn is_sent_in(&self, bytes: &[u8]) -> bool {
        !self.is_empty() && self.is_in(&loose(&percent_encoding::percent_decode(bytes).collect::<Vec<_>>()))
    }

    /// The text is the prompt, with so many other letters at most.
    pub fn is_shown_by(&self, text: &str, most_other: usize) -> bool {
        let count = letters(text).count();
        // Markdown may swallow a few.
        let is_as_long = count + count / 8 >= self.length && count <= self.length + most_other;
        is_as_long && self.is_in(&loose(text.as_bytes()))
    }
}
