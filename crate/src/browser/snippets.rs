//! The JavaScript in `js/`, which forwards the app's bytes even while the engine is loading or has trapped.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/js/host/gauge.js")]
extern "C" {
    #[wasm_bindgen(js_name = installGauge)]
    pub fn install_gauge(load: &JsValue, options: &JsValue) -> JsValue;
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

// Each file that the gauge imports.
ship! {
    createAttention in "/js/capture/attention.js",
    startCapture in "/js/capture/index.js",
    createOutbox in "/js/capture/outbox.js",
    watchEntries in "/js/capture/timing.js",
    pathOf in "/js/capture/input/boxes.js",
    watchReader in "/js/capture/input/reader.js",
    isStop in "/js/capture/input/signs.js",
    listenForSubmits in "/js/capture/input/submits.js",
    hookEventSource in "/js/capture/network/event-source.js",
    hookFetch in "/js/capture/network/fetch.js",
    beginAnswer in "/js/capture/network/handed-over.js",
    passThrough in "/js/capture/network/pass-through.js",
    bytesOf in "/js/capture/network/payloads.js",
    mayAnswer in "/js/capture/network/prefilter.js",
    endingOf in "/js/capture/network/taps.js",
    hookWebSocket in "/js/capture/network/websocket.js",
    hookXhr in "/js/capture/network/xhr.js",
    answerRoots in "/js/capture/screen/answer-root.js",
    effectOf in "/js/capture/screen/effect.js",
    factsReader in "/js/capture/screen/element-facts.js",
    readableIn in "/js/capture/screen/fade.js",
    watchScreen in "/js/capture/screen/index.js",
    createLooks in "/js/capture/screen/looks.js",
    parentOf in "/js/capture/screen/nodes.js",
    rectOf in "/js/capture/screen/rect.js",
    observeScopes in "/js/capture/screen/scopes.js",
    lookAt in "/js/capture/screen/sight.js",
    createTree in "/js/capture/screen/tree.js",
    readerMaker in "/js/host/app-code.js",
    createChannel in "/js/host/channel.js",
    createListeners in "/js/host/listeners.js",
    storedKeys in "/js/host/local-storage.js",
    createLog in "/js/host/log.js",
    dropBadOptions in "/js/host/options.js",
    park in "/js/host/parked.js",
    createPatcher in "/js/host/patcher.js",
    pageName in "/js/host/privacy.js",
    createProgress in "/js/host/progress.js",
    createReplies in "/js/host/replies.js",
    settingsOf in "/js/host/settings.js",
    openStore in "/js/host/store.js",
    upgraded in "/js/host/upgrade.js",
    measureStages in "/js/host/user-timing.js",
    createWarnings in "/js/host/warnings.js",
    outsideApp in "/js/host/zone.js",
}
