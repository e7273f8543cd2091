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
    pub fn connect(start: &JsValue, loader: &JsValue) -> Result<JsValue, JsValue>;
}

/// wasm-bindgen ships only the files from which Rust names something.
macro_rules! ship {
    ($($export:ident in $file:tt,)+) => {$(
        #[wasm_bindgen(module = $file)]
        extern "C" {
            fn $export();
        }
    )+};
}

// Each file that those two import.
ship! {
    readerMaker in "/js/app-code.js",
    readBoxes in "/js/boxes.js",
    hookEventSource in "/js/event-source.js",
    hookFetch in "/js/fetch.js",
    beginAnswer in "/js/handed-over.js",
    createInbox in "/js/inbox.js",
    createLog in "/js/log.js",
    addMutation in "/js/mutations.js",
    dropBadOptions in "/js/options.js",
    createOutbox in "/js/outbox.js",
    passThrough in "/js/pass-through.js",
    createPatcher in "/js/patcher.js",
    bytesOf in "/js/payloads.js",
    saltOf in "/js/privacy.js",
    createProgress in "/js/progress.js",
    createSigns in "/js/signs.js",
    openStore in "/js/store.js",
    listenForSubmits in "/js/submits.js",
    createTaps in "/js/taps.js",
    upgraded in "/js/upgrade.js",
    createWarnings in "/js/warnings.js",
    hookWebSocket in "/js/websocket.js",
    hookXhr in "/js/xhr.js",
    outsideApp in "/js/zone.js",
}
