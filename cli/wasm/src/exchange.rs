//! Records one HTTP exchange that Node has timed, as a page would have recorded it.

use serde::Deserialize;
use std::collections::BTreeMap;
use streamgauge::measurement::{Context, Measurement, Request, Settings, Stop};
use streamgauge::trace::{PageEvidence, Span};
use wasm_bindgen::prelude::*;

/// Times are milliseconds since the request.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Exchange {
    url: String,
    method: String,
    body: Option<String>,
    secrets: Vec<String>,
    status: u16,
    headers: BTreeMap<String, String>,
    headers_at: f64,
    /// When each piece of the response came, and its length.
    reads: Vec<(f64, usize)>,
    end_at: f64,
    timed_out: bool,
    failure: Option<String>,
    busy: Vec<Span>,
}

/// Gives the record as JSON.
#[wasm_bindgen(js_name = recordExchange)]
pub fn record_exchange(exchange: &str, mut response: &[u8]) -> Result<String, JsError> {
    let exchange: Exchange = serde_json::from_str(exchange)?;
    let request =
        Request { url: exchange.url, posted: exchange.method == "POST", matched: true, ..Request::default() };
    let mut measurement = Measurement::new(request, None);
    measurement.read_request(exchange.body.as_deref());
    measurement.headers(exchange.headers_at, exchange.status, &|name| exchange.headers.get(name).cloned());
    for (at, length) in exchange.reads {
        measurement.read(at, response.split_off(..length).unwrap_or_default());
    }
    let stop =
        if exchange.timed_out { Stop::Aborted } else { exchange.failure.map_or(Stop::Closed, Stop::Failed) };
    measurement.stop(exchange.end_at, stop);
    let page = PageEvidence { busy: exchange.busy, ..PageEvidence::default() };
    let context = Context { page, secrets: exchange.secrets, ..Context::default() };
    // The message of an error is printed, and the record is not stored.
    let settings = Settings { keep_text: true, ..Settings::default() };
    Ok(serde_json::to_string(&measurement.record(&settings, &context).0)?)
}
