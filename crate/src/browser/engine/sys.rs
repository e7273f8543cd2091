//! Raw access to JavaScript values. Whatever comes from the app may be of any type, or throw.

use crate::measurement::About;
use crate::record::Labels;
use crate::wire::Delta;
use js_sys::{Array, Function, JSON, Reflect};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// What `js/connect.js` offers the engine.
    #[derive(Clone)]
    pub type Host;
    #[wasm_bindgen(method, getter)]
    pub fn guard(this: &Host) -> Function;
    #[wasm_bindgen(method, getter, js_name = maxRecords)]
    pub fn max_records(this: &Host) -> f64;
    #[wasm_bindgen(method, js_name = wantsProgress)]
    pub fn wants_progress(this: &Host) -> bool;
    /// Each message is shown once.
    #[wasm_bindgen(method)]
    pub fn warn(this: &Host, message: &str, cause: &JsValue);
    #[wasm_bindgen(method, js_name = newId)]
    pub fn new_id(this: &Host) -> String;
    #[wasm_bindgen(method)]
    pub fn record(this: &Host, line: &str);
    #[wasm_bindgen(method)]
    pub fn progress(this: &Host, so_far: &JsValue);
    #[wasm_bindgen(method)]
    pub fn ready(this: &Host, stored_lines: &JsValue);

    #[wasm_bindgen(js_namespace = Object, js_name = entries, catch)]
    fn object_entries(object: &JsValue) -> Result<Array, JsValue>;
}

/// A property, or undefined.
pub fn get(object: &JsValue, name: &str) -> JsValue {
    // Checked first, since a throw is slow and stops a debugger.
    let has_properties = object.is_object() || object.is_function();
    if has_properties { Reflect::get(object, &name.into()).unwrap_or_default() } else { JsValue::UNDEFINED }
}

pub fn text(object: &JsValue, name: &str) -> Option<String> {
    get(object, name).as_string()
}

/// Calls a method by its name.
pub fn call(object: &JsValue, name: &str, arguments: &[&JsValue]) -> Result<JsValue, JsValue> {
    Reflect::apply(get(object, name).unchecked_ref::<Function>(), object, &array(arguments))
}

pub fn array(items: &[&JsValue]) -> Array {
    let array = Array::new();
    for item in items {
        array.push(item);
    }
    array
}

pub fn object(fields: &[(&str, &JsValue)]) -> JsValue {
    let object = js_sys::Object::new().into();
    for (name, value) in fields {
        let _ = Reflect::set(&object, &(*name).into(), value);
    }
    object
}

/// The names and values in an array of pairs.
pub fn pairs(array: Array) -> impl Iterator<Item = (String, JsValue)> {
    (0..array.length()).map(move |index| {
        let pair: Array = array.get(index).unchecked_into();
        (pair.get(0).as_string().unwrap_or_default(), pair.get(1))
    })
}

pub fn entries(object: &JsValue) -> impl Iterator<Item = (String, JsValue)> + use<> {
    pairs(object_entries(object).unwrap_or_default())
}

/// A string as it is, and any other value as JSON.
pub fn spelled(value: &JsValue) -> Option<String> {
    value.as_string().or_else(|| JSON::stringify(value).ok()?.as_string())
}

pub fn labels(object: &JsValue) -> Labels {
    let mut labels = Labels::new();
    for (name, value) in entries(object) {
        labels.extend(spelled(&value).map(|value| (name, value)));
    }
    labels
}

pub fn about(object: &JsValue) -> About {
    About {
        endpoint: text(object, "endpoint"),
        model: text(object, "model"),
        prompt: text(object, "prompt"),
        labels: Some(labels(&get(object, "labels"))).filter(|labels| !labels.is_empty()),
        background: get(object, "background").as_bool(),
        resumed: get(object, "resumed").as_bool(),
    }
}

pub fn delta(object: &JsValue) -> Delta {
    Delta::from_json(&spelled(object).unwrap_or_default())
}
