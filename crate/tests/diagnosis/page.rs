use crate::traces::*;
use streamgauge::record::{Basis, Outcome, Visibility};
use streamgauge::trace::{PageEvidence, ResourceTiming, Span, Trace};

fn smooth() -> Trace {
    deliver(&steady(), |at| at)
}

fn busy_nearly_always() -> Vec<Span> {
    (0..15).map(|index| f64::from(index) * 300.0).map(|at| Span { from: at + 5.0, to: at + 300.0 }).collect()
}

#[test]
fn reads_that_a_busy_thread_merged_are_not_the_paths() {
    let by_timer = PageEvidence { busy: busy_nearly_always(), ..PageEvidence::default() };
    let by_browser = PageEvidence { long_frames: busy_nearly_always(), ..PageEvidence::default() };
    for (page, basis) in [(by_timer, Basis::Inferred), (by_browser, Basis::Measured)] {
        let trace = Trace { page: page.clone(), ..deliver(&steady(), every(300.0)) };
        assert_eq!((summary(&trace).as_str(), first(&trace).basis), ("unknown main-thread-blocked", basis));
        assert_cost(&trace, 295.0, 0.0);
        // With stamps, the path is cleared as well.
        let stamped = Trace { page, ..deliver_stamped(&steady(), every(300.0)) };
        assert_eq!(summary(&stamped), "smooth main-thread-blocked");
    }
}

#[test]
fn a_thread_blocked_throughout_is_no_whole_body() {
    let page = PageEvidence { busy: vec![Span { from: 200.0, to: 4300.0 }], ..PageEvidence::default() };
    assert_eq!(summary(&Trace { page, ..deliver(&steady(), |_| 4300.0) }), "unknown main-thread-blocked");
}

#[test]
fn a_quick_download_shows_a_whole_body_behind_a_busy_thread() {
    let downloaded_in = |download_ms| {
        let resource = Some(ResourceTiming { download_ms, ..ResourceTiming::default() });
        let page = PageEvidence {
            busy: vec![Span { from: 4150.0, to: 4300.0 }],
            resource,
            ..PageEvidence::default()
        };
        summary(&Trace { page, ..deliver(&steady(), |_| 4300.0) })
    };
    assert_eq!(downloaded_in(Some(2.0)), "buffered whole-body");
    assert_eq!(downloaded_in(Some(140.0)), "unknown slow-start");
    assert_eq!(downloaded_in(None), "unknown slow-start");
}

#[test]
fn resource_timing_shows_a_whole_body_though_the_thread_was_blocked_throughout() {
    let page = PageEvidence { busy: vec![Span { from: 100.0, to: 4300.0 }], ..PageEvidence::default() };
    let trace = Trace { page, headers_at: Some(4300.0), ..deliver(&steady(), |_| 4300.0) };
    let from =
        |start| clues(|clues| (clues.response_start_at, clues.response_end_at) = (Some(start), Some(4290.0)));
    assert!(summary_with(&trace, &from(4287.0)).starts_with("buffered"));
    assert!(summary_with(&trace, &from(300.0)).starts_with("unknown"));
}

#[test]
fn rendering_a_lump_does_not_excuse_the_path() {
    let mut trace = deliver(&steady(), every(600.0));
    trace.page.long_frames =
        trace.reads.iter().map(|read| Span { from: read.at, to: read.at + 120.0 }).collect();
    assert_eq!(summary(&trace), "buffered timer-flush");
}

#[test]
fn a_block_before_any_text_was_written_costs_nothing() {
    let page = PageEvidence { long_frames: vec![Span { from: 0.0, to: 299.0 }], ..PageEvidence::default() };
    assert_eq!(summary(&shown(Trace { page, ..smooth() }, |at| at + 10.0)), "smooth");
}

#[test]
fn a_page_that_cannot_be_ruled_out_leaves_the_path_unknown() {
    let page = PageEvidence { overflowed: true, ..PageEvidence::default() };
    assert_eq!(summary(&Trace { page, ..deliver(&steady(), every(300.0)) }), "unknown");
}

#[test]
fn a_wait_for_a_connection_is_queued_only_on_http_1() {
    let queued = |protocol: &str, queued_ms: f64| {
        let resource =
            ResourceTiming { sent_at: queued_ms, queued_ms, protocol: protocol.into(), ..Default::default() };
        let page = PageEvidence { resource: Some(resource), ..PageEvidence::default() };
        Trace { page, headers_at: Some(2050.0), ..deliver(&steady(), |at| at + 2000.0) }
    };
    assert_eq!(summary(&queued("http/1.1", 2000.0)), "smooth queued");
    assert_cost(&queued("http/1.1", 2000.0), 2000.0, 0.0);
    assert_eq!(summary(&queued("h2", 2000.0)), "smooth slow-start");
    assert_eq!(summary(&queued("http/1.1", 20.0)), "smooth slow-start");
    assert_eq!(summary(&queued("http/1.1", 3000.0)), "smooth slow-start", "another request's entry");
}

#[test]
fn a_typewriter_or_a_render_at_the_end_is_render_lag() {
    assert_eq!(summary(&shown(smooth(), every(100.0))), "smooth");
    let typewriter = shown(smooth(), |at| 300.0 + (at - 300.0) * 2.5);
    assert_eq!(summary(&typewriter), "smooth render-lag");
    assert_cost(&typewriter, 5970.0, 0.0);
    assert_cost(&shown(smooth(), |_| 4300.0), 4000.0, 40.0);
}

#[test]
fn a_frame_that_a_busy_thread_delayed_is_not_render_lag() {
    let page =
        PageEvidence { long_frames: vec![Span { from: 4280.0, to: 5000.0 }], ..PageEvidence::default() };
    let trace = shown(Trace { page, ..deliver(&steady(), |_| 4280.0) }, |_| 5005.0);
    assert_eq!(summary(&trace), "buffered whole-body main-thread-blocked");
}

#[test]
fn a_screen_that_stops_short_is_told_unless_it_was_meant_to() {
    let mut trace = Trace { all_shown: false, ..shown(smooth(), |at| at + 10.0) };
    trace.visible.truncate(100);
    assert_eq!((summary(&trace).as_str(), first(&trace).cost_ms), ("smooth not-all-shown", None));
    assert!(first(&trace).evidence.contains("500 of the 1000"));
    assert_eq!(summary(&Trace { outcome: Outcome::Aborted, ..trace.clone() }), "smooth");
    assert_eq!(summary(&Trace { visibility: Visibility::HiddenTab, ..trace }), "smooth");
}
