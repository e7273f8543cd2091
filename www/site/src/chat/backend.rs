//! Where answers come from: the demo's server, or the page itself when it has none.

use super::events::error_in;
use super::in_page;
use crate::browser::message_of;
use crate::kit::{Kit, TICKET};
use leptos::prelude::window;
use serde::Deserialize;
use serde_json::{Value, json};
use streamgauge::record::Labels;
use streamgauge_simulation::{MODEL, Settings};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortSignal, Headers, ReadableStream, RequestInit, Response};

const SIMULATED_PATH: &str = "/v1/chat/completions";

#[derive(Clone, Default, PartialEq, Deserialize)]
pub struct Backend {
    server: bool,
    pub upstream: Option<Upstream>,
}

#[derive(Clone, PartialEq, Deserialize)]
pub struct Upstream {
    pub model: String,
    path: String,
}

pub struct Question {
    pub model: String,
    pub messages: Vec<Value>,
    pub settings: Settings,
    pub labels: Labels,
}

impl Backend {
    pub async fn discover() -> Self {
        let ask = async {
            // A page opened as a file may fetch nothing.
            window().location().protocol().ok().filter(|protocol| protocol != "file:")?;
            let response = JsFuture::from(window().fetch_with_str("backend.json")).await.ok()?;
            serde_json::from_str(&text_of(&response.unchecked_into()).await?).ok()
        };
        ask.await.unwrap_or_default()
    }

    pub fn describe(&self, simulate: bool) -> String {
        match self.upstream.as_ref().filter(|_| !simulate) {
            Some(real) => format!("with {}, a real model", real.model),
            None if self.server => "with a simulated model".into(),
            None => "simulated in this page, with no server".into(),
        }
    }

    pub async fn ask(
        &self,
        kit: Kit,
        question: Question,
        stop: &AbortSignal,
    ) -> Result<ReadableStream, String> {
        if !self.server {
            return in_page::ask(kit, question, stop).await;
        }
        let path = self
            .upstream
            .as_ref()
            .filter(|_| question.model != MODEL)
            .map_or(SIMULATED_PATH, |real| &real.path);
        let mut query = form_urlencoded::Serializer::new(question.settings.to_query());
        let query = query.extend_pairs(question.labels.get_key_value(TICKET)).finish();
        let body = json!({ "model": question.model, "messages": question.messages, "stream": true });
        let response = post(&format!(".{path}?{query}"), &body, stop).await;
        let response =
            response.map_err(|error| format!("Cannot reach the demo’s server: {}", message_of(&error)))?;
        match response.body().filter(|_| response.ok()) {
            Some(body) => Ok(body),
            None => Err(refusal(response.status(), &text_of(&response).await.unwrap_or_default())),
        }
    }
}

pub fn refusal(status: u16, body: &str) -> String {
    let message = serde_json::from_str(body).ok().and_then(|json| error_in(&json));
    format!("{} (HTTP {status})", message.as_deref().unwrap_or("The request failed."))
}

async fn post(url: &str, body: &Value, stop: &AbortSignal) -> Result<Response, JsValue> {
    let (init, headers) = (RequestInit::new(), Headers::new()?);
    headers.set("content-type", "application/json")?;
    init.set_method("POST");
    init.set_headers(&headers);
    init.set_body(&body.to_string().into());
    init.set_signal(Some(stop));
    Ok(JsFuture::from(window().fetch_with_str_and_init(url, &init)).await?.unchecked_into())
}

async fn text_of(response: &Response) -> Option<String> {
    JsFuture::from(response.text().ok()?).await.ok()?.as_string()
}
