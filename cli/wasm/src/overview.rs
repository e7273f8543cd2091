//! A log at a glance: `probe`'s result, and `report --format html`.

use crate::Run;
use crate::printout::with_budgets;
use streamgauge::report::html::{About, Assessment, Overview};
use streamgauge::report::{Document, record_from_json};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Run {
    /// Readies it for `printOverview`, before it reads.
    #[wasm_bindgen(js_name = keepSample)]
    pub fn keep_sample(&mut self) {
        self.0.keep_sample();
    }
}

/// `format` is `html`, `markdown` or `table`.
#[wasm_bindgen(js_name = printOverview)]
pub fn print_overview(run: &Run, about: &str, format: &str) -> Result<String, JsError> {
    let about: About = serde_json::from_str(about)?;
    let overview = Overview::of(&run.0)?;
    let text = match format {
        "html" => overview.to_html(&about),
        "markdown" => Document::of_overview(&overview, &about.title).to_markdown(),
        _ => Document::of_overview(&overview, &about.title).to_text(),
    };
    with_budgets(text, overview.groups())
}

#[wasm_bindgen(js_name = verdictOf)]
pub fn verdict_of(record: &str) -> Result<String, JsError> {
    Ok(Assessment::of(&record_from_json(record)?).sentence)
}
