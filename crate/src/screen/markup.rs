//! When Markdown syntax was on screen that the page later rendered away. Syntax that stays is how the page shows text.

use super::align::Page;
use super::mirror::Mirror;
use crate::capture::{NodeId, Sight};
use crate::trace::Span;
use std::collections::BTreeMap;

/// Pairs of characters that prose does not have. A lone `*`, `_` or `|` may be a page's bullet or its cursor.
const MARKS: [[u8; 2]; 8] = [*b"**", *b"~~", *b"](", *b"$$", *b"\\(", *b"##", *b"|-", *b"| "];
/// A frame that takes away more letters than this has cleared the answer, and not rendered it.
const MOST_RENDERED_AWAY: usize = 400;
const MOST_SPANS: usize = 4096;

#[derive(Default)]
pub struct Markup {
    /// For each text that shows marks, how many.
    counts: BTreeMap<NodeId, usize>,
    /// When each of the marks that are on screen appeared, oldest first.
    pub showing: Vec<f64>,
    /// The times in which some showed that have since gone, in order and apart.
    pub flashes: Vec<Span>,
}

fn count_marks(mirror: &Mirror, id: NodeId) -> usize {
    let text = mirror.node(id).and_then(|node| node.text.as_deref()).unwrap_or_default();
    let pairs = text.windows(2).filter(|pair| MARKS.iter().any(|mark| mark.map(u16::from) == **pair));
    let count = pairs.count() + text.iter().filter(|&&unit| unit == u16::from(b'`')).count();
    let is_code = || {
        let mut around = mirror.elements_around(id);
        around.any(|element| element.is_editable || matches!(&*element.tag, "code" | "pre" | "math"))
    };
    if count > 0 && mirror.is_attached(&id) && mirror.look(id).sight == Sight::Visible && !is_code() {
        count
    } else {
        0
    }
}

/// Rendering keeps the words. Only letters count, since the syntax that it takes away may be half of a table.
fn is_rendered(mirror: &Mirror) -> bool {
    let letters = |text: &str| text.chars().filter(|char| char.is_alphanumeric()).count();
    let lost: usize = mirror.difference.went.iter().map(|(_, text)| letters(text)).sum();
    let gained: usize = mirror.difference.came.iter().map(|id| letters(&mirror.text(*id))).sum();
    let shows_text = mirror.difference.came.iter().any(|id| mirror.length(id) > 0);
    shows_text && lost < gained + MOST_RENDERED_AWAY.max(gained / 2)
}

impl Markup {
    pub fn forget_nodes(&mut self) {
        (self.counts, self.showing) = Default::default();
    }

    pub fn note_frame(&mut self, mirror: &Mirror, at: f64) {
        let difference = &mirror.difference;
        let went = difference.went.iter().map(|(id, _)| id);
        for &id in went.chain(&difference.came).chain(&difference.looked) {
            match count_marks(mirror, id) {
                0 => self.counts.remove(&id),
                count => self.counts.insert(id, count),
            };
        }
        let total = self.counts.values().sum();
        if let Some(&since) = self.showing.get(total).filter(|_| is_rendered(mirror)) {
            let mut from = since;
            while let Some(overlapped) = self.flashes.pop_if(|flash| flash.to >= since) {
                from = from.min(overlapped.from);
            }
            self.flashes.drain(..self.flashes.len().saturating_sub(MOST_SPANS - 1));
            self.flashes.push(Span { from, to: at });
        }
        self.showing.resize(total, at);
    }
}
