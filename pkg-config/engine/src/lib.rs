//! The Wasm module behind the measuring script.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn start(settings: String, make_reader: JsValue) -> Result<JsValue, JsValue> {
    streamgauge::browser::engine::start(settings, make_reader)
}

#[wasm_bindgen(js_name = toCsv)]
pub fn to_csv(jsonl: &str) -> String {
    streamgauge::export::jsonl_to_csv(jsonl)
}
