//! For the records and addresses that the command writes itself, when it drives a browser.

use streamgauge::privacy::{Conversation, route};
use streamgauge::report::record_from_json;
use wasm_bindgen::prelude::*;

/// Gives a record that has only some of its fields the rest, as null.
#[wasm_bindgen(js_name = wholeRecord)]
pub fn whole_record(fields: &str) -> Result<String, JsError> {
    Ok(serde_json::to_string(&record_from_json(fields)?)?)
}

#[wasm_bindgen(js_name = scrubAddress)]
pub fn scrub_address(url: &str) -> String {
    route(url, &Conversation::new([]))
}
