//! What alignment needs of a document, and places in it that outlive a rebuild.

pub use crate::capture::Sight;
use std::rc::Rc;

/// Chromium's HTML parser nests no deeper than this either.
const MAX_DEPTH: usize = 512;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Text,
    Branch,
    /// Nothing in it can be the answer.
    Ignored,
}

/// A document during one frame. Offsets count UTF-16 code units.
pub trait Page {
    type Node: Clone + PartialEq;

    fn kind(&self, node: &Self::Node) -> Kind;
    fn parent(&self, node: &Self::Node) -> Option<Self::Node>;
    fn child(&self, node: &Self::Node, index: u32) -> Option<Self::Node>;
    fn next_sibling(&self, node: &Self::Node) -> Option<Self::Node>;
    /// The number of its earlier siblings.
    fn index(&self, node: &Self::Node) -> u32;
    fn is_attached(&self, node: &Self::Node) -> bool;

    fn length(&self, text: &Self::Node) -> u32;
    /// Empty past the end. Half a surrogate pair is U+FFFD.
    fn read(&self, text: &Self::Node, from: u32, count: u32) -> String;
    /// Of the character that ends at this offset, wherever the page is scrolled to.
    fn sight(&self, text: &Self::Node, end: u32) -> Sight;
    /// Some of the text between two such characters is inside the viewport.
    fn in_view(&self, first: (&Self::Node, u32), last: (&Self::Node, u32)) -> bool;

    /// Milliseconds until a running animation makes this faint text visible, frame or no frame.
    fn fades_in(&self, _text: &Self::Node) -> Option<f64> {
        None
    }

    /// The text nodes that were added or changed since the last frame, in document order.
    fn new_texts(&self) -> Vec<Self::Node>;
    /// What the text nodes that were removed or changed since the last frame said then.
    fn old_texts(&self) -> Vec<String>;
    fn texts_in(&self, node: &Self::Node) -> Vec<Self::Node>;
    /// An answer may begin in this node.
    fn may_hold_answer(&self, text: &Self::Node) -> bool;
}

/// A node and its path from the root.
pub struct Place<N> {
    pub node: N,
    pub depth: usize,
    index: u32,
    pub parent: Option<Rc<Self>>,
}

impl<N: Clone + PartialEq> Place<N> {
    /// None inside an ignored element.
    pub fn of(page: &impl Page<Node = N>, node: &N) -> Option<Rc<Self>> {
        let path: Vec<N> =
            std::iter::successors(Some(node.clone()), |node| page.parent(node)).take(MAX_DEPTH + 1).collect();
        if path.len() > MAX_DEPTH || path.iter().any(|node| page.kind(node) == Kind::Ignored) {
            return None;
        }
        path.into_iter().rev().fold(None, |parent, node| Some(Self::new(page.index(&node), node, parent)))
    }

    fn new(index: u32, node: N, parent: Option<Rc<Self>>) -> Rc<Self> {
        Rc::new(Self { node, depth: parent.as_ref().map_or(0, |parent| parent.depth + 1), index, parent })
    }

    /// This place, or the node that has taken it.
    pub fn current(self: &Rc<Self>, page: &impl Page<Node = N>) -> Option<Rc<Self>> {
        if page.is_attached(&self.node) {
            return Some(self.clone());
        }
        let parent = self.parent.as_ref()?.current(page)?;
        Some(Self::new(self.index, page.child(&parent.node, self.index)?, Some(parent)))
    }

    pub fn ancestors(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(self.parent.as_deref(), |place| place.parent.as_deref())
    }

    /// The next place in document order.
    pub fn next(self: &Rc<Self>, page: &impl Page<Node = N>, enter: bool) -> Option<Rc<Self>> {
        if enter
            && self.depth < MAX_DEPTH
            && let Some(child) = page.child(&self.node, 0)
        {
            return Some(Self::new(0, child, Some(self.clone())));
        }
        let mut place = self;
        loop {
            if let Some(sibling) = page.next_sibling(&place.node) {
                return Some(Self::new(place.index + 1, sibling, place.parent.clone()));
            }
            place = place.parent.as_ref()?;
        }
    }
}
