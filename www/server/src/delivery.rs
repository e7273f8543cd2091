//! Sends a backend's writes to the browser through the buffer that the request chose.

use axum::body::Body;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use futures_util::stream::{self, BoxStream, StreamExt};
use std::convert::Infallible;
use std::future::ready;
use std::time::Duration;
use streamgauge_simulation::{Holding, Settings};
use tokio::time::Instant;

pub type Source = BoxStream<'static, String>;

/// Milliseconds since the request.
#[derive(Clone, Copy)]
pub struct Clock(Instant);

impl Clock {
    pub fn start() -> Self {
        Self(Instant::now())
    }

    pub fn now(self) -> f64 {
        self.0.elapsed().as_secs_f64() * 1000.0
    }

    pub async fn wait_until(self, ms: f64) {
        tokio::time::sleep_until(self.0 + Duration::from_secs_f64(ms / 1000.0)).await;
    }
}

/// The body owns the source, so a browser that hangs up stops the model too.
pub fn respond(source: Source, content_type: &'static str, settings: &Settings, clock: Clock) -> Response {
    let start = Some((source, Holding::new(settings.buffer, settings.seed)));
    let passes = stream::unfold(start, move |open| async move {
        let (mut source, mut holding) = open?;
        let deadline = holding.deadline();
        let bytes = tokio::select! {
            biased;
            () = clock.wait_until(deadline.unwrap_or_default()), if deadline.is_some() => holding.flush(),
            written = source.next() => match written {
                Some(text) => holding.write(clock.now(), text.as_bytes()),
                None => return Some((holding.flush(), None)),
            },
        };
        Some((bytes, Some((source, holding))))
    });
    let body = Body::from_stream(passes.filter(|bytes| ready(!bytes.is_empty())).map(Ok::<_, Infallible>));
    ([(header::CONTENT_TYPE, content_type)], body).into_response()
}
