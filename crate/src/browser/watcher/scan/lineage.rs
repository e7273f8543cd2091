//! Tells a text that was never on screen from one that was there before the submit. Neither has been read: the first came
//! and went within one frame, or was put into an element that had just been removed.

use super::super::sys::{Mutation, Node};
use js_sys::{Map, WeakSet};
use wasm_bindgen::JsCast;

/// Nodes that were moved into each other could make a loop.
const DEEPEST: usize = 256;

/// A frame's mutations are read when all have happened, so the tree no longer says where a node was.
#[derive(Default)]
pub struct Lineage {
    /// Nodes that were added since the submit, and not merely moved.
    new: WeakSet,
    /// Of the nodes that were removed in this frame.
    first_parents: Map,
}

impl Lineage {
    pub fn follow(&mut self, mutations: &[Mutation]) {
        let is_unmoved = |node: &Node| !self.first_parents.has(node);
        for mutation in mutations.iter().filter(|mutation| mutation.old_value().is_none()) {
            for node in mutation.removed_nodes().iter().filter(is_unmoved) {
                self.first_parents.set(&node, &mutation.target());
            }
            for node in mutation.added_nodes().iter().filter(is_unmoved) {
                self.new.add(node.unchecked_ref());
            }
        }
    }

    pub fn end_frame(&mut self) {
        self.first_parents.clear();
    }

    pub fn is_new(&self, node: &Node) -> bool {
        let parent = |node: &Node| match self.first_parents.get(node) {
            parent if parent.is_undefined() => node.parent_or_host(),
            parent => Some(parent.unchecked_into()),
        };
        std::iter::successors(Some(node.clone()), parent)
            .take(DEEPEST)
            .any(|node| self.new.has(node.unchecked_ref()))
    }
}
