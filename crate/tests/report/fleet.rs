//! Logs from many readers over many days.

use crate::{requests, sample, summary_document};
use streamgauge::record::{Finding, GaugeRecord};
use streamgauge::report::{Detail, Options, Run, Scope, costliest_findings, summarize, summary_to_csv};

fn run(records: &[GaugeRecord], options: &Options, scope: &Scope) -> Run {
    let mut run = Run::with_scope(options, scope).unwrap();
    records.iter().for_each(|record| run.add(record).unwrap());
    run
}

/// Around two midnights in UTC, and one of them written in another zone.
fn over_three_days() -> Vec<GaugeRecord> {
    let starts = [
        "2026-01-14T23:59:59.999Z",
        "2026-01-15T00:00:00.000Z",
        "2026-01-16T01:30:00+02:00",
        "2026-01-16T00:00:00Z",
    ];
    requests(4, |index, record| record.started_at = starts[index as usize].into())
}

fn finding(kind: &str, cost_ms: f64) -> Finding {
    let evidence = format!("{cost_ms} ms of {kind}");
    Finding { kind: kind.into(), cost_ms: Some(cost_ms), evidence, ..sample()[3].findings[0].clone() }
}

#[test]
fn a_record_that_was_sent_twice_changes_no_figure() {
    let options = Options::default().warmup(1);
    let mut twice = [sample(), sample()].concat();
    fastrand::Rng::with_seed(2).shuffle(&mut twice);
    let mut groups = summarize(&twice, &options).unwrap();
    for group in &mut groups {
        assert!(group.notes.remove(0).starts_with("Copies of a record"));
    }
    assert_eq!(groups, summarize(&sample(), &options).unwrap());

    let one_id = requests(3, |_, record| record.id = "same".into());
    assert_eq!(summarize(&one_id, &Options::default()).unwrap()[0].requests, 3);
}

#[test]
fn days_are_utc_and_a_period_includes_its_start_but_not_its_end() {
    let by_day = Options::default().group_by(["day"]);
    let sizes = |scope: Scope| -> Vec<_> {
        let groups = run(&over_three_days(), &by_day, &scope).summarize().unwrap();
        groups.iter().map(|group| format!("{} {}", group.title(), group.requests)).collect()
    };
    assert_eq!(sizes(Scope::default()), ["day=2026-01-14 1", "day=2026-01-15 2", "day=2026-01-16 1"]);
    assert_eq!(sizes(Scope::default().since("2026-01-15").until("2026-01-16")), ["day=2026-01-15 2"]);
    assert_eq!(sizes(Scope::default().since("2026-01-15T23:30")), ["day=2026-01-15 1", "day=2026-01-16 1"]);
    assert_eq!(sizes(Scope::default().until("2026-01-15T01:00:00+01:00")), ["day=2026-01-14 1"]);

    for date in ["01/02/2026", "2026-02-30", "yesterday", ""] {
        let refusal = Run::with_scope(&by_day, &Scope::default().since(date)).err().unwrap();
        assert!(refusal.cause.contains("not a date"), "{refusal}");
    }
}

#[test]
fn a_report_by_day_opens_with_a_row_for_each_day() {
    let mut records = over_three_days();
    for (record, ms) in records.iter_mut().zip([Some(100.0), Some(200.0), None, Some(900.0)]) {
        (record.input_delay_ms, record.first_visible_ms) = (Some(0.0), ms);
    }
    let text = summary_document(&records, &Options::default().group_by(["day"]), Detail::Headlines).to_text();
    let trend = "day         Turns  Failed  Measured  Wait p50  Wait p75  Wait p95  Tokens/s\n\
                 2026-01-14      1       0      100%   100 ms*   100 ms*   100 ms*      40.0\n\
                 2026-01-15      2       0       50%   200 ms*   200 ms*   200 ms*      40.0\n\
                 2026-01-16      1       0      100%   900 ms*   900 ms*   900 ms*      40.0\n";
    assert!(text.find(trend).is_some_and(|at| text[..at].lines().count() < 10), "{text}");
}

#[test]
fn a_group_has_p75_the_share_measured_and_the_requests_before_sampling() {
    let records = requests(6, |index, record| {
        record.first_visible_ms = (index < 5).then_some(100.0 * f64::from(index));
        record.sample_rate = if index < 2 { 0.1 } else { 1.0 };
        record.page = Some("=chat".into());
    });
    let groups = summarize(&records, &Options::default().group_by(["day", "page"])).unwrap();
    assert_eq!((groups[0].requests, groups[0].estimated_requests), (6, 24.0));
    assert_eq!((groups[0].measured, groups[0].metrics["perceived_ms"].p75), (Some(5.0 / 6.0), 312.5));

    let csv = summary_to_csv(&groups, Detail::Headlines);
    let rows: Vec<Vec<_>> = csv.lines().map(|line| line.split(',').collect()).collect();
    let cell = |name| rows[1][rows[0].iter().position(|column| *column == name).unwrap()];
    assert_eq!(
        ["day", "page", "estimated_requests", "perceived_ms.p75", "task.useful_ms.p50"].map(cell),
        ["2026-01-15", "'=chat", "24", "312.5", ""]
    );
}

#[test]
fn findings_are_ranked_by_their_cost_and_printed_with_evidence_and_fix() {
    let records = requests(5, |index, record| {
        record.model = Some(format!("model-{}", index / 4));
        record.findings = match index {
            0 => vec![finding("render-lag", 9000.0)],
            1 => vec![finding("render-lag", 100.0), finding("whole-body", 800.0)],
            _ => vec![finding("render-lag", 100.0 * f64::from(index))],
        };
    });
    let groups = summarize(&records, &Options::default().warmup(1)).unwrap();
    let totals: Vec<_> = (groups[0].findings.iter())
        .map(|total| (total.requests, total.total_cost_ms, total.evidence.as_str()))
        .collect();
    assert_eq!(totals, [(1, Some(800.0), "800 ms of whole-body"), (3, Some(600.0), "300 ms of render-lag")]);
    let text = summary_document(&records, &Options::default().warmup(1), Detail::Headlines).to_text();
    let printed = "Finding   render-lag in the path, 3 of 3 requests, costing 200 ms on average\n\
                   Evidence  300 ms of render-lag\n\
                   Fix       Send \"X-Accel-Buffering: no\".";
    assert!(text.contains(printed), "{text}");

    let overall = costliest_findings(&summarize(&records, &Options::default()).unwrap()).remove(0);
    assert_eq!(
        (overall.requests, overall.total_cost_ms, overall.worst_cost_ms),
        (5, Some(10_000.0), Some(9000.0))
    );
}
