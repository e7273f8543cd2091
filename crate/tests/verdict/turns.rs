//! Figures about readers count turns, and figures about endpoints count requests.

use crate::{answer, assert_says, log, overview, page_text, with_finding};
use streamgauge::record::{GaugeRecord, Outcome, Place, Responsiveness, Stability, Turn, Visibility};
use streamgauge::report::{Assessment, Options, Tone, compare, summarize};

/// A request of turn `number`, which starts `at_ms` after the turn's first one.
fn step(number: u32, step: u32, at_ms: u32, figures: Turn) -> GaugeRecord {
    GaugeRecord {
        id: format!("{number}-{step}"),
        started_at: format!("2026-03-01T10:{number:02}:{:02}.{:03}Z", at_ms / 1000, at_ms % 1000),
        input_delay_ms: (step == 1).then_some(30.0),
        turn: Some(Turn { id: format!("turn-{number}"), step, number, ..figures }),
        ..answer()
    }
}

fn textless(record: GaugeRecord) -> GaugeRecord {
    GaugeRecord {
        first_answer_ms: None,
        first_visible_ms: None,
        answer_chars: 0,
        visibility: Visibility::NoAnswer,
        ..record
    }
}

/// "Let me check" at 650 ms, a tool, a 429, a back-off, and the answer from another model at 9 s.
fn agent_turn(number: u32) -> Vec<GaugeRecord> {
    let so_far = Turn { first_text_ms: Some(650.0), done_ms: Some(1000.0), ..Turn::default() };
    let whole = Turn {
        answer_ms: Some(9000.0),
        done_ms: Some(10_000.0),
        longest_silence_ms: Some(8000.0),
        ..so_far.clone()
    };
    let frozen =
        |ms| Some(Responsiveness { frozen_ms: Some(ms), longest_frame_ms: Some(ms), ..Default::default() });
    vec![
        GaugeRecord {
            perceived_ms: Some(650.0),
            last_visible_ms: Some(970.0),
            end_ms: 1000.0,
            tool_calls: 1,
            responsiveness: frozen(300.0),
            ..step(number, 1, 0, so_far.clone())
        },
        GaugeRecord {
            outcome: Outcome::Error,
            status: Some(429),
            end_ms: 100.0,
            ..textless(step(number, 2, 6000, so_far))
        },
        GaugeRecord {
            model: Some("fallback".into()),
            last_visible_ms: Some(1620.0),
            responsiveness: frozen(100.0),
            ..step(number, 3, 8350, whole)
        },
    ]
}

fn agent_log(turns: u32) -> Vec<GaugeRecord> {
    let mut records: Vec<_> = (1..=turns).flat_map(agent_turn).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut records);
    records
}

fn pooled() -> Options {
    Options::default().group_by([""; 0])
}

#[test]
fn a_turn_counts_once_with_its_final_figures() {
    let options = pooled()
        .target("turn.answer_ms.p75", 9500.0)
        .target("failure_rate", 0.0)
        .target("perceived_ms", 700.0);
    let group = summarize(&agent_log(5), &options.target("first_visible_ms.p50", 700.0)).unwrap().remove(0);
    assert_eq!((group.requests, group.failures, group.turns, group.failed_turns), (15, 5, 5, 0));
    assert_eq!((group.measured, group.within_targets), (Some(1.0), Some(1.0)));
    assert!(group.budgets.iter().all(|budget| budget.met), "{:?}", group.budgets);
    let figure = |name: &str| (group.metrics[name].n, group.metrics[name].p50);
    assert_eq!(
        [
            "perceived_ms",
            "turn.answer_ms",
            "turn.done_ms",
            "responsiveness.frozen_ms",
            "responsiveness.longest_frame_ms"
        ]
        .map(figure),
        [(5, 650.0), (5, 9000.0), (5, 10_000.0), (5, 400.0), (5, 300.0)]
    );
    assert_eq!(figure("first_visible_ms"), (10, 620.0));

    let warmed = summarize(&agent_log(5), &pooled().warmup(2)).unwrap().remove(0);
    assert_eq!((warmed.requests, warmed.turns), (9, 3));
    assert_eq!(compare(&agent_log(4), &agent_log(5)).unwrap().metrics["turn.answer_ms"].n_b, 5);
}

#[test]
fn a_turn_is_in_the_group_of_its_last_request() {
    let groups = summarize(&agent_log(5), &Options::default().target("turn.answer_ms.p75", 5000.0)).unwrap();
    let sizes: Vec<_> =
        groups.iter().map(|group| (group.requests, group.turns, group.budgets.len())).collect();
    assert_eq!(sizes, [(10, 0, 0), (5, 5, 1)]);
    assert!(!groups[1].budgets[0].met);
}

#[test]
fn a_turn_that_ends_with_no_answer_failed_though_its_preamble_showed() {
    for ending in [Outcome::Error, Outcome::Complete] {
        let mut records = agent_turn(1);
        records.truncate(2);
        (records[1].outcome, records[1].status) = (ending, None);
        let group = summarize(&records, &pooled()).unwrap().remove(0);
        assert_eq!((group.turns, group.failed_turns, group.metrics.get("perceived_ms")), (1, 1, None));
        assert_eq!(Assessment::of_turn(&records).unwrap().tone, Tone::Bad);
    }
}

#[test]
fn the_verdict_on_a_preamble_gives_both_waits_and_the_silence() {
    let late = "the answer proper only after 9.00 s, with a silence of 8.00 s";
    let overview = overview(&agent_log(5), &Options::default());
    assert_eq!(
        overview.verdict().sentence(),
        format!("Readers wait 650 ms for the first text, but see {late}.")
    );
    assert_eq!(overview.verdict().tone, Tone::Warn);

    let mut turn = agent_turn(1);
    assert_eq!(
        Assessment::of_turn(&turn).unwrap().sentence,
        format!("The first text showed after 650 ms, but {late}.")
    );
    assert_eq!(Assessment::of(&turn[0]).word, "tool call");
    turn[0] = with_finding(turn[0].clone(), "slow-submit", Place::Page, 400.0);
    assert_eq!(Assessment::of_turn(&turn).unwrap().word, "slow page");

    let some = [agent_log(2), log(8, |_, it| it)].concat();
    assert_says(
        crate::overview(&some, &Options::default()).verdict().sentence(),
        "In 2 of 10 turns the first text is only a preamble",
    );
}

#[test]
fn a_turn_is_drawn_as_one_timeline() {
    assert_says(
        &page_text(&overview(&agent_log(3), &Options::default())),
        "Page, before the request 0 ms to 30 ms Request 1 30 ms to 1.03 s Tool 1.03 s to 6.03 s \
         Request 2 (HTTP 429) 6.03 s to 6.13 s Back-off 6.13 s to 8.38 s Request 3 8.38 s to 10.4 s \
         Preamble on screen 650 ms to 1.00 s No new answer text 1.00 s to 9.00 s Answer on screen 9.00 s to 10.0 s",
    );
}

#[test]
fn an_older_logs_records_are_turns_of_one_request() {
    let options = Options::default().target("turn.answer_ms.p75", 700.0);
    let group = summarize(&log(5, |_, it| it), &options).unwrap().remove(0);
    assert_eq!((group.turns, group.budgets[0].value, group.budgets[0].met), (5, Some(650.0), true));
    assert!(group.metrics.keys().all(|name| !name.starts_with("turn.")));

    let with_tools = log(5, |_, it| GaugeRecord { tool_wait_ms: 8000.0, ..it });
    assert_eq!(summarize(&with_tools, &options).unwrap()[0].budgets[0].value, None);
}

#[test]
fn the_report_tells_whether_long_conversations_are_worse() {
    let page = |ms_per_turn: f64| {
        let records = log(300, |index, record| {
            let number = index as u32 % 30 + 1;
            let longest_frame_ms = Some(60.0 + ms_per_turn * f64::from(number) + (index % 7) as f64);
            GaugeRecord {
                turn: Some(Turn { id: index.to_string(), step: 1, number, ..Turn::default() }),
                dom_nodes: Some(900 * number),
                responsiveness: Some(Responsiveness { longest_frame_ms, ..Default::default() }),
                stability: Some(Stability { scroll_pulls: Some(u32::from(number >= 20)), markup_ms: None }),
                ..record
            }
        });
        page_text(&overview(&records, &Options::default()))
    };
    assert_says(
        &page(20.0),
        "Yes, by turn number: the longest freeze (p75) is 621 ms at 20 or more, against 84 ms at 1.",
    );
    assert_says(&page(20.0), "20 or more 110 621 ms 100%");
    assert_says(&page(20.0), "Yes, by elements in the page");
    assert_says(&page(0.0), "By turn number, no time clearly grows.");
}
