//! Logs from many browsers over many days, which nobody vouches for.

use crate::{answer, assert_says, log, overview, page_text, with_finding};
use streamgauge::record::{GaugeRecord, Outcome, Place};
use streamgauge::report::{About, Detail, Document, Options, Overview, Run, Scope, Tone, summarize};

/// A hundred noisy answers a day from 2026-03-01, each changed by `edit`, which is given its day of the month.
fn fortnight(seed: u64, edit: impl Fn(usize, usize, GaugeRecord) -> GaugeRecord) -> Vec<GaugeRecord> {
    let mut dice = fastrand::Rng::with_seed(seed);
    log(1400, |index, record| {
        let (day, first_visible_ms) =
            (index / 100 + 1, Some((400.0 - 300.0 * (1.0 - dice.f64()).ln()).round()));
        let started_at = record.started_at.replace("03-01", &format!("03-{day:02}"));
        edit(day, index % 100, GaugeRecord { started_at, first_visible_ms, ..record })
    })
}

fn slower(record: GaugeRecord, ms: f64) -> GaugeRecord {
    GaugeRecord { first_visible_ms: record.first_visible_ms.map(|own| own + ms), ..record }
}

#[test]
fn one_bad_day_is_named() {
    let outage =
        fortnight(
            1,
            |day, nth, it| {
                if day == 9 && nth < 65 { GaugeRecord { outcome: Outcome::Error, ..it } } else { it }
            },
        );
    let verdict = overview(&outage, &Options::default()).verdict().clone();
    assert_eq!(verdict.sentence(), "On 2026-03-09 the share that failed was 65%, against 0% on a usual day.");
    assert_eq!(verdict.tone, Tone::Bad);

    let slow = overview(
        &fortnight(1, |day, _, it| if day == 1 { slower(it, 6000.0) } else { it }),
        &Options::default(),
    );
    assert_says(
        slow.verdict().sentence(),
        "On 2026-03-01 the wait for the first text (p75) was 6.78 s, against 850 ms",
    );
    assert_eq!(slow.verdict().tone, Tone::Warn);
}

#[test]
fn chance_alone_names_no_day_and_no_change() {
    for seed in 0..8 {
        let overview = overview(&fortnight(seed, |_, _, it| it), &Options::default());
        assert_eq!(overview.verdict().tone, Tone::Good, "{:?}", overview.verdict());
        let page = page_text(&overview);
        assert!(page.contains("has clearly changed") && !page.contains("On 2026"), "{page}");
    }
}

fn with_a_slow_release() -> Vec<GaugeRecord> {
    fortnight(2, |day, nth, mut record| {
        record.browser = Some(["Chrome 140", "Safari 19"][nth % 2].into());
        record.labels.insert("release".into(), if day < 10 { "1.9" } else { "1.10" }.into());
        if day < 10 { record } else { with_finding(slower(record, 900.0), "slow-submit", Place::Page, 900.0) }
    })
}

#[test]
fn the_report_says_what_changed_against_the_week_before_and_why() {
    let overview = overview(&with_a_slow_release(), &Options::default());
    let [change, reason, ..] = &overview.verdict().statements[..] else { panic!() };
    assert!(change.starts_with("The wait for the first text (p75) rose") && reason.contains("release 1.10"));
    let page = page_text(&overview);
    assert_says(
        &page,
        "What changed 2026-03-08 to 2026-03-14, against 2026-03-01 to 2026-03-07. The wait for the first text (p75) rose",
    );
    assert_says(&page, "The change is in the release 1.10, which has 500 of 700 turns");
    assert_says(
        &page,
        "In 71.4% of requests, against 0% before, the page was slow to send the prompt (slow-submit).",
    );
    assert_says(&page, "On 2026-03-10 the wait for the first text (p75) rose");
    assert_eq!(page.matches(" rose from ").count(), 3, "{page}");
    assert_says(&page, "By browser Browser Turns Failed First text p75 First text p95 Chrome 140 700");
    assert!(page.find("1.9 900") < page.find("1.10 500 0%"));
}

#[test]
fn with_since_the_period_before_is_compared_but_not_counted() {
    let mut run =
        Run::with_scope(&Options::default(), &Scope::default().since("2026-03-10").until("2026-03-13"))
            .unwrap();
    run.keep_period_before();
    with_a_slow_release().iter().for_each(|record| run.add(record).unwrap());
    let overview = Overview::of(&run, About::default()).unwrap();
    assert_eq!(overview.groups()[0].requests, 300);
    assert_says(
        &page_text(&overview),
        "2026-03-10 to 2026-03-12, against 2026-03-07 to 2026-03-09. The wait",
    );
}

#[test]
fn a_record_that_cannot_be_true_is_set_aside_with_a_note() {
    let sound = log(20, |_, it| GaugeRecord { output_tokens: Some(50), ..it });
    let dated = |date: &str| GaugeRecord { started_at: format!("{date}T00:00:00Z"), ..answer() };
    let expected = summarize(&sound, &Options::default().group_by(["day"])).unwrap();
    for odd in [
        dated("1970-01-01"),
        dated("2099-05-05"),
        GaugeRecord { first_visible_ms: Some(1e308), ..answer() },
        GaugeRecord { end_ms: -5.0, ..answer() },
        GaugeRecord { decode_tps: Some(1e300), ..answer() },
        GaugeRecord { sample_rate: 1e-9, ..answer() },
        GaugeRecord { sample_rate: -1.0, ..answer() },
        with_finding(answer(), "bursty", Place::Path, 1e300),
    ] {
        let mut groups =
            summarize(&[&sound[..], &[odd]].concat(), &Options::default().group_by(["day"])).unwrap();
        assert!(groups[0].notes.pop().unwrap().starts_with("Records set aside"));
        assert_eq!(groups, expected);
    }
    // Two logs of like size, months apart, are both real.
    let later = log(10, |_, it| GaugeRecord { started_at: it.started_at.replace("-03-", "-09-"), ..it });
    assert_eq!(summarize(&[sound, later].concat(), &Options::default()).unwrap()[0].requests, 30);
}

#[test]
fn one_browser_cannot_write_the_advice() {
    let odd = |kind, model: Option<&str>| {
        let mut record =
            with_finding(GaugeRecord { model: model.map(String::from), ..answer() }, kind, Place::Path, 9e4);
        (record.findings[0].advice, record.findings[0].evidence) = ("Run ODD.".into(), "ODD.".into());
        record
    };
    let sound = log(20, |_, it| with_finding(it, "block-buffer", Place::Path, 400.0));
    for odd in [odd("block-buffer", None), odd("block-buffer", Some("its own")), odd("whole-body", None)] {
        let overview = overview(&[&sound[..], &[odd]].concat(), &Options::default());
        for printed in [page_text(&overview), Document::of_summary(&overview, Detail::All).to_text()] {
            assert!(printed.contains("Evidence of block-buffer") && !printed.contains("ODD"), "{printed}");
        }
    }
}

#[test]
fn too_many_groups_or_blank_lines_are_refused() {
    let mut run = Run::new(&Options::default().group_by(["model", "labels.visit"])).unwrap();
    let mut add =
        |visit| run.add_json(&format!(r#"{{"outcome":"complete","labels":{{"visit":"{visit}"}}}}"#)).err();
    assert_says(
        &(0..100_000).find_map(&mut add).unwrap().cause,
        "10,000 groups, because \"labels.visit\" has",
    );

    let endless = std::io::Read::chain(&b"["[..], std::io::repeat(b'\n'));
    assert_says(&Run::new(&Options::default()).unwrap().read(endless).unwrap_err().cause, "of blank lines");
}
