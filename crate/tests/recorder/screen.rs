//! Stands in for the page's DOM: a column of messages, each one text node. It gives the frames that a page would.

use streamgauge::capture::{Added, Change, Element, Frame, Look, NodeId, Place, Sight};

const NAVIGATION: NodeId = 1;
const MAIN: NodeId = 2;
const SEEN: Look = Look { sight: Sight::Visible, place: Some(Place::InView), up_to: None, fades_in: None };

#[derive(Clone, Copy, PartialEq)]
pub enum Area {
    Conversation,
    Alert,
    Sidebar,
    /// An editor widget in the conversation.
    Editor,
}

struct Message {
    class: &'static str,
    area: Area,
    text: String,
    /// It has a row, an element and a text, numbered in that order.
    row: Option<NodeId>,
}

pub type Key = usize;

#[derive(Default)]
pub struct Screen {
    messages: Vec<Message>,
    last_id: NodeId,
}

fn add(id: NodeId, parent: NodeId, after: Option<NodeId>, element: Element) -> Change {
    Change::Add(Added { id, parent, after, element: Some(element), ..Added::default() }.into())
}

fn tag(name: &str) -> Element {
    Element { tag: name.into(), ..Element::default() }
}

impl Screen {
    pub fn add(&mut self, class: &'static str, area: Area) -> Key {
        self.messages.push(Message { class, area, text: String::new(), row: None });
        self.messages.len() - 1
    }

    pub fn text(&self, key: Key) -> &str {
        &self.messages[key].text
    }

    /// The watching begins anew.
    pub fn forget(&mut self) {
        self.last_id = 0;
        self.messages.iter_mut().for_each(|message| message.row = None);
    }

    /// Adds an inline element with this text to a message that is on screen. It goes after those added before.
    pub fn add_span(&mut self, key: Key, text: &str, at: f64) -> Frame {
        self.add_inner(key, Element { is_inline: true, ..tag("span") }, text, at)
    }

    /// The same for a block. Its text is the last node that was added, which [`Self::grow_last`] adds to.
    pub fn add_block(&mut self, key: Key, name: &str, text: &str, at: f64) -> Frame {
        self.add_inner(key, tag(name), text, at)
    }

    /// The same for a list of one item. Nothing can be added after it.
    pub fn add_list(&mut self, key: Key, text: &str, at: f64) -> Frame {
        let list = self.last_id + 1;
        let mut frame = self.add_block(key, "ul", "", at);
        let item = self.add_inside(list, None, tag("li"), text, at);
        frame.changes.extend(item.changes);
        Frame { looks: item.looks, ..frame }
    }

    pub fn grow_last(&self, more: &str, at: f64) -> Frame {
        let changes = vec![Change::Splice(self.last_id, u32::MAX, more.into())];
        Frame { changes, paint: Some((at - 5.0, at - 1.0)), ..Frame::default() }
    }

    fn add_inner(&mut self, key: Key, element: Element, text: &str, at: f64) -> Frame {
        let (row, span) = (self.messages[key].row.unwrap(), self.last_id + 1);
        let after = if self.last_id == row + 2 { row + 2 } else { span - 2 };
        self.add_inside(row + 1, Some(after), element, text, at)
    }

    fn add_inside(
        &mut self,
        parent: NodeId,
        after: Option<NodeId>,
        element: Element,
        text: &str,
        at: f64,
    ) -> Frame {
        let span = self.last_id + 1;
        self.last_id = span + 1;
        let node = Added { id: span + 1, parent: span, is_text: Some(true), ..Added::default() };
        let changes = vec![
            add(span, parent, after, element),
            Change::Add(node.into()),
            Change::Splice(span + 1, 0, text.into()),
        ];
        Frame {
            changes,
            looks: Some(vec![(span + 1, SEEN)]),
            paint: Some((at - 5.0, at - 1.0)),
            ..Frame::default()
        }
    }

    pub fn set(&mut self, key: Key, text: &str, at: f64) -> Frame {
        let mut frame = Frame { paint: Some((at - 5.0, at - 1.0)), ..Frame::default() };
        if self.last_id == 0 {
            self.last_id = MAIN;
            frame
                .changes
                .extend([add(NAVIGATION, 0, None, tag("nav")), add(MAIN, 0, Some(NAVIGATION), tag("main"))]);
        }
        let parent_of = |message: &Message| if message.area == Area::Sidebar { NAVIGATION } else { MAIN };
        let (parent, row) =
            (parent_of(&self.messages[key]), self.messages[key].row.unwrap_or(self.last_id + 1));
        let after = self.messages[..key]
            .iter()
            .filter(|other| parent_of(other) == parent)
            .rev()
            .find_map(|other| other.row);
        let message = &mut self.messages[key];
        let before = std::mem::replace(&mut message.text, text.into());
        let mut kept =
            before.chars().zip(text.chars()).take_while(|(a, b)| a == b).map(|(c, _)| c.len_utf8()).sum();
        if message.row.replace(row).is_none() {
            self.last_id = row + 2;
            let element = Element {
                class: message.class.into(),
                role: if message.area == Area::Alert { "alert".into() } else { String::new() },
                is_editable: message.area == Area::Editor,
                ..tag("div")
            };
            let node = Added { id: row + 2, parent: row + 1, is_text: Some(true), ..Added::default() };
            // Its own row, so that two messages are never taken for the paragraphs of one.
            frame.changes.extend([
                add(row, parent, after, tag("article")),
                add(row + 1, row, None, element),
                Change::Add(node.into()),
            ]);
            (frame.gone, kept) = (Some(vec![before]), 0);
        }
        frame.changes.push(Change::Splice(
            row + 2,
            text[..kept].encode_utf16().count() as u32,
            text[kept..].into(),
        ));
        Frame { looks: Some(vec![(row + 2, SEEN)]), ..frame }
    }
}
