//! The findings that explain a long wait for the first text, or one that never ended.

use crate::traces::*;
use streamgauge::record::{Outcome, Place, Transport};
use streamgauge::trace::{PageEvidence, Read, ResourceTiming, Span, Trace};

fn starting_at(ms: f64) -> Vec<f64> {
    steady().iter().map(|at| at - 300.0 + ms).collect()
}

fn smooth_from(ms: f64) -> Trace {
    deliver(&starting_at(ms), |at| at)
}

#[test]
fn a_slow_submit_names_what_came_between() {
    let request = |endpoint: &str, from, to| (endpoint.to_owned(), Span { from, to });
    for delay in [1500.0, 3500.0] {
        let clues = clues(|clues| {
            clues.input_delay_ms = Some(delay);
            clues.earlier_requests = vec![
                request("/subscription", -9000.0, -700.0),
                request("/beacon", -1400.0, -1390.0),
                request("/api/save", -1400.0, -500.0),
            ];
            clues.earlier_long_frames = vec![Span { from: -450.0, to: -50.0 }];
            clues.earlier_script = Some("countTokens (app.js)".into());
        });
        let finding = first_with(&smooth_from(300.0), &clues);
        assert_eq!(
            (finding.kind.as_str(), finding.place, finding.cost_ms),
            ("slow-submit", Place::Page, Some(delay))
        );
        assert!(
            finding.evidence.ends_with(
                "request. Meanwhile /api/save took 900 ms. The main thread was busy for 400 ms. \
                 The slowest script was countTokens (app.js)."
            ),
            "{}",
            finding.evidence
        );
    }
    assert_eq!(
        summary_with(&smooth_from(300.0), &clues(|clues| clues.input_delay_ms = Some(499.0))),
        "smooth"
    );
}

#[test]
fn a_wrappers_wait_is_the_pages_but_a_jobs_is_not() {
    let called_at = |at| clues(|clues| (clues.called_at, clues.fetch_start_at) = (Some(at), Some(2500.0)));
    assert_eq!(summary_with(&smooth_from(2800.0), &called_at(0.0)), "smooth slow-submit");
    assert_eq!(summary_with(&smooth_from(2800.0), &called_at(2499.0)), "smooth slow-start");
}

#[test]
fn a_slow_start_quotes_server_timing() {
    let clues =
        clues(|clues| clues.server_timing.extend([("queue".into(), 300.2), ("retrieval".into(), 4100.0)]));
    let finding = first_with(&smooth_from(5000.0), &clues);
    assert_eq!(
        (finding.kind.as_str(), finding.place, finding.cost_ms),
        ("slow-start", Place::Source, Some(5000.0))
    );
    assert!(
        finding.evidence.ends_with("Server-Timing: queue 300 ms, retrieval 4100 ms."),
        "{}",
        finding.evidence
    );
    assert_eq!(summary(&smooth_from(1999.0)), "smooth");
}

#[test]
fn an_early_start_event_does_not_hide_a_slow_start() {
    let mut trace = smooth_from(5000.0);
    trace.reads.insert(0, Read { at: 60.0, bytes: 120, events: 1, ..Read::default() });
    assert_eq!(summary(&trace), "smooth slow-start");
}

#[test]
fn a_wait_that_a_buffer_or_the_page_explains_is_no_slow_start() {
    assert_eq!(summary(&deliver(&steady(), |_| 4280.0)), "buffered whole-body");
    assert_eq!(summary(&deliver_stamped(&steady(), |_| 4280.0)), "buffered whole-body");
    let page =
        PageEvidence { long_frames: vec![Span { from: 100.0, to: 2500.0 }], ..PageEvidence::default() };
    assert_eq!(
        summary(&Trace { page, ..deliver(&steady(), held(0.0, 2500.0)) }),
        "smooth main-thread-blocked"
    );
    // What is left of the wait is still told.
    assert_eq!(summary(&deliver(&starting_at(5000.0), every(300.0))), "buffered slow-start timer-flush");
    assert_eq!(summary(&deliver_stamped(&starting_at(5000.0), |_| 8980.0)), "buffered slow-start whole-body");
}

#[test]
fn reasoning_or_tools_before_the_answer_are_long_from_two_seconds() {
    let reasoning_until = |ms: f64| {
        let mut trace = smooth_from(300.0);
        for read in trace.reads.iter_mut().filter(|read| read.at < ms) {
            (read.answer_chars, read.other_chars) = (0, 5);
        }
        trace
    };
    assert_eq!(summary(&reasoning_until(2280.0)), "smooth");
    assert_eq!(summary(&reasoning_until(3300.0)), "smooth long-reasoning");
    assert_cost(&reasoning_until(3300.0), 3000.0, 0.0);
    assert!(first(&reasoning_until(9000.0)).evidence.contains("no answer text"));

    let mut after_a_tool =
        Trace { tool_waits: vec![Span { from: 400.0, to: 4000.0 }], ..smooth_from(4000.0) };
    after_a_tool.reads.insert(0, Read { answer_chars: 0, ..read(400.0, 1) });
    assert_eq!(summary(&after_a_tool), "smooth long-reasoning");
    assert!(first(&after_a_tool).evidence.contains("3600 ms of it followed a tool call"));
}

#[test]
fn silence_until_the_user_stops_is_no_response() {
    let stopped = |trace: Trace, end_at| Trace { outcome: Outcome::Aborted, end_at, ..trace };
    let mut pinged = smooth_from(300.0);
    pinged.reads.extend((5..9).map(|second| Read {
        at: f64::from(second) * 1000.0,
        bytes: 8,
        ..Read::default()
    }));
    for (trace, evidence) in [
        (Trace { headers_at: None, ..trace(Vec::new()) }, "No response came for 9000 ms"),
        (trace(Vec::new()), "The response began, but no output came for 9000 ms"),
        (smooth_from(300.0), "The output stopped, and no more came for 4720 ms"),
        (pinged, "The output stopped, and no more came for 4720 ms"),
    ] {
        let finding = first(&stopped(trace, 9000.0));
        assert_eq!(finding.kind, "no-response");
        assert!(finding.evidence.starts_with(evidence), "{}", finding.evidence);
    }
    assert_eq!(summary(&stopped(trace(Vec::new()), 1500.0)), "unknown");
    assert_eq!(summary(&stopped(smooth_from(300.0), 4500.0)), "smooth");
}

#[test]
fn a_connection_that_the_page_ended_is_no_idle_timeout() {
    let failed = Trace { outcome: Outcome::Error, end_at: 30_000.0, ..smooth_from(300.0) };
    assert_eq!(summary_with(&failed, &clues(|clues| clues.timed_out = true)), "smooth no-response");
    assert_eq!(summary_with(&failed, &clues(|clues| clues.closed_by_page = true)), "smooth");
}

#[test]
fn a_wrapper_that_awaits_the_body_is_the_page_and_not_the_path() {
    let browser_had =
        |start, end| clues(|clues| (clues.response_start_at, clues.response_end_at) = (start, Some(end)));
    // A clone hands its chunks over one by one, and a new Response all at once.
    let parted = |at: f64| if at < 320.0 { 4290.0 } else { 4310.0 + at / 100.0 };
    for arrival in [|at: f64| 4290.0 + at / 100.0, |_| 4290.0, parted] {
        let trace = Trace { headers_at: Some(4289.0), ..deliver(&steady(), arrival) };
        assert_eq!(summary_with(&trace, &browser_had(Some(11.0), 4280.0)), "unknown held-in-page");
        assert_eq!(first_with(&trace, &browser_had(Some(11.0), 4280.0)).cost_ms, Some(4278.0));
    }
    let whole = Trace { headers_at: Some(4289.0), ..deliver(&steady(), |_| 4290.0) };
    assert_eq!(summary_with(&whole, &browser_had(Some(4285.0), 4288.0)), "buffered whole-body");
    // A wrapper that paces the stream shows across origins too.
    assert_eq!(summary_with(&smooth_from(300.0), &browser_had(None, 1000.0)), "unknown held-in-page");

    let with_first_byte = Trace { headers_at: Some(899.0), ..smooth_from(900.0) };
    assert_eq!(summary_with(&with_first_byte, &browser_had(Some(11.0), 4880.0)), "smooth");
    let page = PageEvidence { busy: vec![Span { from: 20.0, to: 4289.0 }], ..PageEvidence::default() };
    assert_eq!(
        summary_with(&Trace { page, ..whole }, &browser_had(Some(11.0), 4280.0)),
        "unknown main-thread-blocked"
    );
}

#[test]
fn a_queue_is_found_behind_a_wrapper_that_waits() {
    let resource = ResourceTiming {
        sent_at: 2150.0,
        queued_ms: 2000.0,
        protocol: "http/1.1".into(),
        ..Default::default()
    };
    let page = PageEvidence { resource: Some(resource), ..PageEvidence::default() };
    let clues = clues(|clues| (clues.called_at, clues.fetch_start_at) = (Some(0.0), Some(150.0)));
    assert_eq!(
        summary_with(&Trace { page, headers_at: Some(2200.0), ..smooth_from(2450.0) }, &clues),
        "smooth queued"
    );
}

#[test]
fn what_was_not_seen_is_not_blamed() {
    let on_screen =
        Trace { transport: Transport::Screen, headers_at: None, end_at: 9000.0, ..trace(Vec::new()) };
    let on_screen = Trace { visible: vec![(5000.0, 5), (6000.0, 90)], ..on_screen };
    assert_eq!(summary(&Trace { outcome: Outcome::Aborted, ..on_screen }), "unknown");

    let opaque = clues(|clues| clues.opaque_reads = true);
    let without_events = |mut trace: Trace| {
        trace.reads.iter_mut().for_each(|read| (read.events, read.deltas) = (0, 0));
        trace
    };
    for arrival in [every(300.0), every(1800.0)] {
        assert_eq!(summary_with(&without_events(deliver(&steady(), arrival)), &opaque), "unknown");
    }
    assert_eq!(summary_with(&without_events(smooth_from(300.0)), &opaque), "smooth");
}

#[test]
fn a_socket_is_blamed_only_by_its_timestamps_and_gets_no_http_cure() {
    let by_socket = |trace: Trace| Trace { transport: Transport::WebSocket, ..trace };
    assert_eq!(summary(&by_socket(smooth_from(300.0))), "smooth");
    assert_eq!(summary(&by_socket(deliver(&steady(), every(600.0)))), "unknown");
    let finding = first(&by_socket(deliver_stamped(&steady(), every(600.0))));
    assert!(finding.place == Place::Path && !finding.advice.contains("nginx"), "{finding:?}");
}
