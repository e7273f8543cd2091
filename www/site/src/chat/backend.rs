//! Where answers come from: the demo's server, or the page itself when it has none.

use super::{in_page, socket};
use crate::browser::{message_of, sleep_unless_stopped};
use crate::kit::{Kit, TICKET};
use leptos::prelude::window;
use serde::Deserialize;
use serde_json::{Value, json};
use streamgauge::record::Labels;
use streamgauge_simulation::{Holding, MODEL, MODERATION_MS, MODERATION_PATH, Settings, error_in, reply};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortSignal, Headers, ReadableStream, RequestCache, RequestInit, Response};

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

impl Question {
    fn query(&self) -> String {
        let mut query = form_urlencoded::Serializer::new(self.settings.to_query());
        query.extend_pairs(self.labels.get_key_value(TICKET)).finish()
    }

    fn prompt(&self) -> &str {
        let asked = self.messages.iter().rfind(|message| message["role"] == "user");
        asked.and_then(|message| message["content"].as_str()).unwrap_or_default()
    }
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
        let response = self.post(kit, question, stop).await.map_err(unreachable)?;
        if let Some(body) = response.body().filter(|_| response.ok()) {
            return Ok(body);
        }
        let body = text_of(&response).await.unwrap_or_default();
        let message = serde_json::from_str(&body).ok().and_then(|json| error_in(&json));
        Err(format!("{} (HTTP {})", message.as_deref().unwrap_or("The request failed."), response.status()))
    }

    pub async fn ask_by_socket(
        &self,
        question: Question,
        stop: &AbortSignal,
        hear: impl Fn(&str) + 'static,
    ) -> Result<(), String> {
        if self.server {
            return socket::ask(&question.query(), question.prompt().into(), stop, hear)
                .await
                .map_err(unreachable);
        }
        socket::play(&question.settings, question.prompt(), stop, hear).await;
        Ok(())
    }

    /// Fails at Stop.
    pub async fn moderate(&self, stop: &AbortSignal) -> Result<(), String> {
        if self.server {
            let init = RequestInit::new();
            init.set_signal(Some(stop));
            // The browser's cache would make the second of a race's two equal requests wait for the first.
            init.set_cache(RequestCache::NoStore);
            let checked = window().fetch_with_str_and_init(&format!(".{MODERATION_PATH}"), &init);
            JsFuture::from(checked).await.map_err(unreachable)?;
            return Ok(());
        }
        sleep_unless_stopped(MODERATION_MS, stop).await
    }

    async fn post(&self, kit: Kit, question: Question, stop: &AbortSignal) -> Result<Response, JsValue> {
        let Question { model, messages, settings, .. } = &question;
        let path =
            self.upstream.as_ref().filter(|_| model != MODEL).map_or(SIMULATED_PATH, |real| &real.path);
        let query = question.query();
        let (init, headers) = (RequestInit::new(), Headers::new()?);
        headers.set("content-type", "application/json")?;
        init.set_method("POST");
        init.set_headers(&headers);
        init.set_body(&json!({ "model": model, "messages": messages, "stream": true }).to_string().into());
        init.set_signal(Some(stop));

        let pending = if self.server {
            window().fetch_with_str_and_init(&format!(".{path}?{query}"), &init)
        } else {
            let holding = Holding::new(settings.buffer, settings.seed);
            let fetch =
                kit.gauge().wrap(&in_page::fetch(reply(settings, question.prompt()), holding, stop.clone()));
            fetch
                .call2(&JsValue::NULL, &format!("{}{path}?{query}", in_page::ORIGIN).into(), &init)?
                .unchecked_into()
        };
        Ok(JsFuture::from(pending).await?.unchecked_into())
    }
}

fn unreachable(error: JsValue) -> String {
    format!("Cannot reach the demo’s server: {}", message_of(&error))
}

async fn text_of(response: &Response) -> Option<String> {
    JsFuture::from(response.text().ok()?).await.ok()?.as_string()
}
