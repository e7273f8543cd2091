//! JavaScript that slices a string can part the two halves of an emoji, and then writes each as an escape that
//! serde_json refuses. The reader's page joins them again.

use std::borrow::Cow;

const ESCAPE_BYTES: usize = r"\ud83d".len();

/// Moves each first half that stands alone to before the next second half that does, in this text or a later one.
#[derive(Default)]
pub struct Surrogates {
    first_half: Option<String>,
}

impl Surrogates {
    pub fn mend<'a>(&mut self, json: &'a str) -> Cow<'a, str> {
        let mut mended = String::new();
        let (mut copied, mut from) = (0, 0);
        while let Some(offset) = json.as_bytes().iter().skip(from).position(|&byte| byte == b'\\') {
            let at = from + offset;
            let escape = json.get(at..at + ESCAPE_BYTES).unwrap_or("");
            from = at + 2;
            match (half(json, at), half(json, at + ESCAPE_BYTES)) {
                (None, _) => {}
                (Some(Half::First), Some(Half::Second)) => from = at + 2 * ESCAPE_BYTES,
                (Some(half), _) => {
                    mended.push_str(json.get(copied..at).unwrap_or(""));
                    copied = at + ESCAPE_BYTES;
                    match (half, self.first_half.take()) {
                        (Half::First, _) => self.first_half = Some(escape.to_owned()),
                        (Half::Second, Some(first)) => mended.push_str(&(first + escape)),
                        (Half::Second, None) => mended.push(char::REPLACEMENT_CHARACTER),
                    }
                }
            }
        }
        if copied == 0 { json.into() } else { (mended + json.get(copied..).unwrap_or("")).into() }
    }
}

enum Half {
    First,
    Second,
}

fn half(json: &str, at: usize) -> Option<Half> {
    match u16::from_str_radix(json.get(at..at + ESCAPE_BYTES)?.strip_prefix("\\u")?, 16).ok()? {
        0xd800..0xdc00 => Some(Half::First),
        0xdc00..0xe000 => Some(Half::Second),
        _ => None,
    }
}
