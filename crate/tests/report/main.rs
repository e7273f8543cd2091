#![cfg(feature = "report")]

mod comparison;
mod documents;
mod exports;
mod fleet;
mod gates;
mod paths;
mod reading;
mod round_trip;
mod summary;
mod unfinished;

use streamgauge::record::GaugeRecord;
use streamgauge::report::{About, Detail, Document, Options, Overview, Run, parse_log};

/// Frozen: every later release must open it.
const SAMPLE_JSONL: &str = include_str!("../../../tests/fixtures/logs/schema-1.jsonl");

fn sample() -> Vec<GaugeRecord> {
    parse_log(SAMPLE_JSONL).unwrap()
}

/// A plain completed request, `start` and `length` in seconds, with 1,200 tokens in and 50 out.
fn request(start: u32, length: f64) -> GaugeRecord {
    static FIRST: std::sync::LazyLock<GaugeRecord> = std::sync::LazyLock::new(|| sample().remove(0));
    GaugeRecord {
        id: format!("request-{start}"),
        started_at: format!("2026-01-15T10:{:02}:{:02}.000Z", start / 60, start % 60),
        end_ms: length * 1000.0,
        ..FIRST.clone()
    }
}

/// Requests one after another, each changed by `edit`, which is given its index.
fn requests(count: u32, edit: impl Fn(u32, &mut GaugeRecord)) -> Vec<GaugeRecord> {
    let edited = |index| {
        let mut record = request(2 * index, 2.0);
        edit(index, &mut record);
        record
    };
    (0..count).map(edited).collect()
}

/// What `streamgauge report` prints for these records.
fn summary_document(records: &[GaugeRecord], options: &Options, detail: Detail) -> Document {
    let mut run = Run::new(options).unwrap();
    records.iter().for_each(|record| run.add(record).unwrap());
    Document::of_summary(&Overview::of(&run, About::default()).unwrap(), detail)
}
