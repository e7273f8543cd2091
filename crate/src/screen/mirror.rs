//! A copy of the part of the page that has changed since the watching began, kept up to date from its frames.

use super::IDLE_FRAME_MS;
use super::align::{Kind, Page};
use super::discovery::Purpose;
use crate::capture::{Added, Change, Element, Frame, Look, NodeId, Place, Sight};
use std::collections::BTreeSet;
use std::iter::successors;

pub const DOCUMENT: NodeId = 0;
/// Chromium's HTML parser nests no deeper than this either.
const MAX_DEPTH: usize = 512;

#[derive(Default)]
pub struct Node {
    parent: Option<NodeId>,
    first: Option<NodeId>,
    previous: Option<NodeId>,
    next: Option<NodeId>,
    depth: usize,
    is_removed: bool,
    pub element: Option<Element>,
    /// In UTF-16, as the page counts it.
    pub text: Option<Vec<u16>>,
    pub continues: Option<String>,
    pub look: Look,
}

/// What the last frame did to the page's texts, each list in the order of the page's report.
#[derive(Default)]
pub struct Difference {
    /// The texts that were changed or removed, as they read before. Those that the mirror never had are the document's.
    pub went: Vec<(NodeId, String)>,
    /// The texts that were changed or added.
    pub came: Vec<NodeId>,
    /// The texts that look otherwise than before.
    pub looked: Vec<NodeId>,
    removed: Vec<NodeId>,
}

pub struct Mirror {
    /// By id. The page numbers its nodes in the order in which it adds them.
    nodes: Vec<Option<Box<Node>>>,
    /// What `answerRoot` names, if that option is set.
    roots: Option<Vec<NodeId>>,
    pub difference: Difference,
}

impl Mirror {
    pub fn new(has_roots: bool) -> Self {
        let nodes = vec![Some(Box::default())];
        Self { nodes, roots: has_roots.then(Vec::new), difference: Difference::default() }
    }

    pub fn apply(&mut self, frame: Frame) {
        // A removed node is kept for one frame, so that it can still say what it said.
        for id in std::mem::take(&mut self.difference).removed {
            self.nodes[id as usize] = None;
        }
        self.difference.went.extend(frame.gone.into_iter().flatten().map(|text| (DOCUMENT, text)));
        let mut touched = BTreeSet::new();
        for change in frame.changes {
            match change {
                Change::Add(added) => self.add(*added),
                Change::Remove(id) => self.remove(id, &mut touched),
                Change::Splice(id, kept, text) => self.splice(id, kept as usize, &text, &mut touched),
                Change::Restyle(id, element) => self.update(Some(id), |node| node.element = Some(*element)),
            }
        }
        for (id, look) in frame.looks.into_iter().flatten() {
            self.update(Some(id), |node| node.look = look);
            self.difference.looked.push(id);
        }
        let mut came = std::mem::take(&mut self.difference.came);
        came.retain(|id| self.is_attached(id));
        self.difference.came = came;
        if let Some((roots, named)) = self.roots.as_mut().zip(frame.roots) {
            *roots = named;
        }
    }

    fn update(&mut self, id: Option<NodeId>, change: impl FnOnce(&mut Node)) {
        id.and_then(|id| self.node_mut(id)).map(change);
    }

    fn add(&mut self, Added { id, parent, after, element, is_text, continues }: Added) {
        if id as usize != self.nodes.len() {
            return;
        }
        self.nodes.push(None);
        let outer = self.node(parent).filter(|outer| !outer.is_removed && outer.depth < MAX_DEPTH);
        let Some(outer) = outer else { return };
        let previous = after.filter(|after| self.parent(after) == Some(parent) && self.is_attached(after));
        let next = previous.map_or(outer.first, |previous| self.next_sibling(&previous));
        let (depth, text) = (outer.depth + 1, is_text.map(|_| Vec::new()));
        let node =
            Node { parent: Some(parent), previous, next, depth, element, text, continues, ..Node::default() };
        self.nodes[id as usize] = Some(node.into());
        self.link(parent, previous, Some(id));
        self.update(next, |next| next.previous = Some(id));
    }

    fn link(&mut self, parent: NodeId, previous: Option<NodeId>, next: Option<NodeId>) {
        match previous {
            Some(_) => self.update(previous, |previous| previous.next = next),
            None => self.update(Some(parent), |parent| parent.first = next),
        }
    }

    fn remove(&mut self, id: NodeId, touched: &mut BTreeSet<NodeId>) {
        let Some(&Node { parent: Some(parent), previous, next, is_removed: false, .. }) = self.node(id)
        else {
            return;
        };
        for inner in self.subtree(id) {
            self.note_went(inner, touched);
            self.update(Some(inner), |node| node.is_removed = true);
            self.difference.removed.push(inner);
        }
        self.link(parent, previous, next);
        self.update(next, |next| next.previous = previous);
    }

    /// True the first time in a frame that a text is touched.
    fn note_went(&mut self, id: NodeId, touched: &mut BTreeSet<NodeId>) -> bool {
        let is_first = self.kind(&id) == Kind::Text && touched.insert(id);
        if is_first && self.length(&id) > 0 {
            self.difference.went.push((id, self.text(id)));
        }
        is_first
    }

    fn splice(&mut self, id: NodeId, kept: usize, more: &str, touched: &mut BTreeSet<NodeId>) {
        if self.note_went(id, touched) {
            self.difference.came.push(id);
        }
        let Some(Node { text: Some(text), look, .. }) = self.node_mut(id) else { return };
        text.truncate(kept);
        text.extend(more.encode_utf16());
        if kept == 0 {
            *look = Look::default();
        }
    }

    pub fn node(&self, id: NodeId) -> Option<&Node> {
        self.nodes.get(id as usize)?.as_deref()
    }

    fn node_mut(&mut self, id: NodeId) -> Option<&mut Node> {
        self.nodes.get_mut(id as usize)?.as_deref_mut()
    }

    pub fn text(&self, id: NodeId) -> String {
        self.read(&id, 0, u32::MAX)
    }

    pub fn look(&self, id: NodeId) -> Look {
        self.node(id).map(|node| node.look).unwrap_or_default()
    }

    pub fn element(&self, id: NodeId) -> Option<&Element> {
        self.node(id)?.element.as_ref()
    }

    pub fn previous_sibling(&self, id: NodeId) -> Option<NodeId> {
        self.node(id)?.previous
    }

    pub fn children(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        successors(self.node(id).and_then(|node| node.first), |child| self.next_sibling(child))
    }

    /// The node, and then its ancestors.
    pub fn path(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        successors(Some(id), |id| self.parent(id))
    }

    pub fn elements_around(&self, id: NodeId) -> impl Iterator<Item = &Element> {
        self.path(id).filter_map(|id| self.element(id))
    }

    /// The least answer-like purpose of the elements around a node.
    pub fn purpose(&self, id: NodeId) -> Purpose {
        self.elements_around(id).map(Purpose::of).max().unwrap_or_default()
    }

    /// The node and all that is in it, in document order.
    pub fn subtree(&self, id: NodeId) -> Vec<NodeId> {
        let (mut all, mut stack) = (Vec::new(), vec![id]);
        while let Some(id) = stack.pop() {
            all.push(id);
            let from = stack.len();
            stack.extend(self.children(id));
            stack[from..].reverse();
        }
        all
    }

    pub fn precedes(&self, a: NodeId, b: NodeId) -> bool {
        let position = |id| {
            let indices: Vec<u32> = self.path(id).map(|id| self.index(&id)).collect();
            indices.into_iter().rev().collect::<Vec<_>>()
        };
        self.is_attached(&a) && self.is_attached(&b) && position(a) < position(b)
    }

    /// The newest of the elements that `answerRoot` names.
    pub fn newest_root(&self) -> Option<NodeId> {
        self.roots.as_ref()?.last().copied()
    }
}

impl Page for Mirror {
    type Node = NodeId;

    fn kind(&self, id: &NodeId) -> Kind {
        match self.node(*id) {
            Some(Node { text: Some(_), .. }) => Kind::Text,
            Some(_) => Kind::Branch,
            None => Kind::Ignored,
        }
    }

    fn parent(&self, id: &NodeId) -> Option<NodeId> {
        self.node(*id)?.parent
    }

    fn child(&self, id: &NodeId, index: u32) -> Option<NodeId> {
        self.children(*id).nth(index as usize)
    }

    fn next_sibling(&self, id: &NodeId) -> Option<NodeId> {
        self.node(*id)?.next
    }

    fn index(&self, id: &NodeId) -> u32 {
        successors(self.previous_sibling(*id), |id| self.previous_sibling(*id)).count() as u32
    }

    fn is_attached(&self, id: &NodeId) -> bool {
        self.node(*id).is_some_and(|node| !node.is_removed)
    }

    fn length(&self, id: &NodeId) -> u32 {
        self.node(*id).and_then(|node| node.text.as_ref()).map_or(0, |text| text.len() as u32)
    }

    fn read(&self, id: &NodeId, from: u32, count: u32) -> String {
        let text =
            self.node(*id).and_then(|node| node.text.as_ref()?.get(from as usize..)).unwrap_or_default();
        String::from_utf16_lossy(&text[..text.len().min(count as usize)])
    }

    fn sight(&self, id: &NodeId, end: u32) -> Sight {
        match self.look(*id) {
            Look { up_to: Some(shown), .. } if end > shown => Sight::Faint,
            look => look.sight,
        }
    }

    fn in_view(&self, (first, _): (&NodeId, u32), (last, _): (&NodeId, u32)) -> bool {
        let places = [first, last].map(|id| self.look(*id).place);
        places.contains(&Some(Place::InView)) || places == [Some(Place::Above), Some(Place::Below)]
    }

    fn fades_in(&self, id: &NodeId) -> Option<f64> {
        // An animation begins with a frame and moves on only with the next, so its text is readable at a whole frame.
        self.look(*id).fades_in.map(|wait| (wait / IDLE_FRAME_MS).ceil() * IDLE_FRAME_MS)
    }

    fn new_texts(&self) -> Vec<NodeId> {
        self.difference.came.clone()
    }

    fn old_texts(&self) -> Vec<String> {
        self.difference.went.iter().map(|(_, text)| text.clone()).collect()
    }

    fn texts_in(&self, id: &NodeId) -> Vec<NodeId> {
        self.subtree(*id).into_iter().filter(|id| self.kind(id) == Kind::Text).collect()
    }

    fn may_hold_answer(&self, id: &NodeId) -> bool {
        self.roots.as_ref().is_none_or(|roots| self.path(*id).any(|id| roots.contains(&id)))
    }
}
