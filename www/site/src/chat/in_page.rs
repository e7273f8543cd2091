//! The server's part, played in the page: the same model, buffers and bytes, with no network.

use super::backend::{Question, refusal};
use crate::browser::{message_of, now, sleep, sleep_until};
use crate::kit::Kit;
use js_sys::Uint8Array;
use leptos::task::spawn_local;
use streamgauge::{About, Delta, Outcome};
use streamgauge_simulation::{Holding, Reply, reply, timestamp};
use wasm_bindgen::prelude::*;
use web_sys::{AbortSignal, ReadableStream, ReadableStreamDefaultController, UnderlyingSource};

/// How soon Stop takes effect while a refusal is awaited.
const STOP_CHECK_MS: f64 = 20.0;

pub async fn ask(kit: Kit, question: Question, stop: &AbortSignal) -> Result<ReadableStream, String> {
    let Question { model, messages, settings, labels } = question;
    let prompt = messages.last().and_then(|message| message["content"].as_str()).unwrap_or_default();
    let about = About {
        endpoint: Some("in-page simulation".into()),
        model: Some(model),
        prompt: Some(prompt.into()),
        labels: Some(labels),
        ..About::default()
    };
    match reply(&settings, prompt) {
        Reply::Refused { at_ms, status, body } => {
            let (answer, until, message) = (kit.gauge().begin(about), now() + at_ms, refusal(status, &body));
            while now() < until && !stop.aborted() {
                sleep(STOP_CHECK_MS).await;
            }
            if !stop.aborted() {
                answer.push(Delta { error: Some(message.clone()), ..Delta::default() });
                answer.end(Outcome::Error);
            }
            Err(message)
        }
        Reply::Stream { events, end_ms } => {
            let writes = events.into_iter().map(|event| (event.at_ms, timestamp(event.at_ms) + &event.text));
            let passes = Holding::new(settings.buffer, settings.seed).replay(writes, end_ms);
            let stream = play(passes, end_ms).map_err(|error| message_of(&error))?;
            Ok(kit.gauge().track(stream, about))
        }
    }
}

fn play(passes: Vec<(f64, Vec<u8>)>, end_ms: f64) -> Result<ReadableStream, JsValue> {
    let start = Closure::once_into_js(move |controller: ReadableStreamDefaultController| {
        spawn_local(async move {
            let zero = now();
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
