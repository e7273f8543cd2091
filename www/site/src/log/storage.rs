//! Says so when this browser cannot keep its log.

use js_sys::{Function, Promise};
use leptos::prelude::*;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;

#[derive(Clone, Copy)]
pub struct Storage(StoredValue<Function, LocalStorage>);

impl Storage {
    pub fn new(find_fault: Function) -> Self {
        Self(StoredValue::new_local(find_fault))
    }

    pub fn notice(self) -> impl IntoView {
        let fault = LocalResource::new(move || async move {
            let found = self.0.with_value(|find| find.call0(&JsValue::NULL)).ok()?;
            JsFuture::from(Promise::resolve(&found)).await.ok()?.as_string()
        });
        move || {
            let text = format!(
                "This browser cannot store the log ({}), so new records are lost when the tab closes. \
                 Export them to keep them.",
                fault.get().flatten()?.trim_end_matches('.')
            );
            Some(view! { <p class="notice warn" role="status">{text}</p> })
        }
    }
}
