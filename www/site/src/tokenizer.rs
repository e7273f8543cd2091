//! The o200k tokenizer. It is a large script of its own, so nothing waits for it until it must.

use crate::browser::message_of;
use js_sys::{Array, Function, Promise};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen]
extern "C" {
    type Loaded;
    #[wasm_bindgen(method)]
    fn count(this: &Loaded, text: &str) -> Promise;
    #[wasm_bindgen(method)]
    fn split(this: &Loaded, text: &str) -> Promise;
}

#[derive(Clone, Copy)]
pub struct Tokenizer(StoredValue<Function, LocalStorage>);

impl Tokenizer {
    pub const NAME: &str = "o200k_base";

    pub fn new(load: Function) -> Self {
        Self(StoredValue::new_local(load))
    }

    async fn loaded(self) -> Result<Loaded, JsValue> {
        let promise = self.0.try_get_value().ok_or("the page was closed")?.call0(&JsValue::NULL)?;
        Ok(JsFuture::from(Promise::resolve(&promise)).await?.unchecked_into())
    }

    pub async fn count(self, text: &str) -> Option<u32> {
        Some(JsFuture::from(self.loaded().await.ok()?.count(text)).await.ok()?.as_f64()? as u32)
    }

    /// One string for each token. A token that ends inside a character adds no text.
    pub async fn split(self, text: &str) -> Result<Vec<String>, String> {
        let tokens = async { JsFuture::from(self.loaded().await?.split(text)).await };
        let tokens =
            tokens.await.map_err(|error| format!("The tokenizer did not load: {}", message_of(&error)))?;
        Ok(Array::from(&tokens).iter().filter_map(|token| token.as_string()).collect())
    }
}
