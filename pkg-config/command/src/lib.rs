//! The Wasm module behind the `streamgauge` command. It is apart from `streamgauge/report` so that it can be
//! built for speed, and so that pages do not download the code that decodes files and prints tables.

mod printout;
mod source;

use source::Source;
use streamgauge::record::GaugeRecord;
use streamgauge::report::{self, Options};
use wasm_bindgen::prelude::*;

/// Logs on their way into a report or a comparison.
#[wasm_bindgen]
pub struct Run(report::Run);

#[wasm_bindgen]
impl Run {
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str) -> Result<Run, JsError> {
        Ok(Self(report::Run::new(&Options::from_json(options)?)?))
    }

    /// Gives the number of records so far.
    pub fn read(&mut self, source: Source) -> Result<usize, JsError> {
        self.0.read(source)?;
        Ok(self.0.records())
    }
}

/// Logs on their way to another system, held whole.
#[wasm_bindgen]
#[derive(Default)]
pub struct Export(Vec<GaugeRecord>);

#[wasm_bindgen]
impl Export {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives the number of records so far.
    pub fn read(&mut self, source: Source) -> Result<usize, JsError> {
        self.0.extend(report::read_log(source)?);
        Ok(self.0.len())
    }

    /// `format` is `otlp` or `trace`.
    pub fn print(&self, format: &str) -> Result<String, JsError> {
        let convert = if format == "otlp" { report::to_otlp } else { report::to_trace };
        Ok(report::printable(&convert(&self.0)?.to_string()) + "\n")
    }
}
