//! The Wasm module behind the `streamgauge` command. It is apart from `streamgauge/report` so that it can be
//! built for speed, and so that pages do not download the code that decodes files and prints tables.

mod analyze;
mod audit;
mod collect;
mod exchange;
mod export;
mod model;
mod printout;
mod records;
mod source;

use source::Source;
use streamgauge::report;
use wasm_bindgen::prelude::*;

/// Logs on their way into a report or a comparison.
#[wasm_bindgen]
pub struct Run(report::Run);

#[wasm_bindgen]
impl Run {
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str) -> Result<Run, JsError> {
        Ok(Self(report::Run::from_json(options)?))
    }

    /// Gives a warning if the log is cut short.
    pub fn read(&mut self, source: Source) -> Result<Option<String>, JsError> {
        Ok(self.0.read_unfinished(source)?.map(|cut| cut.to_string()))
    }

    /// Takes in one record, as JSON.
    pub fn add(&mut self, record: &str) -> Result<(), JsError> {
        Ok(self.0.add_json(record)?)
    }

    /// Readies it for a page, before it reads.
    #[wasm_bindgen(js_name = keepSample)]
    pub fn keep_sample(&mut self) {
        self.0.keep_sample();
    }

    #[wasm_bindgen(js_name = keepPeriodBefore)]
    pub fn keep_period_before(&mut self) {
        self.0.keep_period_before();
    }

    #[wasm_bindgen(js_name = poolLoads)]
    pub fn pool_loads(&mut self) {
        self.0.pool_loads();
    }

    pub fn selection(&self) -> Option<String> {
        self.0.selection()
    }

    #[wasm_bindgen(getter)]
    pub fn records(&self) -> usize {
        self.0.records()
    }
}

#[wasm_bindgen(js_name = isLogName)]
pub fn is_log_name(name: &str) -> bool {
    report::is_log_name(name)
}
