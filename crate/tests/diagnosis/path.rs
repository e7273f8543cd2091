use crate::traces::*;
use streamgauge::record::{Basis, Outcome, Transport};
use streamgauge::trace::{Hints, Read, Span, Trace};

/// The steady stream through a buffer of this size, each block in reads of at most `piece` bytes.
fn blocks(size: u32, piece: u32) -> Trace {
    let (written, total) = (steady(), 200 * EVENT_BYTES);
    let mut reads = Vec::new();
    for block in (0..total).step_by(size as usize) {
        let block_end = total.min(block + size);
        let at = written[((block_end - 1) / EVENT_BYTES) as usize];
        for (index, from) in (block..block_end).step_by(piece as usize).enumerate() {
            let to = block_end.min(from + piece);
            let whole = read(at + index as f64 * 3.0, to / EVENT_BYTES - from / EVENT_BYTES);
            reads.push(Read { bytes: to - from, mid_event: to % EVENT_BYTES != 0, ..whole });
        }
    }
    trace(reads)
}

fn whole_body() -> Trace {
    deliver(&steady(), |_| 4280.0)
}

#[test]
fn a_steady_stream_is_smooth_whatever_its_headers_say() {
    let header = |name: &str| Some(if name == "content-encoding" { "gzip" } else { "nginx" }.to_owned());
    assert_eq!(summary(&Trace { hints: Hints::read(&header), ..deliver(&steady(), |at| at) }), "smooth");
    assert_eq!(summary(&plain(deliver(&steady(), |at| at))), "smooth");
}

#[test]
fn blocks_are_found_whole_or_in_packets() {
    for (size, piece) in [(4096, 4096), (4096, 1448), (1024, 1024), (6000, 1448), (16_384, 1448)] {
        let trace = blocks(size, piece);
        assert_eq!(summary(&trace), "buffered block-buffer", "{size}");
        assert_eq!(first(&trace).block_bytes, Some(size));
        assert_cost(&trace, f64::from(size / EVENT_BYTES) * 20.0, 60.0);
    }
}

#[test]
fn a_whole_body_gets_the_advice_that_its_headers_choose() {
    let advice = |name: &'static str, value: &'static str| {
        let hints = Hints::read(&|wanted| (wanted == name).then(|| value.to_owned()));
        first(&Trace { hints, ..whole_body() }).advice
    };
    assert_eq!(summary(&whole_body()), "buffered whole-body");
    assert!(advice("content-encoding", "br").contains("Flush the compressor"));
    assert!(advice("content-length", "34000").contains("Content-Length"));
    assert!(advice("content-type", "application/json").contains("text/event-stream"));
    assert!(advice("server", "Microsoft-IIS/10.0").contains("responseBufferLimit"));
    for clue in ["antivirus", "responseTransferMode", "buffer-response", "awaits the whole reply"] {
        assert!(advice("", "").contains(clue), "{clue}");
    }
}

#[test]
fn a_cached_short_or_unstreamed_reply_is_not_judged() {
    assert_eq!(summary(&deliver(&steady(), |_| 40.0)), "unknown");
    assert_eq!(summary(&deliver(&steady()[..6], |_| 2000.0)), "unknown slow-start");
    assert_eq!(summary(&Trace { streamed: false, ..whole_body() }), "unknown not-streamed");
    assert_eq!(summary(&trace(Vec::new())), "unknown");
}

#[test]
fn a_very_fast_model_that_starts_late_is_not_a_buffer() {
    let written: Vec<f64> = (0..600).map(|index| 3000.0 + f64::from(index) / 3.0).collect();
    assert_eq!(summary(&deliver(&written, f64::ceil)), "smooth slow-start");
}

#[test]
fn nor_is_it_when_each_event_comes_in_two_reads() {
    let halves = |index: u32| {
        let whole = Read { bytes: 46, ..read(3000.0 + f64::from(index) * 2.0, 1) };
        [Read { at: whole.at, bytes: 124, mid_event: true, ..Read::default() }, whole]
    };
    assert_eq!(summary(&trace((0..300).flat_map(halves).collect())), "smooth slow-start");
}

#[test]
fn a_held_start_costs_the_time_to_write_it() {
    let trace = plain(deliver(&steady(), held(0.0, 2400.0)));
    assert_eq!(summary(&trace), "buffered held-start");
    assert_cost(&trace, 2100.0, 50.0);
    assert!(first(&trace).advice.contains("nosniff"));
    assert_eq!(summary(&deliver(&steady(), held(0.0, 520.0))), "buffered held-start");
    assert_eq!(summary(&deliver(&steady(), held(0.0, 360.0))), "smooth");
}

#[test]
fn a_timer_is_found_by_its_period() {
    let uneven: Vec<f64> = steady().iter().map(|at| at + 150.0 * (at / 170.0).sin()).collect();
    let finding = first(&deliver(&uneven, every(300.0)));
    assert_eq!((finding.kind.as_str(), finding.period_ms), ("timer-flush", Some(300.0)));
    assert!(!finding.evidence.contains("equal in size"));
}

#[test]
fn a_steady_source_behind_a_timer_fits_two_causes() {
    let finding = first(&deliver(&steady(), every(300.0)));
    assert_eq!(finding.kind, "timer-flush");
    assert!(finding.advice.contains("timer") && finding.advice.contains("proxy_buffering"));
    // Caddy and Traefik ignore their flush interval for a stream.
    assert!(!finding.advice.to_lowercase().contains("interval"));
}

#[test]
fn a_timer_is_no_block_buffer_at_any_rate() {
    for (period, tokens_a_second) in
        [500.0, 700.0].into_iter().flat_map(|ms| (20..200).map(move |rate| (ms, rate)))
    {
        let gap = 1000.0 / f64::from(tokens_a_second);
        let written: Vec<f64> =
            (0..tokens_a_second * 4).map(|index| 310.0 + f64::from(index) * gap).collect();
        let from_first_write = |at| 310.0 + every(period)(at - 309.9);
        for trace in [
            deliver(&written, every(period)),
            deliver_stamped(&written, every(period)),
            Trace { headers_at: None, ..deliver(&written, from_first_write) },
        ] {
            assert_eq!(summary(&trace), "buffered timer-flush", "{period} ms, {tokens_a_second} tokens/s");
        }
    }
}

#[test]
fn lumps_that_end_with_an_event_are_no_block_buffer_whatever_their_size() {
    for first_flush in (600..1300).step_by(10).map(f64::from) {
        for later in [vec![], vec![1790.0], vec![1790.0, 2100.0]] {
            let flushes = [vec![first_flush], later].concat();
            let end = flushes[flushes.len() - 1] + 400.0;
            let written: Vec<f64> =
                (0..).map(|index| 300.0 + f64::from(index) * 12.5).take_while(|&at| at < end).collect();
            let flush = |at| flushes.iter().copied().find(|&flush| flush >= at).unwrap_or(end);
            let kind = first(&deliver_stamped(&written, flush)).kind;
            assert!(kind == "bursty" || kind == "timer-flush", "{kind}: {flushes:?}");
        }
    }
}

#[test]
fn comments_that_come_through_do_not_shorten_a_hold() {
    let comment = Read { bytes: 8, ..Read::default() };
    let ping = Read { bytes: 36, events: 1, ..Read::default() };
    for keep_alive in [comment, ping] {
        let with_keep_alives = |mut trace: Trace| {
            trace.reads.extend((1..9).map(|tick| Read { at: f64::from(tick) * 500.0 - 30.0, ..keep_alive }));
            trace.reads.retain(|read| read.at <= trace.end_at);
            trace.reads.sort_by(|a, b| a.at.total_cmp(&b.at));
            trace
        };
        let whole = with_keep_alives(deliver(&steady()[..130], |_| 3000.0));
        assert_eq!(summary(&whole), "buffered whole-body");
        assert_cost(&whole, 3000.0, 0.0);
        assert!(first(&whole).evidence.contains("comments") && !first(&whole).advice.contains("nginx"));
        assert_eq!(first(&with_keep_alives(deliver(&steady(), every(800.0)))).period_ms, Some(800.0));
    }
}

#[test]
fn a_content_length_gives_away_even_a_short_event_stream() {
    let hints = Hints { content_length: Some("680".into()), ..Hints::default() };
    let short =
        |at| Trace { hints: hints.clone(), headers_at: Some(at), ..deliver(&steady()[..4], move |_| at) };
    assert_eq!(summary(&short(900.0)), "buffered whole-body");
    assert_eq!(summary(&short(40.0)), "unknown");
    assert_eq!(summary(&Trace { hints: hints.clone(), ..deliver(&steady(), |at| at) }), "smooth");
}

#[test]
fn lumps_in_no_pattern_are_bursty() {
    let flushes = [700.0, 900.0, 1750.0, 2100.0, 3300.0, 3810.0, 4280.0];
    let trace = deliver(&steady(), |at| flushes[flushes.partition_point(|&flush| flush < at)]);
    assert_eq!(summary(&trace), "buffered bursty");
    assert!(first(&trace).advice.contains("content filter"));
}

#[test]
fn a_lost_packet_is_no_buffer_but_a_long_hold_is_told() {
    assert_eq!(summary(&deliver(&steady(), held(1000.0, 1700.0))), "smooth");
    assert_eq!(summary(&deliver(&steady(), held(1000.0, 3500.0))), "buffered bursty");
}

#[test]
fn xhrs_own_throttle_is_not_the_paths() {
    assert_eq!(summary(&Trace { transport: Transport::Xhr, ..deliver(&steady(), every(50.0)) }), "smooth");
}

#[test]
fn what_the_app_hands_over_has_no_known_path() {
    for transport in [Transport::Manual, Transport::Stream] {
        assert_eq!(summary(&Trace { transport, ..whole_body() }), "unknown slow-start");
    }
}

#[test]
fn waits_for_tools_are_nobodys_fault() {
    let rounds = (1..6).map(|round| f64::from(round) * 2000.0);
    let tool_waits = rounds.clone().map(|at| Span { from: at, to: at + 2000.0 }).collect();
    let reads = rounds.map(|at| read(at, 12)).collect();
    assert_eq!(summary(&Trace { tool_waits, ..trace(reads) }), "smooth slow-start");
}

#[test]
fn stamps_measure_the_hold_without_a_common_clock() {
    let trace = deliver_stamped(&steady(), |_| 4400.0);
    assert_eq!((summary(&trace).as_str(), first(&trace).basis), ("buffered whole-body", Basis::Measured));
    assert_cost(&trace, 3980.0, 0.0);
    assert_cost(&deliver_stamped(&steady(), |at| every(300.0)(at) + 80.0), 280.0, 0.0);
}

#[test]
fn stamps_prove_what_is_too_slight_or_too_short_to_infer() {
    let (written, slight) = (steady(), held(0.0, 440.0));
    assert_eq!(summary(&deliver(&written, &slight)), "smooth");
    assert_eq!(summary(&deliver_stamped(&written, &slight)), "buffered held-start");
    let two_lumps = |at| if at <= 1500.0 { 1500.0 } else { 1680.0 };
    assert_eq!(summary(&deliver(&written[..70], two_lumps)), "unknown");
    assert_eq!(summary(&deliver_stamped(&written[..70], two_lumps)), "buffered bursty");
}

#[test]
fn stamps_prove_a_timer_that_holds_a_slow_sources_deltas_one_by_one() {
    let written: Vec<f64> = (0..20).map(|index| 300.0 + f64::from(index) * 730.0).collect();
    assert!(summary(&deliver(&written, every(600.0))).starts_with("smooth"));
    assert!(summary(&deliver_stamped(&written, every(600.0))).starts_with("buffered"));
    assert!(summary(&deliver_stamped(&written, held(3000.0, 3600.0))).starts_with("smooth"));
}

#[test]
fn stamps_clear_the_path_when_the_backend_wrote_the_lumps() {
    let written: Vec<f64> = steady().into_iter().map(every(300.0)).collect();
    let trace = deliver_stamped(&written, |at| at + 30.0);
    assert_eq!((summary(&trace).as_str(), first(&trace).basis), ("smooth coarse-deltas", Basis::Measured));
}

#[test]
fn stamps_that_are_not_this_responses_milliseconds_are_ignored() {
    let clocks: [fn(f64) -> f64; 5] =
        [|ms| ms / 1000.0, |ms| ms * 1000.0, |ms| (ms / 1000.0).floor() * 1000.0, |ms| -ms, |_| 0.0];
    for clock in clocks {
        for (arrival, expected) in [(every(20.0), "smooth"), (every(300.0), "buffered timer-flush")] {
            let mut trace = deliver_stamped(&steady(), arrival);
            trace.stamps.iter_mut().for_each(|stamp| stamp.sent = clock(stamp.sent));
            assert_eq!(summary(&trace), expected);
            assert!(expected == "smooth" || first(&trace).basis == Basis::Inferred);
        }
    }
}

#[test]
fn silence_then_a_close_is_an_idle_timeout() {
    let closed =
        |outcome, silence: f64| Trace { outcome, end_at: 4280.0 + silence, ..deliver(&steady(), |at| at) };
    for outcome in [Outcome::Truncated, Outcome::Error] {
        assert_eq!(summary(&closed(outcome.clone(), 60_000.0)), "smooth idle-timeout");
        assert!(first(&closed(outcome.clone(), 60_000.0)).evidence.contains("60000 ms"));
        assert_eq!(summary(&closed(outcome, 30.0)), "smooth");
    }
    assert_eq!(summary(&closed(Outcome::Aborted, 60_000.0)), "smooth no-response");
    assert_eq!(summary(&closed(Outcome::Complete, 60_000.0)), "smooth");
    let before_any_text = Trace { outcome: Outcome::Truncated, end_at: 30_000.0, ..trace(Vec::new()) };
    assert_eq!(summary(&before_any_text), "unknown idle-timeout");
}
