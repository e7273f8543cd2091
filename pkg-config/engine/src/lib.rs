//! The Wasm module behind the measuring script.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn start(options: JsValue, host: JsValue) -> JsValue {
    streamgauge::browser::engine::start(options, host)
}
