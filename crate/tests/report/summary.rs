use crate::{request, requests, sample};
use serde_json::Value;
use streamgauge::record::{GaugeRecord, Outcome, TaskAttempt};
use streamgauge::report::{Group, Options, Price, Run, Tasks, percentile, summarize};

fn only_group(records: &[GaugeRecord], options: Options) -> Group {
    let mut groups = summarize(records, &options).unwrap();
    assert_eq!(groups.len(), 1);
    groups.remove(0)
}

/// First text after 100, 200, 300 ms and so on.
fn ladder(count: u32) -> Vec<GaugeRecord> {
    requests(count, |index, record| record.first_visible_ms = Some(100.0 * f64::from(index + 1)))
}

#[test]
fn percentiles_are_numpys_to_the_last_bit() {
    let fixture: Value = serde_json::from_str(include_str!("numpy_percentiles.json")).unwrap();
    let numbers = |list: &Value| serde_json::from_value::<Vec<f64>>(list.clone()).unwrap();
    let cases = fixture["cases"].as_array().unwrap();
    assert_eq!(cases.len(), 12);
    for case in cases {
        let (mut values, expected) = (numbers(&case["values"]), numbers(&case["percentiles"]));
        let records =
            requests(values.len() as u32, |index, record| record.itl_ms = Some(values[index as usize]));
        let figure = &only_group(&records, Options::default()).metrics["itl_ms"];
        let summarised = [figure.min, figure.p50, figure.p90, figure.p95, figure.p99, figure.max];
        assert_eq!(summarised, [0, 2, 3, 4, 5, 7].map(|index| expected[index]));
        values.sort_by(f64::total_cmp);
        for (percent, expected) in numbers(&fixture["percents"]).into_iter().zip(expected) {
            assert_eq!(percentile(&values, percent), Some(expected), "p{percent} of {}", values.len());
        }
    }
}

#[test]
fn a_percentile_is_unstable_with_under_five_samples_beyond_it() {
    for count in [1, 9, 10, 11, 41, 42, 81, 82, 100, 401, 402] {
        let figure = &only_group(&ladder(count), Options::default()).metrics["first_visible_ms"];
        let beyond = |value: f64| (1..=count).filter(|step| 100.0 * f64::from(*step) > value + 1e-6).count();
        let named = [("p50", figure.p50), ("p90", figure.p90), ("p95", figure.p95), ("p99", figure.p99)];
        let expected: Vec<_> =
            named.iter().filter(|(_, value)| beyond(*value) < 5).map(|(name, _)| *name).collect();
        assert_eq!(figure.unstable, expected, "{count} samples");
    }
}

#[test]
fn failures_are_counted_and_give_no_latency_and_stopping_early_is_not_speed() {
    let mut records = ladder(7);
    records[0].outcome = Outcome::Error;
    records[1].outcome = Outcome::Truncated;
    records[2].outcome = Outcome::Aborted;
    records[3].first_visible_ms = None;
    records[4].background = true;
    let group = only_group(&records, Options::default());
    assert_eq!((group.requests, group.failures, group.aborted), (6, 2, 1));
    let first = &group.metrics["first_visible_ms"];
    assert_eq!((first.n, first.min, first.p50), (3, 300.0, 600.0));
    assert_eq!(group.metrics["end_ms"].n, 3);
    assert!(!group.metrics.contains_key("normalized_tps"));
}

#[test]
fn requests_alone_and_under_load_are_never_pooled() {
    let records = requests(5, |index, record| record.concurrent = 1 + index / 2);
    for options in
        [Options::default(), Options::default().group_by(["model"]), Options::default().group_by([""; 0])]
    {
        let groups = summarize(&records, &options).unwrap();
        let loads: Vec<_> =
            groups.iter().map(|group| (group.key["load"].as_deref(), group.requests)).collect();
        assert_eq!(loads, [(Some("alone"), 2), (Some("loaded"), 3)]);
    }
    assert_eq!(only_group(&ladder(2), Options::default().group_by(["model"])).title(), "model=small");
}

#[test]
fn any_label_or_unknown_field_groups_and_filters() {
    let groups =
        summarize(&sample(), &Options::default().group_by(["labels.app.version"]).filter("load", "alone"));
    let sizes: Vec<_> = groups.unwrap().iter().map(|group| (group.title(), group.requests)).collect();
    assert_eq!(sizes, [("labels.app.version=(none)".into(), 4), ("labels.app.version=1.10".into(), 1)]);

    let mut run = Run::new(&Options::default().group_by(["geo.country"])).unwrap();
    run.add_json(r#"{"outcome":"complete","geo":{"country":"NO"}}"#).unwrap();
    assert_eq!(run.summarize().unwrap()[0].title(), "geo.country=NO");
}

#[test]
fn the_warm_up_is_the_earliest_requests_of_each_group() {
    let mut records = ladder(6);
    records.iter_mut().skip(3).for_each(|record| record.model = Some("tiny".into()));
    records.reverse();
    let groups = summarize(&records, &Options::default().warmup(1)).unwrap();
    let kept: Vec<_> =
        groups.iter().map(|g| (g.warmup, g.requests, g.metrics["first_visible_ms"].min)).collect();
    assert_eq!(kept, [(1, 2, 200.0), (1, 2, 500.0)]);
    assert_eq!(only_group(&ladder(2), Options::default().warmup(9)).requests, 0);
}

#[test]
fn throughput_is_over_the_whole_period_and_the_steady_state_drops_the_ramps() {
    // Four streams of 10 tokens a second, 20 s each, started a second apart.
    let stream = |start| GaugeRecord {
        concurrent: 4,
        first_token_ms: Some(0.0),
        output_tokens: Some(200),
        ..request(start, 20.0)
    };
    let group = only_group(&[0, 1, 2, 3].map(stream), Options::default());
    assert_eq!(group.aggregate_tps, Some(800.0 / 23.0));
    let steady = group.steady_state.unwrap();
    assert_eq!((steady.aggregate_tps, steady.concurrency, steady.seconds), (40.0, 4, 17.0));
    assert_eq!([steady.from, steady.to], ["2026-01-15T10:00:03.000Z", "2026-01-15T10:00:20.000Z"]);

    let uncounted = only_group(&requests(2, |_, record| record.output_tokens = None), Options::default());
    assert_eq!((uncounted.aggregate_tps, uncounted.steady_state), (None, None));
}

#[test]
fn a_request_is_within_targets_if_it_completed_and_met_them_all() {
    let mut records = ladder(10);
    records[0].outcome = Outcome::Aborted;
    records[1].decode_tps = None;
    records[2].decode_tps = Some(39.9);
    records[3].render.as_mut().unwrap().fluidity = Some(0.5);
    let options = Options::default()
        .target("first_visible_ms", 800.0)
        .target("decode_tps", 40.0)
        .target("fluidity", 0.9);
    let group = only_group(&records, options.clone());
    assert_eq!((group.within_targets, group.goodput_rps), (Some(0.4), Some(0.2)));
    assert!(!group.budgets[0].met);
    assert!(
        only_group(&records, options.target("within_targets", 0.4)).budgets.iter().all(|budget| budget.met)
    );
    assert_eq!(only_group(&records, Options::default()).within_targets, None);
}

#[test]
fn a_budget_holds_a_percentile_and_what_was_not_measured_misses() {
    let mut records = ladder(12);
    records[11].outcome = Outcome::Error;
    let cases = [
        ("first_visible_ms.p90", 1000.0, true),
        ("first_visible_ms.p90", 999.0, false),
        ("first_visible_ms.p99.9", 1098.0, false),
        ("first_visible_ms.max", 1100.0, true),
        ("decode_tps.p5", 40.0, true),
        ("decode_tps.min", 41.0, false),
        ("render_lag_ms.p95.p50", 17.0, true),
        ("normalized_tps.p50", 0.0, false),
        ("failure_rate", 0.05, false),
        ("aggregate_tps", 25.0, true),
    ];
    for (target, limit, met) in cases {
        assert_eq!(
            only_group(&records, Options::default().target(target, limit)).budgets[0].met,
            met,
            "{target}"
        );
    }
}

#[test]
fn the_cost_of_retries_and_rejected_tasks_falls_on_the_accepted_ones() {
    let attempts = [("a", 1, true), ("a", 2, true), ("b", 1, false), ("c", 1, true)];
    let mut records = requests(4, |index, record| {
        let (id, attempt, accepted) = attempts[index as usize];
        record.task =
            Some(TaskAttempt { id: id.into(), attempt, useful_ms: Some(900.0), accepted: Some(accepted) });
        (record.input_tokens, record.output_tokens) = (Some(1_000_000), Some(500_000));
    });
    (records[0].outcome, records[0].model) = (Outcome::Truncated, Some("tiny".into()));
    records[3].cached_tokens = Some(500_000);
    let small = Options::default().price("small", Price { input: 2.0, output: 8.0, cached: Some(1.0) });
    let both = small.clone().price("tiny", Price { input: 1.0, output: 1.0, cached: None });

    let groups = summarize(&records, &both).unwrap();
    assert_eq!(groups[0].cost_per_accepted_task, Some((1.5 + 6.0 + 6.0 + 5.5) / 2.0));
    assert_eq!(groups[0].tasks, Some(Tasks { count: 3, accepted: 2, attempts: 4 }));
    assert_eq!(groups[1].cost_per_accepted_task, None);
    assert_eq!(only_group(&records, both.clone().group_by(["endpoint"])).metrics["task.useful_ms"].n, 3);

    let unpriced = summarize(&records, &small).unwrap().remove(0);
    assert_eq!(unpriced.cost_per_accepted_task, None);
    assert_eq!(unpriced.notes, ["There is no cost per accepted task: no price was given for \"tiny\"."]);
    records[2].input_tokens = None;
    assert_eq!(summarize(&records, &both).unwrap()[0].cost_per_accepted_task, None);
}

#[test]
fn a_group_states_its_conditions() {
    let group = summarize(&sample(), &Options::default()).unwrap().remove(1);
    let conditions = &group.conditions;
    assert_eq!((conditions.workload.prompts, conditions.workload.input_tokens), (1, Some(1200.0)));
    assert_eq!(conditions.workload.labels, [("region".into(), "eu".into())].into());
    assert_eq!(conditions.token_sources, [("estimate".into(), 1), ("usage".into(), 3)].into());
    assert_eq!(conditions.findings, [("block-buffer".into(), 1)].into());
    assert_eq!(conditions.to.as_deref(), Some("2026-01-15T09:30:41.435Z"));
    assert!(group.notes[0].contains("counted in more than one way"));
    assert!(only_group(&[ladder(2), ladder(2)].concat(), Options::default()).notes[0].contains("id: 2"));
}

#[test]
fn mistaken_options_are_refused() {
    let cases = [
        (Options::default().target("first_visble_ms.p95", 1.0), "\"first_visble_ms.p95\" is no target"),
        (Options::default().target("end_ms.p101", 1.0), "is no target"),
        (Options::default().target("end_ms", f64::NAN), "needs a number"),
        (Options::default().target("end_ms.ratio", 1.0), "needs two runs"),
        (Options::default().target("goodput_rps", 1.0), "needs a target without a percentile"),
        (Options::default().group_by(["region"]), "no record has the field \"region\""),
        (Options::default().group_by(["labels"]), "has no single value"),
        (Options::default().group_by(["timeline"]), "timeline is an object, not a single value"),
    ];
    for (options, expected) in cases {
        let error = summarize(&ladder(1), &options).unwrap_err();
        assert!(error.cause.contains(expected), "{error}");
    }
}
