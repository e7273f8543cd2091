//! What lies between the backend's write and the browser's read.

pub mod advice;
mod block_buffer;
mod block_size;
mod bursty;
mod held_start;
pub mod idle_timeout;
mod timer_flush;
mod whole_body;

use super::evidence::{Burst, Evidence, Hold, Stamps};
use super::{NOTICEABLE_MS, tenths, whole};
use crate::record::{Basis, Finding, Transport};
use crate::trace::Trace;

/// With fewer reads of output than this, a buffer would leave no pattern to see.
const MIN_READS: usize = 3;

/// A read of plain text up to this long is taken for one write: a long word, or a few short ones.
const PLAIN_WRITE_TOKENS: f64 = 4.0;

pub enum Verdict {
    Buffered(Finding),
    Smooth,
    /// It looks buffered, but the stamps show that the backend wrote it so.
    WrittenInLumps,
    Unknown,
}

impl Verdict {
    /// A buffer stayed in the way to the end, so what the source wrote last may not have come through.
    pub fn holds_throughout(&self) -> bool {
        matches!(self, Self::Buffered(finding) if finding.kind != held_start::KIND)
    }

    /// How much of the wait for the first output was the path's.
    pub fn first_output_held_ms(&self, evidence: &Evidence) -> f64 {
        match (self, evidence.output().first(), &evidence.stamps) {
            (Self::Buffered(finding), Some(first), Some(stamps)) => {
                let output_from = evidence.clues.written_before_answer.map(|written| written.from);
                longest_hold(finding, stamps, evidence, output_from, first.end)
            }
            (Self::Buffered(finding), Some(first), None) if finding.kind == whole_body::KIND => first.at,
            (Self::Buffered(finding), Some(first), None) if first.deltas >= 2.0 => {
                finding.cost_ms.unwrap_or(0.0)
            }
            _ => 0.0,
        }
    }
}

pub fn judge(evidence: &Evidence) -> Verdict {
    let trace = evidence.trace;
    if !has_path(trace) || !trace.streamed || trace.page.overflowed || evidence.deltas == 0.0 {
        return Verdict::Unknown;
    }
    let pattern = if trace.transport == Transport::WebSocket {
        // A proxy passes a socket's frames on as they come, so only the stamps can show that one did not.
        evidence.stamps.as_ref().and_then(|_| bursty::find(evidence))
    } else if evidence.clues.opaque_reads {
        // Any lump may be a single event. Only a buffer makes lumps of one round size.
        block_buffer::find(evidence)
    } else {
        // The most particular pattern first.
        block_buffer::find(evidence)
            .or_else(|| whole_body::find(evidence))
            .or_else(|| timer_flush::find(evidence))
            .or_else(|| held_start::find(evidence))
            .or_else(|| bursty::find(evidence))
    };
    match (pattern, &evidence.stamps) {
        (Some(finding), Some(stamps)) => check(finding, stamps, evidence),
        (Some(finding), None) => Verdict::Buffered(finding),
        (None, _) if flows(evidence) => Verdict::Smooth,
        (None, _) => Verdict::Unknown,
    }
}

/// What the app hands over itself may have come by any way, or from the device.
pub fn has_path(trace: &Trace) -> bool {
    !matches!(trace.transport, Transport::Manual | Transport::Stream | Transport::Screen)
}

/// The stamps prove the pattern and give its cost, or clear the path.
fn check(mut finding: Finding, stamps: &Stamps, evidence: &Evidence) -> Verdict {
    let first = evidence.output().first().filter(|_| finding.kind == held_start::KIND);
    let until = first.map_or(f64::INFINITY, |first| first.end);
    let held = longest_hold(&finding, stamps, evidence, None, until);
    if held < NOTICEABLE_MS.min(finding.cost_ms.unwrap_or(f64::INFINITY) / 2.0) {
        let by_page = evidence.share(&|burst| burst.blocked >= NOTICEABLE_MS) >= 0.5;
        return if by_page { Verdict::Unknown } else { Verdict::WrittenInLumps };
    }
    finding.basis = Basis::Measured;
    finding.evidence += &format!(" The server's timestamps show an event held for {} ms.", whole(held));
    // The reader would have waited through the reasoning with no buffer too.
    let answer_from = evidence.clues.written_before_answer.map(|written| written.to);
    let cost = longest_hold(&finding, stamps, evidence, answer_from.filter(|_| first.is_none()), until);
    if cost < held - NOTICEABLE_MS {
        finding.evidence += &format!(" The answer's own text was held for up to {} ms.", whole(cost));
    }
    finding.cost_ms = Some(tenths(cost));
    Verdict::Buffered(finding)
}

/// Among the events that were written from a moment on the server's clock, and arrived by one on the page's.
fn longest_hold(
    finding: &Finding,
    stamps: &Stamps,
    evidence: &Evidence,
    from: Option<f64>,
    until: f64,
) -> f64 {
    // A page cannot cut events at equal distances. They were in the buffer while it was busy with other things.
    let is_cut = finding.block_bytes.is_some() && block_buffer::cuts_events(evidence);
    let past_longest_task =
        |hold: &Hold| hold.arrived - hold.due - evidence.busy.longest_within(hold.due, hold.arrived);
    let held = |hold: &Hold| if is_cut { hold.ms.max(past_longest_task(hold)) } else { hold.ms };
    let from = from.map_or(f64::NEG_INFINITY, |sent| sent + stamps.offset);
    stamps.holds.iter().filter(|hold| hold.due >= from && hold.arrived <= until).map(held).fold(0.0, f64::max)
}

/// Output came piece by piece, in a way that a buffer would have prevented.
fn flows(evidence: &Evidence) -> bool {
    let Some(first) = evidence.output().first() else { return false };
    let is_lone = |burst: &Burst| burst.blocked == 0.0 && !burst.is_dense();
    let in_the_open = evidence.output().iter().filter(|burst| is_lone(burst)).count();
    // A busy page was free for a moment and the first event did not come, but its work hides the pattern.
    let missed_a_turn = |stamps: &Stamps| stamps.longest_until(first.end) >= NOTICEABLE_MS / 2.0;
    if evidence.share(&Burst::is_masked) >= 0.5 && evidence.stamps.as_ref().is_some_and(missed_a_turn) {
        return false;
    }
    if evidence.stamps.as_ref().is_some_and(|stamps| stamps.longest() < NOTICEABLE_MS) {
        return first.blocked < NOTICEABLE_MS || evidence.output().len() > 1;
    }
    // Where single deltas come whenever the page is free, the lumps after its busy stretches are its own.
    let by_page = |burst: &Burst| burst.is_masked() && in_the_open >= MIN_READS;
    let in_doubt = evidence.share(&|burst| may_have_been_held(evidence, burst) && !by_page(burst));
    let reads = evidence.trace.reads.iter().filter(|read| read.answer_chars > 0 || read.other_chars > 0);
    let is_spread = evidence.output_ms() >= NOTICEABLE_MS || !first.is_dense();
    reads.count() >= MIN_READS && is_spread && in_doubt < 0.5
}

fn may_have_been_held(evidence: &Evidence, burst: &Burst) -> bool {
    let through_handlers =
        evidence.is_by_event() && burst.wait >= NOTICEABLE_MS && burst.is_through_handlers();
    (burst.is_lump() || through_handlers) && (evidence.framed || burst.deltas > PLAIN_WRITE_TOKENS)
}
