//! The trace, in the terms that the findings are judged in.

mod bursts;
mod stamps;
mod stats;
mod stretches;
mod unread;

pub use bursts::{Burst, FIRST_WINDOW_BYTES, PACKET_BYTES, ROUND_TRIP_MS};
pub use stamps::{Hold, Stamps};
pub use stats::{largest, median, quantile, sum};
pub use stretches::Stretches;

use super::{NOTICEABLE_MS, whole};
use crate::record::Transport;
use crate::trace::{Clues, Trace};

/// As in the record's cadence: a longer gap in the answer is a stall.
pub const STALL_MS: f64 = 500.0;

pub struct Evidence<'a> {
    pub trace: &'a Trace,
    pub clues: &'a Clues,
    /// The body is made of events. In plain text, where one write ended and the next began is lost.
    pub framed: bool,
    pub bursts: Vec<Burst>,
    /// In all bursts.
    pub deltas: f64,
    pub busy: Stretches,
    pub tool_waits: Stretches,
    pub stamps: Option<Stamps>,
    /// The time that a delta takes while the stream flows.
    pub delta_ms: f64,
}

impl<'a> Evidence<'a> {
    pub fn of(trace: &'a Trace, clues: &'a Clues) -> Self {
        let framed =
            trace.transport == Transport::WebSocket || trace.reads.iter().any(|read| read.events > 0);
        let busy = Stretches::of(&[&trace.page.busy, &trace.page.long_frames]);
        let tool_waits = Stretches::of(&[&trace.tool_waits]);
        let mut bursts = bursts::group(trace, framed, &busy, &tool_waits);
        let deltas = sum(&bursts, &|burst| burst.deltas);
        let stamps = Stamps::of(trace, deltas, &busy);
        for hold in stamps.iter().flat_map(|stamps| &stamps.holds).filter(|hold| hold.ms >= NOTICEABLE_MS) {
            let index = bursts.partition_point(|burst| burst.end < hold.arrived);
            bursts.get_mut(index).into_iter().for_each(|burst| burst.is_proved_held = true);
        }
        let mut evidence =
            Self { trace, clues, framed, bursts, deltas, busy, tool_waits, stamps, delta_ms: 0.0 };
        evidence.delta_ms = flowing_delta_ms(evidence.output());
        evidence
    }

    /// A burst brought what the source would have written during the wait before it, so the source had not paused.
    pub fn caught_up(&self, burst: &Burst, wait: f64) -> bool {
        (burst.deltas - 1.0) * self.delta_ms - burst.duration() >= wait / 2.0
    }

    /// EventSource and WebSocket give one read for each event, so they show neither a cut nor a full packet.
    pub fn is_by_event(&self) -> bool {
        matches!(self.trace.transport, Transport::EventSource | Transport::WebSocket)
    }

    /// The bursts from the first to the last that carried output.
    pub fn output(&self) -> &[Burst] {
        let first = self.bursts.iter().position(|burst| burst.deltas > 0.0).unwrap_or(0);
        let end = self.bursts.iter().rposition(|burst| burst.deltas > 0.0).map_or(0, |last| last + 1);
        &self.bursts[first..end]
    }

    /// The longest unbroken busy stretch among those that led up to a burst.
    pub fn longest_task_before(&self, burst: &Burst) -> f64 {
        self.busy.longest_within(burst.at - burst.silence, burst.at).min(burst.blocked)
    }

    pub fn first_answer(&self) -> Option<&Burst> {
        self.bursts.iter().find(|burst| burst.answer_chars > 0.0)
    }

    /// White space is no output; a tool call is, even one without arguments.
    pub fn first_output_at(&self) -> Option<f64> {
        let text = self.trace.reads.iter().find(|read| read.answer_chars > 0 || read.other_chars > 0);
        let moments = [text.map(|read| read.at), self.trace.tool_waits.first().map(|wait| wait.from)];
        moments.into_iter().flatten().reduce(f64::min)
    }

    /// From the app's call to the browser's own fetch.
    pub fn in_wrappers_ms(&self) -> f64 {
        self.clues
            .called_at
            .zip(self.clues.fetch_start_at)
            .map_or(0.0, |(call, start)| (start - call).max(0.0))
    }

    /// A sentence that quotes the Server-Timing header, or nothing.
    pub fn server_timing(&self) -> String {
        let mut quoted = String::new();
        for (name, &ms) in &self.clues.server_timing {
            quoted += &format!(
                "{} {name} {} ms",
                if quoted.is_empty() { " Server-Timing:" } else { "," },
                whole(ms)
            );
        }
        if quoted.is_empty() { quoted } else { quoted + "." }
    }

    /// From the first output to the last.
    pub fn output_ms(&self) -> f64 {
        let output = self.output();
        output.first().zip(output.last()).map_or(0.0, |(first, last)| last.end - first.at)
    }

    /// The usual size of an event, or of a token of plain text.
    pub fn event_bytes(&self) -> f64 {
        median(self.output(), &|burst| (burst.deltas > 0.0).then(|| burst.bytes / burst.deltas))
    }

    /// The share of all deltas that came in such bursts.
    pub fn share(&self, counts: &dyn Fn(&Burst) -> bool) -> f64 {
        sum(&self.bursts, &|burst| if counts(burst) { burst.deltas } else { 0.0 }) / self.deltas.max(1.0)
    }
}

fn flowing_delta_ms(output: &[Burst]) -> f64 {
    let Some((first, later)) = output.split_first() else { return 0.0 };
    let flowing = |burst: &Burst| burst.wait <= STALL_MS;
    let ms = first.duration()
        + sum(later, &|burst| if flowing(burst) { burst.wait + burst.duration() } else { 0.0 });
    let first_deltas = if first.is_dense() { 0.0 } else { first.deltas - 1.0 };
    ms / (first_deltas + sum(later, &|burst| if flowing(burst) { burst.deltas } else { 0.0 })).max(1.0)
}
