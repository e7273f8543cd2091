//! Who made the reader wait: a pure function of the trace.
//!
//! `evidence` turns the trace into bursts, busy stretches and the server's stamps. `path`, `source` and `page`
//! hold one file for each kind of finding.

mod evidence;
mod page;
mod path;
pub(crate) mod reader;
mod source;

use crate::record::{Basis, Delivery, Finding, Place};
use crate::trace::{Clues, Trace};
use evidence::Evidence;

/// A delay under a tenth of a second passes for none, and covers XHR's 50 ms between updates.
const NOTICEABLE_MS: f64 = 100.0;

/// The kind of finding after which the reads give no rate, since a script in the page set their pace.
pub const HELD_IN_PAGE: &str = "held-in-page";

/// The kinds of finding that make a delivery `buffered`.
pub const BUFFER_KINDS: [&str; 5] = ["whole-body", "block-buffer", "timer-flush", "held-start", "bursty"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diagnosis {
    pub delivery: Delivery,
    /// Costliest first.
    pub findings: Vec<Finding>,
    /// The page was too busy to take the reads as they came, so their times give no rate.
    pub paced_by_page: bool,
}

pub fn diagnose(trace: &Trace) -> Diagnosis {
    diagnose_with(trace, &Clues::default())
}

/// As [`diagnose`], with what else is known of the request.
pub fn diagnose_with(trace: &Trace, clues: &Clues) -> Diagnosis {
    diagnosis_and_clock_offset(trace, clues).0
}

/// The offset takes the server's timestamps to the request's clock. None unless they were good enough to judge by.
pub(crate) fn diagnosis_and_clock_offset(trace: &Trace, clues: &Clues) -> (Diagnosis, Option<f64>) {
    let evidence = Evidence::of(trace, clues);
    let held_in_page = page::held_in_page::find(&evidence);
    // Reads that a script held say nothing of the pace at which they were written or carried.
    let on_network = held_in_page.is_none();
    let verdict = if on_network { path::judge(&evidence) } else { path::Verdict::Unknown };
    let queued = page::queued::find(trace);
    let cost = |finding: &Option<Finding>| finding.as_ref().and_then(|found| found.cost_ms).unwrap_or(0.0);
    let in_page = cost(&queued) + evidence.in_wrappers_ms();
    let explained = in_page + cost(&held_in_page) + verdict.first_output_held_ms(&evidence);
    let candidates = [
        path::idle_timeout::find(&evidence, &verdict),
        source::slow_start::find(&evidence, explained),
        source::not_streamed::find(&evidence, explained),
        source::long_reasoning::find(&evidence),
        source::no_response::find(&evidence, &verdict, in_page),
        source::coarse_deltas::find(&evidence, &verdict).filter(|_| on_network),
        source::source_stall::find(&evidence, &verdict).filter(|_| on_network),
        page::slow_submit::find(&evidence),
        queued,
        held_in_page,
        page::main_thread_blocked::find(&evidence, &verdict),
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
    let paced_by_page = page::own_pace::set_by_page(&evidence);
    (Diagnosis { delivery, findings, paced_by_page }, evidence.stamps.map(|stamps| stamps.offset))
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
        advice: advice.trim_start().to_owned(),
    }
}

fn measured(kind: &str, place: Place, cost_ms: Option<f64>, evidence: String, advice: &str) -> Finding {
    Finding { basis: Basis::Measured, ..inferred(kind, place, cost_ms, evidence, advice) }
}

fn tenths(ms: f64) -> f64 {
    (ms * 10.0).round() / 10.0
}

/// For a sentence. Formatting a float would add several kilobytes to the module.
fn whole(number: f64) -> u32 {
    number.round() as u32
}
