//! What an upstream said in place of a stream, as one line of plain text.

use axum::body::Body;
use futures_util::StreamExt;
use serde_json::Value;
use std::time::Duration;
use streamgauge_simulation::error_in;

/// Far above any API's error, and enough for the words of a web page.
const BODY_BYTES: usize = 64 * 1024;
/// The body may be a stream under another name, or a connection that is never closed.
const PATIENCE: Duration = Duration::from_secs(2);

pub enum Complaint {
    /// An error in JSON, whatever the status says.
    Error(String),
    Other(String),
}

pub async fn read(body: Body) -> Complaint {
    let (mut reads, mut bytes) = (body.into_data_stream(), Vec::new());
    let gather = async {
        while let Some(Ok(read)) = reads.next().await {
            bytes.extend_from_slice(&read);
            if bytes.len() >= BODY_BYTES {
                break;
            }
        }
    };
    tokio::time::timeout(PATIENCE, gather).await.ok();

    let json: Value = serde_json::from_slice(&bytes).unwrap_or_default();
    let message = ["message", "detail"].iter().find_map(|name| json[name].as_str().map(str::to_owned));
    let text = String::from_utf8_lossy(&bytes);
    match error_in(&json).or(message) {
        Some(message) => Complaint::Error(message),
        None if text.trim_start().starts_with('<') => Complaint::Other(words_of_page(&text)),
        None => Complaint::Other(text.trim().to_owned()),
    }
}

fn words_of_page(html: &str) -> String {
    let mut pieces: Vec<String> = Vec::new();
    // The end tag of the script or style that is being passed over.
    let mut awaited = None;
    for (tag, text) in html.split('<').filter_map(|part| part.split_once('>')) {
        let name = tag.split_whitespace().next().unwrap_or_default().to_ascii_lowercase();
        awaited = match (awaited, name.as_str()) {
            (None, "script") => Some("/script"),
            (None, "style") => Some("/style"),
            (awaited, name) => awaited.filter(|&end| end != name),
        };
        let text = html_escape::decode_html_entities(text).split_whitespace().collect::<Vec<_>>().join(" ");
        // An error page's heading tends to repeat its title.
        if awaited.is_none() && !text.is_empty() && pieces.last() != Some(&text) {
            pieces.push(text);
        }
    }
    pieces.join(" ")
}
