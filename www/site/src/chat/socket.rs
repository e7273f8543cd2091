//! An answer over a WebSocket, or the same messages played in the page when it has no server.

use crate::browser::{now, sleep_until};
use gloo_events::EventListener;
use js_sys::Promise;
use leptos::prelude::window;
use streamgauge_simulation::{Settings, socket};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortSignal, MessageEvent, Url, WebSocket};

/// Ends when the socket closes, or at Stop.
pub async fn ask(
    query: &str,
    prompt: String,
    stop: &AbortSignal,
    hear: impl Fn(&str) + 'static,
) -> Result<(), JsValue> {
    let url = Url::new_with_base(&format!(".{}?{query}", socket::PATH), &window().location().href()?)?;
    url.set_protocol(&url.protocol().replace("http", "ws"));
    let socket = WebSocket::new(&url.href())?;
    let sender = socket.clone();
    let _listeners = [
        EventListener::once(&socket, "open", move |_| drop(sender.send_with_str(&prompt))),
        EventListener::new(&socket, "message", move |event| {
            hear(&event.unchecked_ref::<MessageEvent>().data().as_string().unwrap_or_default());
        }),
    ];
    let ended = Promise::new(&mut |end, fail| {
        socket.set_onclose(Some(&end));
        socket.set_onerror(Some(&fail));
        stop.add_event_listener_with_callback("abort", &end).ok();
    });
    JsFuture::from(ended).await.map_err(|_| "the WebSocket failed")?;
    socket.close()
}

pub async fn play(settings: &Settings, prompt: &str, stop: &AbortSignal, hear: impl Fn(&str)) {
    let zero = now();
    for event in socket::messages(settings, prompt).0 {
        sleep_until(zero + event.at_ms).await;
        if stop.aborted() {
            return;
        }
        hear(&event.text);
    }
}
