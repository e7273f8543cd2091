//! Marks the characters that a Markdown renderer may leave out.
//!
//! This is no parser. A character wrongly marked can still be matched, so every doubt is decided for marking.

use super::source::{Role, Unit};

/// `[x]`, `[12]` and `[^3]` become a check box or a badge. Longer brackets hold a link's text.
const BADGE_UNITS: usize = 4;
/// The longest entity in common use, `&DoubleRightArrow;`.
const ENTITY_UNITS: usize = 18;
/// A citation holds a title or a file's name at most.
const CITATION_UNITS: usize = 120;
/// How the labels of fences begin that pages draw as pictures.
const DIAGRAMS: &[&str] = &[
    "mermaid", "plantuml", "puml", "graphviz", "dot", "d2", "svg", "vega", "chart", "echart", "plotly",
    "markmap", "diagram", "flow", "tikz", "math", "latex", "geojson",
];

#[derive(Clone, Copy, Default, PartialEq)]
enum Span {
    #[default]
    Prose,
    /// Left out up to this character, or the line's end.
    Hidden(char),
    Formula(char),
}

#[derive(Default)]
pub struct Lexer {
    span: Span,
    previous: char,
    /// How often `previous` came in a row.
    run: u32,
    fence: Option<char>,
    /// The formula may go on over several lines.
    display: bool,
    /// Parentheses open inside a link's address.
    depth: u32,
    line_start: usize,
    /// The line holds more than list, quote and fence marks.
    line_has_words: bool,
    digits_from: Option<usize>,
    bracket_from: Option<usize>,
    entity_from: Option<usize>,
    /// Where the open fence's label begins, until its line has ended.
    label_from: Option<usize>,
    in_diagram: bool,
    /// The last character that may open a citation.
    citation_from: Option<usize>,
}

impl Lexer {
    /// Takes the next character, whose unit is the last of `units` unless it is white space.
    pub fn take(&mut self, c: char, units: &mut [Unit]) {
        self.run = if c == self.previous { self.run.saturating_add(1) } else { 1 };
        if c == '\n' {
            if let Some(label) = self.label_from.take().and_then(|from| units.get(from..)) {
                let label: String = label.iter().map(|unit| unit.char.to_ascii_lowercase()).collect();
                self.in_diagram = DIAGRAMS.iter().any(|diagram| label.starts_with(diagram));
            }
            self.end_line(units.len());
        } else if c.is_whitespace() {
            (self.digits_from, self.entity_from) = (None, None);
        } else if let Some(at) = units.len().checked_sub(1) {
            units[at].is_drawn = self.in_diagram && self.fence.is_some();
            self.citation(c, at, units);
            match self.span {
                Span::Prose => self.prose(c, at, units),
                Span::Hidden(closer) => self.hidden(c, closer, at, units),
                Span::Formula(closer) => self.formula(c, closer, &mut units[at]),
            }
        }
        self.previous = c;
    }

    fn end_line(&mut self, at: usize) {
        let formula_goes_on = self.display && self.run == 1 && matches!(self.span, Span::Formula(_));
        if !formula_goes_on {
            self.span = Span::Prose;
        }
        (self.line_start, self.line_has_words) = (at, false);
        (self.digits_from, self.bracket_from, self.entity_from, self.citation_from) =
            (None, None, None, None);
    }

    /// Citations come in brackets or braces, between tags, or between characters of the private use area.
    fn citation(&mut self, c: char, at: usize, units: &mut [Unit]) {
        let is_private = matches!(c, '\u{e000}'..='\u{f8ff}');
        if is_private || matches!((self.previous, c), (_, ']' | '〕' | '⟧') | ('}', '}') | ('<', '/')) {
            let from = self.citation_from.filter(|from| at < from + CITATION_UNITS && self.fence.is_none());
            units[from.unwrap_or(at)..=at].iter_mut().for_each(|unit| unit.is_drawn = true);
        }
        if is_private || matches!((self.previous, c), (_, '[' | '〔' | '⟦' | '>') | ('{', '{')) {
            self.citation_from = Some(at);
        }
    }

    fn prose(&mut self, c: char, at: usize, units: &mut [Unit]) {
        if matches!(c, '`' | '~') && self.run == 3 && !self.line_has_words {
            match self.fence {
                None => {
                    (self.fence, self.span, self.label_from) = (Some(c), Span::Hidden('\n'), Some(at + 1))
                }
                Some(opener) if opener == c => self.fence = None,
                Some(_) => {}
            }
        } else if self.fence.is_none() {
            self.inline(c, at, units);
        }
        self.line_has_words |= units[at].role == Role::Text && self.digits_from.is_none();
    }

    fn inline(&mut self, c: char, at: usize, units: &mut [Unit]) {
        let digits_from = self.digits_from.take();
        match (self.previous, c) {
            (_, '0'..='9') if !self.line_has_words => self.digits_from = digits_from.or(Some(at)),
            ('0'..='9', '.' | ')') => hide(units, digits_from, at),
            ('\\', '(') => (self.span, self.display) = (Span::Formula(')'), false),
            ('\\', '[') => (self.span, self.display) = (Span::Formula(']'), true),
            ('\\' | '$', '$') => {}
            (_, '$') => (self.span, self.display) = (Span::Formula('$'), false),
            (']', '(') => (self.span, self.depth) = (Span::Hidden(')'), 0),
            ('!' | ']', '[') => self.span = Span::Hidden(']'),
            (']', ':') if self.bracket_from == Some(self.line_start) => {
                hide(units, self.bracket_from, at);
                self.span = Span::Hidden('\n');
            }
            (_, '【') => self.span = Span::Hidden('】'),
            (_, '[') => self.bracket_from = Some(at),
            (_, ']') => {
                hide(units, self.bracket_from.map(|from| from + 1).filter(|from| at < from + BADGE_UNITS), at)
            }
            (_, '&') => self.entity_from = Some(at),
            (_, ';') => {
                let name = self.entity_from.take().map(|from| from + 1);
                hide(units, name.filter(|from| at < from + ENTITY_UNITS), at);
            }
            ('<', 'a'..='z' | 'A'..='Z' | '/' | '!') => {
                self.span = Span::Hidden('>');
                units[at].role = Role::HiddenStart;
            }
            _ => {}
        }
    }

    fn hidden(&mut self, c: char, closer: char, at: usize, units: &mut [Unit]) {
        if c == closer && self.depth == 0 {
            self.span = Span::Prose;
            return;
        }
        match (closer, c) {
            (')', '(') => self.depth = self.depth.saturating_add(1),
            (')', ')') => self.depth -= 1,
            _ => self.depth *= u32::from(closer == ')'),
        }
        let goes_on = at > self.line_start && matches!(units[at - 1].role, Role::HiddenStart | Role::Hidden);
        units[at].role = if goes_on { Role::Hidden } else { Role::HiddenStart };
    }

    fn formula(&mut self, c: char, closer: char, unit: &mut Unit) {
        if c == '$' && self.run == 2 {
            self.display = true;
        } else if c == closer && (closer == '$') != (self.previous == '\\') {
            self.span = Span::Prose;
        } else {
            unit.role = Role::Formula;
        }
    }
}

pub fn hide(units: &mut [Unit], from: Option<usize>, to: usize) {
    let span = from.and_then(|from| units.get_mut(from..to)).unwrap_or_default();
    for (index, unit) in span.iter_mut().enumerate() {
        unit.role = if index == 0 { Role::HiddenStart } else { Role::Hidden };
    }
}
