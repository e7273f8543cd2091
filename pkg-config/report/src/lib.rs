//! The Wasm module behind `streamgauge/report`. Data crosses as JSON.

use streamgauge::record::GaugeRecord;
use streamgauge::report;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = logToJsonl)]
pub fn log_to_jsonl(text: &str) -> Result<String, JsError> {
    Ok(report::log_to_jsonl(text)?)
}

/// Records on their way into a summary or a comparison.
#[wasm_bindgen]
pub struct Run(report::Run);

#[wasm_bindgen]
impl Run {
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str) -> Result<Run, JsError> {
        Ok(Self(report::Run::from_json(options)?))
    }

    pub fn add(&mut self, record: &str) -> Result<(), JsError> {
        Ok(self.0.add_json(record)?)
    }

    pub fn summarize(&self) -> Result<String, JsError> {
        Ok(serde_json::to_string(&self.0.summarize()?)?)
    }

    pub fn compare(&self, b: &Run) -> Result<String, JsError> {
        Ok(serde_json::to_string(&self.0.compare(&b.0)?)?)
    }
}

/// Whole records, on their way to another system.
#[wasm_bindgen]
#[derive(Default)]
pub struct Records(Vec<GaugeRecord>);

#[wasm_bindgen]
impl Records {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, record: &str) -> Result<(), JsError> {
        self.0.push(report::record_from_json(record)?);
        Ok(())
    }

    /// The records with every field, as a JSON array.
    pub fn upgraded(&self) -> Result<String, JsError> {
        Ok(serde_json::to_string(&Vec::from_iter(self.0.iter().cloned().map(GaugeRecord::upgraded)))?)
    }

    pub fn trace(&self) -> Result<String, JsError> {
        Ok(serde_json::to_string(&report::to_trace(&self.0)?)?)
    }
}
