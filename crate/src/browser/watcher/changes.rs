//! The page's mutations between two frames. They are kept as they come, and looked into only for a search.

use super::sys::{Mutation, Node};
use js_sys::{Array, Set};
use wasm_bindgen::JsCast;

/// Batches kept while no frame comes, as in a frame that is scrolled out of its page.
const MAX_BATCHES: usize = 4096;

#[derive(Default)]
pub struct Changes {
    batches: Vec<Array>,
    /// Shadow roots that were not observed until now, so that all in them is news.
    pub roots: Vec<Node>,
}

impl Changes {
    pub fn add(&mut self, records: Array) {
        if self.batches.len() < MAX_BATCHES {
            self.batches.push(records);
        }
    }

    fn mutations(&self) -> impl Iterator<Item = Mutation> {
        self.batches.iter().flat_map(Array::iter).map(JsCast::unchecked_into)
    }

    /// The subtrees that were added, and the text nodes that were changed.
    pub fn new_nodes(&self) -> Vec<Node> {
        let mut nodes = self.roots.clone();
        for mutation in self.mutations() {
            match mutation.old_value() {
                Some(_) => nodes.push(mutation.target()),
                None => nodes.extend(mutation.added_nodes().iter()),
            }
        }
        nodes.retain(Node::is_connected);
        nodes
    }

    /// Of what the last frame had where it `counts`: the subtrees that were removed, and what the changed text nodes said.
    pub fn old_nodes_and_texts(&self, counts: &dyn Fn(&Node) -> bool) -> (Vec<Node>, Vec<String>) {
        let (touched, mut nodes, mut texts) = (Set::default(), Vec::new(), Vec::new());
        let is_first_touch = |node: &Node| !touched.has(node) && touched.add(node).is_truthy();
        for mutation in self.mutations() {
            let target = mutation.target();
            let is_new = !counts(&target)
                || std::iter::successors(Some(target.clone()), Node::parent_or_host)
                    .any(|node| touched.has(&node));
            match mutation.old_value() {
                Some(text) if is_first_touch(&target) && !is_new => texts.push(text.into()),
                Some(_) => {}
                None => {
                    nodes.extend(
                        mutation.removed_nodes().iter().filter(|node| is_first_touch(node) && !is_new),
                    );
                    for node in mutation.added_nodes().iter() {
                        touched.add(&node);
                    }
                }
            }
        }
        (nodes, texts)
    }
}
