//! The verdict on a log that no gate judges, and what its report says.

use crate::{assert_says, log, overview, page_text, with_finding};
use streamgauge::record::{GaugeRecord, Outcome, Place, Visibility};
use streamgauge::report::{Detail, Document, Options, Tone, html};

fn verdict(records: &[GaugeRecord]) -> (Tone, String) {
    let overview = overview(records, &Options::default());
    (overview.verdict().tone, overview.verdict().sentence().to_owned())
}

fn failed(record: GaugeRecord, status: u16) -> GaugeRecord {
    GaugeRecord { outcome: Outcome::Error, status: Some(status), first_visible_ms: None, ..record }
}

const WAIT: &str = "Readers wait 650 ms for the first text";

#[test]
fn the_verdict_names_what_costs_readers_most() {
    assert_eq!(
        verdict(&log(5, |_, it| it)),
        (Tone::Good, format!("{WAIT}, and the answers then flow smoothly."))
    );
    assert_eq!(verdict(&[]), (Tone::Plain, "There are no requests.".to_owned()));

    let mixed = |stall_ms| {
        log(1000, |index, record| match index % 100 {
            0 => with_finding(record, "source-stall", Place::Source, stall_ms),
            1..=40 => with_finding(record, "block-buffer", Place::Path, 400.0),
            _ => record,
        })
    };
    let common = "in 400 of 1,000 answers a buffer held the text until it was full";
    assert_eq!(verdict(&mixed(900.0)), (Tone::Warn, format!("{WAIT}, and {common}.")));
    let rare = "in 10 of 1,000 answers the model or backend paused";
    assert_eq!(verdict(&mixed(30_000.0)), (Tone::Warn, format!("{WAIT}, and {rare}.")));
}

#[test]
fn how_answers_ended_comes_first_and_rests_on_every_record() {
    for salt in 0..5 {
        let records = log(1400, |index, record| {
            let record = with_finding(
                GaugeRecord { id: format!("{salt}-{index}"), ..record },
                "bursty",
                Place::Path,
                90.0,
            );
            if index % 25 == 0 { failed(record, 500) } else { record }
        });
        assert_eq!(verdict(&records), (Tone::Bad, "56 of 1,400 requests failed with HTTP 500.".to_owned()));
    }
    let cut = log(5, |_, record| GaugeRecord { outcome: Outcome::Truncated, ..record });
    assert_eq!(verdict(&cut).1, "5 of 5 requests failed with a stream that was cut before its end.");
    let mixed = log(4, |index, record| failed(record, [500, 500, 502, 429][index]));
    assert_eq!(verdict(&mixed).1, "4 of 4 requests failed, 2 of them with HTTP 500.");
    let filtered = log(5, |_, record| GaugeRecord { finish_reason: Some("SAFETY".into()), ..record });
    assert_eq!(verdict(&filtered).0, Tone::Warn);
}

#[test]
fn words_never_claim_more_than_the_figure() {
    let (tone, sentence) = verdict(&log(5, |_, record| GaugeRecord { input_delay_ms: None, ..record }));
    assert_eq!(tone, Tone::Plain);
    assert_eq!(
        sentence,
        "The wait from Enter was not measured; the first text shows 620 ms after the request."
    );

    let unseen = |record| GaugeRecord { first_visible_ms: None, visibility: Visibility::NotFound, ..record };
    let mostly_unseen = log(10, |index, record| if index < 3 { record } else { unseen(record) });
    assert_eq!(
        verdict(&mostly_unseen),
        (Tone::Plain, format!("{WAIT}, in the 3 of 10 requests that were timed."))
    );
}

#[test]
fn a_long_log_gives_its_failures_by_cause_with_a_fix() {
    let records = log(300, |index, record| match index {
        ..60 => GaugeRecord { error: Some("<b>rate_limit".into()), ..failed(record, 429) },
        60..92 => GaugeRecord { outcome: Outcome::Truncated, ..record },
        _ => record,
    });
    let overview = overview(&records, &Options::default());
    let page = page_text(&overview);
    assert_says(&page, "HTTP 429 60 of 300 requests The commonest error: &lt;b&gt;rate_limit Fix: Raise");
    assert_says(&page, "A stream that was cut before its end 32 of 300 requests Fix: Look for a time limit");
    // Each surface has the same share.
    assert_says(&page, "80% of turns have a screen time");
    assert_says(
        &Document::of_summary(&overview, Detail::Headlines).to_text(),
        "80% of turns have a screen time",
    );
}

#[test]
fn the_stages_are_of_an_answer_near_the_median_that_passed_the_filters() {
    let records = log(3000, |index, record| GaugeRecord {
        model: Some(if index % 3 == 0 { "slow" } else { "fast" }.into()),
        first_visible_ms: Some(if index % 3 == 0 { 5000.0 } else { 600.0 } + (index % 100) as f64),
        ..record
    });
    let document = Document::of_overview(&overview(&records, &Options::default().filter("model", "slow")));
    assert_says(&document.to_text(), "Page, after arrival          4.45 s  ░░░░░███");
    for printed in [document.to_text(), document.to_markdown(), document.to_html()] {
        assert_says(&printed, "Filtered: only records with model=slow.");
    }
}

#[test]
fn missed_targets_come_first_with_the_limit_and_the_figure() {
    let records = log(115, |index, record| GaugeRecord {
        model: Some(format!("model-{index:03}")),
        first_visible_ms: Some(if index == 100 { 1200.0 } else { 500.0 }),
        ..record
    });
    let overview = overview(&records, &Options::default().target("perceived_ms", 600.0));
    let missed =
        "Target MISSED: perceived_ms must be at most 600 ms, and was in 0 of 1 turn (the worst was 1.23 s)";
    assert!(overview.verdict().sentence().starts_with(missed), "{:?}", overview.verdict());
    let page = page_text(&overview);
    assert_says(&page, &format!("Targets {missed}"));
    assert_says(&page, "114 targets were met.");
}

#[test]
fn a_page_of_failures_has_their_cause_as_text() {
    let failed = |_, record| GaugeRecord { outcome: Outcome::Error, error: Some("<b>Busy".into()), ..record };
    let page = html::of_records(&log(2, failed), &Options::default(), "</title>").unwrap();
    assert_says(&page, "Run 2: The request failed after 2.00 s: &lt;b&gt;Busy.");
    assert_eq!(page.matches("</title>").count(), 1);
    assert!(!page.contains("Where the wait goes"));
}
