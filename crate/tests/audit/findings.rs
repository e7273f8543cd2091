use crate::support::*;
use streamgauge::audit::{Answer, Ending, Examination, Observed, Trial};

#[test]
fn a_steady_cost_is_no_growth_however_high_or_uneven() {
    for seed in 0..200 {
        let roll = dice(seed);
        let level = 1.0 + 80.0 * roll();
        let frame = |_| (level * (0.7 + 0.6 * roll()), roll(), 1.0);
        assert_eq!(kinds(&[workload(frame), history(frame)]), [""; 0], "seed {seed}");
    }
}

#[test]
fn a_cost_that_rises_is_found_on_its_own_axis_above_any_steady_cost() {
    for seed in 0..200 {
        let roll = dice(seed);
        let (level, rise) = (40.0 * roll(), 30.0 + 3000.0 * roll().powi(4));
        let (steady, rising) =
            (|_| (level, 0.5, 1.0), |share: f64| (level + rise * share * (0.8 + 0.4 * roll()), 0.5, 1.0));
        assert_eq!(kinds(&[workload(rising), history(steady)]), ["grows-with-length"], "seed {seed}");
        assert_eq!(kinds(&[workload(steady), history(rising)]), ["grows-with-history"], "seed {seed}");
    }
}

#[test]
fn a_growing_cost_is_given_with_the_longest_freeze_that_it_caused() {
    let mut observed = workload(|share| (1.0 + 100.0 * share, 0.5, 1.0));
    observed.answers[0].records =
        vec![record(serde_json::json!({"responsiveness": {"longest_frame_ms": 13_875}}))];
    let evidence = Examination::of(&[observed]).findings.remove(0).evidence;
    assert!(evidence.ends_with(" At worst, the page froze for 13.9 s."), "{evidence}");
}

#[test]
fn a_rise_that_leaves_room_in_the_frame_is_no_fault() {
    assert_eq!(kinds(&[workload(|share| (1.0, 7.0 * share, 1.0))]), [""; 0]);
}

#[test]
fn frames_that_take_in_more_updates_on_a_busy_machine_are_no_growth() {
    let updates = |share: f64| 1.0 + 5.0 * share;
    assert_eq!(kinds(&[workload(|share| (5.0 * updates(share), 0.5, updates(share)))]), [""; 0]);
}

#[test]
fn the_fix_follows_whether_script_or_layout_grew() {
    let advice = |observed: Observed| Examination::of(&[observed]).findings.remove(0).advice;
    let (script, layout) =
        (|share: f64| (2.0 + 40.0 * share, 1.0, 1.0), |share: f64| (2.0, 40.0 * share, 1.0));
    assert!(advice(history(script)).contains("React.memo"));
    assert!(advice(history(layout)).contains("content-visibility"));
    assert!(advice(workload(script)).contains("parsed"));
    assert!(advice(workload(layout)).contains("innerHTML"));
}

#[test]
fn slow_frames_are_put_down_to_growth_only_where_there_is_some() {
    let blocked = |answer| with_finding(answer, "main-thread-blocked", 900.0);
    let growing =
        || check("code", Trial::Workload, vec![blocked(answer(|share| (2.0 + 90.0 * share, 1.0, 1.0)))]);
    assert_eq!(kinds(&[growing()]), ["grows-with-length"]);
    let steady = check("prose", Trial::Workload, vec![blocked(answer(|_| (70.0, 1.0, 1.0)))]);
    assert_eq!(kinds(&[growing(), steady]), ["grows-with-length", "main-thread-blocked"]);
}

#[test]
fn a_slow_key_handler_is_one_finding() {
    let blocked = with_finding(answer(|_| (1.0, 1.0, 1.0)), "main-thread-blocked", 3000.0);
    let typing = check("typing", Trial::Typing, vec![with_finding(blocked, "slow-input", 300.0)]);
    assert_eq!(kinds(&[typing]), ["slow-input"]);
}

#[test]
fn a_check_whose_action_had_no_effect_is_left_out() {
    for trial in [Trial::Scrolling, Trial::Stop] {
        let examination = Examination::of(&[check("it", trial, vec![answer(|_| (1.0, 1.0, 1.0))])]);
        assert!(matches!(examination.checks[0].ending, Some(Ending::Skipped(_))));
    }
}

#[test]
fn a_kind_is_named_once_with_its_worst_check_first_and_a_freeze_leads() {
    let with = |name, kind, cost_ms| {
        let unsampled = Answer { samples: Vec::new(), ..answer(|_| (1.0, 1.0, 1.0)) };
        check(name, Trial::Workload, vec![with_finding(unsampled, kind, cost_ms)])
    };
    let frozen =
        Observed { ending: Some(Ending::Froze("It hangs.".into())), ..check("cjk", Trial::Workload, vec![]) };
    let observed = [
        with("prose", "markup-flash", 900.0),
        with("table", "markup-flash", 5000.0),
        with("typing", "slow-input", 300.0),
        frozen,
    ];
    let examination = Examination::of(&observed);
    assert_eq!(kinds(&observed), ["main-thread-blocked", "slow-input", "markup-flash"]);
    assert_eq!(examination.findings[2].checks, ["table", "prose"]);
    assert_eq!(examination.worth_profiling(), ["typing", "cjk"]);
}
