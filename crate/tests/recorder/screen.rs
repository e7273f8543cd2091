//! Stands in for the page's DOM while a submit waits: a column of messages, each one text node.

use streamgauge::discovery::{Element, Key, Ledger, Part, Purpose};

struct Message {
    class: &'static str,
    purpose: Purpose,
    text: String,
}

#[derive(Default)]
pub struct Screen {
    messages: Vec<Message>,
    /// Only while the recorder has asked for a scan.
    pub ledger: Option<Ledger>,
}

impl Screen {
    pub fn add(&mut self, class: &'static str, purpose: Purpose) -> Key {
        self.messages.push(Message { class, purpose, text: String::new() });
        self.messages.len() as Key - 1
    }

    /// Adds to a message, in a frame that is painted at this moment.
    pub fn append(&mut self, key: Key, text: &str, at: f64) {
        let message = &mut self.messages[key as usize];
        let before = message.text.clone();
        message.text.push_str(text);
        if let Some(ledger) = &mut self.ledger {
            ledger.change(&[(key, before)], &[(key, message.text.clone())], at);
            ledger.see(key, &|| true);
            ledger.stamp(at, true);
        }
    }

    pub fn outline(&self) -> Option<Vec<Part>> {
        let ledger = self.ledger.as_ref().filter(|ledger| !ledger.has_lost_track())?;
        let mut outline = vec![Part::Open(Element { tag: "main".into(), ..Element::default() })];
        for key in ledger.keys() {
            let Message { class, purpose, text } = &self.messages[key as usize];
            let element = Element {
                tag: "div".into(),
                class: class.to_string(),
                purpose: *purpose,
                ..Element::default()
            };
            // Its own wrapper, so that two messages are never taken for the paragraphs of one.
            let row = Element { tag: "article".into(), ..Element::default() };
            outline.extend([
                Part::Open(row),
                Part::Open(element),
                Part::Text(text.clone(), ledger.seen(key)),
            ]);
            outline.extend([Part::Close, Part::Close]);
        }
        outline.push(Part::Close);
        Some(outline)
    }
}
