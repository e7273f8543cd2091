//! Marks what a page may leave out of an answer that is JSON: all but the values that people read.

use super::markdown::hide;
use super::source::{Role, Unit};

/// An id or the name of a kind is no longer than a UUID.
const MAX_CODE_UNITS: usize = 36;

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    #[default]
    Start,
    Between,
    Key,
    Value,
    /// The answer is not JSON, or its JSON has ended.
    Prose,
}

/// Like the Markdown lexer, it decides every doubt for marking: marked characters can still be matched.
#[derive(Default)]
pub struct JsonLexer {
    stage: Stage,
    /// For each open bracket a bit, set for an object, above a leading 1.
    nesting: u64,
    expects_key: bool,
    /// Where the key, number or escape under way began, and where the string did.
    from: usize,
    string_from: usize,
    /// Characters of an escape that are still to come.
    escape: u8,
    has_space: bool,
}

impl JsonLexer {
    /// Takes the next character, whose unit is the last of `units` unless it is white space.
    pub fn take(&mut self, c: char, units: &mut [Unit]) {
        self.has_space |= c.is_whitespace();
        if self.stage == Stage::Prose || c.is_whitespace() {
            return;
        }
        let at = units.len() - 1;
        match (self.stage, c) {
            (Stage::Start | Stage::Between, '{' | '[') => {
                self.nesting = self.nesting.max(1) << 1 | u64::from(c == '{');
                (self.stage, self.expects_key) = (Stage::Between, c == '{');
            }
            // A fence and its label may come first.
            (Stage::Start, _) if units[at].role != Role::Text && units[0].char == '`' => {}
            (Stage::Between, '}' | ']') if self.nesting < 4 => self.stage = Stage::Prose,
            (Stage::Between, '}' | ']') => self.nesting >>= 1,
            (Stage::Between, ',' | ':') => self.expects_key = c == ',' && self.nesting & 1 == 1,
            (Stage::Between, '"') => {
                self.stage = if self.expects_key { Stage::Key } else { Stage::Value };
                (self.string_from, self.has_space) = (at + 1, false);
            }
            (Stage::Between, _) if "0123456789+-.Etruefalsn".contains(c) && self.nesting > 2 => {
                return hide_next(units, self.from);
            }
            (Stage::Start | Stage::Between, _) => self.stage = Stage::Prose,
            _ if self.escape > 0 => {
                self.escape = if c == 'u' { 4 } else { self.escape - 1 };
                return hide_next(units, self.from);
            }
            (_, '\\') => self.escape = 1,
            (_, '"') => {
                let is_code = |unit: &Unit| unit.char.is_ascii() && !unit.char.is_ascii_uppercase();
                let value = &units[self.string_from..at];
                if !self.has_space && value.len() <= MAX_CODE_UNITS && value.iter().all(is_code) {
                    hide(units, Some(self.string_from), at);
                }
                self.stage = Stage::Between;
            }
            (Stage::Key, _) => return hide_next(units, self.string_from),
            _ => {}
        }
        self.from = at + 1;
    }
}

/// Adds the last unit to the span that begins at `from`.
fn hide_next(units: &mut [Unit], from: usize) {
    let at = units.len() - 1;
    units[at].role = if at == from { Role::HiddenStart } else { Role::Hidden };
}
