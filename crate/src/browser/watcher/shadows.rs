//! Observes the document, its open shadow roots, and the documents of its iframes from the same origin.
//!
//! No mutation announces a shadow root, and patching `attachShadow` would change the page. So the elements
//! are swept, some at a time.

use super::sys::{self, Node, NodeList, Words};
use crate::browser::handles::Callback;
use js_sys::{Array, Set};
use wasm_bindgen::JsCast;
use web_sys::{MutationObserver, MutationObserverInit};

pub struct Shadows {
    observer: Option<MutationObserver>,
    options: MutationObserverInit,
    observing: bool,
    sweeps_frames: bool,
    /// The document, then the shadow roots as they were found.
    scopes: Vec<Node>,
    known: Set,
    /// The sweep: the next scope, and the elements left of the present one.
    next_scope: usize,
    elements: Option<(NodeList, u32)>,
}

impl Shadows {
    pub fn new(on_records: &Callback) -> Self {
        let options = MutationObserverInit::new();
        options.set_subtree(true);
        options.set_child_list(true);
        options.set_character_data_old_value(true);
        let observer = MutationObserver::new(on_records.function()).ok();
        Self {
            observer,
            options,
            observing: false,
            sweeps_frames: false,
            scopes: Vec::new(),
            known: Set::default(),
            next_scope: 0,
            elements: None,
        }
    }

    /// The sweep then enters iframes too.
    pub fn with_frames(mut self) -> Self {
        self.sweeps_frames = true;
        self
    }

    pub fn set_observing(&mut self, on: bool) {
        if std::mem::replace(&mut self.observing, on) == on {
            return;
        }
        if on {
            self.scopes.iter().for_each(|scope| self.observe(scope));
            self.add(&sys::document());
        } else if let Some(observer) = &self.observer {
            observer.disconnect();
        }
    }

    fn observe(&self, scope: &Node) {
        if let Some(observer) = self.observer.as_ref().filter(|_| self.observing) {
            let _ = observer.observe_with_options(scope.unchecked_ref(), &self.options);
        }
    }

    pub fn knows(&self, scope: &Node) -> bool {
        self.known.has(scope)
    }

    /// True if the scope is new.
    pub fn add(&mut self, scope: &Node) -> bool {
        let is_new = !self.known.has(scope);
        if is_new {
            self.known.add(scope);
            self.scopes.push(scope.clone());
            self.observe(scope);
        }
        is_new
    }

    pub fn take_records(&self) -> Option<Array> {
        self.observer.as_ref().filter(|_| self.observing).map(MutationObserver::take_records)
    }

    /// Goes on with the sweep, adding the new roots to `found`. True when it has been round the page.
    pub fn sweep(&mut self, words: &Words, budget: u32, found: &mut Vec<Node>) -> bool {
        for _ in 0..budget {
            let Some((elements, left @ 1..)) = &mut self.elements else {
                let Some(scope) = self.scopes.get(self.next_scope) else {
                    (self.next_scope, self.elements) = (0, None);
                    return true;
                };
                if scope.is_connected() {
                    let iframes =
                        self.sweeps_frames.then(|| scope.query_selector_all(&words.frame).ok()).flatten();
                    self.elements =
                        scope.query_selector_all(&words.any).ok().map(|list| (list.clone(), list.length()));
                    self.next_scope += 1;
                    let inner = iframes
                        .iter()
                        .flat_map(NodeList::iter)
                        .filter_map(|iframe| iframe.content_document());
                    found.extend(inner.filter(|document| self.add(document)));
                } else {
                    self.known.delete(&self.scopes.swap_remove(self.next_scope));
                }
                continue;
            };
            *left -= 1;
            if let Some(root) = elements.get(*left).and_then(|element| element.shadow_root())
                && self.add(&root)
            {
                found.push(root);
            }
        }
        false
    }

    /// Lets go of the page.
    pub fn release(&mut self) {
        self.set_observing(false);
        self.known.clear();
        (self.scopes, self.next_scope, self.elements) = (Vec::new(), 0, None);
    }
}

impl Drop for Shadows {
    fn drop(&mut self) {
        self.set_observing(false);
    }
}
