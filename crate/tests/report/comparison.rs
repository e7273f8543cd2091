use crate::requests;
use streamgauge::record::{GaugeRecord, Outcome};
use streamgauge::report::{Direction, Medians, Sense, compare};

fn waits(count: u32, mut wait: impl FnMut() -> f64) -> Vec<GaugeRecord> {
    let mut records = requests(count, |_, _| {});
    records.iter_mut().for_each(|record| record.first_visible_ms = Some(wait()));
    records
}

#[test]
fn from_30_to_50_tokens_a_second_is_two_percentages() {
    let run = |tps| requests(5, |_, record| record.decode_tps = Some(tps));
    let comparison = compare(&run(30.0), &run(50.0)).unwrap();
    let change = &comparison.metrics["decode_tps"];
    assert_eq!(
        (change.a, change.b, change.ratio, change.verdict),
        (30.0, 50.0, 50.0 / 30.0, Direction::Better)
    );
    assert_eq!(change.in_words(Sense::Rate), "67% faster");
    assert_eq!(
        [change.throughput_percent, change.waiting_percent].map(|it| it.unwrap().round()),
        [67.0, -40.0]
    );
    assert_eq!(comparison.caveats, [""; 0]);
}

#[test]
fn the_interval_is_repeatable_and_holds_the_true_ratio_about_95_times_in_100() {
    let mut rng = fastrand::Rng::with_seed(5);
    let only_wait =
        |record: GaugeRecord| GaugeRecord { first_visible_ms: record.first_visible_ms, ..Default::default() };
    let mut run = |scale: f64| -> Vec<_> {
        waits(25, || scale * (200.0 - 300.0 * (1.0 - rng.f64()).ln())).into_iter().map(only_wait).collect()
    };
    let (a, b) = (run(1.0), run(3.0));
    assert_eq!(compare(&a, &b), compare(&a, &b));
    assert_eq!(compare(&a, &b).unwrap().metrics["first_visible_ms"].verdict, Direction::Worse);

    let holds = |_: &u32| {
        let (low, high) =
            compare(&run(1.0), &run(1.5)).unwrap().metrics["first_visible_ms"].interval.unwrap();
        (low..=high).contains(&1.5)
    };
    let held = (0..200).filter(holds).count();
    assert!((180..=198).contains(&held), "{held} of 200");
}

#[test]
fn each_way_of_being_unlike_has_its_one_caveat() {
    type Edit = fn(u32, &mut GaugeRecord);
    let cases: [(Edit, &str); 15] = [
        (
            |_, r| r.prompt_hash = Some("other".into()),
            "The prompts differ: A has 1 and B 1, with 0 in common.",
        ),
        (|_, r| r.prompt_hash = None, "The prompts may differ: B has no prompt_hash."),
        (|_, r| r.labels = [("workload".into(), "code".into())].into(), "The workload differs"),
        (
            |_, r| r.input_tokens = Some(2400),
            "The input length differs: a median of 1200 tokens in A and 2400",
        ),
        (|_, r| r.output_tokens = Some(25), "The output length differs"),
        (|_, r| r.answer_chars = 900, "The output length differs: a median of 200 characters"),
        (
            |_, r| r.token_source = Some("estimate".into()),
            "The token source differs: usage (6) in A, estimate (6)",
        ),
        (|_, r| r.answer_token_source = Some("o200k_base".into()), "The token source differs"),
        (|_, r| r.concurrent = 8, "The concurrency (load) differs"),
        (|i, r| r.concurrent = 1 + i / 4, "The concurrency is mixed: only requests that ran alone"),
        (
            |_, r| r.cached_tokens = Some(600),
            "The cache state differs: of input tokens, 0% in A and 50% in B",
        ),
        (
            |_, r| r.labels = [("cache".into(), "warm".into())].into(),
            "The cache state differs: no such label",
        ),
        (|_, r| r.first_reasoning_ms = Some(9.0), "The reasoning differs"),
        (|i, r| r.model = Some(format!("m{}", i % 2)), "The mix of models differs"),
        (
            |i, r| r.outcome = [Outcome::Complete, Outcome::Error][i as usize % 2].clone(),
            "The failures differ",
        ),
    ];
    for (edit, expected) in cases {
        let caveats = compare(&requests(6, |_, _| {}), &requests(6, edit)).unwrap().caveats;
        assert!(
            matches!(&caveats[..], [only] if only.starts_with(expected)),
            "{caveats:?} is not {expected}"
        );
    }
}

#[test]
fn another_model_build_or_a_slightly_longer_answer_is_no_caveat() {
    let changed = requests(9, |_, record| {
        (record.model, record.output_tokens) = (Some("large".into()), Some(53));
        record.labels.insert("build".into(), "8".into());
    });
    assert_eq!(compare(&requests(6, |_, _| {}), &changed).unwrap().caveats, [""; 0]);
}

#[test]
fn under_three_runs_give_no_interval() {
    let comparison = compare(&waits(2, || 100.0), &waits(9, || 900.0)).unwrap();
    assert_eq!(comparison.caveats, ["Too few runs: A completed 2 and B 9. Each needs at least three."]);
    let change = &comparison.metrics["first_visible_ms"];
    assert_eq!((change.ratio, change.interval, change.verdict), (9.0, None, Direction::Unclear));
    assert!(compare(&[], &[]).unwrap().metrics.is_empty());
}

#[test]
fn a_figure_without_a_ratio_is_still_told() {
    let buffered = requests(3, |_, record| {
        record.decode_tps = None;
        record.arrival.as_mut().unwrap().stalls = 4;
    });
    let comparison = compare(&requests(3, |_, _| {}), &buffered).unwrap();
    assert_eq!(comparison.without_ratio["decode_tps"], Medians { a: Some(40.0), b: None });
    assert_eq!(comparison.without_ratio["arrival.stalls"], Medians { a: Some(0.0), b: Some(4.0) });
    assert_eq!(comparison.metrics["render.stalls"].ratio, 1.0);
}

#[test]
fn hashes_with_a_random_salt_raise_no_caveat() {
    let page = |hash: &str| {
        requests(5, |_, record| {
            record.prompt_hash = Some(hash.into());
            record.salt_source = Some(streamgauge::record::SaltSource::Random);
        })
    };
    for other in [page("b"), requests(5, |_, _| {})] {
        assert_eq!(compare(&page("a"), &other).unwrap().caveats, [""; 0]);
    }
}
