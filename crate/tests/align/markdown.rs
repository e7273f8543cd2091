//! Random Markdown, and pulldown-cmark's rendering of it with the extras that chat pages add.

use crate::document::{Tree, element, text};
use fastrand::Rng;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

const VOCABULARIES: [&[&str]; 5] = [
    &[
        "the", "a", "stream", "token", "is", "Code", "frame", "42", "it's", "reader", "of", "slow", "https",
        "e.g.", "I",
    ],
    &["ha"],
    &["最初の", "文字が", "画面に", "出る", "まで、", "東京", "です。"],
    &["مرحبا", "بالعالم", "النص", "يظهر", "على", "الشاشة"],
    &["🎉", "👩‍👩‍👧", "❤️", "🚀", "🇯🇵", "👍🏽"],
];

pub struct Writer {
    pub rng: Rng,
    words: &'static [&'static str],
}

impl Writer {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let words = VOCABULARIES[rng.usize(..2 * VOCABULARIES.len()).saturating_sub(VOCABULARIES.len())];
        Self { rng, words }
    }

    fn several(
        &mut self,
        most: usize,
        between: &str,
        mut write: impl FnMut(&mut Self, usize) -> String,
    ) -> String {
        (0..self.rng.usize(1..=most)).map(|index| write(self, index)).collect::<Vec<_>>().join(between)
    }

    fn words(&mut self) -> String {
        self.several(5, " ", |this, _| this.words[this.rng.usize(..this.words.len())].into())
    }

    fn line(&mut self) -> String {
        self.several(4, " ", |this, _| {
            let words = this.words();
            match this.rng.u8(..16) {
                0 => format!("**{words}**"),
                1 => format!("_{words}_"),
                2 => format!("`{words}`"),
                3 => format!("~~{words}~~"),
                4 => format!("[{words}](https://example.com/a_(b)?the=frame \"a title\")"),
                5 => format!("![a chart](chart.png) {words}"),
                6 => format!("{words} &amp; <b>{words}</b>"),
                7 => format!("$x^2 + \\alpha$ {words}"),
                8 => format!("\"{words}\", 1 < 2 \\* 3."),
                9 => format!("<https://example.com/x> {words}"),
                _ => words,
            }
        })
    }

    fn block(&mut self) -> String {
        match self.rng.u8(..11) {
            0 => format!("## {}", self.line()),
            1 => self.several(4, "\n", |this, _| format!("- {}", this.line())),
            2 => self.several(4, "\n", |this, index| format!("{}. {}", index + 9, this.line())),
            3 => self.several(3, "\n", |this, _| format!("- [x] {}", this.line())),
            4 => format!("> {}", self.line()),
            5 => format!(
                "```python\n{}\n```",
                self.several(4, "\n", |this, _| format!("  {}(a[0] < $b)", this.words()))
            ),
            6 => {
                let rows = self.several(3, "\n", |this, _| format!("| {} | {} |", this.words(), this.line()));
                format!("| {} | {} |\n|---|:-:|\n{rows}", self.words(), self.words())
            }
            7 => format!("{}\n\n---", self.line()),
            _ => self.several(3, "\n", |this, _| this.line()),
        }
    }

    pub fn answer(&mut self, most_blocks: usize) -> String {
        self.several(most_blocks, "\n\n", |this, _| this.block())
    }

    pub fn cut<'a>(&mut self, mut text: &'a str) -> Vec<&'a str> {
        let (most, mut pieces) = ([1, 4, 12, 60, 4000][self.rng.usize(..5)], Vec::new());
        while !text.is_empty() {
            let end = text.char_indices().nth(self.rng.usize(1..=most)).map_or(text.len(), |(at, _)| at);
            pieces.push(&text[..end]);
            text = &text[end..];
        }
        pieces
    }
}

/// With `spans`, each word is an element of its own, as on a page that fades words in.
pub fn render(markdown: &str, spans: bool) -> Vec<Tree> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_MATH;
    let mut open = vec![("root", Vec::new())];
    for event in Parser::new_ext(markdown, options) {
        let children = &mut open.last_mut().unwrap().1;
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                open.push((
                    "pre",
                    vec![element(
                        "header",
                        [element("i", [text(&language)]), element("button", [text("Copy")])],
                    )],
                ));
            }
            Event::Start(Tag::Image { .. }) => open.push(("img", Vec::new())),
            Event::Start(Tag::Paragraph) => open.push(("p", Vec::new())),
            Event::Start(_) => open.push(("other", Vec::new())),
            Event::End(_) => {
                let (name, children) = open.pop().unwrap();
                open.last_mut()
                    .unwrap()
                    .1
                    .push(Tree::Element(name, if name == "img" { Vec::new() } else { children }));
            }
            Event::Text(words) if spans => {
                children.extend(words.split_inclusive(' ').map(|word| element("span", [text(word)])));
            }
            Event::Text(words) => match children.last_mut() {
                Some(Tree::Text(before)) => before.push_str(&words),
                _ => children.push(text(&words)),
            },
            Event::Code(code) | Event::InlineMath(code) => children.push(element("code", [text(&code)])),
            Event::SoftBreak => children.push(text("\n")),
            _ => children.push(element("hr", [])),
        }
    }
    open.pop().unwrap().1
}
