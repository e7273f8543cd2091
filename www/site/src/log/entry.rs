//! A record, with what it takes to sort, filter and export it quickly.

use super::selection::value_of;
use serde_json::value::{RawValue, to_raw_value};
use std::collections::BTreeMap;
use streamgauge::GaugeRecord;
use streamgauge::record::Delivery;
use streamgauge::report::Assessment;
use streamgauge::report::parse_time;

#[derive(Clone, PartialEq)]
pub struct Entry {
    pub record: GaugeRecord,
    pub started_ms: f64,
    pub verdict: &'static str,
    /// What a filter searches: in lower case, and each between line breaks.
    terms: String,
    /// As a file had it, with the fields that this release does not know.
    json: Option<String>,
    /// The name of the label that was added for the record's file.
    file_label: Option<String>,
}

impl Entry {
    pub fn new(record: GaugeRecord, json: Option<String>) -> Self {
        let started_ms = parse_time(&record.started_at).unwrap_or_default();
        let verdict = Assessment::of(&record).word;
        Self { terms: terms(&record, verdict), started_ms, verdict, record, json, file_label: None }
    }

    /// The same for one request in any log, however that spells its time. Records that only share an id differ.
    pub fn key(&self) -> String {
        format!("{}@{}-{}", self.record.id, self.started_ms, self.record.end_ms)
    }

    pub fn has(&self, part: &str) -> bool {
        self.terms.contains(part) || self.has_field(part.trim_matches('\n'))
    }

    /// Whether `field=value` names one of the record's fields and the whole of its value.
    fn has_field(&self, pair: &str) -> bool {
        let Some((field, value)) = pair.split_once('=') else { return false };
        let record = &self.record;
        let is_it = |own: &str| own.to_lowercase() == value;
        match field {
            "status" => record.status.is_some_and(|status| value.parse() == Ok(status)),
            "verdict" => is_it(self.verdict),
            "finding" => record.findings.iter().any(|finding| is_it(&finding.kind)),
            "format" => record.format.as_ref().is_some_and(|format| is_it(format.as_str())),
            "finish_reason" => record.finish_reason.as_deref().is_some_and(is_it),
            _ => is_it(value_of(record, field)),
        }
    }

    /// Replaces the label that an earlier call added.
    pub fn label_file(&mut self, label: &str, file: &str) {
        if let Some(earlier) = self.file_label.replace(label.to_owned()) {
            if earlier == label && self.record.labels[label] == file {
                return;
            }
            self.record.labels.remove(&earlier);
            self.terms.truncate(self.terms.trim_end_matches('\n').rfind('\n').map_or(0, |at| at + 1));
        }
        self.record.labels.insert(label.to_owned(), file.to_owned());
        self.terms += &format!("{label}={}\n", file.replace('\n', " ").to_lowercase());
    }

    pub fn has_own_label(&self, name: &str) -> bool {
        self.record.labels.contains_key(name) && self.file_label.as_deref() != Some(name)
    }

    pub fn to_json(&self) -> serde_json::Result<String> {
        match &self.json {
            None => serde_json::to_string(&self.record),
            Some(json) if self.file_label.is_none() => Ok(json.clone()),
            Some(json) => {
                let labels = to_raw_value(&self.record.labels)?;
                let mut fields: BTreeMap<String, &RawValue> = serde_json::from_str(json)?;
                fields.insert("labels".into(), &labels);
                serde_json::to_string(&fields)
            }
        }
    }
}

fn terms(record: &GaugeRecord, verdict: &str) -> String {
    let status = record.status.map(|status| status.to_string());
    let optional =
        [&record.model, &record.request_id, &record.error, &record.finish_reason, &record.page, &status];
    let mut words =
        vec![&record.id, &record.endpoint, verdict, record.outcome.as_str(), record.transport.as_str()];
    words.extend(optional.into_iter().flatten().map(String::as_str));
    words.extend(record.found_by.as_ref().map(|found_by| found_by.as_str()));
    words.extend(record.trace.as_ref().map(|trace| trace.trace_id.as_str()));
    words.extend(record.findings.iter().map(|finding| finding.kind.as_str()));
    // A smooth path is left out: that word belongs to an answer with nothing wrong at all.
    words.extend((record.delivery == Delivery::Buffered).then(|| record.delivery.as_str()));
    let labels: String = record.labels.iter().map(|(name, value)| format!("{name}={value}\n")).collect();
    format!("\n{}\n{labels}", words.join("\n")).to_lowercase()
}

/// What the terms of an entry must all contain to pass a filter.
///
/// A word that is the whole of some term, or could be an HTTP status, means just that. Any other may be a part.
pub fn sought(filter: &str, entries: &[Entry]) -> Vec<String> {
    let whole = |word: &str| {
        let is_status = word.len() == 3 && matches!(word.parse(), Ok(100..600_u16));
        Some(format!("\n{word}\n")).filter(|term| is_status || entries.iter().any(|entry| entry.has(term)))
    };
    let filter = filter.trim().to_lowercase();
    match filter.contains(' ').then(|| whole(&filter)).flatten() {
        Some(phrase) => vec![phrase],
        None => {
            filter.split_whitespace().map(|word| whole(word).unwrap_or_else(|| word.to_owned())).collect()
        }
    }
}
