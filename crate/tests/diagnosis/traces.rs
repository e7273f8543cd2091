use streamgauge::diagnosis::diagnose_with;
use streamgauge::record::{Finding, Visibility};
use streamgauge::trace::{Clues, Read, Stamp, Trace};

pub const EVENT_BYTES: u32 = 170;

/// A read of whole events, each with a delta of five characters.
pub fn read(at: f64, deltas: u32) -> Read {
    Read {
        at,
        bytes: deltas * EVENT_BYTES,
        events: deltas,
        deltas,
        answer_chars: deltas * 5,
        ..Read::default()
    }
}

pub fn trace(reads: Vec<Read>) -> Trace {
    let (headers_at, end_at) = (Some(50.0), reads.last().map_or(50.0, |read| read.at));
    Trace { streamed: true, headers_at, end_at, reads, ..Trace::default() }
}

/// When 200 deltas are written, 20 ms apart from 300 ms.
pub fn steady() -> Vec<f64> {
    (0..200).map(|index| 300.0 + f64::from(index) * 20.0).collect()
}

/// The same, with a pause after the hundredth.
pub fn paused(ms: f64) -> Vec<f64> {
    steady().into_iter().enumerate().map(|(index, at)| if index < 100 { at } else { at + ms }).collect()
}

/// Deltas that arrive at the same moment come in one read.
pub fn deliver(written: &[f64], arrival: impl Fn(f64) -> f64) -> Trace {
    let moments: Vec<f64> = written.iter().map(|&at| arrival(at)).collect();
    trace(moments.chunk_by(|a, b| a == b).map(|same| read(same[0], same.len() as u32)).collect())
}

/// As `deliver`, with the server's stamps, on a clock that is years ahead.
pub fn deliver_stamped(written: &[f64], arrival: impl Fn(f64) -> f64) -> Trace {
    let stamps = written.iter().map(|&at| Stamp { arrived: arrival(at), sent: at + 1.7e12 }).collect();
    Trace { stamps, ..deliver(written, arrival) }
}

pub fn every(ms: f64) -> impl Fn(f64) -> f64 {
    move |at| (at / ms).ceil() * ms
}

pub fn held(from: f64, to: f64) -> impl Fn(f64) -> f64 {
    move |at| if (from..to).contains(&at) { to } else { at }
}

/// The same bytes as text without events.
pub fn plain(mut trace: Trace) -> Trace {
    for read in &mut trace.reads {
        *read = Read {
            at: read.at,
            bytes: read.answer_chars,
            answer_chars: read.answer_chars,
            ..Read::default()
        };
    }
    trace
}

/// Shows each read's text at the moment given for its arrival.
pub fn shown(mut trace: Trace, frame: impl Fn(f64) -> f64) -> Trace {
    let mut chars = 0;
    for read in &trace.reads {
        chars += read.answer_chars;
        trace.visible.pop_if(|last| last.0 == frame(read.at));
        trace.visible.push((frame(read.at), chars));
    }
    Trace { visibility: Visibility::Seen, all_shown: true, ..trace }
}

/// The delivery, then each finding's kind.
pub fn summary(trace: &Trace) -> String {
    summary_with(trace, &Clues::default())
}

pub fn summary_with(trace: &Trace, clues: &Clues) -> String {
    let diagnosis = diagnose_with(trace, clues);
    diagnosis
        .findings
        .iter()
        .fold(diagnosis.delivery.to_string(), |all, finding| format!("{all} {}", finding.kind))
}

pub fn first(trace: &Trace) -> Finding {
    first_with(trace, &Clues::default())
}

pub fn first_with(trace: &Trace, clues: &Clues) -> Finding {
    diagnose_with(trace, clues).findings.remove(0)
}

pub fn clues(fill: impl FnOnce(&mut Clues)) -> Clues {
    let mut clues = Clues::default();
    fill(&mut clues);
    clues
}

#[track_caller]
pub fn assert_cost(trace: &Trace, expected: f64, within: f64) {
    let cost = first(trace).cost_ms.unwrap();
    assert!((cost - expected).abs() <= within, "{cost} ms, not {expected}");
}
