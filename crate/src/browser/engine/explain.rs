//! What `debug` says: why a request has no record or no screen times, and the option that cures it.

use super::sys::text;
use wasm_bindgen::JsValue;

pub const NOT_A_MODEL: &str = "has no record: its body was in no known format, or it was a GET that no POST had \
    started. Name it in `match`, and read a format of your own with `decoder`.";
pub const NO_TEXT: &str = "has no answer text in a known format. Read it with `decoder`.";
pub const NOT_FOUND: &str = "Point to it with `answerRoot`.";
pub const TOO_EARLY: &str =
    "Its text came before the engine had loaded. Call `install` earlier, or await `ready`.";

/// `request` has a method and a URL, unless it came from `begin` or `track`.
pub fn explain(request: &JsValue, parts: &[&str]) {
    let [method, url] = ["method", "url"].map(|name| text(request, name).unwrap_or_default());
    // A query may hold a key.
    let url =
        url.split('?').next().filter(|url| !url.is_empty()).unwrap_or("an answer from `begin` or `track`");
    let line =
        ["streamgauge: ", &method, if method.is_empty() { "" } else { " " }, url, " ", &parts.concat()];
    web_sys::console::info_2(&"%s".into(), &line.concat().into());
}

/// The reason is the name of an option, or else the response's content type.
pub fn explain_skip(skipped: &JsValue) {
    let reason = text(skipped, "reason").unwrap_or_default();
    match reason.as_str() {
        "ignore" | "sampleRate" | "describe" => explain(skipped, &["is left out by your `", &reason, "`."]),
        _ => explain(
            skipped,
            &[
                "is not measured: the type '",
                &reason,
                "' is not a stream's, and it does not look like a model call. Name it in `match`.",
            ],
        ),
    }
}
