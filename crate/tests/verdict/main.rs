#![cfg(feature = "report")]

mod assessment;
mod fleet;
mod gate;
mod overview;
mod probe;
mod turns;
mod wait;

use streamgauge::record::{Basis, Delivery, Finding, GaugeRecord, Place, Visibility};
use streamgauge::report::{About, Document, Options, Overview, Run};

/// Enter, 30 ms, the request, 600 ms, the text, 20 ms, the screen.
fn answer() -> GaugeRecord {
    GaugeRecord {
        started_at: "2026-03-01T10:00:00.000Z".into(),
        streamed: true,
        sample_rate: 1.0,
        input_delay_ms: Some(30.0),
        first_token_ms: Some(600.0),
        first_answer_ms: Some(600.0),
        first_visible_ms: Some(620.0),
        end_ms: 2000.0,
        answer_chars: 300,
        visibility: Visibility::Seen,
        delivery: Delivery::Smooth,
        ..GaugeRecord::default()
    }
}

fn with_finding(mut record: GaugeRecord, kind: &str, place: Place, cost_ms: f64) -> GaugeRecord {
    if place == Place::Path {
        record.delivery = Delivery::Buffered;
    }
    record.findings.push(Finding {
        kind: kind.into(),
        place,
        basis: Basis::Inferred,
        cost_ms: Some(cost_ms),
        block_bytes: None,
        period_ms: None,
        evidence: format!("Evidence of {kind}."),
        advice: format!("Turn `{kind}` off."),
    });
    record
}

/// Answers a minute apart, each changed by `edit`, which is given its index.
fn log(count: usize, mut edit: impl FnMut(usize, GaugeRecord) -> GaugeRecord) -> Vec<GaugeRecord> {
    let record = |index: usize| {
        let started_at = format!("2026-03-01T{:02}:{:02}:00.000Z", index / 60 % 24, index % 60);
        edit(index, GaugeRecord { id: index.to_string(), started_at, ..answer() })
    };
    (0..count).map(record).collect()
}

fn run(records: &[GaugeRecord], options: &Options) -> Run {
    let mut run = Run::new(options).unwrap();
    run.keep_sample();
    records.iter().for_each(|record| run.add(record).unwrap());
    run
}

fn overview(records: &[GaugeRecord], options: &Options) -> Overview {
    Overview::of(&run(records, options), About::default()).unwrap()
}

/// The text of the HTML report, with a space for each run of tags.
fn page_text(overview: &Overview) -> String {
    let page = Document::of_overview(overview).to_html();
    let body = page.split_once("</style>").unwrap().1;
    body.split('<')
        .flat_map(|tag| tag.split_once('>'))
        .flat_map(|(_, text)| text.split_whitespace())
        .collect::<Vec<_>>()
        .join(" ")
}

#[track_caller]
fn assert_says(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "{wanted}\nis not in\n{text}");
}
