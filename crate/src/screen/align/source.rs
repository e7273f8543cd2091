//! The received text without its white space, and how a character of the page moves a position in it.

use super::json::JsonLexer;
use super::markdown::Lexer;

/// About 150,000 tokens of English, in 6 MB. The screen is not followed further.
const MAX_UNITS: usize = 1 << 19;
/// How much a renderer may leave out in one place: a long address, a folded section.
const MAX_SKIP: usize = 4096;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Every renderer shows it.
    Text,
    /// Punctuation, which may be syntax.
    Mark,
    /// Begins a span that is shown from its start or not at all: an address, a tag, a list's number.
    HiddenStart,
    Hidden,
    /// Any of a formula's characters may be shown.
    Formula,
}

#[derive(Clone, Copy)]
pub struct Unit {
    pub char: char,
    pub role: Role,
    /// It is part of a citation or a diagram, in whose place a page may draw something else.
    pub is_drawn: bool,
    /// Characters received before it.
    offset: u32,
}

/// Letters, digits and emoji of any script. The rest is what pages add and drop freely: punctuation,
/// bullets, typing cursors, joiners.
pub fn is_significant(c: char) -> bool {
    match c {
        '\0'..='\u{bf}' => c.is_ascii_alphanumeric(),
        '\u{2000}'..='\u{206f}' | '\u{2500}'..='\u{25ff}' | '\u{2800}'..='\u{28ff}' | '⬤' => false,
        '\u{3000}'..='\u{3004}' | '\u{3008}'..='\u{301f}' | '\u{fe00}'..='\u{fe0f}' => false,
        '\u{feff}'..='\u{ff0f}' | '\u{ff1a}'..='\u{ff1f}' | '\u{fffd}' => false,
        _ => true,
    }
}

/// The significant characters of a text.
pub fn skeleton(text: &str) -> String {
    text.chars().filter(|c| is_significant(*c)).collect()
}

/// Undoes a typographer's quotes.
fn plain(c: char) -> char {
    match c {
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        _ => c,
    }
}

/// The places in the source that the page's text so far can end at, lowest first. There are several while
/// it is open whether the page shows a span or leaves it out.
#[derive(Clone, Copy, PartialEq)]
pub struct Position([u32; 4]);

impl Position {
    const NONE: Self = Self([u32::MAX; 4]);

    pub fn at(index: usize) -> Self {
        Self([index as u32, u32::MAX, u32::MAX, u32::MAX])
    }

    /// The lowest, so that progress never runs ahead.
    pub fn index(self) -> usize {
        self.0[0] as usize
    }

    pub fn furthest(self) -> usize {
        self.0.into_iter().rfind(|index| *index != u32::MAX).unwrap_or(0) as usize
    }

    /// When there are too many, the lowest and the highest stay.
    fn add(&mut self, index: usize) {
        let mut carried = index as u32;
        if self.0.contains(&carried) {
            return;
        }
        for slot in &mut self.0 {
            if carried < *slot {
                std::mem::swap(slot, &mut carried);
            }
        }
        if carried != u32::MAX {
            self.0[3] = carried;
        }
    }
}

#[derive(Default)]
pub struct Source {
    units: Vec<Unit>,
    lexer: Lexer,
    json: JsonLexer,
    chars: u32,
    pub too_long: bool,
    /// Another passage follows, perhaps in the same node.
    pub has_sequel: bool,
}

impl Source {
    pub fn push(&mut self, text: &str) {
        for c in text.chars() {
            if !c.is_whitespace() {
                if self.units.len() == MAX_UNITS {
                    self.too_long = true;
                    return;
                }
                let role = if is_significant(c) { Role::Text } else { Role::Mark };
                self.units.push(Unit { char: plain(c), role, is_drawn: false, offset: self.chars });
            }
            self.lexer.take(c, &mut self.units);
            self.json.take(c, &mut self.units);
            self.chars = self.chars.saturating_add(1);
        }
    }

    pub fn len(&self) -> usize {
        self.units.len()
    }

    fn after(&self, index: usize) -> &[Unit] {
        self.units.get(index..).unwrap_or_default()
    }

    /// The received characters that a page has dealt with when it shows this many units.
    pub fn chars_at(&self, index: usize) -> u32 {
        self.units.get(index).map_or(self.chars, |unit| unit.offset)
    }

    /// Text that every renderer shows is still to come.
    pub fn has_text_after(&self, index: usize) -> bool {
        self.after(index).iter().take(MAX_SKIP).any(|unit| unit.role == Role::Text)
    }

    /// The same, citations and diagrams aside.
    pub fn has_prose_after(&self, index: usize) -> bool {
        self.after(index).iter().any(|unit| unit.role == Role::Text && !unit.is_drawn)
    }

    /// How many of the first units have this role.
    pub fn count(&self, role: Role, units: usize) -> usize {
        self.units.iter().take(units).filter(|unit| unit.role == role).count()
    }

    /// All that is left is what a Markdown renderer swallows.
    pub fn only_syntax_after(&self, index: usize) -> bool {
        self.after(index).iter().take(MAX_SKIP).all(|unit| match unit.role {
            Role::Text => false,
            Role::Mark => !matches!(unit.char, '.' | '!' | '?' | ',' | '"' | '。' | '！' | '？'),
            _ => true,
        })
    }

    /// The significant characters among the first units.
    pub fn head(&self, units: usize) -> String {
        self.units.iter().take(units).map(|unit| unit.char).filter(|c| is_significant(*c)).collect()
    }

    /// The page's first text must begin before this unit. If it began after an opening formula, then the
    /// formula was drawn earlier, without text.
    pub fn start_limit(&self) -> usize {
        let mut roles = self.units.iter().take(MAX_SKIP).map(|unit| unit.role).enumerate();
        match roles.find(|(_, role)| matches!(role, Role::Text | Role::Formula)) {
            Some((_, Role::Formula)) => roles.find(|(_, role)| *role != Role::Formula),
            _ => None,
        }
        .map_or(usize::MAX, |(index, _)| index)
    }

    pub fn begins_like(&self, other: &Self, units: usize) -> bool {
        // From the back, where two answers that began alike differ first.
        match (self.units.get(..units), other.units.get(..units)) {
            (Some(ours), Some(theirs)) => ours.iter().zip(theirs).rev().all(|(a, b)| a.char == b.char),
            _ => false,
        }
    }

    /// Where the page's next character leads, if the source can go on with it.
    pub fn step(&self, from: Position, c: char) -> Option<Position> {
        let c = plain(c);
        let mut next = Position::NONE;
        for start in from.0.into_iter().take_while(|start| *start != u32::MAX) {
            self.step_from(start as usize, c, &mut next);
        }
        (next != Position::NONE).then_some(next)
    }

    fn step_from(&self, start: usize, c: char, next: &mut Position) {
        let mut matched_in_formula = false;
        for (skipped, unit) in self.after(start).iter().take(MAX_SKIP).enumerate() {
            let open = match unit.role {
                Role::Hidden => skipped == 0,
                Role::Formula => !matched_in_formula,
                _ => true,
            };
            if open && unit.char == c {
                next.add(start + skipped + 1);
                matched_in_formula = unit.role == Role::Formula;
                if !is_significant(c) {
                    return;
                }
            }
            if unit.role == Role::Text {
                return;
            }
        }
    }

    /// The end of the nearest stretch after `from` whose significant characters are these.
    pub fn find(&self, from: usize, wanted: &[char]) -> Option<usize> {
        let ahead = self.after(from);
        let starts = ahead.iter().take(MAX_SKIP).enumerate();
        starts.filter(|(_, unit)| Some(&unit.char) == wanted.first()).find_map(|(start, _)| {
            let mut letters = ahead
                .iter()
                .enumerate()
                .skip(start)
                .take(MAX_SKIP)
                .filter(|(_, unit)| is_significant(unit.char));
            let mut end = None;
            for c in wanted {
                end = Some(letters.next().filter(|(_, unit)| unit.char == *c)?.0);
            }
            end.map(|end| from + end + 1)
        })
    }
}
