use super::sys::{self, Host, get, object};
use crate::wire::{CustomReader, Reading};
use js_sys::Function;
use wasm_bindgen::{JsCast, JsValue};

/// Asks the app's `decoder` option for a reader of this request's response.
pub fn custom_reader(decoder: &JsValue, request: &JsValue, host: &Host) -> Option<CustomReader> {
    let host = host.clone();
    let attempt = move |function: &Function, argument: JsValue| {
        function.call1(&JsValue::UNDEFINED, &argument).unwrap_or_else(|error| {
            host.warn("your decoder threw, so the built-in formats took over:", &error);
            JsValue::UNDEFINED
        })
    };
    let decoder = decoder.dyn_ref()?;
    let [url, method, body] = ["url", "method", "body"].map(|name| get(request, name));
    let facts = object(&[("url", &url), ("method", &method), ("body", &body)]);
    let reader: Function = attempt(decoder, facts).dyn_into().ok()?;

    Some(Box::new(move |name, data| {
        let event = object(&[("name", &name.map_or(JsValue::NULL, JsValue::from)), ("data", &data.into())]);
        match attempt(&reader, event) {
            answer if answer.is_null() => Reading::Metadata,
            answer if answer.is_object() => Reading::Delta(sys::delta(&answer)),
            _ => Reading::Pass,
        }
    }))
}
