//! Whether a character can be seen. This reads style and layout, so it runs only inside a frame.

use super::clip::Rect;
use super::sys::{self, ELEMENT, Node, Range, Style, Words};
use crate::align::Sight;
use js_sys::Map;
use std::cell::{OnceCell, RefCell};

/// Text in a fade counts from here on.
pub const MIN_OPACITY: f64 = 0.5;

/// What cuts a box's content.
#[derive(Clone, Copy)]
struct Clips {
    /// What the reader cannot scroll past.
    hard: Rect,
    /// What is not scrolled away either.
    view: Rect,
}

impl Clips {
    const NONE: Self = Self { hard: Rect::ALL, view: Rect::ALL };

    fn and(self, rect: Rect) -> Self {
        Self { hard: self.hard.and(rect), view: self.view.and(rect) }
    }
}

/// What an element and its ancestors do to the text in it.
#[derive(Clone, Copy)]
struct Effect {
    rendered: bool,
    has_box: bool,
    opacity: f64,
    clips: Clips,
    /// The clips of absolutely positioned content, which escapes boxes that are not positioned.
    absolute_clips: Clips,
}

const NO_EFFECT: Effect =
    Effect { rendered: true, has_box: true, opacity: 1.0, clips: Clips::NONE, absolute_clips: Clips::NONE };

/// What all characters of a text have in common.
enum Look {
    Whole(Sight),
    Clipped { hard: Rect, formula: Option<Node> },
}

/// Lives for one frame, in which it reads each element's style once.
pub struct Optics<'a> {
    words: &'a Words,
    /// From an element to its place in `effects`.
    known: OnceCell<Map>,
    effects: RefCell<Vec<Effect>>,
    range: OnceCell<Range>,
    /// A frame asks about its newest text more than once.
    last: RefCell<Option<(Node, Look)>>,
}

impl<'a> Optics<'a> {
    pub fn new(words: &'a Words) -> Self {
        Self {
            words,
            known: OnceCell::new(),
            effects: RefCell::default(),
            range: OnceCell::new(),
            last: RefCell::default(),
        }
    }

    pub fn sight(&self, text: &Node, end: u32) -> Sight {
        let mut last = self.last.borrow_mut();
        last.take_if(|(known, _)| known != text);
        match &last.get_or_insert_with(|| (text.clone(), self.look(text))).1 {
            Look::Whole(sight) => *sight,
            Look::Clipped { hard, formula } => {
                let bounds = formula
                    .as_ref()
                    .map_or_else(|| self.character(text, end), |formula| Rect::of(&formula.bounds()));
                if bounds.and(*hard).is_empty() { Sight::Faint } else { Sight::Visible }
            }
        }
    }

    fn look(&self, text: &Node) -> Look {
        let Some((element, is_formula)) = self.holder(text) else { return Look::Whole(Sight::Absent) };
        let effect = self.effect(&element);
        if !effect.rendered || effect.clips.hard.is_empty() || self.is_skipped(&element, effect) {
            Look::Whole(Sight::Absent)
        } else if effect.opacity < MIN_OPACITY || self.has_no_ink(&element) {
            Look::Whole(Sight::Faint)
        } else if effect.clips.hard == Rect::ALL {
            Look::Whole(Sight::Visible)
        } else {
            Look::Clipped { hard: effect.clips.hard, formula: is_formula.then_some(element) }
        }
    }

    /// Both properties are inherited, so the element's own style tells.
    fn has_no_ink(&self, element: &Node) -> bool {
        let style = sys::computed_style(element);
        style.visibility() != self.words.visible || is_transparent(element, &style)
    }

    pub fn in_view(&self, first: (&Node, u32), last: (&Node, u32)) -> bool {
        let locate = |(text, end): (&Node, u32)| {
            let (element, is_formula) = self.holder(text)?;
            let bounds = if is_formula { Rect::of(&element.bounds()) } else { self.character(text, end) };
            Some((bounds, in_viewport(&element, self.effect(&element).clips.view)))
        };
        let Some(((first, first_view), (last, view))) = locate(first).zip(locate(last)) else { return false };
        let spans_view = !view.is_empty() && first.0[1] < view.0[1] && last.0[3] > view.0[3];
        spans_view || !first.and(first_view).is_empty() || !last.and(view).is_empty()
    }

    pub fn fades_in(&self, text: &Node) -> Option<f64> {
        let (element, _) = self.holder(text)?;
        let path = std::iter::successors(Some(element), rendered_parent);
        super::fade::readable_in(
            &path.take_while(|element| self.effect(element).opacity < MIN_OPACITY).last()?,
        )
    }

    /// The element that stands for a text: its parent, or the whole of a typeset formula.
    fn holder(&self, text: &Node) -> Option<(Node, bool)> {
        let parent = rendered_parent(text)?;
        Some(parent.closest(&self.words.formula).map_or((parent, false), |formula| (formula, true)))
    }

    /// In a closed `details`, under `content-visibility: hidden`, or in no slot.
    fn is_skipped(&self, element: &Node, effect: Effect) -> bool {
        effect.has_box && element.check_visibility().is_ok_and(|shown| !shown)
            || element.matches(&self.words.folded)
    }

    fn character(&self, text: &Node, end: u32) -> Rect {
        let range = self.range.get_or_init(|| sys::document().create_range());
        let length = text.length();
        // A few code units, since the last alone may have no width: half a pair, a joiner, an accent.
        range.set_start(text, end.saturating_sub(2).min(length));
        range.set_end(text, end.saturating_add(u32::from(end < 2)).min(length));
        Rect::of(&range.bounds())
    }

    fn effect(&self, element: &Node) -> Effect {
        let known = self.known.get_or_init(Map::new);
        let mut effects = self.effects.borrow_mut();
        let (mut unknown, mut effect) = (Vec::new(), NO_EFFECT);
        for element in std::iter::successors(Some(element.clone()), rendered_parent) {
            if let Some(found) = known.get(&element).as_f64().and_then(|index| effects.get(index as usize)) {
                effect = *found;
                break;
            }
            unknown.push(element);
        }
        while let Some(element) = unknown.pop() {
            effect = self.apply(&element, effect);
            known.set(&element, &(effects.len() as u32).into());
            effects.push(effect);
        }
        effect
    }

    fn apply(&self, element: &Node, mut effect: Effect) -> Effect {
        if !effect.rendered {
            return effect;
        }
        let words = self.words;
        let style = sys::computed_style(element);
        let display = style.display();
        // A child of a shadow host that no slot takes has no computed style at all.
        effect.rendered = display != words.none && display.length() > 0;
        effect.has_box = display != words.contents;
        if !effect.rendered || !effect.has_box {
            return effect;
        }
        effect.opacity *= style.opacity();
        let bounds = || Rect::of(&element.bounds());
        let position = style.position();
        let is_positioned = position != words.unpositioned;
        if is_positioned {
            let position = String::from(position);
            if let "absolute" | "fixed" = position.as_str() {
                effect.clips = if position == "fixed" { Clips::NONE } else { effect.absolute_clips };
                let clip = String::from(style.clip());
                if clip != "auto" {
                    effect.clips = effect.clips.and(bounds().cut_by_clip(&clip));
                }
            }
        }
        let path = style.clip_path();
        if path != words.none {
            let left = bounds().cut_by_path(&String::from(path));
            (effect.clips, effect.absolute_clips) = (effect.clips.and(left), effect.absolute_clips.and(left));
        }
        let overflow = style.overflow();
        if overflow != words.visible && display != "inline" && !is_viewport(element) {
            effect.clips = cut_by_overflow(effect.clips, bounds(), &String::from(overflow));
        }
        // Out of view such a box keeps a placeholder's size, and so do the boxes around it.
        let is_cut = effect.clips.hard != Rect::ALL && !effect.clips.hard.is_empty();
        if is_cut && style.content_visibility().is_some_and(|value| value == "auto") {
            effect.clips.hard = Rect::ALL;
        }
        // What an iframe holds has coordinates of its own, and can be scrolled into its opening.
        let is_iframe = element.content_document().is_some();
        if is_iframe {
            let (Clips { hard, view }, frame) = (effect.clips.and(bounds()), bounds());
            let hard = if hard.is_empty() { Rect::EMPTY } else { Rect::ALL };
            effect.clips = Clips { hard, view: in_viewport(element, view).inside(frame) };
        }
        if is_positioned || is_iframe {
            effect.absolute_clips = effect.clips;
        }
        effect
    }
}

fn cut_by_overflow(clips: Clips, bounds: Rect, overflow: &str) -> Clips {
    let mut axes = overflow.split(' ');
    let horizontal = axes.next().unwrap_or("");
    let vertical = axes.next().unwrap_or(horizontal);
    let scrolls = |axis| !matches!(axis, "visible" | "hidden" | "clip");
    let cut = clips.and(bounds.along(horizontal != "visible", vertical != "visible"));
    // Whatever can be scrolled into an opening counts as uncovered.
    let hard = if cut.hard.is_empty() {
        Rect::EMPTY
    } else {
        cut.hard.along(!scrolls(horizontal), !scrolls(vertical))
    };
    Clips { hard, view: cut.view }
}

/// The overflow of the root and of the body is the viewport's.
fn is_viewport(element: &Node) -> bool {
    let document = element.owner_document();
    document.as_ref().and_then(Node::body).as_ref() == Some(element) || element.parent_node() == document
}

/// Cuts a view to the window. Inside an iframe, that was done at the iframe.
fn in_viewport(element: &Node, view: Rect) -> Rect {
    let globals = sys::globals();
    let is_outermost = element.owner_document() == Some(sys::document());
    if is_outermost {
        view.and(Rect([0.0, 0.0, globals.inner_width(), globals.inner_height()]))
    } else {
        view
    }
}

/// The parent element in the tree that is laid out, which goes through slots and hosts.
fn rendered_parent(node: &Node) -> Option<Node> {
    let parent = node.assigned_slot().or_else(|| node.parent_node())?;
    if parent.node_type() == ELEMENT { Some(parent) } else { parent.parent_or_host() }
}

/// Its text has no colour, and is not cut out of a background or drawn by a shadow either.
fn is_transparent(element: &Node, style: &Style) -> bool {
    let mut path = std::iter::successors(Some(element.clone()), rendered_parent);
    let color = String::from(style.color());
    color.starts_with("rgba")
        && color.ends_with(" 0)")
        && style.text_shadow() == "none"
        && !path.any(|element| sys::computed_style(&element).background_clip().includes("text", 0))
}
