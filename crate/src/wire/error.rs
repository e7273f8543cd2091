//! Errors, in the shapes that providers and web frameworks give them.

use super::format::{Event, Label};
use crate::json::Json;
use crate::privacy::is_error_code;

pub const UNEXPLAINED: &str = "The stream reported an error";

/// The message of an event that calls itself an error.
pub fn declared<'a>(event: &Event<'a>) -> Option<&'a str> {
    let json = event.json;
    let error = &json["error"];
    let reports_one = error.word().is_some()
        || error.is_true()
        || !error.fields().is_empty()
        || json["status"].text() == "error";
    let names =
        [event.name, json["type"].text(), json.any(&["event", "event_type"]).text(), json["object"].text()];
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

/// The most specific code or type of an error that a record may keep.
pub fn code(event: &Event) -> Option<String> {
    const KEYS: [&str; 8] =
        ["code", "errorCode", "error_code", "error_type", "type", "status", "name", "error"];
    let json = event.json.items().first().unwrap_or(event.json);
    let choice = json["choices"].items().first().unwrap_or(json);
    let within = [
        json,
        choice,
        &json["response"],
        &json["response"]["status_details"],
        &json["payload"],
        &json["data"],
        &json["detail"],
    ];
    let holders = within.iter().map(|holder| &holder["error"]).chain([&json["detail"], &json["data"], json]);
    let values: Vec<&Json> = holders.flat_map(|holder| KEYS.map(|key| &holder[key])).collect();
    let words = values.iter().map(|value| value.text()).chain([event.name]).map(str::to_owned);
    let statuses = values.iter().filter_map(|value| Some((value.number()? as u32).to_string()));
    words.chain(statuses).find(|code| is_error_code(code))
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
