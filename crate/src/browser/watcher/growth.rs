//! Times an answer whose text the page rewrites, by the growth of the text in its `answerRoot`.

use super::dom::Dom;
use super::sys::Node;
use crate::align::{Page, Sight, skeleton};

/// Code units of the root's end that tell one state of it from the next.
const TAIL: u32 = 48;
/// Over half an hour at 60 frames a second.
const MAX_FRAMES: usize = 1 << 17;

#[derive(Default, PartialEq)]
pub struct Content {
    length: u32,
    tail: String,
}

impl Content {
    pub fn of(root: &Node) -> Self {
        let text = root.shadow_root().as_ref().unwrap_or(root).text_content();
        text.map_or_else(Self::default, |text| {
            let length = text.length();
            Self { length, tail: skeleton(&String::from(text.slice(length.saturating_sub(TAIL), length))) }
        })
    }

    pub fn tail(&self) -> &str {
        &self.tail
    }
}

struct Frame {
    at: Option<f64>,
    length: u32,
    received: u32,
}

pub struct Growth {
    /// What the root held before the answer: nothing, a placeholder, the previous answer.
    before: Content,
    frames: Vec<Frame>,
}

impl Growth {
    pub fn new(root: Option<&Node>) -> Self {
        Self { before: root.map(Content::of).unwrap_or_default(), frames: Vec::new() }
    }

    pub fn read(&mut self, dom: &Dom, root: &Node, content: &Content, received: u32) {
        let is_new = match self.frames.last() {
            Some(last) => content.length > last.length,
            None => !content.tail.is_empty() && content.tail != self.before.tail,
        };
        if !is_new || self.frames.len() == MAX_FRAMES {
            return;
        }
        let mut tip = None;
        dom.each_text(std::slice::from_ref(root), &[String::new()], &mut |text| {
            let end = text.data().trim_end().length();
            tip = (end > 0).then_some((text, end));
            tip.is_none()
        });
        if let Some((text, end)) = tip
            && dom.sight(&text, end) == Sight::Visible
            && (!self.frames.is_empty() || dom.in_view((&text, 1), (&text, end)))
        {
            self.frames.pop_if(|frame| frame.at.is_none());
            self.frames.push(Frame { at: None, length: content.length, received });
        }
    }

    /// True if the frame that was painted showed more.
    pub fn painted(&mut self, at: f64) -> bool {
        self.frames.last_mut().filter(|frame| frame.at.is_none()).map(|frame| frame.at = Some(at)).is_some()
    }

    /// Each frame is given the share of the answer that it has of the root's final text.
    pub fn frames(&self) -> Vec<(f64, u32)> {
        let Some((first, last)) = self.frames.first().zip(self.frames.last()) else { return Vec::new() };
        let base = if first.length > self.before.length { self.before.length } else { 0 };
        let share = |frame: &Frame| f64::from(frame.length - base) / f64::from(last.length - base);
        let chars =
            |frame: &Frame| ((share(frame) * f64::from(last.received)).ceil() as u32).min(frame.received);
        self.frames.iter().filter_map(|frame| Some((frame.at?, chars(frame)))).collect()
    }
}
