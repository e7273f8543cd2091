//! The JavaScript in `js/`, which forwards the app's bytes even while the engine is loading or has trapped.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/js/gauge.js")]
extern "C" {
    #[wasm_bindgen(js_name = installGauge)]
    pub fn install_gauge(load: &JsValue, options: &JsValue) -> JsValue;
}

#[wasm_bindgen(module = "/js/connect.js")]
extern "C" {
    #[wasm_bindgen(catch)]
    pub fn connect(start: &JsValue, line: &JsValue) -> Result<(), JsValue>;
}

// wasm-bindgen ships only the files that Rust names, so each file that those two import is named here.
#[wasm_bindgen(module = "/js/event-source.js")]
extern "C" {
    fn hookEventSource();
}
#[wasm_bindgen(module = "/js/fetch.js")]
extern "C" {
    fn hookFetch();
}
#[wasm_bindgen(module = "/js/inbox.js")]
extern "C" {
    fn inbox();
}
#[wasm_bindgen(module = "/js/ops.js")]
extern "C" {
    #[wasm_bindgen(thread_local_v2)]
    static OPEN: JsValue;
}
#[wasm_bindgen(module = "/js/options.js")]
extern "C" {
    fn dropBadOptions();
}
#[wasm_bindgen(module = "/js/pass-through.js")]
extern "C" {
    fn passThrough();
}
#[wasm_bindgen(module = "/js/tap.js")]
extern "C" {
    fn taps();
}
#[wasm_bindgen(module = "/js/xhr.js")]
extern "C" {
    fn hookXhr();
}
#[wasm_bindgen(module = "/js/zone.js")]
extern "C" {
    fn outsideApp();
}
