//! Plays the simulated model's schedule in real time.

use crate::delivery::{Clock, respond};
use crate::upstream::Dialect;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use streamgauge_simulation::{MODERATION_MS, RETRY_AFTER_SECONDS, Reply, Settings, reply, timestamp};

pub async fn answer(settings: &Settings, prompt: &str, clock: Clock) -> Response {
    match reply(settings, prompt) {
        Reply::Whole { at_ms, status, body } => {
            clock.wait_until(at_ms).await;
            let status = StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
            let retry_after = [(header::RETRY_AFTER, RETRY_AFTER_SECONDS)];
            (status, [(header::CONTENT_TYPE, "application/json")], retry_after, body).into_response()
        }
        Reply::Stream { events, end_ms } => {
            // Each wait is for a moment, not for a gap, so that lateness does not add up.
            let events = stream::iter(events).then(move |event| async move {
                clock.wait_until(event.at_ms).await;
                timestamp(clock.now()) + &event.text
            });
            let silence = stream::once(clock.wait_until(end_ms)).map(|()| String::new());
            respond(events.chain(silence).boxed(), Dialect::OpenAi.content_type(), settings, clock)
        }
    }
}

/// Stands for whatever an app asks of its backend before it asks the model.
pub async fn moderate() -> StatusCode {
    Clock::start().wait_until(MODERATION_MS).await;
    StatusCode::NO_CONTENT
}
