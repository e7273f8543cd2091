//! Waits that look like one party's and are another's, or that cannot be pinned on either.

use crate::traces::*;
use streamgauge::diagnosis::diagnose_with;
use streamgauge::record::{Outcome, Place, Transport};
use streamgauge::trace::{Clues, PageEvidence, Read, Span, Stamp, Trace};

fn busy(spans: impl IntoIterator<Item = (f64, f64)>) -> PageEvidence {
    PageEvidence {
        busy: spans.into_iter().map(|(from, to)| Span { from, to }).collect(),
        ..Default::default()
    }
}

/// `steady` behind a 4 KiB buffer, which cuts inside an event.
fn in_blocks() -> Trace {
    let block_of = |index: usize| ((index as u32 + 1) * EVENT_BYTES - 1) / 4096;
    let written: Vec<(u32, f64)> =
        steady().into_iter().enumerate().map(|(index, at)| (block_of(index), at)).collect();
    let (mut reads, mut stamps) = (Vec::new(), Vec::new());
    for block in written.chunk_by(|a, b| a.0 == b.0) {
        let at = block[block.len() - 1].1 + 20.0;
        let is_full = block.len() >= 24;
        let whole_events = read(at, block.len() as u32);
        reads.push(if is_full {
            Read { bytes: 4096, mid_event: true, ..whole_events }
        } else {
            whole_events
        });
        stamps.extend(block.iter().map(|&(_, sent)| Stamp { arrived: at, sent }));
    }
    Trace { stamps, ..trace(reads) }
}

#[test]
fn short_busy_spells_do_not_add_up_to_a_block_or_excuse_a_buffer() {
    for (spell, gap) in [(30.0, 15.0), (60.0, 20.0), (90.0, 5.0)] {
        let spells = (0..150).map(|index| f64::from(index) * (spell + gap)).map(|from| (from, from + spell));
        let stamped = shown(Trace { page: busy(spells), ..in_blocks() }, |at| at + 10.0);
        for trace in [Trace { stamps: Vec::new(), ..stamped.clone() }, stamped] {
            assert_eq!(summary(&trace), "buffered block-buffer", "spells of {spell} ms");
            assert_cost(&trace, 440.0, 100.0);
        }
    }
}

#[test]
fn a_long_task_after_the_stream_is_a_block() {
    let trace = Trace { page: busy([(4000.0, 7000.0)]), ..deliver(&steady()[..186], |at| at) };
    let trace = shown(trace, |at| if at < 3900.0 { at + 10.0 } else { 7005.0 });
    assert_eq!(summary(&trace), "smooth main-thread-blocked");
    assert_cost(&trace, 3000.0, 0.0);
}

#[test]
fn a_whole_state_in_each_event_is_no_buffer() {
    for (transport, bytes, growth, chars) in [
        (Transport::Fetch, 12_000, 40, 40),
        (Transport::Fetch, 8_192, 0, 12),
        (Transport::EventSource, 12_000, 40, 40),
        (Transport::Xhr, 30_000, 10, 60),
    ] {
        let state = |index: u32| Read {
            bytes: bytes + index * growth,
            answer_chars: chars,
            ..read(300.0 + 251.0 * f64::from(index), 1)
        };
        let trace = Trace { transport, ..trace((0..16).map(state).collect()) };
        for opaque in [false, true] {
            assert_eq!(
                summary_with(&trace, &clues(|clues| clues.opaque_reads = opaque)),
                "smooth coarse-deltas"
            );
        }
    }
}

#[test]
fn in_an_unknown_format_only_silence_on_the_wire_is_a_slow_start() {
    let trace = deliver(&steady(), |at| at + 2700.0);
    let found = |messages: Option<Vec<f64>>, shown_at: Option<f64>| {
        let clues = clues(|clues| {
            (clues.opaque_reads, clues.messages_before_answer) = (true, messages);
            clues.other_text_shown_at = shown_at;
        });
        summary_with(&trace, &clues)
    };
    let reasoning = Some((10..60).map(|index| f64::from(index) * 50.0).collect::<Vec<_>>());
    assert_eq!(found(reasoning.clone(), Some(520.0)), "smooth long-reasoning");
    assert_eq!(found(reasoning, None), "smooth");
    assert_eq!(found(None, None), "smooth");
    // A message that only acknowledges the question, and the status line that it shows.
    assert_eq!(found(Some(vec![60.0]), Some(80.0)), "smooth slow-start");
}

#[test]
fn a_reply_that_was_not_streamed_costs_at_most_its_wait() {
    let whole_at = |at| Trace { streamed: false, ..trace(vec![read(at, 1)]) };
    let finding = first_with(&whole_at(5000.0), &clues(|clues| clues.asked_for_no_stream = true));
    assert!(finding.evidence.contains("`stream: false`"));
    assert_eq!(summary(&whole_at(5000.0)), "unknown not-streamed");
    assert_eq!(summary(&whole_at(600.0)), "unknown");
}

#[test]
fn a_buffer_does_not_cost_the_reasoning_that_it_held() {
    let held = |mut trace: Trace| {
        (trace.reads[0].answer_chars, trace.reads[0].other_chars) = (250, 750);
        trace
    };
    let written =
        clues(|clues| clues.written_before_answer = Some(Span { from: 1.7e12 + 300.0, to: 1.7e12 + 3300.0 }));
    let findings = diagnose_with(&held(deliver_stamped(&steady(), |_| 4280.0)), &written).findings;
    let costs: Vec<_> = findings.iter().map(|found| (found.kind.as_str(), found.cost_ms)).collect();
    assert_eq!(costs, [("long-reasoning", Some(3000.0)), ("whole-body", Some(980.0))]);
    assert!(first(&held(deliver(&steady(), |_| 4280.0))).evidence.contains("at most"));
}

#[test]
fn silence_is_the_sources_only_if_the_path_was_seen_to_let_pieces_through() {
    let given_up = |trace: Trace| {
        let trace = Trace { outcome: Outcome::Aborted, end_at: 12_000.0, ..trace };
        let finding = first(&trace);
        assert_eq!(finding.kind, "no-response");
        assert_eq!(finding.evidence.contains("cannot be told"), finding.place == Place::SourceOrPath);
        finding.place
    };
    let first_blocks = |count: usize| trace(in_blocks().reads[..count].to_vec());
    for held in [first_blocks(0), first_blocks(1), first_blocks(5), deliver(&steady(), every(700.0))] {
        assert_eq!(given_up(held), Place::SourceOrPath);
    }
    let opened = trace(vec![Read { at: 60.0, bytes: 120, events: 1, ..Read::default() }]);
    let by_socket = Trace { transport: Transport::WebSocket, ..first_blocks(0) };
    for silent in [opened, by_socket, deliver(&steady(), |at| at)] {
        assert_eq!(given_up(silent), Place::Source);
    }

    let timed_out = Trace { outcome: Outcome::Truncated, end_at: 12_000.0, ..first_blocks(5) };
    assert!(first(&timed_out).evidence.contains("cannot be told"));
}

#[test]
fn reads_that_queue_behind_the_pages_handlers_give_no_rate() {
    let paced = |trace: &Trace, clues: &Clues| diagnose_with(trace, clues).paced_by_page;
    // Each delta takes the page 50 ms, and a late timer sees 35 of them.
    let taken = |at: f64| 300.0 + (at - 300.0) * 2.5;
    let page = busy(steady().into_iter().map(|at| (taken(at) + 15.0, taken(at) + 50.0)));
    let ended_at = |end| clues(|clues| clues.response_end_at = Some(end));
    for transport in [Transport::Fetch, Transport::WebSocket] {
        let stamped = Trace { transport, page: page.clone(), ..deliver_stamped(&steady(), taken) };
        for trace in [Trace { stamps: Vec::new(), ..stamped.clone() }, stamped] {
            assert!(paced(&trace, &Clues::default()) && paced(&trace, &ended_at(4280.0)));
        }
    }

    // The same page keeps up with a model that writes 20 a second.
    let slow: Vec<f64> = steady().into_iter().map(taken).collect();
    assert!(!paced(&Trace { page: page.clone(), ..deliver_stamped(&slow, |at| at) }, &Clues::default()));
    assert!(!paced(&Trace { page, ..deliver(&slow, |at| at) }, &ended_at(10_250.0)));
    // A task in the middle moves neither end, and one at the end does.
    let blocked = |from, to| Trace { page: busy([(from, to)]), ..deliver(&steady(), held(from, to)) };
    assert!(!paced(&blocked(1000.0, 2000.0), &Clues::default()));
    assert!(paced(&blocked(4000.0, 6000.0), &Clues::default()));
}
