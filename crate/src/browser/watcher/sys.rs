//! Raw bindings. They pass strings as JavaScript values, so that a frame converts none that it only compares.

use js_sys::{Function, JsString, Reflect, Symbol};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// Any node. A property that its kind lacks reads as `None`.
    #[derive(Clone, PartialEq)]
    pub type Node;

    #[wasm_bindgen(thread_local_v2, js_name = document)]
    static DOCUMENT: Node;

    #[wasm_bindgen(method, getter, js_name = nodeType)]
    pub fn node_type(this: &Node) -> u8;
    #[wasm_bindgen(method, getter, js_name = isConnected)]
    pub fn is_connected(this: &Node) -> bool;
    #[wasm_bindgen(method, getter, js_name = parentNode)]
    pub fn parent_node(this: &Node) -> Option<Node>;
    #[wasm_bindgen(method, getter, js_name = firstChild)]
    pub fn first_child(this: &Node) -> Option<Node>;
    #[wasm_bindgen(method, getter, js_name = lastChild)]
    pub fn last_child(this: &Node) -> Option<Node>;
    #[wasm_bindgen(method, getter, js_name = nextSibling)]
    pub fn next_sibling(this: &Node) -> Option<Node>;
    #[wasm_bindgen(method, getter, js_name = previousSibling)]
    pub fn previous_sibling(this: &Node) -> Option<Node>;
    #[wasm_bindgen(method, getter, js_name = childNodes)]
    pub fn child_nodes(this: &Node) -> NodeList;
    #[wasm_bindgen(method, getter, js_name = shadowRoot)]
    pub fn shadow_root(this: &Node) -> Option<Node>;
    /// Of an iframe from the same origin.
    #[wasm_bindgen(method, getter, js_name = contentDocument)]
    pub fn content_document(this: &Node) -> Option<Node>;
    #[wasm_bindgen(method, getter, js_name = ownerDocument)]
    pub fn owner_document(this: &Node) -> Option<Node>;
    #[wasm_bindgen(method, getter, js_name = defaultView)]
    fn default_view(this: &Node) -> JsValue;
    /// Of a shadow root. On a link this property is a string.
    #[wasm_bindgen(method, getter)]
    pub fn host(this: &Node) -> Option<Node>;
    #[wasm_bindgen(method, getter, js_name = assignedSlot)]
    pub fn assigned_slot(this: &Node) -> Option<Node>;
    #[wasm_bindgen(method, getter, js_name = textContent)]
    pub fn text_content(this: &Node) -> Option<JsString>;
    #[wasm_bindgen(method, getter)]
    pub fn length(this: &Node) -> u32;
    #[wasm_bindgen(method, getter)]
    pub fn data(this: &Node) -> JsString;
    #[wasm_bindgen(method, js_name = substringData)]
    pub fn substring_data(this: &Node, from: u32, count: u32) -> String;

    #[wasm_bindgen(method, js_name = getRootNode)]
    pub fn root_node(this: &Node) -> Node;
    #[wasm_bindgen(method, getter, js_name = localName)]
    pub fn local_name(this: &Node) -> String;
    #[wasm_bindgen(method, js_name = getAttribute)]
    pub fn attribute(this: &Node, name: &str) -> Option<String>;

    #[wasm_bindgen(method)]
    pub fn matches(this: &Node, selector: &JsString) -> bool;
    #[wasm_bindgen(method)]
    pub fn closest(this: &Node, selector: &JsString) -> Option<Node>;
    #[wasm_bindgen(method, catch, js_name = querySelectorAll)]
    pub fn query_selector_all(this: &Node, selector: &JsString) -> Result<NodeList, JsValue>;
    #[wasm_bindgen(method, js_name = getBoundingClientRect)]
    pub fn bounds(this: &Node) -> DomRect;
    /// Throws before Safari 17.4.
    #[wasm_bindgen(method, catch, js_name = checkVisibility)]
    pub fn check_visibility(this: &Node) -> Result<bool, JsValue>;

    #[wasm_bindgen(method, getter)]
    pub fn hidden(this: &Node) -> bool;
    #[wasm_bindgen(method, getter)]
    pub fn body(this: &Node) -> Option<Node>;
    #[wasm_bindgen(method, js_name = createRange)]
    pub fn create_range(this: &Node) -> Range;

    #[derive(Clone)]
    pub type NodeList;
    #[wasm_bindgen(method, getter)]
    pub fn length(this: &NodeList) -> u32;
    #[wasm_bindgen(method, indexing_getter)]
    pub fn get(this: &NodeList, index: u32) -> Option<Node>;
    #[wasm_bindgen(js_namespace = ["Array", "prototype", "indexOf"], js_name = call)]
    pub fn index_of(list: &NodeList, node: &Node) -> i32;

    pub type Range;
    #[wasm_bindgen(method, js_name = setStart)]
    pub fn set_start(this: &Range, node: &Node, offset: u32);
    #[wasm_bindgen(method, js_name = setEnd)]
    pub fn set_end(this: &Range, node: &Node, offset: u32);
    #[wasm_bindgen(method, js_name = getBoundingClientRect)]
    pub fn bounds(this: &Range) -> DomRect;

    pub type DomRect;
    #[wasm_bindgen(method, getter)]
    pub fn left(this: &DomRect) -> f64;
    #[wasm_bindgen(method, getter)]
    pub fn top(this: &DomRect) -> f64;
    #[wasm_bindgen(method, getter)]
    pub fn right(this: &DomRect) -> f64;
    #[wasm_bindgen(method, getter)]
    pub fn bottom(this: &DomRect) -> f64;

    pub type Style;
    #[wasm_bindgen(js_name = getComputedStyle)]
    pub fn computed_style(element: &Node) -> Style;
    #[wasm_bindgen(method, getter)]
    pub fn display(this: &Style) -> JsString;
    #[wasm_bindgen(method, getter)]
    pub fn visibility(this: &Style) -> JsString;
    /// The string is converted to a number on its way in.
    #[wasm_bindgen(method, getter)]
    pub fn opacity(this: &Style) -> f64;
    #[wasm_bindgen(method, getter)]
    pub fn position(this: &Style) -> JsString;
    #[wasm_bindgen(method, getter)]
    pub fn overflow(this: &Style) -> JsString;
    #[wasm_bindgen(method, getter, js_name = clipPath)]
    pub fn clip_path(this: &Style) -> JsString;
    #[wasm_bindgen(method, getter)]
    pub fn clip(this: &Style) -> JsString;
    #[wasm_bindgen(method, getter)]
    pub fn color(this: &Style) -> JsString;
    #[wasm_bindgen(method, getter, js_name = contentVisibility)]
    pub fn content_visibility(this: &Style) -> Option<JsString>;
    #[wasm_bindgen(method, getter, js_name = textShadow)]
    pub fn text_shadow(this: &Style) -> JsString;
    #[wasm_bindgen(method, getter, js_name = backgroundClip)]
    pub fn background_clip(this: &Style) -> JsString;

    pub type Mutation;
    #[wasm_bindgen(method, getter)]
    pub fn target(this: &Mutation) -> Node;
    /// Only a change of a text's data has one.
    #[wasm_bindgen(method, getter, js_name = oldValue)]
    pub fn old_value(this: &Mutation) -> Option<JsString>;
    #[wasm_bindgen(method, getter, js_name = addedNodes)]
    pub fn added_nodes(this: &Mutation) -> NodeList;
    #[wasm_bindgen(method, getter, js_name = removedNodes)]
    pub fn removed_nodes(this: &Mutation) -> NodeList;

    pub type Globals;
    #[wasm_bindgen(method, getter, js_name = frameElement)]
    fn frame_element(this: &Globals) -> Option<Node>;
    #[wasm_bindgen(method, getter, js_name = innerWidth)]
    pub fn inner_width(this: &Globals) -> f64;
    #[wasm_bindgen(method, getter, js_name = innerHeight)]
    pub fn inner_height(this: &Globals) -> f64;
    #[wasm_bindgen(method, getter)]
    pub fn scheduler(this: &Globals) -> Option<Scheduler>;

    pub type Scheduler;
    #[wasm_bindgen(method, catch, js_name = postTask)]
    pub fn post_task(this: &Scheduler, task: &Function, options: &JsValue) -> Result<(), JsValue>;
}

pub const ELEMENT: u8 = 1;
pub const TEXT: u8 = 3;
pub const DOCUMENT_NODE: u8 = 9;
pub const SHADOW_ROOT: u8 = 11;

pub fn document() -> Node {
    DOCUMENT.with(Clone::clone)
}

pub fn globals() -> Globals {
    crate::browser::handles::window().unchecked_into()
}

impl Node {
    /// An element's open shadow root, or an iframe's document, unless that has a gauge of its own.
    pub fn inner_scope(&self) -> Option<Node> {
        let has_gauge =
            |document: &Node| Reflect::has(&document.default_view(), &Symbol::for_("streamgauge"));
        self.shadow_root()
            .or_else(|| self.content_document().filter(|document| has_gauge(document) == Ok(false)))
    }

    /// The parent, the host of a shadow root, or the iframe that holds a document inside this page.
    pub fn parent_or_host(&self) -> Option<Node> {
        self.parent_node().or_else(|| match self.node_type() {
            SHADOW_ROOT => self.host(),
            DOCUMENT_NODE if *self != document() => Some(self.default_view())
                .filter(JsValue::is_object)?
                .unchecked_into::<Globals>()
                .frame_element(),
            _ => None,
        })
    }
}

impl NodeList {
    pub fn iter(&self) -> impl Iterator<Item = Node> {
        (0..self.length()).filter_map(|index| self.get(index))
    }
}

/// Strings that frames pass to the browser or compare with, made once.
pub struct Words {
    pub any: JsString,
    pub contents: JsString,
    pub none: JsString,
    pub visible: JsString,
    pub unpositioned: JsString,
    pub ignored: JsString,
    pub formula: JsString,
    pub folded: JsString,
    pub frame: JsString,
}

impl Default for Words {
    fn default() -> Self {
        Self {
            any: "*".into(),
            contents: "contents".into(),
            none: "none".into(),
            visible: "visible".into(),
            unpositioned: "static".into(),
            // A typeset formula is read through its TeX annotation, which is the received text itself.
            ignored: "[data-streamgauge-ignore],head,script,style,noscript,textarea,select,\
                .katex-mathml+.katex-html,semantics>:first-child:not(:last-child)"
                .into(),
            formula: ".katex,mjx-container,math:not(.katex *,mjx-container *)".into(),
            frame: "iframe".into(),
            folded: "details:not([open])".into(),
        }
    }
}
