//! The new text of a page with the elements around it, and the blocks that it forms.

use super::{Seen, is_letter};
use crate::capture::Element;

/// What Markdown renders to. Any other element that is a block holds a text of its own.
const PROSE_TAGS: &str =
    "p li ul ol pre code span blockquote table thead tbody tr td th dl dt dd h1 h2 h3 h4 h5 h6";

/// The tree, in document order. It holds only text that came since the ledger began, and its ancestors.
#[derive(Clone, Debug)]
pub enum Part {
    Open(Element),
    /// With the moments of its letters, as far as they have been visible.
    Text(String, Vec<Seen>),
    Close,
}

/// What an element is for, by its standard tag or role. The later ones are less likely to hold an answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    #[default]
    Content,
    /// The user can type in it.
    Editor,
    /// Navigation, a status line, a folded section.
    Aside,
    /// How a page announces an error.
    Alert,
    Control,
}

fn is_one_of(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

impl Purpose {
    pub fn of(element: &Element) -> Self {
        let is = |tags, roles| is_one_of(tags, &element.tag) || is_one_of(roles, &element.role);
        match () {
            // A whole chat may be in a side panel or a dialog.
            () if element.holds_box => Self::Content,
            () if is("button summary option label", "button menuitem tab option tooltip") => Self::Control,
            () if is_one_of("alert alertdialog", &element.role) => Self::Alert,
            () if element.is_landmark() || is("details dialog time", "status progressbar timer dialog") => {
                Self::Aside
            }
            () if element.is_editable => Self::Editor,
            () => Self::Content,
        }
    }

    pub fn is_aside(self) -> bool {
        self >= Self::Aside
    }
}

#[derive(Clone, Copy)]
pub struct Letter {
    pub char: char,
    pub seen: Seen,
    /// Where it stands in the text, in bytes.
    pub offset: usize,
    /// The element around it has another tag or class than that around the block's first letter.
    pub is_styled_apart: bool,
}

/// A paragraph, a heading, a cell.
#[derive(Clone, Default)]
pub struct Block {
    pub text: String,
    pub letters: Vec<Letter>,
    pub tag: String,
    pub purpose: Purpose,
    /// The element that it is, and that one's parent, by their places in the outline.
    pub element: usize,
    pub parent: usize,
    /// The nearest element that is not prose, and then that one's ancestors.
    pub containers: Vec<usize>,
    /// The container's ancestors' tags and its own class, by which a later answer's is recognised.
    pub look: String,
    /// It goes on from text that was there before, in the same line.
    pub continues_old: bool,
    /// It was cut from the block before it, at a question.
    pub begins_turn: bool,
    /// Where such text stood, while no new letter has followed it.
    old_at: Option<usize>,
}

impl Element {
    /// It is one of the parts around a page's main content.
    pub fn is_landmark(&self) -> bool {
        let is_named = is_one_of("nav aside header footer", &self.tag)
            || is_one_of("navigation complementary banner", &self.role);
        is_named && !self.holds_box
    }

    fn is_prose(&self) -> bool {
        // A renderer gives an id only to a heading.
        self.is_inline || is_one_of(PROSE_TAGS, &self.tag) && (!self.has_id || self.tag.starts_with('h'))
    }
}

pub fn blocks(outline: &[Part]) -> Vec<Block> {
    let (mut blocks, mut path) = (Vec::<Block>::new(), Vec::<(usize, &Element)>::new());
    let mut first_style = None;
    for (index, part) in outline.iter().enumerate() {
        match part {
            Part::Open(element) => path.push((index, element)),
            Part::Close => drop(path.pop()),
            Part::Text(..) if path.iter().any(|step| Purpose::of(step.1) == Purpose::Control) => {}
            Part::Text(text, seen) => {
                let Some(depth) = path.iter().rposition(|step| !step.1.is_inline) else { continue };
                if blocks.last().is_none_or(|block| block.element != path[depth].0) {
                    blocks.push(Block::at(&path, depth));
                }
                let (Some(block), Some((_, around))) = (blocks.last_mut(), path.last()) else { continue };
                let style = Some((&around.tag, &around.class));
                if block.letters.is_empty() {
                    first_style = style;
                }
                block.push(text, seen, style != first_style);
            }
        }
    }
    blocks.retain(|block| !block.letters.is_empty());
    blocks
}

impl Block {
    fn at(path: &[(usize, &Element)], depth: usize) -> Self {
        let outer = &path[..=path.iter().rposition(|step| !step.1.is_prose()).unwrap_or(0)];
        let mut look: String = outer.iter().map(|step| step.1.tag.as_str()).collect();
        look.extend(outer.last().map(|step| step.1.class.as_str()));
        Self {
            tag: path[depth].1.tag.clone(),
            purpose: path.iter().map(|step| Purpose::of(step.1)).max().unwrap_or_default(),
            element: path[depth].0,
            parent: path[depth.saturating_sub(1)].0,
            containers: outer.iter().rev().map(|step| step.0).collect(),
            look,
            ..Self::default()
        }
    }

    fn push(&mut self, text: &str, seen: &[Seen], is_styled_apart: bool) {
        let mut seen = seen.iter();
        let before = self.text.len();
        for char in text.chars() {
            if is_letter(char) {
                let Some(&seen) = seen.next() else { break };
                if seen.at == Seen::OLD.at {
                    self.text.truncate(before);
                    self.letters.retain(|letter| letter.offset < before);
                    self.old_at = Some(before);
                    continue;
                }
                if let Some(before) = self.old_at.take() {
                    // A transcript in one node has a label or a line break before each answer.
                    let label = self.text[before..].rfind([':', '>', '\n']);
                    self.continues_old |= label.is_none();
                    self.text.drain(before..before + label.map_or(0, |at| at + 1));
                }
                self.letters.push(Letter { char, seen, offset: self.text.len(), is_styled_apart });
            }
            self.text.push(char);
        }
    }

    pub fn first_at(&self) -> f64 {
        self.letters.first().map_or(0.0, |letter| letter.seen.at)
    }

    pub fn last_at(&self) -> f64 {
        self.letters.iter().map(|letter| letter.seen.at).fold(0.0, f64::max)
    }

    pub fn is_heading(&self) -> bool {
        is_one_of("h1 h2 h3 h4 h5 h6", &self.tag)
    }

    /// In how many frames it grew.
    pub fn steps(&self) -> usize {
        self.letters.chunk_by(|a, b| a.seen.at == b.seen.at).count()
    }

    /// Drops the text before this byte.
    pub fn cut_before(&mut self, offset: usize) {
        self.text.drain(..offset);
        self.letters.retain(|letter| letter.offset >= offset);
        self.letters.iter_mut().for_each(|letter| letter.offset -= offset);
    }
}
