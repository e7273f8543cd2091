//! The simulated model, for `model`, `origin` and `audit`. Replies cross as JSON.

use streamgauge_simulation::{Settings, lab};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Model(lab::Model);

#[wasm_bindgen]
impl Model {
    /// `defaults` is a query string, as in `delay=200&rate=80`.
    #[wasm_bindgen(constructor)]
    pub fn new(defaults: &str) -> Result<Model, JsError> {
        Ok(Self(lab::Model::new(settings(defaults)?)))
    }

    #[wasm_bindgen(js_name = maxBodyBytes)]
    pub fn max_body_bytes() -> usize {
        lab::MAX_BODY_BYTES
    }

    pub fn reply(
        &mut self,
        method: &str,
        path: &str,
        from_anthropic: bool,
        body: &[u8],
        now_ms: f64,
    ) -> Result<String, JsError> {
        let incoming = lab::Incoming { method, path, from_anthropic, body, now_ms: now_ms as u64 };
        Ok(serde_json::to_string(&self.0.reply(&incoming))?)
    }
}

#[wasm_bindgen(js_name = expectedAnswer)]
pub fn expected_answer(defaults: &str, prompt: &str) -> Result<String, JsError> {
    let expected = lab::expected(settings(defaults)?, prompt).map_err(|message| JsError::new(&message))?;
    Ok(serde_json::to_string(&expected)?)
}

#[wasm_bindgen(js_name = testStream)]
pub fn test_stream() -> Result<String, JsError> {
    Ok(serde_json::to_string(&streamgauge_simulation::test_stream())?)
}

fn settings(query: &str) -> Result<Settings, JsError> {
    Settings::from_query(query).map_err(|message| JsError::new(&message))
}
