//! What `js/connect.js` gives the engine: the options, and the functions that carry out the recorder's outputs.

use super::segmenter::count_words;
use crate::measurement::{Settings, labels_from_json};
use crate::record::SaltSource;
use crate::recorder::{Config, Decoders};
use crate::wire::{Delta, Reading};
use js_sys::Function;
use serde::Deserialize;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    pub type Host;
    #[wasm_bindgen(method, getter)]
    pub fn guard(this: &Host) -> Function;
    #[wasm_bindgen(method, getter, js_name = answerRoot)]
    pub fn answer_root(this: &Host) -> JsValue;
    #[wasm_bindgen(method, getter, js_name = makeReader)]
    fn make_reader(this: &Host) -> Option<Function>;

    #[wasm_bindgen(method)]
    pub fn record(this: &Host, json: &str);
    #[wasm_bindgen(method)]
    pub fn progress(this: &Host, json: &str);
    #[wasm_bindgen(method)]
    pub fn wake(this: &Host, at: Option<f64>);
    #[wasm_bindgen(method)]
    pub fn attend(this: &Host, attention: &str);
    #[wasm_bindgen(method)]
    pub fn scanning(this: &Host, is_on: bool);
    #[wasm_bindgen(method)]
    pub fn mute(this: &Host, connection: u32);
    #[wasm_bindgen(method)]
    pub fn forget(this: &Host, connection: u32);
    #[wasm_bindgen(method)]
    pub fn count(this: &Host, id: u32, answer: &str, other: &str);
    #[wasm_bindgen(method)]
    pub fn warn(this: &Host, message: &str, cause: &str);
    #[wasm_bindgen(method)]
    pub fn explain(this: &Host, line: &str);
    #[wasm_bindgen(method)]
    pub fn trace(this: &Host, json: &str);
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Given {
    /// As JSON.
    labels: String,
    keep_text: bool,
    salt: (String, SaltSource),
    sample_rate: f64,
    timeline: bool,
    from_screen: bool,
    debug: bool,
    tokenizer: Option<String>,
    seed: String,
    screen_since: Option<f64>,
}

pub fn config(settings: JsValue, host: &Host) -> Result<Config, JsValue> {
    let Given {
        labels,
        keep_text,
        salt,
        sample_rate,
        timeline,
        from_screen,
        debug,
        tokenizer,
        seed,
        screen_since,
    } = serde_wasm_bindgen::from_value(settings)?;
    let settings =
        Settings { labels: labels_from_json(&labels), keep_text, salt: Some(salt), sample_rate, timeline };
    let decoders = host.make_reader().map(decoders);
    Ok(Config {
        settings,
        seed,
        screen_since,
        from_screen,
        tokenizer,
        decoders,
        count_words: Some(count_words),
        debug,
    })
}

/// `js/app-code.js` says what the function and its readers return.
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
