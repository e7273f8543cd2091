//! Keeps a ledger of the mirror's new text, and outlines that text for `discovery`.

use super::align::Page;
use super::discovery::{Ledger, Part, Seen};
use super::mirror::{DOCUMENT, Mirror};
use crate::capture::{NodeId, Place, Sight};
use std::collections::BTreeSet;

pub fn note_frame(ledger: &mut Ledger, mirror: &Mirror, at: f64, is_painted: bool) {
    let difference = &mirror.difference;
    if !(difference.went.is_empty() && difference.came.is_empty()) {
        let came: Vec<_> = difference.came.iter().map(|&id| (id, mirror.text(id))).collect();
        ledger.change(&difference.went, &came, at);
    }
    let looks = || difference.came.iter().chain(&difference.looked).map(|&id| (id, mirror.look(id)));
    for (id, look) in looks().filter(|(_, look)| look.sight != Sight::Visible) {
        let wait = mirror.fades_in(&id).filter(|_| is_painted && look.place == Some(Place::InView));
        ledger.await_fade(id, wait.map(|wait| at + wait));
    }
    for (id, look) in looks().filter(|(_, look)| look.sight == Sight::Visible) {
        ledger.see(id, look.place == Some(Place::InView), at);
    }
    ledger.stamp(at, is_painted);
}

pub fn outline(ledger: &Ledger, mirror: &Mirror) -> Vec<Part> {
    let mut on_the_way = BTreeSet::new();
    for text in ledger.keys().filter(|text| mirror.is_attached(text) && mirror.may_hold_answer(text)) {
        mirror.path(text).all(|id| on_the_way.insert(id));
    }
    let mut outline = Vec::new();
    copy(DOCUMENT, &on_the_way, ledger, mirror, &mut outline);
    outline
}

fn copy(
    id: NodeId,
    on_the_way: &BTreeSet<NodeId>,
    ledger: &Ledger,
    mirror: &Mirror,
    outline: &mut Vec<Part>,
) {
    let Some(node) = mirror.node(id) else { return };
    if !on_the_way.contains(&id) {
        // What parts two lines has no letters, and so no moments.
        let is_break = node.element.as_ref().is_some_and(|element| element.tag == "br");
        return outline.extend(is_break.then(|| Part::Text("\n".into(), Vec::new())));
    }
    let old_sibling = mirror.previous_sibling(id).filter(|sibling| !on_the_way.contains(sibling));
    if let Some(old) = node.continues.clone().or_else(|| continued_text(mirror, old_sibling?, id)) {
        let seen = vec![Seen::OLD; old.len()];
        outline.push(Part::Text(old, seen));
    }
    if node.text.is_some() {
        return outline.push(Part::Text(mirror.text(id), ledger.seen(id)));
    }
    outline.extend(node.element.clone().map(Part::Open));
    mirror.children(id).for_each(|child| copy(child, on_the_way, ledger, mirror, outline));
    outline.extend(node.element.is_some().then_some(Part::Close));
}

/// An older text, if the new node after it is of the same make, as a ticker's pieces are.
fn continued_text(mirror: &Mirror, old: NodeId, new: NodeId) -> Option<String> {
    let text = match (mirror.element(old), mirror.element(new)) {
        (None, None) => old,
        (Some(a), Some(b)) if a.tag == "span" && b.tag == "span" && a.class == b.class => {
            mirror.child(&old, 0)?
        }
        _ => return None,
    };
    Some(mirror.text(text)).filter(|text| !text.is_empty())
}

/// For an answer that the page rewrites, as a translator does: the frames in which the text in `root` grew after a
/// moment, each with the letters so far.
pub fn growth(ledger: &Ledger, mirror: &Mirror, root: NodeId, since: f64) -> Vec<(f64, u32)> {
    let seen: Vec<Seen> = mirror.texts_in(&root).into_iter().flat_map(|text| ledger.seen(text)).collect();
    let letters = || seen.iter().filter(|letter| letter.at >= since && letter.is_painted);
    let mut at = letters().map(|letter| letter.in_view_at).fold(f64::INFINITY, f64::min);
    let mut frames = Vec::<(f64, u32)>::new();
    for (count, letter) in (1..).zip(letters()) {
        at = at.max(letter.at);
        frames.pop_if(|frame| frame.0 == at);
        frames.extend(at.is_finite().then_some((at, count)));
    }
    frames
}
