//! The browser and the app: a read takes all that has arrived, when the main thread is free to take it.

use crate::buffer::Release;
use crate::dice::Dice;
use crate::source::{Event, Source};
use streamgauge::record::Transport;
use streamgauge::trace::{PageEvidence, Read, Span, Stamp, Trace};

const XHR_THROTTLE_MS: f64 = 50.0;
const WEBKIT_FIRST_READ_BYTES: usize = 124;
/// The server's clock has another zero, and counts whole milliseconds.
const SERVER_EPOCH_MS: f64 = 1.8e12;

pub struct Page {
    pub transport: Transport,
    /// The app's work on each read. It is too short for any probe to see.
    handling_ms: f64,
    clock_step_ms: f64,
    /// WebKit hands over the first bytes of what has arrived as a read of their own.
    splits_reads: bool,
    pub blocks: Vec<Span>,
}

impl Page {
    pub fn draw(source: &Source, until: f64, dice: &mut Dice) -> Self {
        let transport = match dice.count(0, 19) {
            0 | 1 => Transport::Xhr,
            2..=4 if !source.plain => Transport::EventSource,
            _ => Transport::Fetch,
        };
        let mut blocks = Vec::new();
        if dice.chance(0.2) {
            let (length, busy_share) = (dice.scale(60.0, 800.0), dice.between(0.1, 0.95));
            let regularity = dice.between(0.0, 0.6);
            let mut now = dice.between(0.0, length);
            while now < until {
                let to = now + (length * dice.factor(regularity)).max(51.0);
                blocks.push(Span { from: now, to });
                now = to + length * (1.0 / busy_share - 1.0) * dice.factor(regularity);
            }
        }
        let handling_ms =
            if transport == Transport::EventSource { dice.scale(0.02, 1.0) } else { dice.scale(0.05, 8.0) };
        let clock_step_ms = dice.pick(&[0.1, 0.1, 1.0]);
        let splits_reads = clock_step_ms == 1.0 && transport == Transport::Fetch && dice.chance(0.5);
        Self { transport, handling_ms, clock_step_ms, splits_reads, blocks }
    }

    pub fn receive(&self, source: &Source, packets: &[Release], dice: &mut Dice) -> Trace {
        let mut trace = Trace { transport: self.transport.clone(), streamed: true, ..Trace::default() };
        let (mut free, mut taken, mut split) = (0.0_f64, 0, false);
        while let Some(next) = packets.get(packets.partition_point(|packet| packet.end <= taken)) {
            let at = self.unblocked(free.max(next.at));
            let mut end = packets[packets.partition_point(|packet| packet.at <= at) - 1].end;
            let first = source.events.partition_point(|event| event.end <= taken);
            let mut from = taken;
            if self.transport == Transport::EventSource {
                end = end.min(source.events[first].end);
                from = first.checked_sub(1).map_or(0, |previous| source.events[previous].end);
            }
            split = self.splits_reads && !split && end > taken + WEBKIT_FIRST_READ_BYTES;
            if split {
                end = taken + WEBKIT_FIRST_READ_BYTES;
            }
            taken = end;
            let events = &source.events[first..source.events.partition_point(|event| event.end <= end)];
            if self.transport == Transport::EventSource && events.is_empty() {
                continue;
            }
            self.note(&mut trace, source, events, at, from..end);
            let throttle = if self.transport == Transport::Xhr { XHR_THROTTLE_MS } else { 0.0 };
            // The first part completes no event, or few, so the app has little to do.
            free = at + if split { 0.05 } else { (self.handling_ms * dice.factor(0.3)).max(throttle) };
        }
        trace.end_at = trace.reads.last().map_or(0.0, |read| read.at);
        trace.page = self.evidence(dice);
        trace
    }

    fn unblocked(&self, moment: f64) -> f64 {
        let block = self.blocks.get(self.blocks.partition_point(|block| block.to <= moment));
        block.filter(|block| block.from <= moment).map_or(moment, |block| block.to)
    }

    fn note(
        &self,
        trace: &mut Trace,
        source: &Source,
        events: &[Event],
        at: f64,
        bytes: std::ops::Range<usize>,
    ) {
        let at = (at / self.clock_step_ms).floor() * self.clock_step_ms;
        let mut read = Read { at, bytes: bytes.len() as u32, ..Read::default() };
        if source.plain {
            read.answer_chars = read.bytes;
        } else {
            read.events = events.len() as u32;
            read.deltas = events.iter().filter(|event| event.chars > 0).count() as u32;
            read.answer_chars = events.iter().map(|event| event.chars).sum();
            read.mid_event = events.last().is_none_or(|event| event.end != bytes.end);
        }
        trace.reads.push(read);
        // EventSource hides comments, but not a timestamp inside the event.
        if source.stamped {
            let stamp =
                |event: &Event| Stamp { arrived: at, sent: (SERVER_EPOCH_MS + event.written).floor() };
            trace.stamps.extend(events.iter().map(stamp));
        }
    }

    /// Chromium reports each block. Elsewhere a timer sees it from the first beat that it delays, if at all.
    fn evidence(&self, dice: &mut Dice) -> PageEvidence {
        if self.clock_step_ms < 1.0 {
            return PageEvidence { long_frames: self.blocks.clone(), ..PageEvidence::default() };
        }
        let mut busy: Vec<Span> = Vec::new();
        for block in &self.blocks {
            let alert = busy.last().is_some_and(|last| block.from - last.to < 1000.0);
            let from = block.from + dice.between(0.0, if alert { 15.0 } else { 50.0 });
            if block.to - from >= 25.0 {
                busy.push(Span { from, to: block.to });
            }
        }
        PageEvidence { busy, ..PageEvidence::default() }
    }
}
