//! A small DOM. Elements take their behaviour from their names: `faint`, `absent`, `below` and `ignored`.

use std::cell::Cell;
use streamgauge::screen::align::{Kind, Page, Sight};

#[derive(Clone, Debug, PartialEq)]
pub enum Tree {
    Text(String),
    Element(&'static str, Vec<Tree>),
}

pub fn text(text: &str) -> Tree {
    Tree::Text(text.into())
}

pub fn element(name: &'static str, children: impl IntoIterator<Item = Tree>) -> Tree {
    Tree::Element(name, children.into_iter().collect())
}

pub fn p(content: &str) -> Tree {
    element("p", (!content.is_empty()).then(|| text(content)))
}

/// How a page gets from one tree to the next.
#[derive(Clone, Copy, Debug)]
pub enum Update {
    /// Keeps what it can, as React does.
    Patch,
    /// Makes everything from this depth on anew, as `innerHTML` does.
    Rebuild(usize),
}

#[derive(Default)]
struct Node {
    name: Option<&'static str>,
    data: Vec<u16>,
    parent: Option<usize>,
    index: usize,
    children: Vec<usize>,
}

pub struct Document {
    nodes: Vec<Node>,
    new_texts: Vec<usize>,
    old_texts: Vec<String>,
    /// Code units read and nodes visited.
    pub work: Cell<usize>,
}

impl Document {
    pub fn new() -> Self {
        let root = Node { name: Some("body"), ..Node::default() };
        Self { nodes: vec![root], new_texts: Vec::new(), old_texts: Vec::new(), work: Cell::new(0) }
    }

    pub fn show(&mut self, body: &[Tree], update: Update) {
        (self.new_texts, self.old_texts) = (Vec::new(), Vec::new());
        self.fill(0, body, update, 0);
    }

    fn fill(&mut self, parent: usize, trees: &[Tree], update: Update, depth: usize) {
        let keeps = !matches!(update, Update::Rebuild(from) if depth >= from);
        let mut old = std::mem::take(&mut self.nodes[parent].children).into_iter();
        for (index, tree) in trees.iter().enumerate() {
            let name = if let Tree::Element(name, _) = tree { Some(*name) } else { None };
            let node = match old.next() {
                Some(node) if keeps && self.nodes[node].name == name => node,
                other => {
                    other.into_iter().for_each(|node| self.remove(node));
                    self.nodes.push(Node { name, parent: Some(parent), index, ..Node::default() });
                    self.nodes.len() - 1
                }
            };
            self.nodes[parent].children.push(node);
            match tree {
                Tree::Element(_, children) => self.fill(node, children, update, depth + 1),
                Tree::Text(text) => self.set_text(node, text),
            }
        }
        old.for_each(|node| self.remove(node));
    }

    fn set_text(&mut self, node: usize, text: &str) {
        let before = std::mem::replace(&mut self.nodes[node].data, text.encode_utf16().collect());
        if before != self.nodes[node].data && !self.is_in(node, "ignored") {
            self.new_texts.push(node);
            self.old_texts.push(String::from_utf16_lossy(&before));
        }
    }

    fn remove(&mut self, node: usize) {
        let mut texts = self.texts_in(&node);
        texts.retain(|text| !self.is_in(*text, "ignored"));
        for text in texts {
            self.old_texts.push(String::from_utf16_lossy(&self.nodes[text].data));
        }
        self.nodes[node].parent = None;
    }

    fn path(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |node| self.nodes[*node].parent)
    }

    fn is_in(&self, node: usize, name: &str) -> bool {
        self.path(node).any(|node| self.nodes[node].name == Some(name))
    }
}

impl Page for Document {
    type Node = usize;

    fn kind(&self, node: &usize) -> Kind {
        self.work.set(self.work.get() + 1);
        match self.nodes[*node].name {
            None => Kind::Text,
            Some("ignored") => Kind::Ignored,
            Some(_) => Kind::Branch,
        }
    }

    fn parent(&self, node: &usize) -> Option<usize> {
        self.nodes[*node].parent
    }

    fn child(&self, node: &usize, index: u32) -> Option<usize> {
        self.nodes[*node].children.get(index as usize).copied()
    }

    fn next_sibling(&self, node: &usize) -> Option<usize> {
        self.child(&self.parent(node)?, self.index(node) + 1)
    }

    fn index(&self, node: &usize) -> u32 {
        self.nodes[*node].index as u32
    }

    fn is_attached(&self, node: &usize) -> bool {
        self.path(*node).last() == Some(0)
    }

    fn length(&self, text: &usize) -> u32 {
        self.nodes[*text].data.len() as u32
    }

    fn read(&self, text: &usize, from: u32, count: u32) -> String {
        let rest = self.nodes[*text].data.get(from as usize..).unwrap_or_default();
        let part = &rest[..rest.len().min(count as usize)];
        self.work.set(self.work.get() + part.len());
        String::from_utf16_lossy(part)
    }

    fn sight(&self, text: &usize, _end: u32) -> Sight {
        match (self.is_in(*text, "absent"), self.is_in(*text, "faint")) {
            (true, _) => Sight::Absent,
            (_, true) => Sight::Faint,
            _ => Sight::Visible,
        }
    }

    fn in_view(&self, first: (&usize, u32), _last: (&usize, u32)) -> bool {
        !self.is_in(*first.0, "below")
    }

    fn new_texts(&self) -> Vec<usize> {
        self.new_texts.clone()
    }

    fn old_texts(&self) -> Vec<String> {
        self.old_texts.clone()
    }

    fn texts_in(&self, node: &usize) -> Vec<usize> {
        match self.nodes[*node].name {
            None => vec![*node],
            Some(_) => self.nodes[*node].children.iter().flat_map(|child| self.texts_in(child)).collect(),
        }
    }

    fn may_hold_answer(&self, _text: &usize) -> bool {
        true
    }
}
