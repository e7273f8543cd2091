//! The document as alignment sees it. An open shadow root is its host's first child, and an iframe's document its only one.

use super::changes::Changes;
use super::root::Roots;
use super::shadows::Shadows;
use super::sight::Optics;
use super::sys::{self, DOCUMENT_NODE, ELEMENT, Node, SHADOW_ROOT, TEXT, Words};
use crate::align::{Kind, Page, Sight};
use js_sys::Set;
use std::cell::RefCell;

/// Changed nodes that are all looked at. Beyond them, only subtrees that hold an answer's first word are.
const SEARCH_ALL: u32 = 400;
/// The most nodes looked at in one search, from the end, where a new answer is.
const SEARCH_LIMIT: u32 = 1500;

pub struct Dom<'a> {
    pub words: &'a Words,
    pub optics: Optics<'a>,
    pub changes: &'a Changes,
    pub shadows: &'a RefCell<Shadows>,
    pub roots: &'a Roots,
}

impl Dom<'_> {
    /// The text nodes in some subtrees, last first, until `take` has enough. False if there were too many.
    pub fn each_text(&self, subtrees: &[Node], words: &[String], take: &mut dyn FnMut(Node) -> bool) -> bool {
        // Each with whether its earlier siblings are wanted too.
        let mut stack: Vec<(Node, bool)> = subtrees.iter().map(|node| (node.clone(), false)).collect();
        for visited in 0..SEARCH_LIMIT {
            let Some((node, with_siblings)) = stack.pop() else { return true };
            if with_siblings {
                stack.extend(node.previous_sibling().map(|sibling| (sibling, true)));
            }
            let holds_word =
                || node.text_content().is_none_or(|text| words.iter().any(|word| text.includes(word, 0)));
            match self.kind(&node) {
                Kind::Text if !take(node.clone()) => return true,
                Kind::Branch => {
                    let last = node.last_child();
                    let inner = || last.is_none().then(|| node.content_document())?;
                    if let Some(root) = node.shadow_root().or_else(inner) {
                        if root.is_connected() {
                            self.shadows.borrow_mut().add(&root);
                        }
                        stack.push((root, false));
                    }
                    if visited < SEARCH_ALL || holds_word() {
                        stack.extend(last.map(|child| (child, true)));
                    }
                }
                _ => {}
            }
        }
        false
    }

    /// The first text nodes of some subtrees, where a long answer that comes in one piece begins.
    fn first_texts(&self, subtrees: &[Node]) -> Vec<Node> {
        let mut stack: Vec<_> =
            subtrees.iter().take(SEARCH_ALL as usize).rev().map(|node| (node.clone(), false)).collect();
        let mut texts = Vec::new();
        for _ in 0..SEARCH_ALL {
            let Some((node, with_siblings)) = stack.pop() else { break };
            stack.extend(self.next_sibling(&node).filter(|_| with_siblings).map(|sibling| (sibling, true)));
            match self.kind(&node) {
                Kind::Text => texts.push(node),
                Kind::Branch => stack.extend(self.child(&node, 0).map(|child| (child, true))),
                Kind::Ignored => {}
            }
        }
        texts
    }

    fn texts(&self, subtrees: &[Node], words: &[String]) -> Vec<Node> {
        let (seen, mut texts) = (Set::default(), Vec::new());
        let is_all = self.each_text(subtrees, words, &mut |text| {
            if !seen.has(&text) {
                seen.add(&text);
                texts.push(text);
            }
            true
        });
        if !is_all {
            texts.extend(self.first_texts(subtrees).into_iter().rev().filter(|text| !seen.has(text)));
        }
        texts.reverse();
        texts
    }
}

impl Page for Dom<'_> {
    type Node = Node;

    fn kind(&self, node: &Node) -> Kind {
        match node.node_type() {
            TEXT => Kind::Text,
            ELEMENT if !node.matches(&self.words.ignored) => Kind::Branch,
            DOCUMENT_NODE | SHADOW_ROOT => Kind::Branch,
            _ => Kind::Ignored,
        }
    }

    fn parent(&self, node: &Node) -> Option<Node> {
        node.parent_or_host()
    }

    fn child(&self, node: &Node, index: u32) -> Option<Node> {
        match (node.shadow_root(), index) {
            (Some(root), 0) => Some(root),
            (None, 0) => node.first_child().or_else(|| node.content_document()),
            (root, _) => node.child_nodes().get(index - u32::from(root.is_some())),
        }
    }

    fn next_sibling(&self, node: &Node) -> Option<Node> {
        node.next_sibling()
            .or_else(|| (node.node_type() == SHADOW_ROOT).then(|| node.host()?.first_child())?)
    }

    fn index(&self, node: &Node) -> u32 {
        node.parent_node().map_or(0, |parent| {
            sys::index_of(&parent.child_nodes(), node).max(0) as u32
                + u32::from(parent.shadow_root().is_some())
        })
    }

    fn is_attached(&self, node: &Node) -> bool {
        node.is_connected()
    }

    fn length(&self, text: &Node) -> u32 {
        text.length()
    }

    fn read(&self, text: &Node, from: u32, count: u32) -> String {
        if count > 0 && (from == 0 || from < text.length()) {
            text.substring_data(from, count)
        } else {
            String::new()
        }
    }

    fn sight(&self, text: &Node, end: u32) -> Sight {
        self.optics.sight(text, end)
    }

    fn in_view(&self, first: (&Node, u32), last: (&Node, u32)) -> bool {
        self.optics.in_view(first, last)
    }

    fn fades_in(&self, text: &Node) -> Option<f64> {
        self.optics.fades_in(text)
    }

    fn new_texts(&self, words: &[String]) -> Vec<Node> {
        self.texts(&self.changes.new_nodes(), words)
    }

    fn old_texts(&self, words: &[String]) -> Vec<String> {
        let counts = |node: &Node| {
            let mut path = std::iter::successors(Some(node.clone()), Node::parent_or_host);
            self.roots.contain(node) && path.all(|node| self.kind(&node) != Kind::Ignored)
        };
        let (removed, mut texts) = self.changes.old_nodes_and_texts(&counts);
        texts.extend(self.texts(&removed, words).iter().map(|text| String::from(text.data())));
        texts
    }

    fn texts_in(&self, node: &Node, words: &[String]) -> Vec<Node> {
        self.texts(std::slice::from_ref(node), words)
    }

    fn may_hold_answer(&self, text: &Node) -> bool {
        self.roots.contain(text)
    }
}
