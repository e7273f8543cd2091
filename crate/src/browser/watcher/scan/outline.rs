//! Copies the page's new text, and the elements around it, into plain data.

use super::super::root::Roots;
use super::super::sys::{self, ELEMENT, Node, TEXT, Words};
use super::texts::{Texts, children};
use crate::discovery::{Element, Part, Purpose, Seen};
use js_sys::Set;

const CONTROL: &str =
    "button,summary,option,label,[role=button],[role=menuitem],[role=tab],[role=option],[role=tooltip]";
const ASIDE: &str = "nav,aside,header,footer,details,dialog,time,[role=navigation],[role=complementary],[role=banner],\
    [role=status],[role=alert],[role=progressbar],[role=timer],[role=dialog]";
const BOX: &str = "textarea,input[type=text],input:not([type]),[contenteditable]";

pub fn of(texts: &Texts, roots: &Roots, words: &Words) -> Vec<Part> {
    let (on_the_way, mut tops) = (Set::default(), Vec::new());
    for text in texts.nodes().filter(|text| text.is_connected() && roots.contain(text)) {
        for node in std::iter::successors(Some(text.clone()), Node::parent_or_host)
            .take_while(|node| !on_the_way.has(node))
        {
            on_the_way.add(&node);
            tops.extend(node.parent_or_host().is_none().then_some(node));
        }
    }
    let mut outline = Vec::new();
    tops.iter().for_each(|top| copy(top, &on_the_way, texts, words, &mut outline));
    outline
}

fn copy(node: &Node, on_the_way: &Set, texts: &Texts, words: &Words, outline: &mut Vec<Part>) {
    let is_element = node.node_type() == ELEMENT;
    if !on_the_way.has(node) {
        // What parts two words or lines has no letters, and so no moments.
        let is_break = is_element && node.local_name() == "br";
        outline.extend(is_break.then(|| Part::Text("\n".into(), Vec::new())));
    } else if node.node_type() == TEXT {
        let seen = texts.key_of(node).map(|key| texts.ledger.seen(key));
        outline.push(Part::Text(node.data().into(), seen.unwrap_or_default()));
    } else {
        outline.extend(is_element.then(|| Part::Open(element(node, words))));
        for child in node.inner_scope().into_iter().chain(children(node)) {
            if child.next_sibling().is_some_and(|next| on_the_way.has(&next) && !on_the_way.has(&child)) {
                outline.extend(continued_text(&child));
            }
            copy(&child, on_the_way, texts, words, outline);
        }
        outline.extend(is_element.then_some(Part::Close));
    }
}

/// A text that was there before, if the new one after it is of the same make, as a ticker's pieces are.
fn continued_text(old: &Node) -> Option<Part> {
    let next = old.next_sibling().filter(|next| next.node_type() == old.node_type())?;
    let is_like_next = || {
        old.local_name() == "span"
            && next.local_name() == "span"
            && old.attribute("class") == next.attribute("class")
    };
    let text =
        if old.node_type() == ELEMENT { old.first_child().filter(|_| is_like_next())? } else { old.clone() };
    let data: String = Some(text).filter(|text| text.node_type() == TEXT)?.data().into();
    let seen = vec![Seen::OLD; data.len()];
    Some(Part::Text(data, seen))
}

fn element(node: &Node, words: &Words) -> Element {
    let display = sys::computed_style(node).display();
    let is = |selector: &str| node.matches(&selector.into());
    let holds_box = || node.query_selector_all(&BOX.into()).is_ok_and(|boxes| boxes.length() > 0);
    Element {
        tag: node.local_name(),
        class: node.attribute("class").unwrap_or_default(),
        has_id: node.attribute("id").is_some(),
        is_inline: display.starts_with("inline", 0)
            || display == words.contents
            || node.closest(&words.formula).is_some(),
        purpose: match () {
            () if is(CONTROL) && !holds_box() => Purpose::Control,
            // A whole chat may be in a side panel or a dialog.
            () if is(ASIDE) && !holds_box() => Purpose::Aside,
            () if is(":read-write") => Purpose::Editor,
            () => Purpose::Content,
        },
    }
}
