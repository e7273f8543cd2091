//! Hands an [`Engine`] to JavaScript. It touches no page, so it serves in a Worker too.

use super::segmenter::count_words;
use crate::engine::Engine;
use crate::recorder::Decoders;
use crate::wire::{Delta, Reading};
use js_sys::Function;
use wasm_bindgen::prelude::*;

/// Gives the function that takes each batch, as `js/host/channel.js` describes. It is a closure, since an exported
/// class would appear in the module of every Rust app that uses the crate.
pub fn start(setup: String, make_reader: JsValue) -> Result<JsValue, JsValue> {
    let mut engine = Engine::new(&setup, |config| {
        config.decoders = make_reader.dyn_into().ok().map(decoders);
        config.count_words = Some(count_words);
    })
    .map_err(JsError::from)?;
    let step = move |batch: String, bytes: Vec<u8>| Ok(engine.step(&batch, &bytes).map_err(JsError::from)?);
    Ok(Closure::<dyn FnMut(String, Vec<u8>) -> Result<String, JsValue>>::new(step).into_js_value())
}

/// `js/host/app-code.js` says what the function and its readers return.
fn decoders(make_reader: Function) -> Decoders {
    Box::new(move |request| {
        let (url, method, body) = (request.url.as_str(), request.method.as_str(), request.body.as_deref());
        let reader = make_reader.call3(&JsValue::NULL, &url.into(), &method.into(), &body.into()).ok()?;
        let reader: Function = reader.dyn_into().ok()?;
        Some(Box::new(move |name, data| {
            let said = reader.call2(&JsValue::NULL, &name.into(), &data.into()).unwrap_or_default();
            match said.as_string() {
                Some(json) => Reading::Delta(Delta::from_json(&json)),
                None if said.is_null() => Reading::Metadata,
                None => Reading::Pass,
            }
        }))
    })
}
