//! Raw access to JavaScript objects.

use js_sys::{Array, Function, Reflect};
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
    let object = js_sys::Object::new().into();
    for (name, value) in fields {
        let _ = Reflect::set(&object, &(*name).into(), value);
    }
    object
}

pub fn to_js(value: &impl serde::Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_or_default()
}
