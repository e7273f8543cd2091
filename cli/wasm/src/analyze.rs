//! A saved capture, replayed.

use streamgauge::capture::File;
use streamgauge::recorder::{Config, Output, Recorder};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(getter_with_clone)]
#[derive(Default)]
pub struct Analysis {
    /// As lines of JSON.
    pub records: Vec<String>,
    pub explanations: Vec<String>,
    pub caveats: Vec<String>,
}

#[wasm_bindgen]
pub fn analyze(text: &str, explain: bool) -> Result<Analysis, JsError> {
    let file = File::read(text)?;
    let count_words = Some(streamgauge::browser::segmenter::count_words as fn(&str) -> _);
    let config = Config { debug: explain, explains_choices: explain, count_words, ..file.setup().config() };
    let mut analysis =
        Analysis { caveats: file.caveats().into_iter().map(String::from).collect(), ..Analysis::default() };
    for output in file.replay(Recorder::new(config)) {
        match output {
            Output::Record(record) => analysis.records.push(serde_json::to_string(&record)?),
            Output::Explain(line) => analysis.explanations.push(line),
            _ => {}
        }
    }
    Ok(analysis)
}
