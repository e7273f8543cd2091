//! Raw access to JavaScript objects.

use crate::record::GaugeRecord;
use js_sys::{Array, Function, JSON, Object, Reflect};
use wasm_bindgen::prelude::*;

/// A property, or undefined.
pub fn get(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or_default()
}

pub fn text(object: &JsValue, name: &str) -> Option<String> {
    get(object, name).as_string()
}

/// Calls a method by its name, and gives undefined if it throws.
pub fn invoke(object: &JsValue, name: &str, arguments: &[&JsValue]) -> JsValue {
    let arguments: Array = arguments.iter().collect();
    Reflect::apply(get(object, name).unchecked_ref::<Function>(), object, &arguments).unwrap_or_default()
}

pub fn object(fields: &[(&str, &JsValue)]) -> JsValue {
    let object = Object::new().into();
    for (name, value) in fields {
        let _ = Reflect::set(&object, &(*name).into(), value);
    }
    object
}

pub fn to_js(value: &impl serde::Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_or_default()
}

/// A field that is missing, as in a report of progress, gets its default.
pub fn to_record(fields: &JsValue) -> Option<GaugeRecord> {
    let defaults: Object = to_js(&GaugeRecord::default()).unchecked_into();
    let whole = Object::assign(&defaults, fields.unchecked_ref::<Object>());
    serde_json::from_str(&String::from(JSON::stringify(&whole).ok()?)).ok()
}
