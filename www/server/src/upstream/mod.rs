//! The relay to a real model.

mod address;
mod complaint;
mod lines;

pub use address::Dialect;

use crate::delivery::{Clock, Source};
use crate::failure::Failure;
use crate::secret::Secret;
use axum::body::Body;
use axum::http::{HeaderValue, Request, Response, StatusCode, Uri, header};
use complaint::Complaint;
use hyper_rustls::{HttpsConnector, HttpsConnectorBuilder};
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::TokioExecutor;
use serde_json::{Value, json};
use std::error::Error;
use std::time::Duration;

/// Only connecting is timed: a local model may take minutes to load before it answers.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// What a chat bubble can show.
const ERROR_CHARACTERS: usize = 400;

enum Connection {
    Plain(Client<HttpConnector, Body>),
    Secure(Client<HttpsConnector<HttpConnector>, Body>),
}

pub struct Upstream {
    pub model: String,
    pub dialect: Dialect,
    endpoint: Uri,
    secret: Secret,
    authorization: Option<HeaderValue>,
    connection: Connection,
}

impl Upstream {
    pub fn new(url: &str, model: String) -> Result<Self, String> {
        let (endpoint, dialect) = address::resolve(url)?;
        let secret = Secret::from_environment(endpoint.host().unwrap_or_default());
        let mut tcp = HttpConnector::new();
        tcp.set_nodelay(true);
        tcp.set_connect_timeout(Some(CONNECT_TIMEOUT));
        tcp.enforce_http(false);
        let client = Client::builder(TokioExecutor::new());
        // A machine with no root certificates can still reach a local model.
        let connection = if endpoint.scheme_str() == Some("https") {
            #[expect(deprecated, reason = "ring has no post-quantum key exchange, but builds without cmake")]
            let provider = rustls::crypto::ring::default_provider();
            let tls = HttpsConnectorBuilder::new()
                .with_provider_and_native_roots(provider)
                .map_err(|error| format!("cannot read this machine's root certificates: {error}"))?;
            Connection::Secure(client.build(tls.https_only().enable_http1().wrap_connector(tcp)))
        } else {
            Connection::Plain(client.build(tcp))
        };
        Ok(Self { model, dialect, endpoint, authorization: secret.authorization()?, secret, connection })
    }

    /// Without the query, which may hold a key.
    pub fn address(&self) -> String {
        self.endpoint.to_string().split('?').next().unwrap_or_default().to_owned()
    }

    /// `max_tokens` of zero sets no limit. No header crosses the relay, in either direction.
    pub async fn ask(&self, body: Value, max_tokens: u32, clock: Clock) -> Result<Source, Failure> {
        let mut request = Request::new(Body::from(self.complete(body, max_tokens).to_string()));
        *request.method_mut() = axum::http::Method::POST;
        *request.uri_mut() = self.endpoint.clone();
        let headers = request.headers_mut();
        headers.insert(header::CONTENT_TYPE, HeaderValue::from_static("application/json"));
        headers.insert(header::USER_AGENT, HeaderValue::from_static("streamgauge-server"));
        headers.extend(self.authorization.clone().map(|value| (header::AUTHORIZATION, value)));

        let response = match &self.connection {
            Connection::Plain(client) => client.request(request),
            Connection::Secure(client) => client.request(request),
        };
        let response = response.await.map_err(|error| self.unreachable(&error))?.map(Body::new);
        let content_type = response.headers().get(header::CONTENT_TYPE).and_then(|value| value.to_str().ok());
        let streams = content_type.is_some_and(|name| name.starts_with(self.dialect.content_type()));
        if !(response.status().is_success() && streams) {
            return Err(self.refusal(response).await);
        }
        Ok(lines::relay(response.into_body(), self.dialect, self.secret.clone(), clock))
    }

    fn complete(&self, mut body: Value, max_tokens: u32) -> Value {
        body["model"] = json!(self.model);
        match self.dialect {
            Dialect::OpenAi => {
                body["stream_options"] = json!({ "include_usage": true });
                if max_tokens > 0 {
                    body["max_tokens"] = json!(max_tokens);
                }
            }
            Dialect::Ollama if max_tokens > 0 => {
                let mut options = body["options"].as_object().cloned().unwrap_or_default();
                options.insert("num_predict".into(), json!(max_tokens));
                body["options"] = options.into();
            }
            Dialect::Ollama => {}
        }
        body
    }

    fn unreachable(&self, error: &(dyn Error + 'static)) -> Failure {
        let cause = std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error);
        let message = format!("Cannot reach the upstream at {}: {cause}. Is it running?", self.address());
        Failure(StatusCode::BAD_GATEWAY, self.secret.remove_from(&message))
    }

    async fn refusal(&self, response: Response<Body>) -> Failure {
        let status = response.status();
        let detail = if status == StatusCode::UNAUTHORIZED {
            // This reply tends to quote both ends of the key, in pieces too short to recognise.
            "Check the key in STREAMGAUGE_API_KEY.".to_owned()
        } else {
            match complaint::read(response.into_body()).await {
                Complaint::Other(said) if status.as_u16() < 400 => {
                    format!(
                        "That is not a stream of {}. Check --upstream. {said}",
                        self.dialect.content_type()
                    )
                }
                Complaint::Error(said) | Complaint::Other(said) => said,
            }
        };
        let message = format!("The upstream at {} answered {status}. {}", self.address(), detail.trim());
        let status = if status.as_u16() >= 400 { status } else { StatusCode::BAD_GATEWAY };
        Failure(status, self.secret.remove_from(&message).chars().take(ERROR_CHARACTERS).collect())
    }
}
