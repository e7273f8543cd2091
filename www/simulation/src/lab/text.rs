//! Each workload's Markdown, in exactly as many tokens as were asked for.
//!
//! An answer opens and ends with plain text, and leaves no Markdown unclosed.

use super::order::{Order, Workload};
use super::words::Words;
use crate::tokens;

pub fn write(order: &Order) -> Vec<String> {
    let mut text = Text {
        tokens: Vec::new(),
        length: order.settings.tokens as usize,
        words: Words::new(order.wording),
        is_cjk: order.workload == Workload::Cjk,
    };
    text.plain_sentence("");
    let last_break = match order.workload {
        Workload::Code => text.repeat("\n\n```js\n", function, "```"),
        Workload::Table => text.repeat(TABLE_HEAD, row, ""),
        Workload::Formulas => text.repeat("", formula, ""),
        Workload::Mixed => text.repeat("", section, ""),
        Workload::Cjk => text.repeat("", cjk_paragraph, ""),
        Workload::Unbroken => " ",
        _ => text.repeat("", paragraph, ""),
    };
    text.plain_sentence(last_break);
    while text.room() > 0 {
        text.plain_sentence(if text.is_cjk { "" } else { " " });
    }
    text.tokens
}

struct Text {
    tokens: Vec<String>,
    length: usize,
    words: Words,
    is_cjk: bool,
}

impl Text {
    /// Kept for the plain text at the end.
    const LAST_TOKENS: usize = 4;

    fn room(&self) -> usize {
        self.length - self.tokens.len()
    }

    /// It is cut short if there is no room for it all.
    fn plain_sentence(&mut self, before: &str) {
        let sentence = if self.is_cjk { self.words.cjk_sentence() } else { self.words.sentence("") };
        let mut tokens = tokens::owned(&(before.to_owned() + &sentence));
        if tokens.len() > self.room() {
            let full_stop = tokens.pop().filter(|_| self.room() > 1);
            tokens.truncate(self.room() - usize::from(full_stop.is_some()));
            tokens.extend(full_stop);
        }
        self.tokens.extend(tokens);
    }

    /// Adds as many whole units as fit between `opening` and `closing`, and gives the break to follow them.
    fn repeat(
        &mut self,
        opening: &str,
        unit: fn(&mut Words, usize) -> String,
        closing: &str,
    ) -> &'static str {
        let (opening, closing) = (tokens::owned(opening), tokens::owned(closing));
        let room = self.room().saturating_sub(opening.len() + closing.len() + Self::LAST_TOKENS);
        let mut body = Vec::new();
        for number in 1.. {
            let next = tokens::owned(&unit(&mut self.words, number));
            if body.len() + next.len() > room {
                break;
            }
            body.extend(next);
        }
        if body.is_empty() {
            return " ";
        }
        self.tokens.extend([opening, body, closing].into_iter().flatten());
        "\n\n"
    }
}

fn paragraph(words: &mut Words, _: usize) -> String {
    format!("\n\n{} {} {}", words.sentence(""), words.sentence("**"), words.sentence(""))
}

fn cjk_paragraph(words: &mut Words, _: usize) -> String {
    format!("\n\n{}{}{}", words.cjk_sentence(), words.cjk_sentence(), words.cjk_sentence())
}

fn function(words: &mut Words, number: usize) -> String {
    let (verb, noun, label, limit) = (words.verb(), words.noun(), words.thing(), words.number(900));
    format!(
        "function {verb}{number}({noun}) {{\n  const total = {noun}.length * {limit};\n  \
         return total > {number} ? '{label}' : null;\n}}\n"
    )
}

const TABLE_HEAD: &str = "\n\n| No. | Name | Kind | Count |\n|---|---|---|--:|";

fn row(words: &mut Words, number: usize) -> String {
    format!("\n| {number} | {} | {} | {} |", words.thing(), words.noun(), words.number(10_000))
}

/// `$$` on lines of their own is the one spelling that all the usual renderers take by default.
fn formula(words: &mut Words, number: usize) -> String {
    let (sentence, power, terms) = (words.sentence(""), words.number(7) + 2, words.number(90) + 10);
    format!(
        "\n\n{sentence}\n\n$$\ns_{{{number}}} = \\sum_{{k=1}}^{{{terms}}} \\frac{{x^{power}}}{{\\sqrt{{k + {number}}}}}\n$$"
    )
}

/// A heading with a list, then a table, then code, and so on in turn.
fn section(words: &mut Words, number: usize) -> String {
    match number % 3 {
        1 => {
            let (title, first, second) = (words.thing(), words.sentence("**"), words.sentence("`"));
            format!("\n\n## The {title}\n\n- {first}\n- {second}\n- {}", words.sentence("*"))
        }
        2 => format!("{TABLE_HEAD}{}{}", row(words, 1), row(words, 2)),
        _ => format!("\n\n```js\n{}```", function(words, number)),
    }
}
