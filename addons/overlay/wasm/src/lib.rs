//! The Wasm module behind `streamgauge/overlay`: the verdict on one turn, and nothing else of the report.

use streamgauge::GaugeRecord;
use streamgauge::report::Assessment;
use wasm_bindgen::prelude::*;

/// From a JSON array of the turn's records, to JSON.
#[wasm_bindgen(js_name = verdictOf)]
pub fn verdict_of(records: &str) -> Result<String, JsError> {
    let records: Vec<GaugeRecord> = serde_json::from_str(records)?;
    Ok(serde_json::to_string(&Assessment::of_turn(&records))?)
}
