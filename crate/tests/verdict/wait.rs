use crate::{answer, with_finding};
use streamgauge::record::{Delivery, GaugeRecord, Place};
use streamgauge::report::{Sent, Wait};

fn spelled(record: &GaugeRecord, sent: &Sent) -> String {
    let parts = Wait::of(record, sent).parts;
    parts.iter().map(|part| format!("{:?} {}", part.stage, part.figure())).collect::<Vec<_>>().join(", ")
}

fn sent_at(ms: f64) -> Sent {
    Sent { first_token_ms: Some(ms), answer: vec![(ms, 5)] }
}

#[test]
fn a_buffer_takes_at_most_its_cost_until_timestamps_tell() {
    let record = with_finding(answer(), "block-buffer", Place::Path, 450.0);
    assert_eq!(
        spelled(&record, &Sent::default()),
        "BeforeRequest 30 ms, Source ≥ 150 ms, Path ≤ 450 ms, AfterArrival 20 ms"
    );
    assert_eq!(
        spelled(&record, &sent_at(200.0)),
        "BeforeRequest 30 ms, Source 200 ms, Path 400 ms, AfterArrival 20 ms"
    );
}

#[test]
fn a_saved_record_has_its_own_timestamps() {
    let mut record = with_finding(answer(), "block-buffer", Place::Path, 590.0);
    record.timeline.sent = Some(vec![(450.0, 5)]);
    assert_eq!(
        spelled(&record, &Sent::default()),
        "BeforeRequest 30 ms, Source 450 ms, Path 150 ms, AfterArrival 20 ms"
    );
}

#[test]
fn reasoning_behind_a_buffer_is_a_bound() {
    let mut record = with_finding(
        GaugeRecord { first_reasoning_ms: Some(600.0), ..answer() },
        "whole-body",
        Place::Path,
        600.0,
    );
    assert!(spelled(&record, &Sent::default()).contains("Source ≥ 0 ms, Reasoning ≥ 0 ms, Path ≤ 600 ms"));
    record.timeline.sent = Some(vec![(400.0, 5)]);
    assert!(spelled(&record, &Sent::default()).contains("Source ≤ 400 ms, Reasoning ≥ 0 ms, Path 200 ms"));
}

#[test]
fn a_busy_page_is_never_drawn_under_path() {
    let busy = with_finding(answer(), "main-thread-blocked", Place::Page, 250.0);
    for record in [&busy, &answer()] {
        assert_eq!(
            spelled(record, &sent_at(393.0)),
            "BeforeRequest 30 ms, Source 393 ms, Path 0 ms, AfterArrival 227 ms"
        );
    }
    assert_eq!(
        spelled(&GaugeRecord { delivery: Delivery::Unknown, ..busy.clone() }, &sent_at(393.0)),
        "BeforeRequest 30 ms, Source 393 ms, Path ≥ 0 ms, AfterArrival ≤ 227 ms"
    );
    assert_eq!(
        spelled(&with_finding(busy, "block-buffer", Place::Path, 450.0), &sent_at(100.0)),
        "BeforeRequest 30 ms, Source 100 ms, Path ≥ 250 ms, AfterArrival ≤ 270 ms"
    );
}

#[test]
fn what_was_not_measured_is_not_divided() {
    let unjudged = GaugeRecord { delivery: Delivery::Unknown, input_delay_ms: None, ..answer() };
    assert_eq!(spelled(&unjudged, &Sent::default()), "SourceAndPath 600 ms, AfterArrival 20 ms");
    let unseen = GaugeRecord { first_token_ms: None, first_answer_ms: None, ..unjudged };
    assert_eq!(spelled(&unseen, &Sent::default()), "Undivided 620 ms");
}

#[test]
fn reasoning_and_a_queue_have_their_own_share() {
    let record = GaugeRecord { first_token_ms: Some(400.0), first_reasoning_ms: Some(400.0), ..answer() };
    assert_eq!(
        spelled(&with_finding(record, "queued", Place::Page, 300.0), &Sent::default()),
        "BeforeRequest 330 ms, Source 100 ms, Reasoning 200 ms, Path 0 ms, AfterArrival 20 ms"
    );
}

#[test]
fn the_parts_add_up_to_the_wait() {
    let mut dice = fastrand::Rng::with_seed(15);
    for _ in 0..5000 {
        let mut moment = || (dice.u8(..4) > 0).then(|| dice.f64() * 3000.0);
        let mut record = GaugeRecord {
            input_delay_ms: moment(),
            first_token_ms: moment(),
            first_reasoning_ms: moment(),
            first_answer_ms: moment(),
            first_visible_ms: moment().or(Some(1.0)),
            ..answer()
        };
        let sent = moment().map(sent_at).unwrap_or_default();
        for kind in ["queued", "held-in-page", "main-thread-blocked", "bursty"] {
            if dice.bool() {
                let place = if kind == "bursty" { Place::Path } else { Place::Page };
                record = with_finding(record, kind, place, dice.f64() * 2000.0);
            }
        }
        let wait = Wait::of(&record, &sent);
        let sum: f64 = wait.parts.iter().map(|part| part.ms).sum();
        assert!(wait.parts.iter().all(|part| part.ms > -1e-6), "{wait:?}");
        assert!((sum - wait.total_ms.unwrap()).abs() < 1e-6, "{wait:?}");
    }
}
