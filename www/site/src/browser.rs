//! Small services of the browser.

use gloo_timers::future::TimeoutFuture;
use leptos::prelude::{document, request_animation_frame, window};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{
    AbortSignal, Blob, Element, HtmlAnchorElement, HtmlElement, ScrollIntoViewOptions, ScrollLogicalPosition,
    Url,
};

/// Some browsers read a download's blob only after the user has chosen where to save it.
const DOWNLOAD_LIFETIME_MS: u32 = 60_000;

pub fn now() -> f64 {
    window().performance().map_or(0.0, |performance| performance.now())
}

pub async fn sleep(ms: f64) {
    TimeoutFuture::new(ms.ceil() as u32).await;
}

pub async fn sleep_until(moment: f64) {
    if moment > now() {
        sleep(moment - now()).await;
    }
}

pub async fn sleep_unless_stopped(ms: f64, stop: &AbortSignal) -> Result<(), String> {
    /// How soon Stop takes effect.
    const CHECK_MS: f64 = 20.0;
    let until = now() + ms;
    while !stop.aborted() && now() < until {
        sleep((until - now()).min(CHECK_MS)).await;
    }
    if stop.aborted() { Err(message_of(&stop.reason())) } else { Ok(()) }
}

/// Resolves once what the page holds now has been painted.
pub async fn painted() {
    let frame = js_sys::Promise::new(&mut |begin, _| drop(window().request_animation_frame(&begin)));
    wasm_bindgen_futures::JsFuture::from(frame).await.ok();
    sleep(0.0).await;
}

/// Keeps the main thread busy, for the demo's slow pages.
pub fn block_for(ms: f64) {
    let until = now() + ms;
    while now() < until {}
}

pub fn download(name: &str, text: &str) {
    let save = || -> Result<(), JsValue> {
        let url = Url::create_object_url_with_blob(&Blob::new_with_str_sequence(&js_sys::Array::of1(
            &text.into(),
        ))?)?;
        let link: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
        link.set_href(&url);
        link.set_download(name);
        link.click();
        gloo_timers::callback::Timeout::new(DOWNLOAD_LIFETIME_MS, move || drop(Url::revoke_object_url(&url)))
            .forget();
        Ok(())
    };
    if let Err(error) = save() {
        leptos::logging::error!("Cannot save {name}: {}", message_of(&error));
    }
}

/// Scrolls no further than it takes to show the element.
pub fn reveal(element: &Element) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    element.scroll_into_view_with_scroll_into_view_options(&options);
}

/// Moves the focus once the page has been redrawn, for when the control that had it goes away.
pub fn focus_soon(selector: String) {
    request_animation_frame(move || {
        if let Ok(Some(element)) = document().query_selector(&selector) {
            element.unchecked_into::<HtmlElement>().focus().ok();
        }
    });
}

pub fn message_of(error: &JsValue) -> String {
    let message = error.dyn_ref::<js_sys::Error>().map(|error| error.message().into());
    message.or_else(|| error.as_string()).unwrap_or_else(|| "unknown error".into())
}
