//! The streaming endpoints: who answers a request, and through which buffer.

use crate::delivery::{Clock, respond};
use crate::failure::Failure;
use crate::options::Options;
use crate::simulated;
use crate::upstream::Dialect;
use axum::body::Bytes;
use axum::extract::{RawQuery, State};
use axum::http::HeaderMap;
use axum::response::Response;
use serde_json::Value;
use std::sync::Arc;
use streamgauge_simulation::{MODEL, Settings};

pub async fn open_ai(
    State(options): State<Arc<Options>>,
    RawQuery(query): RawQuery,
    headers: HeaderMap,
    body: Bytes,
) -> Result<Response, Failure> {
    answer(Dialect::OpenAi, &options, query, &headers, &body).await
}

pub async fn ollama(
    State(options): State<Arc<Options>>,
    RawQuery(query): RawQuery,
    headers: HeaderMap,
    body: Bytes,
) -> Result<Response, Failure> {
    answer(Dialect::Ollama, &options, query, &headers, &body).await
}

async fn answer(
    dialect: Dialect,
    options: &Options,
    query: Option<String>,
    headers: &HeaderMap,
    body: &[u8],
) -> Result<Response, Failure> {
    let clock = Clock::start();
    let settings = Settings::from_query(&query.unwrap_or_default()).map_err(Failure::bad_request)?;
    let request: Value = serde_json::from_slice(body)
        .map_err(|error| Failure::bad_request(format!("The body is not JSON: {error}.")))?;
    let Some(messages) = request["messages"].as_array() else {
        return Err(Failure::bad_request("The body needs an array of `messages`."));
    };
    // Ollama streams unless told not to, and OpenAI only when told to.
    if !request["stream"].as_bool().unwrap_or(dialect == Dialect::Ollama) {
        return Err(Failure::bad_request("This server only streams. Send `\"stream\": true`."));
    }

    match options.upstream.as_ref().filter(|_| request["model"] != MODEL) {
        Some(upstream) if upstream.dialect == dialect => {
            options.guard.check(headers)?;
            let source = upstream.ask(request, settings.tokens, clock).await?;
            Ok(respond(source, dialect.content_type(), &settings, clock))
        }
        Some(upstream) => {
            Err(Failure::bad_request(format!("The upstream is at {}.", upstream.dialect.path())))
        }
        None if dialect == Dialect::OpenAi => {
            let prompt = messages.iter().rfind(|message| message["role"] == "user");
            let prompt = prompt.and_then(|message| message["content"].as_str());
            Ok(simulated::answer(&settings, prompt.unwrap_or_default(), clock).await)
        }
        None => Err(Failure::bad_request(format!("The simulated model is at {}.", Dialect::OpenAi.path()))),
    }
}
