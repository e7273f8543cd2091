//! What `collect` lets into a log.

use streamgauge::report::LogReader;
use wasm_bindgen::prelude::*;

/// Gives a request's body as JSONL. It is read as the other commands will read it, since one record that they
/// refuse would cost a whole day's file.
#[wasm_bindgen(js_name = checkedLines)]
pub fn checked_lines(body: &str) -> Result<String, JsError> {
    let (mut log, mut jsonl) = (LogReader::of_text(body), String::with_capacity(body.len() + 1));
    while let Some((_, line)) = log.next_record().transpose()? {
        jsonl.extend([&line, "\n"]);
    }
    log.require_whole()?;
    if jsonl.is_empty() { Err(JsError::new("the body holds no record")) } else { Ok(jsonl) }
}
