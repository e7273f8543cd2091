use super::sys::{get, pairs, text};
use js_sys::{Array, Reflect};
use wasm_bindgen::{JsCast, JsValue};

/// The credentials that a request carried in its headers or its query, which an error message may echo.
pub fn secrets(request: &JsValue) -> Vec<String> {
    let is_credential =
        |name: &str| ["auth", "key", "token", "secret"].iter().any(|word| name.contains(word));
    let mut secrets = Vec::new();

    let given = Array::of1(&get(request, "headers"));
    if let Ok(headers) =
        Reflect::construct(get(&js_sys::global(), "Headers").unchecked_ref::<js_sys::Function>(), &given)
    {
        for (_, value) in pairs(Array::from(&headers)).filter(|(name, _)| is_credential(name)) {
            // The last word, since a scheme such as `Bearer` comes first.
            secrets.extend(value.as_string().and_then(|value| value.rsplit(' ').next().map(str::to_owned)));
        }
    }
    let url = text(request, "url").unwrap_or_default();
    let query = url.split(['?', '&']).skip(1).filter_map(|parameter| parameter.split_once('='));
    secrets.extend(query.map(|(_, value)| value.to_owned()));
    secrets
}
