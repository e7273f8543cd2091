use crate::traces::*;
use streamgauge::record::{Basis, Transport};
use streamgauge::trace::{Read, Span, Trace};

fn coarse() -> Trace {
    let piece = |index| Read { answer_chars: 120, bytes: 400, ..read(600.0 * f64::from(index), 1) };
    trace((1..12).map(piece).collect())
}

#[test]
fn one_large_delta_a_burst_is_the_sources_doing() {
    assert_eq!(summary(&coarse()), "smooth coarse-deltas");
    assert_cost(&coarse(), 600.0, 0.0);
}

#[test]
fn large_pieces_of_plain_text_fit_the_source_and_the_path() {
    assert_eq!(summary(&plain(coarse())), "unknown coarse-deltas");
    assert!(first(&plain(coarse())).evidence.contains("proxy"));
}

#[test]
fn a_slow_model_is_neither_coarse_nor_stalled() {
    let written: Vec<f64> = (1..30).map(|index| f64::from(index) * 700.0).collect();
    assert_eq!(summary(&deliver(&written, |at| at)), "smooth");
}

#[test]
fn a_pause_with_no_catching_up_is_a_source_stall() {
    let trace = deliver(&paused(1500.0), |at| at);
    assert_eq!(summary(&trace), "smooth source-stall");
    assert_cost(&trace, 1500.0, 20.0);
    assert_eq!(summary(&Trace { transport: Transport::Manual, ..trace }), "unknown source-stall");
}

#[test]
fn keep_alive_comments_do_not_hide_a_pause() {
    let mut trace = deliver(&paused(1500.0), |at| at);
    let comments = [2600.0, 3000.0, 3400.0].map(|at| Read { at, bytes: 8, ..Read::default() });
    trace.reads.splice(100..100, comments);
    assert_cost(&trace, 1500.0, 20.0);
}

#[test]
fn a_wait_for_a_tool_is_no_stall() {
    let tool_waits = vec![Span { from: 2280.0, to: 5300.0 }];
    for trace in [deliver(&paused(3000.0), |at| at), deliver_stamped(&paused(3000.0), |at| at)] {
        assert_eq!(summary(&Trace { tool_waits: tool_waits.clone(), ..trace }), "smooth");
    }
}

#[test]
fn stamps_show_a_pause_even_behind_a_buffer() {
    assert_eq!(summary(&deliver(&paused(3000.0), every(300.0))), "buffered timer-flush");
    let trace = deliver_stamped(&paused(3000.0), every(300.0));
    assert_eq!(summary(&trace), "buffered source-stall timer-flush");
    assert_eq!(first(&trace).basis, Basis::Measured);
}
