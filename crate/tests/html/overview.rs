use crate::{answer, with_finding};
use streamgauge::record::{GaugeRecord, Outcome, Place};
use streamgauge::report::html::{self, Overview, Tone};
use streamgauge::report::{Document, Options, Run};

fn log(count: usize, edit: impl Fn(usize, GaugeRecord) -> GaugeRecord) -> Vec<GaugeRecord> {
    (0..count).map(|index| edit(index, GaugeRecord { id: index.to_string(), ..answer() })).collect()
}

fn overview(records: &[GaugeRecord], options: &Options) -> Overview {
    let mut run = Run::new(options).unwrap();
    run.keep_sample();
    records.iter().for_each(|record| run.add(record).unwrap());
    Overview::of(&run).unwrap()
}

#[test]
fn the_verdict_names_what_costs_readers_most() {
    let verdict = |records: Vec<_>| {
        let assessment = overview(&records, &Options::default()).assessment();
        (assessment.tone, assessment.sentence)
    };
    let wait = "Readers wait 650 ms for the first text";
    assert_eq!(
        verdict(log(5, |_, it| it)),
        (Tone::Good, format!("{wait}, and nothing holds the answers back."))
    );

    let mixed = log(1000, |index, record| match index % 10 {
        0 => with_finding(record, "source-stall", Place::Source, 900.0),
        1..=4 => with_finding(record, "block-buffer", Place::Path, 400.0),
        _ => record,
    });
    let cause = "in 400 of 1,000 answers a buffer held the text until it was full";
    assert_eq!(verdict(mixed), (Tone::Warn, format!("{wait}, and {cause}.")));

    let failing =
        log(5, |index, it| if index == 0 { GaugeRecord { outcome: Outcome::Error, ..it } } else { it });
    assert_eq!(verdict(failing), (Tone::Bad, format!("{wait}; 1 of 5 requests failed.")));
    assert_eq!(verdict(Vec::new()), (Tone::Plain, "There are no requests.".to_owned()));
}

#[test]
fn the_stages_are_of_an_answer_near_the_median_that_passed_the_filters() {
    let records = log(3000, |index, record| GaugeRecord {
        model: Some(if index % 3 == 0 { "slow" } else { "fast" }.into()),
        first_visible_ms: Some(if index % 3 == 0 { 5000.0 } else { 600.0 } + (index % 100) as f64),
        ..record
    });
    let slow = overview(&records, &Options::default().filter("model", "slow"));
    let text = Document::of_overview(&slow, "Slow").to_text();
    assert!(text.contains("Enter to first visible text  5.08 s"), "{text}");
    assert!(text.contains("Page, after arrival          4.45 s  ░░░░░███"), "{text}");
}

#[test]
fn a_page_of_failures_has_their_cause_as_text() {
    let failed = |_, record| GaugeRecord { outcome: Outcome::Error, error: Some("<b>Busy".into()), ..record };
    let page = html::of_records(&log(2, failed), &Options::default(), "</title>").unwrap();
    assert!(page.contains("Run 2: The request failed after 2.00 s: &lt;b&gt;Busy."));
    assert_eq!(page.matches("</title>").count(), 1);
    assert!(!page.contains("Where the wait goes"));
}
