//! Turns mutations into the texts that went and came, for the ledger.

use super::super::shadows::Shadows;
use super::super::sys::{ELEMENT, Mutation, Node, SHADOW_ROOT, TEXT, Words};
use super::lineage::Lineage;
use crate::discovery::{Key, Ledger};
use js_sys::{Array, Set, WeakMap};
use std::collections::BTreeMap;
use wasm_bindgen::JsCast;

/// Nodes walked for one frame. A page that changes more has no sure moments.
const MOST_NODES: u32 = 20_000;
/// The newest elements with no content, which are asked in each frame whether they have a shadow root or a document.
const MOST_HOSTS: usize = 48;
/// The newest texts, which are asked whether they are still there if some may have gone unobserved.
const MOST_RECHECKED: usize = 256;

#[derive(Default)]
pub struct Texts {
    pub ledger: Ledger,
    keys: WeakMap,
    last_key: Key,
    nodes: BTreeMap<Key, Node>,
    hosts: Vec<Node>,
    lineage: Lineage,
}

/// One frame's changes.
struct Walk<'a> {
    words: &'a Words,
    shadows: &'a mut Shadows,
    /// Nodes that have been taken for added in this frame, and for gone.
    fresh: Set,
    gone: Set,
    went: Vec<(Key, String)>,
    came: Vec<Node>,
    walked: u32,
    /// A removed element has been refilled, perhaps unobserved, so it may no longer hold the text that went with it.
    has_met_unread: bool,
}

impl Texts {
    pub fn node(&self, key: Key) -> Option<&Node> {
        self.nodes.get(&key)
    }

    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.nodes.values()
    }

    pub fn key_of(&self, node: &Node) -> Option<Key> {
        self.keys.get(node.unchecked_ref()).as_f64().map(|key| key as Key)
    }

    /// Observes the iframes of a document or a shadow root that were there before the submit.
    pub fn enter_frames_of(&mut self, scope: &Node, words: &Words, shadows: &mut Shadows) {
        for frame in scope.query_selector_all(&words.frame).iter().flat_map(|list| list.iter()) {
            if let Some(document) = frame.inner_scope().filter(|document| shadows.add(document)) {
                self.enter_frames_of(&document, words, shadows);
            }
        }
    }

    pub fn take(&mut self, batches: &[Array], words: &Words, shadows: &mut Shadows, now: f64) {
        let is_new = |scope: &Node| !shadows.knows(scope);
        let late: Vec<Node> = self.hosts.iter().filter_map(Node::inner_scope).filter(is_new).collect();
        if late.is_empty() && batches.iter().all(|batch| batch.length() == 0) || self.ledger.has_lost_track()
        {
            return;
        }
        let (fresh, gone) = (Set::default(), Set::default());
        let mutations: Vec<Mutation> =
            batches.iter().flat_map(Array::iter).map(JsCast::unchecked_into).collect();
        self.lineage.follow(&mutations);
        let mut walk = Walk {
            words,
            shadows,
            fresh,
            gone,
            went: Vec::new(),
            came: Vec::new(),
            walked: 0,
            has_met_unread: false,
        };
        for mutation in &mutations {
            let target = mutation.target();
            if let Some(before) = mutation.old_value() {
                self.went(&mut walk, &target, Some(before.into()));
                if target.parent_node().is_some_and(|parent| is_read(&parent, words)) {
                    self.came(&mut walk, &target);
                }
            } else if is_read(&target, words) {
                mutation.removed_nodes().iter().for_each(|node| self.went(&mut walk, &node, None));
                mutation.added_nodes().iter().for_each(|node| self.came(&mut walk, &node));
            }
        }
        for scope in late.iter().filter(|scope| scope.is_connected()) {
            walk.shadows.add(scope);
            self.came(&mut walk, scope);
        }
        if walk.has_met_unread {
            let newest = self.nodes.values().skip(self.nodes.len().saturating_sub(MOST_RECHECKED));
            let lost: Vec<Node> = newest.filter(|node| !node.is_connected()).cloned().collect();
            lost.iter().for_each(|node| self.went(&mut walk, node, None));
        }
        self.lineage.end_frame();
        if walk.walked > MOST_NODES {
            self.nodes.clear();
            return self.ledger.lose_track();
        }

        let present = walk.came.iter().filter(|node| node.is_connected());
        let came: Vec<(Key, String)> = present.map(|node| (self.name(node), node.data().into())).collect();
        self.ledger.change(&walk.went, &came, now);
        for (key, _) in walk.went.iter().chain(&came).filter(|(key, _)| !self.ledger.knows(*key)) {
            self.nodes.remove(key);
        }
    }

    fn name(&mut self, node: &Node) -> Key {
        let key = self.key_of(node).unwrap_or_else(|| {
            self.last_key += 1;
            self.keys.set(node.unchecked_ref(), &self.last_key.into());
            self.last_key
        });
        self.nodes.insert(key, node.clone());
        key
    }

    fn went(&mut self, walk: &mut Walk, node: &Node, before: Option<String>) {
        if !walk.visits(&walk.gone.clone(), node) {
            return;
        }
        if node.node_type() == TEXT {
            match self.key_of(node) {
                Some(key) if self.ledger.knows(key) => walk.went.push((key, String::new())),
                None if self.lineage.is_new(node) => walk.has_met_unread = true,
                _ => walk.went.push((0, before.unwrap_or_else(|| node.data().into()))),
            }
        } else if is_branch(node, walk.words) {
            node.shadow_root()
                .into_iter()
                .chain(children(node))
                .for_each(|child| self.went(walk, &child, None));
        }
    }

    fn came(&mut self, walk: &mut Walk, node: &Node) {
        if !walk.visits(&walk.fresh.clone(), node) {
            return;
        }
        if node.node_type() == TEXT {
            walk.came.push(node.clone());
        } else if is_branch(node, walk.words) {
            match node.inner_scope().filter(Node::is_connected) {
                Some(scope) => {
                    walk.shadows.add(&scope);
                    self.came(walk, &scope);
                }
                None if node.first_child().is_some() => {}
                None => self.await_scope(node),
            }
            // A frame that navigates gets another document.
            if node.node_type() == ELEMENT && node.matches(&walk.words.frame) {
                self.await_scope(node);
            }
            children(node).for_each(|child| self.came(walk, &child));
        }
    }

    fn await_scope(&mut self, host: &Node) {
        self.hosts.drain(..self.hosts.len().saturating_sub(MOST_HOSTS - 1));
        self.hosts.push(host.clone());
    }
}

impl Walk<'_> {
    fn visits(&mut self, visited: &Set, node: &Node) -> bool {
        self.walked += 1;
        self.walked <= MOST_NODES && !visited.has(node) && visited.add(node).is_truthy()
    }
}

pub fn children(node: &Node) -> impl Iterator<Item = Node> + use<> {
    std::iter::successors(node.first_child(), Node::next_sibling)
}

fn is_branch(node: &Node, words: &Words) -> bool {
    node.node_type() != ELEMENT || !node.matches(&words.ignored)
}

/// It is not inside anything that is ignored, in its own tree or in a host's.
fn is_read(node: &Node, words: &Words) -> bool {
    let host = |top: Node| top.host().filter(|_| top.node_type() == SHADOW_ROOT);
    let is_ignored = node.node_type() == ELEMENT && node.closest(&words.ignored).is_some();
    !is_ignored
        && Some(node.root_node())
            .filter(|top| top.node_type() == SHADOW_ROOT)
            .and_then(host)
            .is_none_or(|host| is_read(&host, words))
}
