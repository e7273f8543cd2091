//! The `answerRoot` option.

use super::sys::{self, ELEMENT, Node, SHADOW_ROOT};
use js_sys::{Function, JsString};
use wasm_bindgen::prelude::*;

/// What the option names at one moment.
pub enum Roots {
    /// It is not set.
    Anywhere,
    Named(Vec<Node>),
    /// It threw, or is no valid selector.
    Faulty,
}

impl Roots {
    /// This may call the app.
    pub fn resolve(option: &JsValue) -> Self {
        if let Some(selector) = option.dyn_ref::<JsString>() {
            sys::document()
                .query_selector_all(selector)
                .map_or(Self::Faulty, |list| Self::Named(list.iter().collect()))
        } else if let Some(function) = option.dyn_ref::<Function>() {
            match function.call0(&JsValue::UNDEFINED) {
                Ok(root) if root.is_falsy() => Self::Named(Vec::new()),
                Ok(root) if matches!(root.unchecked_ref::<Node>().node_type(), ELEMENT | SHADOW_ROOT) => {
                    Self::Named(vec![root.unchecked_into()])
                }
                _ => Self::Faulty,
            }
        } else {
            Self::Anywhere
        }
    }

    pub fn contain(&self, node: &Node) -> bool {
        match self {
            Self::Anywhere => true,
            Self::Named(roots) => std::iter::successors(Some(node.clone()), Node::parent_or_host)
                .any(|node| roots.contains(&node)),
            Self::Faulty => false,
        }
    }

    /// The newest answer's.
    pub fn last(&self) -> Option<&Node> {
        match self {
            Self::Named(roots) => roots.last(),
            _ => None,
        }
    }

    /// The shadow root that the last is or is in. It may be closed, so that no sweep finds it.
    pub fn shadow_root(&self) -> Option<Node> {
        std::iter::successors(self.last().cloned(), Node::parent_node)
            .last()
            .filter(|top| top.node_type() == SHADOW_ROOT)
    }
}
