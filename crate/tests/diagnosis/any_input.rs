use fastrand::Rng;
use streamgauge::diagnosis::diagnose;
use streamgauge::record::{Delivery, Outcome, Place, Transport, Visibility};
use streamgauge::trace::{Read, Span, Stamp, Trace};

/// A `wild` one has moments out of order, or that are no numbers at all.
fn any_trace(rng: &mut Rng, wild: bool) -> Trace {
    let mut now = 0.0;
    let mut moment = |rng: &mut Rng| {
        now += [0.0, 1.0, 30.0, 3000.0][rng.usize(..4)] * rng.f64();
        let odd = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -now, 0.0];
        if wild && rng.u8(..5) == 0 { odd[rng.usize(..odd.len())] } else { now }
    };
    let amount = |rng: &mut Rng| [0, 1, 1, 30, 1448, 4096, u32::MAX][rng.usize(..7)];
    let mut trace = Trace {
        streamed: true,
        transport: [Transport::Fetch, Transport::Xhr, Transport::EventSource][rng.usize(..3)].clone(),
        outcome: if rng.bool() { Outcome::Complete } else { Outcome::Truncated },
        visibility: Visibility::Seen,
        ..Trace::default()
    };
    for _ in 0..rng.usize(..30) {
        let at = moment(rng);
        let [bytes, events, deltas, answer_chars, other_chars] = [(); 5].map(|()| amount(rng));
        match rng.u8(..10) {
            0 => trace.page.busy.push(Span { from: at, to: moment(rng) }),
            1 => trace.tool_waits.push(Span { from: at, to: moment(rng) }),
            2 => trace.visible.push((at, answer_chars)),
            3 | 4 => trace.stamps.push(Stamp { arrived: at, sent: at * rng.f64() }),
            _ => trace.reads.push(Read {
                at,
                bytes,
                events,
                deltas,
                answer_chars,
                other_chars,
                mid_event: rng.bool(),
            }),
        }
    }
    trace.end_at = moment(rng);
    trace
}

#[test]
fn no_trace_makes_it_panic() {
    let mut rng = Rng::with_seed(1);
    let with_findings = (0..20_000).filter(|_| !diagnose(&any_trace(&mut rng, true)).findings.is_empty());
    assert!(with_findings.count() > 0);
}

#[test]
fn findings_are_in_order_and_cost_no_more_than_the_request_took() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..20_000 {
        let trace = any_trace(&mut rng, false);
        let diagnosis = diagnose(&trace);
        let costs: Vec<_> = diagnosis.findings.iter().map(|finding| finding.cost_ms).collect();
        assert!(costs.is_sorted_by(|a, b| a >= b), "{costs:?}");
        assert!(
            costs.iter().flatten().all(|cost| (0.0..=trace.end_at + 0.1).contains(cost)),
            "{diagnosis:?}"
        );
        let buffers =
            diagnosis.findings.iter().filter(|f| f.place == Place::Path && f.kind != "idle-timeout");
        assert_eq!(buffers.count(), usize::from(diagnosis.delivery == Delivery::Buffered));
    }
}
