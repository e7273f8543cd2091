//! What lies between the backend's write and the browser's read.

mod advice;
mod block_buffer;
mod block_size;
mod bursty;
mod held_start;
pub mod idle_timeout;
mod timer_flush;
mod whole_body;

use super::evidence::{Burst, Evidence, Stamps};
use super::{NOTICEABLE_MS, tenths, whole};
use crate::record::{Basis, Finding, Transport};
use crate::trace::Trace;

/// With fewer reads of output than this, a buffer would leave no pattern to see.
const MIN_READS: usize = 5;

/// A read of plain text up to this long is taken for one write: a long word, or a few short ones.
const PLAIN_WRITE_TOKENS: f64 = 4.0;

pub enum Verdict {
    Buffered(Finding),
    Smooth,
    /// It looks buffered, but the stamps show that the backend wrote it so.
    WrittenInLumps,
    Unknown,
}

pub fn judge(evidence: &Evidence) -> Verdict {
    let trace = evidence.trace;
    if !has_path(trace) || !trace.streamed || trace.page.overflowed || evidence.deltas == 0.0 {
        return Verdict::Unknown;
    }
    // The most particular pattern first.
    let pattern = block_buffer::find(evidence)
        .or_else(|| whole_body::find(evidence))
        .or_else(|| timer_flush::find(evidence))
        .or_else(|| held_start::find(evidence))
        .or_else(|| bursty::find(evidence));
    match (pattern, &evidence.stamps) {
        (Some(finding), Some(stamps)) => check(finding, stamps, evidence),
        (Some(finding), None) => Verdict::Buffered(finding),
        (None, _) if flows(evidence) => Verdict::Smooth,
        (None, _) => Verdict::Unknown,
    }
}

/// What the app hands over itself may have come by any way, or from the device.
fn has_path(trace: &Trace) -> bool {
    !matches!(trace.transport, Transport::Manual | Transport::Stream)
}

/// The stamps prove the pattern and give its cost, or clear the path.
fn check(mut finding: Finding, stamps: &Stamps, evidence: &Evidence) -> Verdict {
    let held = match evidence.output().first() {
        Some(first) if finding.kind == held_start::KIND => stamps.longest_until(first.end),
        _ => stamps.longest(),
    };
    if held < NOTICEABLE_MS.min(finding.cost_ms.unwrap_or(f64::INFINITY) / 2.0) {
        let by_page = evidence.share(&|burst| burst.blocked >= NOTICEABLE_MS) >= 0.5;
        return if by_page { Verdict::Unknown } else { Verdict::WrittenInLumps };
    }
    finding.basis = Basis::Measured;
    finding.cost_ms = Some(tenths(held));
    finding.evidence += &format!(" The server's timestamps show an event held for {} ms.", whole(held));
    Verdict::Buffered(finding)
}

/// Output came in enough separate reads, over enough time, to have shown a buffer.
fn flows(evidence: &Evidence) -> bool {
    let reads = evidence.trace.reads.iter().filter(|read| read.answer_chars > 0 || read.other_chars > 0);
    let in_doubt = match &evidence.stamps {
        Some(stamps) if stamps.longest() < NOTICEABLE_MS => 0.0,
        _ => evidence.share(&|burst| may_have_been_held(evidence, burst)),
    };
    reads.count() >= MIN_READS && evidence.output_ms() >= NOTICEABLE_MS && in_doubt < 0.5
}

fn may_have_been_held(evidence: &Evidence, burst: &Burst) -> bool {
    let through_handlers =
        evidence.is_by_event() && burst.wait >= NOTICEABLE_MS && burst.is_through_handlers();
    (burst.is_lump() || through_handlers) && (evidence.framed || burst.deltas > PLAIN_WRITE_TOKENS)
}
