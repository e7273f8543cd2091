//! A target or a verdict never rests on the few requests that went well.

use crate::requests;
use streamgauge::record::{GaugeRecord, Outcome, Visibility};
use streamgauge::report::{Budget, Detail, Direction, Document, Options, Run, Scope, compare, summarize};

type Spoil = fn(&mut GaugeRecord);

const NOT_FOUND: Spoil = |record| (record.visibility, record.first_visible_ms) = (Visibility::NotFound, None);
const HTTP_500: Spoil = |record| (record.outcome, record.first_visible_ms) = (Outcome::Error, None);
const CUT: Spoil = |record| record.outcome = Outcome::Truncated;

fn twenty(measured: u32, spoil: Spoil) -> Vec<GaugeRecord> {
    requests(20, |index, record| {
        if index >= measured {
            spoil(record);
        }
    })
}

fn run(records: &[GaugeRecord], target: &str, scope: &Scope) -> Run {
    let mut run = Run::with_scope(&Options::default().target(target, 1000.0), scope).unwrap();
    records.iter().for_each(|record| run.add(record).unwrap());
    run
}

fn budget(records: &[GaugeRecord], target: &str, scope: &Scope) -> Budget {
    run(records, target, scope).summarize().unwrap().remove(0).budgets.remove(0)
}

#[test]
fn a_target_needs_nine_in_ten_requests_measured() {
    for spoil in [NOT_FOUND, HTTP_500, CUT] {
        for target in ["first_visible_ms.p95", "perceived_ms.max"] {
            let met = |measured, scope: Scope| budget(&twenty(measured, spoil), target, &scope).met;
            assert_eq!([1, 17, 18].map(|measured| met(measured, Scope::default())), [false, false, true]);
            assert!(
                met(1, Scope::default().min_measured(0.05)) && !met(19, Scope::default().min_measured(1.0))
            );
        }
        assert_eq!(
            budget(&twenty(1, spoil), "first_visible_ms.p95", &Scope::default()).to_string(),
            "Target MISSED: first_visible_ms.p95 is 317 ms (unstable), and must be at most 1.00 s; only 1 of 20 \
             requests were measured, and 90% must be"
        );
    }
    // The share is that of the target's own figure.
    assert!(budget(&twenty(1, NOT_FOUND), "first_token_ms.p95", &Scope::default()).met);
    assert!(Run::with_scope(&Options::default(), &Scope::default().min_measured(90.0)).is_err());
}

#[test]
fn a_ratio_needs_both_runs_measured() {
    let side = |measured| run(&twenty(measured, NOT_FOUND), "perceived_ms.ratio", &Scope::default());
    let shortfall = |a, b| {
        let budget = side(a).compare(&side(b)).unwrap().budgets.remove(0);
        assert_eq!(budget.met, budget.shortfall.is_none());
        budget.shortfall.map(|shortfall| (shortfall.measured, shortfall.in_baseline))
    };
    assert_eq!(
        [shortfall(20, 20), shortfall(4, 20), shortfall(20, 4)],
        [None, Some((4, true)), Some((4, false))]
    );
}

#[test]
fn a_comparison_says_when_the_runs_differ_in_failures_or_in_the_share_measured() {
    let caveats = |measured, spoil| compare(&twenty(20, spoil), &twenty(measured, spoil)).unwrap().caveats;
    assert!(caveats(19, CUT)[0].starts_with("The failures differ: 0% in A and 5% in B"));
    assert!(caveats(5, NOT_FOUND)[0].starts_with("The share measured differs: 100% in A and 25% in B"));
    assert!(caveats(5, |record| record.input_delay_ms = None)[0].contains("known user action"));
}

#[test]
fn a_run_that_is_slower_from_the_users_action_is_worse() {
    let run = |delay, visible| {
        requests(5, |_, record| (record.input_delay_ms, record.first_visible_ms) = (delay, Some(visible)))
    };
    let comparison = compare(&run(Some(3.0), 880.0), &run(Some(1500.0), 710.0)).unwrap();
    assert_eq!(comparison.metrics[comparison.headline.as_ref().unwrap()].verdict, Direction::Worse);
    let text = Document::of_comparison(&comparison, ["a", "b"], Detail::Headlines).to_text();
    assert!(text.contains("B is worse: the median wait from Enter to the first text went from 883 ms to 2.21 s, 2.5 times as"), "{text}");
    assert!(text.contains("change\nperceived_ms "), "{text}");

    let without_action = compare(&run(None, 880.0), &run(Some(1.0), 710.0)).unwrap();
    assert_eq!(without_action.headline.as_deref(), Some("first_visible_ms"));
}

#[test]
fn a_settled_answer_is_complete() {
    let records = twenty(0, |record| record.outcome = Outcome::Settled);
    let group = summarize(&records, &Options::default().target("perceived_ms", 400.0)).unwrap().remove(0);
    assert_eq!((group.within_targets, group.metrics["end_ms"].n, group.failures), (Some(1.0), 20, 0));
}
