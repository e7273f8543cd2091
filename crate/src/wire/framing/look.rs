//! Questions about a body's first bytes. `None` means that it takes more of them to tell.

use super::is_line_end;

/// Enough for two lines of bare events. It bounds the work of looking again after each read.
pub const LOOKAHEAD_BYTES: usize = 256;

pub struct Look<'a> {
    pub head: &'a [u8],
    /// More bytes can still be looked at.
    pub more: bool,
}

impl Look<'_> {
    fn undecided(&self) -> Option<bool> {
        (!self.more).then_some(false)
    }

    fn opens_with(&self, openings: &[&[u8]]) -> Option<bool> {
        let agrees = |opening: &&&[u8]| opening.iter().zip(self.head).all(|(a, b)| a == b);
        match openings.iter().find(agrees) {
            Some(opening) if opening.len() > self.head.len() => self.undecided(),
            found => Some(found.is_some()),
        }
    }

    pub fn opens_field(&self) -> Option<bool> {
        self.opens_with(&[b"data:", b"event:", b"id:", b"retry:", b":"])
    }

    /// Fields of the server's own, which a client ignores, and then one of the standard's.
    pub fn opens_unknown_field(&self) -> Option<bool> {
        let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
        let name = self.head.iter().take_while(is_in_name).count();
        match self.head.get(name) {
            None => return self.undecided(),
            Some(b':' | b'\n' | b'\r') if name > 0 => {}
            _ => return Some(false),
        }
        let line = self.head.iter().position(|&byte| is_line_end(byte)).unwrap_or(self.head.len());
        let next = Look { head: self.head.get(line..)?.trim_ascii_start(), more: self.more };
        Some(next.opens_field()? || next.opens_unknown_field()?)
    }

    /// Served as anything else, only a bare `message` line counts, or any short answer would be held back.
    pub fn opens_message_line(&self) -> Option<bool> {
        Some(self.opens_with(&[b"message"])? && self.opens_unknown_field()?)
    }

    /// JSON that is neither an object nor an array.
    pub fn opens_scalar(&self) -> Option<bool> {
        if matches!(self.head, [b'"' | b'-' | b'0'..=b'9', ..]) {
            return Some(true);
        }
        self.opens_with(&[b"true", b"false", b"null"])
    }

    /// Such as a proxy's error page.
    pub fn opens_document(&self) -> Option<bool> {
        self.opens_with(&[b"<!DOCTYPE", b"<!doctype", b"<html", b"<HTML", b"<?xml"])
    }

    /// `{"` or `[{"`, with any white space.
    pub fn opens_object(&self) -> Option<bool> {
        let mut signs = self
            .head
            .strip_prefix(b"[")
            .unwrap_or(self.head)
            .iter()
            .filter(|byte| !byte.is_ascii_whitespace());
        match (signs.next(), signs.next()) {
            (None, _) | (Some(b'{'), None) => self.undecided(),
            signs => Some(signs == (Some(&b'{'), Some(&b'"'))),
        }
    }

    /// As `0:"Hi"` in the AI SDK's data stream.
    pub fn opens_coded_line(&self) -> Option<bool> {
        match self.head {
            [b'a', b'u', ..] => self.opens_with(&[b"aui-"]),
            [b'0'..=b'9' | b'a'..=b'k', rest @ ..] => match rest {
                [] | [b':'] => self.undecided(),
                _ => Some(matches!(rest, [b':', b'"' | b'{' | b'[', ..])),
            },
            _ => Some(false),
        }
    }

    /// Prose may begin with `data:` too. Events go on with JSON, or with another field.
    pub fn is_sse(&self) -> Option<bool> {
        if self.head.starts_with(b"data: {\"") || self.head.starts_with(b"data:{\"") {
            return Some(true);
        }
        let Some(line_end) = self.head.iter().position(|&byte| is_line_end(byte)) else {
            // No sentence opens with a colon, but padding does.
            return self.undecided().map(|_| {
                self.head.starts_with(b":") || self.head.len() == LOOKAHEAD_BYTES && self.head.contains(&b'{')
            });
        };
        match self.head.get(line_end..)?.trim_ascii_start() {
            [] => self.undecided().map(|_| self.head.len() - line_end >= 2),
            head => Look { head, more: self.more }.opens_field(),
        }
    }
}
