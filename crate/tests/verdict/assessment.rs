use crate::{answer, with_finding};
use streamgauge::record::{Delivery, GaugeRecord, Outcome, Place, Visibility};
use streamgauge::report::{Assessment, Tone};

#[test]
fn only_an_answer_with_nothing_wrong_is_smooth() {
    let smooth = Assessment::of(&answer());
    assert_eq!((smooth.tone, smooth.word), (Tone::Good, "smooth"));
    assert_eq!(smooth.sentence, "The first text showed after 650 ms, and the answer then flowed smoothly.");

    let ended = |reason: &str| GaugeRecord { finish_reason: Some(reason.into()), ..answer() };
    let unseen = GaugeRecord { first_visible_ms: None, visibility: Visibility::NotFound, ..answer() };
    let stopped_in_silence = with_finding(
        GaugeRecord { outcome: Outcome::Aborted, ..answer() },
        "no-response",
        Place::SourceOrPath,
        5000.0,
    );
    let failed_behind_a_buffer =
        with_finding(GaugeRecord { outcome: Outcome::Error, ..answer() }, "block-buffer", Place::Path, 500.0);
    assert!(!Assessment::of(&failed_behind_a_buffer).fix.unwrap().contains("block-buffer"));
    for (record, word, says) in [
        (GaugeRecord { outcome: Outcome::Error, status: Some(429), ..answer() }, "error", "HTTP 429"),
        (GaugeRecord { outcome: Outcome::Truncated, ..answer() }, "truncated", "before the answer's end"),
        (GaugeRecord { outcome: Outcome::Aborted, ..answer() }, "aborted", "stopped after 2.00 s"),
        (ended("MAX_TOKENS"), "cut short", "token limit"),
        (ended("content_filter"), "filtered", "content_filter"),
        (with_finding(answer(), "render-lag", Place::Page, 700.0), "slow page", "cost 700 ms"),
        (with_finding(answer(), "slow-start", Place::Source, 2500.0), "slow source", "slow to start"),
        (with_finding(answer(), "block-buffer", Place::Path, 500.0), "buffered", "a buffer"),
        (GaugeRecord { input_delay_ms: Some(4000.0), ..answer() }, "slow", "before the request, at 4.00 s"),
        (GaugeRecord { delivery: Delivery::Unknown, ..answer() }, "complete", "too little"),
        (
            GaugeRecord { answer_chars: 0, visibility: Visibility::NoAnswer, ..answer() },
            "no answer",
            "2.00 s",
        ),
        (
            GaugeRecord { input_delay_ms: None, ..answer() },
            "complete",
            "The wait from Enter was not measured",
        ),
        (with_finding(answer(), "whole-body", Place::Path, 7200.0), "buffered", "cost at most 7.20 s"),
        (stopped_in_silence, "aborted", "cannot be told apart"),
        (failed_behind_a_buffer, "error", "The request failed"),
        (unseen, "not seen", "not found on screen"),
    ] {
        let assessment = Assessment::of(&record);
        assert_eq!(assessment.word, word);
        assert_ne!(assessment.tone, Tone::Good);
        assert!(assessment.sentence.contains(says), "{}", assessment.sentence);
    }
}
