//! Tells a node that came and went within one frame, and so was never on screen, from one that was there before.

use super::super::sys::{Mutation, Node};
use js_sys::{Map, Set};
use wasm_bindgen::JsCast;

/// Nodes that were moved into each other could make a loop.
const DEEPEST: usize = 256;

/// A frame's mutations are read when all have happened, so the tree no longer says where a node was.
#[derive(Default)]
pub struct Lineage {
    /// Nodes that were added, and not merely moved.
    new: Set,
    first_parents: Map,
}

impl Lineage {
    pub fn of(mutations: &[Mutation]) -> Self {
        let lineage = Self::default();
        let is_unmoved = |node: &Node| !lineage.first_parents.has(node);
        for mutation in mutations.iter().filter(|mutation| mutation.old_value().is_none()) {
            for node in mutation.removed_nodes().iter().filter(is_unmoved) {
                lineage.first_parents.set(&node, &mutation.target());
            }
            for node in mutation.added_nodes().iter().filter(is_unmoved) {
                lineage.new.add(&node);
            }
        }
        lineage
    }

    pub fn is_new(&self, node: &Node) -> bool {
        let parent = |node: &Node| match self.first_parents.get(node) {
            parent if parent.is_undefined() => node.parent_or_host(),
            parent => Some(parent.unchecked_into()),
        };
        std::iter::successors(Some(node.clone()), parent).take(DEEPEST).any(|node| self.new.has(&node))
    }
}
