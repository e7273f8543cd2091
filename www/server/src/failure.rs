use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};

/// A request that gets no stream. It is answered in OpenAI's error format, which API clients show.
pub struct Failure(pub StatusCode, pub String);

impl Failure {
    pub fn bad_request(message: impl Into<String>) -> Self {
        Self(StatusCode::BAD_REQUEST, message.into())
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let body = serde_json::json!({ "error": { "message": self.1 } }).to_string();
        (self.0, [(header::CONTENT_TYPE, "application/json")], body).into_response()
    }
}
