//! What `collect` lets into a log.

use std::collections::HashMap;
use streamgauge::GaugeRecord;
use streamgauge::record::iso_time;
use streamgauge::report::{LONGEST_TIME_MS, LOWEST_SAMPLE_RATE, LogReader, parse_time};
use wasm_bindgen::prelude::*;

const DAY_MS: f64 = 86_400_000.0;
/// 2020-01-01. A device that has lost its time starts from 1970, 1980, 2000 or the like.
const EARLIEST_START_MS: f64 = 1_577_836_800_000.0;
const REMEMBERED_DATES: usize = 10_000;

#[wasm_bindgen]
#[derive(Default)]
pub struct Intake {
    /// The dates that records were given, by id. A copy must get the same one, or reports would count it again.
    dates: HashMap<String, String>,
}

#[wasm_bindgen]
impl Intake {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives a request's body as JSONL. It is read as the other commands will read it, since one record that they
    /// refuse would cost a whole day's file.
    pub fn lines(&mut self, body: &str, now_ms: f64) -> Result<String, JsError> {
        let (mut log, mut jsonl) = (LogReader::of_text(body), String::with_capacity(body.len() + 1));
        while let Some((record, mut line)) = log.next_record().transpose()? {
            if let Some((field, value)) = impossible_value(&record) {
                return Err(JsError::new(&format!(
                    "a record's {field} is {value:?}, which cannot have been measured"
                )));
            }
            if !(EARLIEST_START_MS..now_ms + DAY_MS).contains(&parse_time(&record.started_at)?) {
                line = self.dated_by_receipt(record, &line, now_ms)?;
            }
            jsonl.extend([&line, "\n"]);
        }
        log.require_whole()?;
        if jsonl.is_empty() { Err(JsError::new("the body holds no record")) } else { Ok(jsonl) }
    }

    fn dated_by_receipt(&mut self, record: GaugeRecord, line: &str, now_ms: f64) -> Result<String, JsError> {
        if self.dates.len() >= REMEMBERED_DATES {
            self.dates.clear();
        }
        let id = streamgauge::privacy::hash("", &record.id);
        let received_at = self.dates.entry(id).or_insert_with(|| iso_time(now_ms).unwrap_or_default());
        let mut fields: serde_json::Map<_, _> = serde_json::from_str(line)?;
        fields.insert("started_at".into(), received_at.as_str().into());
        fields.insert("device_started_at".into(), record.started_at.into());
        Ok(serde_json::to_string(&fields)?)
    }
}

/// The first field that no browser could have measured, and its value.
fn impossible_value(record: &GaugeRecord) -> Option<(String, f64)> {
    if !(LOWEST_SAMPLE_RATE..=1.0).contains(&record.sample_rate) {
        return Some(("sample_rate".into(), record.sample_rate));
    }
    let figures = GaugeRecord { timeline: Default::default(), ..record.clone() };
    impossible_time("", &serde_json::to_value(figures).ok()?)
}

fn impossible_time(path: &str, value: &serde_json::Value) -> Option<(String, f64)> {
    use serde_json::Value::{Array, Number, Object};
    match value {
        // The page passes on what a server said of itself, and the other two are differences between two clocks.
        _ if ["server", "server_timing", "task", "render_lag_ms"].contains(&path) => None,
        Object(fields) => fields.iter().filter(|(_, value)| !value.is_null()).find_map(|(name, value)| {
            impossible_time(&if path.is_empty() { name.clone() } else { format!("{path}.{name}") }, value)
        }),
        Array(items) => items.iter().find_map(|item| impossible_time(path, item)),
        Number(ms) if path.contains("_ms") => {
            ms.as_f64().filter(|ms| !(0.0..LONGEST_TIME_MS).contains(ms)).map(|ms| (path.to_owned(), ms))
        }
        _ => None,
    }
}
