//! The simulated model over a WebSocket: one prompt, then its answer. No upstream is ever reached this way.

use crate::delivery::Clock;
use crate::failure::Failure;
use axum::extract::RawQuery;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::response::Response;
use streamgauge_simulation::{Settings, socket};

/// The same as a request's body may hold.
const PROMPT_BYTES: usize = 2 << 20;

pub async fn open(RawQuery(query): RawQuery, upgrade: WebSocketUpgrade) -> Result<Response, Failure> {
    let settings = Settings::from_query(&query.unwrap_or_default()).map_err(Failure::bad_request)?;
    Ok(upgrade.max_message_size(PROMPT_BYTES).on_upgrade(move |page| async move {
        // An error means that the page has gone.
        answer(page, settings).await.ok();
    }))
}

async fn answer(mut page: WebSocket, settings: Settings) -> Result<(), axum::Error> {
    let Some(Message::Text(prompt)) = page.recv().await.transpose()? else { return Ok(()) };
    let clock = Clock::start();
    let (events, end_ms) = socket::messages(&settings, &prompt);
    for event in events {
        clock.wait_until(event.at_ms).await;
        page.send(Message::text(event.text)).await?;
    }
    clock.wait_until(end_ms).await;
    page.send(Message::Close(None)).await
}
