//! The Wasm module behind the measuring script.

use wasm_bindgen::prelude::*;

/// A third of the size of the default allocator.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

#[wasm_bindgen]
pub fn start(settings: JsValue, host: JsValue) -> Result<JsValue, JsValue> {
    streamgauge::browser::engine::start(settings, host)
}
