//! Errors, in the shapes that providers and web frameworks give them.

use super::format::{Event, Label};
use crate::json::Json;

pub const UNEXPLAINED: &str = "The stream reported an error";

/// The message of an event that calls itself an error.
pub fn declared<'a>(event: &Event<'a>) -> Option<&'a str> {
    let json = event.json;
    let error = &json["error"];
    let reports_one = error.word().is_some()
        || error.is_true()
        || !error.fields().is_empty()
        || json["status"].text() == "error";
    let names = [event.name, json["type"].text(), json["event"].text(), json["object"].text()];
    // A tool or a search can fail, and the answer still come.
    let of_the_stream = || {
        Label::of(event) != Label::Other
            || names
                .iter()
                .any(|&name| name == "status" || name.ends_with("_error") && !name.contains("tool"))
    };
    let is_error = names.contains(&"error") || reports_one && of_the_stream();
    let bare = Some(event.data).filter(|data| !json.exists() && !data.is_empty());
    is_error.then(|| message(json).or(bare).unwrap_or(UNEXPLAINED))
}

/// The message of a body that holds nothing else. Only the response's status can say that it is an error.
pub fn implied<'a>(json: &'a Json) -> Option<&'a str> {
    const KEYS: &[&str] = &[
        "message",
        "Message",
        "detail",
        "title",
        "code",
        "status",
        "statusCode",
        "type",
        "id",
        "request_id",
    ];
    message(json).filter(|_| json.fields().iter().all(|(key, _)| KEYS.contains(&key.as_ref())))
}

pub fn message<'a>(json: &'a Json) -> Option<&'a str> {
    const KEYS: &[&str] =
        &["message", "Message", "errorText", "detail", "msg", "text", "content", "data", "error", "code"];
    if !json.is_object() {
        return json.word().or_else(|| message(json.items().first()?));
    }
    // Beside a `message`, a string under `error` is only the error's class.
    let nested = &json["error"];
    if nested.is_object() { message(nested) } else { KEYS.iter().find_map(|&key| message(&json[key])) }
}
