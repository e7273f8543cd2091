//! A probe's verdict, over its records, its gate and the way that it ended.

use crate::{assert_says, log, run, with_finding};
use fastrand::Rng;
use streamgauge::record::{self, GaugeRecord, Place, Visibility};
use streamgauge::report::{About, Document, Ending, Options, Outcome, Overview};

fn probe(
    records: &[GaugeRecord],
    options: &Options,
    baseline: Option<&[GaugeRecord]>,
    ending: Ending,
) -> Overview {
    let mut about = About::titled("http://localhost/");
    about.ending = Some(ending);
    let baseline = baseline.map(|records| run(records, &Options::default()));
    Overview::against(&run(records, options), baseline.as_ref(), about).unwrap()
}

fn runs(runs: usize) -> Ending {
    Ending { runs: Some(runs), ..Ending::default() }
}

fn waits(count: usize, ms: f64) -> Vec<GaugeRecord> {
    log(count, |index, record| {
        let arrived = ms + 7.0 * index as f64;
        GaugeRecord { first_answer_ms: Some(arrived), first_visible_ms: Some(arrived + 20.0), ..record }
    })
}

#[test]
fn a_probe_that_ends_early_is_incomplete_whatever_its_targets_say() {
    let hung = Ending { failure: Some("Run 3 of 5: No answer ended within 8 s".into()), ..runs(5) };
    let overview = probe(&waits(2, 600.0), &Options::default().target("failure_rate", 0.0), None, hung);
    let comment = Document::of_overview(&overview).to_markdown();
    let opening =
        "## Incomplete\n\n**Run 3 of 5: No answer ended within 8 s.**\n\n- 2 of 5 runs gave a whole answer.";
    assert!(comment.starts_with(opening), "{comment}");
    assert_eq!(
        (overview.verdict().outcome.exit_code(), &overview.to_json()["outcome"]),
        (2, &"incomplete".into())
    );
}

#[test]
fn cut_answers_do_not_pass_unless_a_target_tolerates_that_many() {
    let mut records = waits(10, 600.0);
    records[4].outcome = record::Outcome::Truncated;
    let outcome = |options: Options| probe(&records, &options, None, runs(10)).verdict().outcome;
    assert_eq!(outcome(Options::default()), Outcome::Incomplete);
    assert_eq!(outcome(Options::default().target("failure_rate", 0.0)), Outcome::Incomplete);
    assert_eq!(outcome(Options::default().target("failure_rate", 0.1)), Outcome::Passed);
}

#[test]
fn the_page_leads_with_the_gate_and_the_change() {
    let (before, after) = (waits(5, 636.0), waits(5, 2246.0));
    let page = |options| Document::of_overview(&probe(&after, &options, Some(&before), runs(5))).to_html();
    let badge = r#"<span class="badge bad">failed</span><h1>"#;
    assert_says(
        &page(Options::default()),
        &format!(
            "{badge}Worse than the baseline: the wait from Enter to the first text went from 700 ms to 2.31 s"
        ),
    );
    assert_says(
        &page(Options::default().target("perceived_ms.ratio", 1.5)),
        &format!("{badge}Target MISSED: perceived_ms.ratio is 3.3 (from 700 ms to 2.31 s)"),
    );
    assert_says(&page(Options::default().target("perceived_ms.ratio", 4.0)), ">passed</span>");
}

#[test]
fn a_failed_gate_says_where_to_look() {
    let before = waits(5, 636.0);
    let text = |after: &[GaugeRecord]| {
        Document::of_overview(&probe(after, &Options::default(), Some(&before), runs(5))).to_text()
    };
    assert_says(&text(&waits(5, 2246.0)), "backend and the path");
    let late = |record: &GaugeRecord| GaugeRecord { input_delay_ms: Some(900.0), ..record.clone() };
    let late = text(&Vec::from_iter(before.iter().map(late)));
    assert_says(&late, "between Enter and the request");
    assert!(!late.contains("backend and the path"), "{late}");
}

fn any_record(dice: &mut Rng, record: GaugeRecord) -> GaugeRecord {
    let unseen = |visibility| GaugeRecord { visibility, first_visible_ms: None, ..record.clone() };
    match dice.u8(..9) {
        0 => GaugeRecord { outcome: record::Outcome::Error, status: Some(500), ..record },
        1 => GaugeRecord { outcome: record::Outcome::Truncated, ..record },
        2 => GaugeRecord { outcome: record::Outcome::Aborted, ..record },
        3 => GaugeRecord { outcome: "later".into(), ..record },
        4 => GaugeRecord { answer_chars: 0, ..unseen(Visibility::NoAnswer) },
        5 => unseen(Visibility::NotFound),
        6 => GaugeRecord { input_delay_ms: None, ..record },
        7 => GaugeRecord { first_visible_ms: Some(5000.0), ..record },
        _ => with_finding(record, "block-buffer", Place::Path, 400.0),
    }
}

#[test]
fn no_surface_is_green_or_passed_unless_all_was_measured_and_met() {
    let mut dice = Rng::with_seed(22);
    let mut seen = std::collections::BTreeMap::<String, usize>::new();
    for _ in 0..1500 {
        let (asked, spoiled) = (dice.usize(1..=6), [0.0, 0.0, 0.2, 1.0][dice.usize(..4)]);
        let made = if dice.u8(..6) == 0 { dice.usize(..asked) } else { asked };
        let records = log(made, |_, it| if dice.f64() < spoiled { any_record(&mut dice, it) } else { it });
        let ending = Ending {
            failure: (dice.u8(..10) == 0).then(|| "It hung".into()),
            interrupted: dice.u8(..10) == 0,
            ..runs(asked)
        };
        let limit = [None, None, Some(100.0), Some(9000.0)][dice.usize(..4)];
        let options =
            limit.map_or(Options::default(), |ms| Options::default().target("perceived_ms.p50", ms));
        let baseline_ms = (dice.u8(..8) == 0).then(|| [20.0, 600.0][dice.usize(..2)]);
        let baseline = baseline_ms.map(|ms| waits(5, ms));

        let is_whole = |it: &GaugeRecord| it.outcome == record::Outcome::Complete && it.perceived().is_some();
        let is_measured =
            made == asked && ending.failure.is_none() && !ending.interrupted && records.iter().all(is_whole);
        let overview = probe(&records, &options, baseline.as_deref(), ending);
        let (verdict, document) = (overview.verdict(), Document::of_overview(&overview));
        let (text, comment, page, json) =
            (document.to_text(), document.to_markdown(), document.to_html(), overview.to_json());

        assert_eq!(verdict.outcome == Outcome::Incomplete, !is_measured, "{text}");
        assert!(limit != Some(100.0) || verdict.outcome != Outcome::Passed, "{text}");
        assert_eq!(verdict.reasons.is_empty(), verdict.outcome.exit_code() == 0);
        let opening = page.split_once("<main>").unwrap().1.split_once("<h1>").unwrap().0;
        let claims = [
            text.starts_with("Passed"),
            comment.starts_with("## Passed"),
            opening.contains("good") || opening.contains("passed"),
            json["outcome"] == "passed",
        ];
        if verdict.outcome.exit_code() != 0 {
            assert_eq!(claims, [false; 4], "{text}");
            assert!(
                opening.contains("badge bad") && opening.contains(json["outcome"].as_str().unwrap()),
                "{opening}"
            );
        }
        if json["verdict"].as_str().unwrap().contains("Readers wait") {
            assert!(records.iter().any(|record| record.perceived().is_some()), "{text}");
        }
        *seen.entry(format!("{} {}", json["outcome"], opening.contains("good"))).or_default() += 1;
    }
    assert!(seen.len() == 4 && seen.values().all(|cases| *cases > 10), "{seen:?}");
}
