//! Who made the reader wait: a pure function of the trace.
//!
//! `evidence` turns the trace into bursts, busy stretches and the server's stamps. `path`, `source` and `page`
//! hold one file for each kind of finding.

mod evidence;
mod page;
mod path;
mod source;

use crate::record::{Basis, Delivery, Finding, Place};
use crate::trace::{Clues, Trace};
use evidence::Evidence;

/// A delay under a tenth of a second passes for none, and covers XHR's 50 ms between updates.
const NOTICEABLE_MS: f64 = 100.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diagnosis {
    pub delivery: Delivery,
    /// Costliest first.
    pub findings: Vec<Finding>,
}

pub fn diagnose(trace: &Trace) -> Diagnosis {
    diagnose_with(trace, &Clues::default())
}

/// As [`diagnose`], with what else is known of the request.
pub fn diagnose_with(trace: &Trace, clues: &Clues) -> Diagnosis {
    let evidence = Evidence::of(trace);
    let verdict = path::judge(&evidence);
    let candidates = [
        path::idle_timeout::find(&evidence).filter(|_| !clues.timed_out),
        source::coarse_deltas::find(&evidence, &verdict),
        source::source_stall::find(&evidence, &verdict),
        page::queued::find(trace),
        page::main_thread_blocked::find(&evidence),
        page::render_lag::find(&evidence),
        page::not_all_shown::find(trace),
    ];
    let (delivery, buffer) = match verdict {
        path::Verdict::Buffered(finding) => (Delivery::Buffered, Some(finding)),
        path::Verdict::Smooth | path::Verdict::WrittenInLumps => (Delivery::Smooth, None),
        path::Verdict::Unknown => (Delivery::Unknown, None),
    };
    let mut findings = Vec::from_iter(buffer);
    for finding in candidates.into_iter().flatten() {
        let place = findings.iter().take_while(|other| other.cost_ms >= finding.cost_ms).count();
        findings.insert(place, finding);
    }
    Diagnosis { delivery, findings }
}

fn inferred(kind: &str, place: Place, cost_ms: Option<f64>, evidence: String, advice: &str) -> Finding {
    Finding {
        kind: kind.to_owned(),
        place,
        basis: Basis::Inferred,
        cost_ms: cost_ms.map(tenths),
        block_bytes: None,
        period_ms: None,
        evidence,
        advice: advice.to_owned(),
    }
}

fn tenths(ms: f64) -> f64 {
    (ms * 10.0).round() / 10.0
}

/// For a sentence. Formatting a float would add several kilobytes to the module.
fn whole(number: f64) -> u32 {
    number.round() as u32
}
