//! The default gate and ratio targets. `tests/bench/gate.js` measures them on a thousand pairs.

use crate::{assert_says, log, page_text, run};
use fastrand::Rng;
use streamgauge::record::{self, GaugeRecord, Responsiveness};
use streamgauge::report::{About, CheckStatus, Direction, Options, Outcome, Overview, Verdict, compare};

#[derive(Clone, Copy)]
struct Build {
    before_request_ms: f64,
    after_arrival_ms: f64,
    freeze_ms: f64,
}

const MAIN: Build = Build { before_request_ms: 10.0, after_arrival_ms: 20.0, freeze_ms: 200.0 };

fn log_normal(dice: &mut Rng, median: f64, spread: f64) -> f64 {
    let normal = (-2.0 * (1.0 - dice.f64()).ln()).sqrt() * (std::f64::consts::TAU * dice.f64()).cos();
    (median * (spread * normal).exp()).round()
}

/// `model` gives the first token's time for a prompt.
fn measure(
    dice: &mut Rng,
    runs: usize,
    build: Build,
    model: impl Fn(&mut Rng, usize) -> f64,
) -> Vec<GaugeRecord> {
    log(runs, |prompt, record| {
        let arrived = model(dice, prompt);
        let longest_frame_ms = Some(log_normal(dice, build.freeze_ms, 0.25));
        GaugeRecord {
            prompt_hash: Some(prompt.to_string()),
            input_delay_ms: Some(build.before_request_ms + log_normal(dice, 5.0, 0.6)),
            first_answer_ms: Some(arrived),
            first_visible_ms: Some(arrived + build.after_arrival_ms + log_normal(dice, 8.0, 0.6)),
            responsiveness: Some(Responsiveness { longest_frame_ms, ..Default::default() }),
            ..record
        }
    })
}

fn noisy(dice: &mut Rng, _: usize) -> f64 {
    log_normal(dice, 700.0, 0.4)
}

fn gate(a: &[GaugeRecord], b: &[GaugeRecord], options: &Options) -> Verdict {
    let overview = Overview::against(&run(b, options), Some(&run(a, &Options::default())), About::default());
    overview.unwrap().verdict().clone()
}

fn failures(build: Build, options: &Options, tries: usize) -> usize {
    let dice = &mut Rng::with_seed(25);
    let fails = |_: &usize| {
        gate(&measure(dice, 10, MAIN, noisy), &measure(dice, 10, build, noisy), options).outcome
            == Outcome::Failed
    };
    (0..tries).filter(fails).count()
}

#[test]
fn a_noisy_model_neither_fails_a_build_nor_hides_what_its_page_lost() {
    assert!(failures(MAIN, &Options::default(), 40) <= 1);
    assert!(failures(MAIN, &Options::default().target("perceived_ms.ratio", 1.1), 40) <= 1);
    for build in [
        Build { before_request_ms: 210.0, ..MAIN },
        Build { after_arrival_ms: 220.0, ..MAIN },
        Build { freeze_ms: 600.0, ..MAIN },
    ] {
        assert_eq!(failures(build, &Options::default(), 5), 5);
    }
}

#[test]
fn a_check_says_better_only_where_the_figure_fell_beyond_its_tolerance() {
    let mut dice = Rng::with_seed(1);
    let slow = measure(&mut dice, 20, Build { after_arrival_ms: 900.0, ..MAIN }, |_, _| 700.0);
    let quick = measure(&mut dice, 20, MAIN, |_, _| 700.0);
    let (baseline, change) = (run(&slow, &Options::default()), run(&quick, &Options::default()));
    let text = page_text(&Overview::against(&change, Some(&baseline), About::default()).unwrap());
    let verdict_after = |name: &str| {
        let row = text.rsplit_once(name).unwrap().1;
        ["better", "no worse"].into_iter().min_by_key(|word| row.find(word).unwrap_or(usize::MAX))
    };
    assert_eq!(verdict_after("time after the text arrived"), Some("better"), "{text}");
    assert_eq!(verdict_after("time before the request"), Some("no worse"), "{text}");
}

#[test]
fn runs_that_cannot_tell_say_how_many_could() {
    let dice = &mut Rng::with_seed(1);
    let slower = |dice: &mut Rng, _| log_normal(dice, 900.0, 0.4);
    let few = gate(&measure(dice, 10, MAIN, noisy), &measure(dice, 10, MAIN, slower), &Options::default());
    assert_eq!(few.outcome, Outcome::Passed);
    assert_says(
        &few.statements.join(" "),
        "These runs cannot tell whether the wait from Enter to the first text is over",
    );
    assert!((11..1000).contains(&few.runs_needed.unwrap()), "{few:?}");
    let many = gate(&measure(dice, 200, MAIN, noisy), &measure(dice, 200, MAIN, slower), &Options::default());
    assert_eq!((many.outcome, many.runs_needed), (Outcome::Failed, None));
}

#[test]
fn pairing_by_prompt_shows_a_change_that_the_prompts_own_differences_hide() {
    let dice = &mut Rng::with_seed(4);
    let model = |factor: f64| {
        move |dice: &mut Rng, prompt: usize| {
            log_normal(dice, factor * 300.0 * 1.3f64.powi(prompt as i32), 0.01)
        }
    };
    let before = measure(dice, 8, MAIN, model(1.0));
    let same = gate(&before, &measure(dice, 8, MAIN, model(1.0)), &Options::default());
    assert!(
        same.sentence().starts_with("No worse than the baseline") && same.runs_needed.is_none(),
        "{same:?}"
    );

    let mut after = measure(dice, 8, MAIN, model(1.25));
    dice.shuffle(&mut after);
    let comparison = compare(&before, &after).unwrap();
    assert_eq!((comparison.checks[0].status, comparison.checks[0].paired), (CheckStatus::Worse, true));
    let (low, high) = comparison.metrics["first_answer_ms"].interval.unwrap();
    assert!(1.2 < low && high < 1.3, "{low} to {high}");

    after.iter_mut().for_each(|record| record.prompt_hash = None);
    assert_eq!(compare(&before, &after).unwrap().checks[0].status, CheckStatus::Unclear);
}

#[test]
fn more_failures_are_worse_only_beyond_chance() {
    let failing = |failures| {
        let fail = |index, it| {
            if index < failures { GaugeRecord { outcome: record::Outcome::Error, ..it } } else { it }
        };
        compare(&log(40, |_, it| it), &log(40, fail)).unwrap().checks.pop().unwrap().status
    };
    assert_eq!([0, 2, 15].map(failing), [CheckStatus::Held, CheckStatus::Unclear, CheckStatus::Worse]);
}

#[test]
fn identical_builds_show_no_metric_as_better_or_worse() {
    let dice = &mut Rng::with_seed(6);
    let shows_change = |_: &usize| {
        let comparison = compare(&measure(dice, 5, MAIN, noisy), &measure(dice, 5, MAIN, noisy)).unwrap();
        comparison.metrics.values().any(|change| change.verdict != Direction::Unclear)
    };
    assert!((0..40).filter(shows_change).count() <= 1);
}
