//! For formats that send a whole chat as JSON and then patch it. Only the assistant's newest message is output.

use crate::json::Json;
use crate::wire::Kind;
use crate::wire::reply::{Reply, after_chars};

/// Texts of one message that are followed.
const MAX_TEXTS: usize = 64;
const CONTENT_KEYS: &[&str] = &["content", "parts", "text", "thinking", "reasoning"];

#[derive(Default)]
pub struct ChatState {
    /// What is set now was said before this request.
    pub is_history: bool,
    pub is_patched: bool,
    /// The path of the assistant's newest message, and what its text is.
    message: Option<(String, Kind)>,
    /// Each text since the user's last message: its path, its kind and what it says.
    texts: Vec<(String, Kind, String)>,
}

impl ChatState {
    /// Applies a patch at a path of keys and indices below `root`.
    pub fn patch(&mut self, root: &str, path: &Json, appends: bool, value: &Json, reply: &mut Reply) {
        let path = path.items().iter().fold(root.to_owned(), |path, key| below(&path, &key.spelled()));
        self.is_patched = true;
        let known = self.texts.iter_mut().find(|text| text.0 == path);
        if let Some((_, kind, text)) = known.filter(|_| appends) {
            text.push_str(value.text());
            return reply.output(*kind, value.text());
        }
        let inside = self.message.as_ref().and_then(|(message, kind)| {
            let mut keys = path.strip_prefix(message.as_str())?.split_terminator('/');
            let is_content =
                |key: &str| CONTENT_KEYS.contains(&key) || key.bytes().all(|byte| byte.is_ascii_digit());
            (path.len() > message.len() && keys.all(is_content)).then_some(*kind)
        });
        match inside {
            Some(kind) => self.read_content(&path, value, kind, reply),
            None => self.find_messages(&path, value, reply),
        }
    }

    fn find_messages(&mut self, path: &str, value: &Json, reply: &mut Reply) {
        if is_users(value) {
            (self.message, self.texts) = (None, Vec::new());
        } else if matches!(role(value), "assistant" | "ai" | "AIMessageChunk") {
            // Gradio shows a message with a title as a thought.
            let kind = if value["metadata"]["title"].exists() { Kind::Reasoning } else { Kind::Answer };
            self.message = Some((path.to_owned(), kind));
            for &key in &CONTENT_KEYS[..2] {
                self.read_content(&below(path, key), &value[key], kind, reply);
            }
        } else if !value["content"].exists() {
            let from = value.items().iter().rposition(is_users).unwrap_or(0);
            for (index, item) in value.items().iter().enumerate().skip(from) {
                self.find_messages(&below(path, &index.to_string()), item, reply);
            }
            for (key, value) in value.fields() {
                self.find_messages(&below(path, key), value, reply);
            }
        }
    }

    fn read_content(&mut self, path: &str, value: &Json, kind: Kind, reply: &mut Reply) {
        let kind = match value["type"].text() {
            "" | "text" => kind,
            "reasoning" | "thinking" => Kind::Reasoning,
            _ => return,
        };
        if let Some(text) = value.as_str() {
            self.set_text(path, kind, text, reply);
        }
        for (index, part) in value.items().iter().enumerate() {
            self.read_content(&below(path, &index.to_string()), part, kind, reply);
        }
        for (key, value) in value.fields().iter().filter(|(key, _)| CONTENT_KEYS.contains(&key.as_ref())) {
            self.read_content(&below(path, key), value, kind, reply);
        }
    }

    fn set_text(&mut self, path: &str, kind: Kind, text: &str, reply: &mut Reply) {
        let known = self.texts.iter().position(|known| known.0 == path);
        let (_, kind, old) = match known {
            Some(index) => self.texts.remove(index),
            None if self.texts.len() == MAX_TEXTS => return,
            None => {
                reply.mark();
                (String::new(), kind, String::new())
            }
        };
        let same = old.bytes().zip(text.bytes()).take_while(|(old, new)| old == new).count();
        // An edit near the end is the same text going on. Otherwise the old one was a placeholder.
        let read = if same * 2 >= old.len() { old.chars().count() } else { 0 };
        if !self.is_history {
            if read == 0 && !old.is_empty() {
                reply.retract();
            }
            reply.output(kind, after_chars(text, read));
        }
        self.texts.push((path.to_owned(), kind, text.to_owned()));
    }
}

fn role<'a>(message: &'a Json) -> &'a str {
    message.any(&["role", "type"]).text()
}

fn is_users(message: &Json) -> bool {
    matches!(role(message), "user" | "human")
}

fn below(path: &str, key: &str) -> String {
    [path, key, "/"].concat()
}
