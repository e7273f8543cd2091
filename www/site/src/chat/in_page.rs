//! The server's part, played in the page: the same model, buffers and bytes, with no network.

use crate::browser::{now, sleep_unless_stopped, sleep_until};
use js_sys::{Function, Promise, Uint8Array};
use leptos::task::spawn_local;
use streamgauge_simulation::{Holding, RETRY_AFTER_SECONDS, Reply, timestamp};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;
use web_sys::{
    AbortSignal, Headers, ReadableStream, ReadableStreamDefaultController, Response, ResponseInit,
    UnderlyingSource,
};

/// What records name as the server. Nothing is ever sent there, and the domain is reserved for such use.
pub const ORIGIN: &str = "https://in-page.invalid";

/// A stand-in for `fetch`, good for one call.
pub fn fetch(reply: Reply, holding: Holding, stop: AbortSignal) -> Function {
    Closure::once_into_js(move || -> Promise { future_to_promise(respond(reply, holding, stop)) })
        .unchecked_into()
}

async fn respond(reply: Reply, holding: Holding, stop: AbortSignal) -> Result<JsValue, JsValue> {
    let (zero, init, headers) = (now(), ResponseInit::new(), Headers::new()?);
    init.set_headers(&headers);
    let response = match reply {
        Reply::Whole { at_ms, status, body } => {
            sleep_unless_stopped(at_ms, &stop).await.map_err(|_| stop.reason())?;
            headers.set("content-type", "application/json")?;
            headers.set("retry-after", &RETRY_AFTER_SECONDS.to_string())?;
            init.set_status(status);
            Response::new_with_opt_str_and_init(Some(&body), &init)
        }
        Reply::Stream { events, end_ms } => {
            let writes = events.into_iter().map(|event| (event.at_ms, timestamp(event.at_ms) + &event.text));
            let body = play(zero, holding.replay(writes, end_ms), end_ms)?;
            headers.set("content-type", "text/event-stream")?;
            Response::new_with_opt_readable_stream_and_init(Some(&body), &init)
        }
    };
    Ok(response?.into())
}

fn play(zero: f64, passes: Vec<(f64, Vec<u8>)>, end_ms: f64) -> Result<ReadableStream, JsValue> {
    let start = Closure::once_into_js(move |controller: ReadableStreamDefaultController| {
        spawn_local(async move {
            for (at_ms, bytes) in passes {
                sleep_until(zero + at_ms).await;
                // It fails once the reader has cancelled.
                if controller.enqueue_with_chunk(&Uint8Array::from(&bytes[..])).is_err() {
                    return;
                }
            }
            sleep_until(zero + end_ms).await;
            controller.close().ok();
        });
    });
    let source = UnderlyingSource::new();
    source.set_start(start.unchecked_ref());
    ReadableStream::new_with_underlying_source(&source)
}
