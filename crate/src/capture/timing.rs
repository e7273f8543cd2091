//! The browser's own timing entries.

use serde::{Deserialize, Serialize};

/// A Long Animation Frame.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct LongFrame {
    pub start: f64,
    pub duration: f64,
    pub scripts: Vec<Script>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Script {
    pub start: f64,
    pub duration: f64,
    pub function: String,
    pub url: String,
    /// As in `event-listener` or `resolve-promise`.
    pub invoker_type: String,
}

impl Script {
    /// The name of its file. An inline script has none, since its URL is the page's and may identify the user.
    pub fn file(&self) -> Option<&str> {
        let path = self.url.split(['?', '#']).next().filter(|_| self.url.starts_with("http"))?;
        path.rsplit('/').next().filter(|file| file.ends_with(".js") || file.ends_with(".mjs"))
    }
}

/// A Resource Timing entry. Most of its moments are zero where another origin does not allow them to be read.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Resource {
    pub url: String,
    pub start: f64,
    pub fetch_start: f64,
    /// Spent on DNS, TCP and TLS.
    pub connecting_ms: f64,
    pub request_start: f64,
    pub response_start: f64,
    pub response_end: f64,
    /// The browser keeps a response from the app until its body begins, so `response_start` says nothing of the page.
    pub awaits_body: bool,
    pub protocol: String,
    pub encoded_bytes: f64,
    pub decoded_bytes: f64,
}
