//! The judgements of `audit`, and those that `probe` makes of an answer's words.

use streamgauge::GaugeRecord;
use streamgauge::audit::{self, Examination, Observed};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = isSimulated)]
pub fn is_simulated(expected: &str, answer: &str) -> bool {
    audit::is_simulated(expected, answer)
}

#[wasm_bindgen(js_name = isOneMessage)]
pub fn is_one_message(records: &str) -> Result<bool, JsError> {
    Ok(audit::is_one_message(&serde_json::from_str::<Vec<GaugeRecord>>(records)?))
}

#[wasm_bindgen(js_name = worthProfiling)]
pub fn worth_profiling(observed: &str) -> Result<Vec<String>, JsError> {
    let examination = Examination::of(&serde_json::from_str::<Vec<Observed>>(observed)?);
    Ok(examination.worth_profiling().into_iter().map(String::from).collect())
}
