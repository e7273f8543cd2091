//! Message content that is a string or a list of typed parts, as many formats have it.

use crate::json::Json;
use crate::wire::Kind;

/// Visits each text in it. Text that does not say what it is counts as `kind`.
pub fn each(content: &Json, kind: Kind, visit: &mut dyn FnMut(Kind, &str)) {
    if let Some(text) = content.word() {
        visit(kind, text);
    }
    for part in content.items() {
        each(part, kind, visit);
    }
    if content.is_object() {
        let kind = match content["type"].text() {
            "" | "text" | "text_delta" | "output_text" | "refusal" | "summary_text" => kind,
            "thinking" | "think" | "reasoning" | "reasoning_text" => Kind::Reasoning,
            _ => return,
        };
        each(
            content.any(&["text", "value", "refusal", "thinking", "think", "reasoning", "summary"]),
            kind,
            visit,
        );
    }
}
