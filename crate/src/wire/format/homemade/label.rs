//! What an event is, by the words of its name and its `type`.

use crate::wire::format::Event;

const TEXT: &[&str] = &[
    "token",
    "tokens",
    "delta",
    "chunk",
    "text",
    "content",
    "stream",
    "streaming",
    "answer",
    "response",
    "completion",
    "output",
    "assistant",
    "ai",
    "partial",
    "message",
    "data",
    "reply",
    "generation",
];
const REASONING: &[&str] = &["reasoning", "thinking", "think", "thought"];
const END: &[&str] =
    &["done", "end", "final", "finish", "finished", "complete", "completed", "stop", "close"];
/// What can end without the whole stream ending.
const PART: &[&str] =
    &["text", "content", "step", "block", "part", "node", "chain", "agent", "search", "item"];
/// Text that is about the answer, or someone else's.
const ASIDE: &[&str] = &[
    "status",
    "title",
    "user",
    "human",
    "system",
    "source",
    "sources",
    "summarize",
    "summary",
    "progress",
    "log",
    "error",
    "metadata",
    "usage",
    "notification",
    "new",
    "created",
    "suggestion",
    "suggestions",
    "replace",
    "audio",
    "transcript",
];
const HEARTBEATS: &[&str] = &["ping", "heartbeat", "keepalive", "keep-alive", "keep_alive", "connected"];

#[derive(Clone, Copy, PartialEq)]
pub enum Label {
    /// The event does not say.
    None,
    Text,
    Reasoning,
    ToolCall,
    End,
    Other,
}

impl Label {
    pub fn of(event: &Event) -> Self {
        let json = event.json;
        let names = [event.name, json.any(&["type", "event", "event_type"]).text(), json["subtype"].text()];
        let has = |list: &[&str]| names.iter().any(|name| has_word(name, list));
        if names.iter().all(|name| name.is_empty()) {
            Self::None
        } else if has(&["tool", "function"]) {
            let starts = has(&["call", "calls", "use", "start"]) && !has(END) && !has(&["result", "output"]);
            if starts { Self::ToolCall } else { Self::Other }
        } else if has(ASIDE) {
            Self::Other
        } else if has(END) {
            if has(PART) || has(REASONING) { Self::Other } else { Self::End }
        } else if has(REASONING) {
            Self::Reasoning
        } else if has(TEXT) {
            Self::Text
        } else {
            Self::Other
        }
    }
}

/// An event that only keeps the connection open.
pub fn is_heartbeat(event: &Event) -> bool {
    let data = event.data.trim_ascii();
    data.is_empty()
        || [event.name, data, event.kind(), event.json["event"].text(), event.json["status"].text()]
            .iter()
            .any(|name| is_one_of(name.as_bytes(), HEARTBEATS))
}

/// Words are parted by punctuation or by a capital, as in `on_message_delta` and `finalAnswer`.
fn has_word(name: &str, list: &[&str]) -> bool {
    let same_word = |a: &u8, b: &u8| match b.is_ascii_uppercase() {
        true => a.is_ascii_uppercase(),
        false => a.is_ascii_alphabetic() && b.is_ascii_lowercase(),
    };
    name.as_bytes().chunk_by(same_word).any(|word| is_one_of(word, list))
}

fn is_one_of(word: &[u8], list: &[&str]) -> bool {
    list.iter().any(|known| word.eq_ignore_ascii_case(known.as_bytes()))
}
