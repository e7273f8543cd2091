//! The demo site. It uses the kit as any Leptos app would, through the public API.

mod app;
mod browser;
mod chat;
mod feel;
mod format;
mod kit;
mod log;
mod readout;
mod route;
mod tabs;
mod tokenizer;
mod widgets;

use wasm_bindgen::prelude::*;

/// `tokenizer` is a function that loads the o200k tokenizer and promises it. `storage_fault` promises why
/// the browser cannot keep the log, if it cannot.
#[wasm_bindgen(js_name = mountSite)]
pub fn mount_site(root: web_sys::HtmlElement, tokenizer: js_sys::Function, storage_fault: js_sys::Function) {
    root.set_text_content(None);
    leptos::mount::mount_to(root, move || {
        app::app(tokenizer::Tokenizer::new(tokenizer), log::Storage::new(storage_fault))
    })
    .forget();
}
