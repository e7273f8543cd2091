//! Groups reads into bursts. What a buffer lets go at once can reach the page as many reads.

use super::Stretches;
use crate::diagnosis::NOTICEABLE_MS;
use crate::record::Transport;
use crate::trace::{Read, Trace};

/// Reads this close are one burst: the gap is the page handling the previous read.
const SAME_BURST_MS: f64 = 4.0;
/// A read cut by a packet's end is followed by the rest at the link's speed, taken to be 2 Mbit/s at least.
const SLOW_LINK_BYTES_PER_MS: f64 = 250.0;
/// And by this much more when the network wavers.
const JITTER_MS: f64 = 8.0;
/// A slow one, across the world or over a mobile network.
pub const ROUND_TRIP_MS: f64 = 200.0;
/// A read this large holds a backlog even if it happens to end with an event.
const BACKLOG_BYTES: u32 = 4000;
/// A little under the payload of one full packet.
pub const PACKET_BYTES: f64 = 1000.0;
/// TCP sends ten packets, then waits a round trip. TLS and headers make that a little less of the body.
pub const FIRST_WINDOW_BYTES: f64 = 12_000.0;
/// XHR reports progress every 50 ms, so the rest of a block can come that much later.
const XHR_THROTTLE_MS: f64 = 55.0;
/// Reads this soon after a burst's first were already waiting with it.
const HEAD_MS: f64 = 0.5;
/// 4,000 deltas a second is more than the fastest models write.
const FASTEST_DELTA_MS: f64 = 0.25;
/// What an app that renders on each message takes over it.
const HANDLER_MS: f64 = 1.2;
const QUICK_HANDLER_MS: f64 = 0.7;
/// A slow frame, and the messages around it that show it to lie within a lump.
const FRAME_MS: f64 = 25.0;
const MESSAGES_AROUND_A_FRAME: usize = 10;
const LONG_TASK_MS: f64 = 50.0;
const TIMES_THE_PACE: f64 = 3.0;
/// A source seldom pauses more often than this. One pause that ends while the page is busy looks just like a hold.
const MOST_PAUSES: usize = 3;
/// A burst of metadata that is smaller than any block came through by itself.
const KEEP_ALIVE_BYTES: f64 = 480.0;
/// Stands in for the deltas of plain text.
const CHARS_PER_TOKEN: f64 = 4.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Burst {
    /// Its first read.
    pub at: f64,
    /// Its last read.
    pub end: f64,
    pub bytes: f64,
    pub events: f64,
    pub deltas: f64,
    pub chars: f64,
    pub answer_chars: f64,
    /// It ends inside an event.
    pub cut: bool,
    /// Since the previous burst, or since the request left.
    pub silence: f64,
    /// The part of the silence that a tool did not take.
    pub wait: f64,
    /// The part of the wait up to the last moment at which the page could have taken a read, and found none.
    pub idle: f64,
    /// How long the main thread had been busy when it arrived.
    pub blocked: f64,
    /// The server's stamps show that one of its events was held.
    pub is_proved_held: bool,
    /// How many comments, pings or other lone metadata came through during its silence.
    pub keep_alives: u32,
    /// The main thread may have delayed it, but did not gather it.
    is_cleared_of_page: bool,
    /// Of the reads at its very start.
    head_bytes: f64,
    head_deltas: f64,
    /// Its first read left more waiting behind it.
    starts_backlogged: bool,
    /// Of all such reads, and those that finished them.
    backlog_bytes: f64,
    /// Its latest read was one.
    after_backlog: bool,
}

impl Burst {
    pub fn of_size(bytes: f64) -> Self {
        Self { bytes, ..Self::default() }
    }

    pub fn duration(&self) -> f64 {
        self.end - self.at
    }

    /// As if later bursts were part of it.
    pub fn extended_to(&self, end: f64, deltas: f64) -> Self {
        Self { end, deltas, ..*self }
    }

    /// Several deltas, close together beside the silence before them.
    pub fn is_bunched(&self) -> bool {
        self.deltas >= 2.0 && self.duration() <= self.silence / 2.0
    }

    /// Its deltas were waiting together. A fast model's run starts with one delta, however quickly the rest follow.
    pub fn is_dense(&self) -> bool {
        let in_one_read = self.head_deltas >= 2.0 && self.head_bytes >= self.bytes * 0.75;

        self.deltas >= 2.0
            && (self.is_proved_held
                || in_one_read
                || self.is_backlog()
                || self.duration() < (self.deltas - 1.0) * FASTEST_DELTA_MS)
    }

    /// It came in full packets from the start, which single writes do not make.
    pub fn is_backlog(&self) -> bool {
        self.starts_backlogged && self.backlog_bytes >= self.bytes * 0.75
    }

    /// For EventSource, which hands a lump over one event at a time: it may be one. So may a very fast model's run.
    pub fn is_through_handlers(&self) -> bool {
        self.deltas >= 2.0 && self.duration() <= (self.deltas * HANDLER_MS).min(self.silence / 5.0)
    }

    /// Its deltas came closer together than all but the very fastest models write them.
    pub fn is_through_quick_handlers(&self) -> bool {
        self.is_through_handlers() && self.duration() <= self.deltas * QUICK_HANDLER_MS
    }

    /// Something held these deltas for long enough to notice.
    pub fn is_lump(&self) -> bool {
        self.is_bunched() && self.is_dense() && self.wait >= NOTICEABLE_MS
    }

    /// A busy main thread may be all that gathered it.
    pub fn is_masked(&self) -> bool {
        self.blocked >= LONG_TASK_MS.min(self.wait / 2.0) && !self.is_cleared_of_page
    }

    /// Before the page got busy, it had waited in vain for far longer than the deltas that it then took are apart.
    fn follows_a_real_silence(&self) -> bool {
        self.deltas >= 2.0 && self.idle >= NOTICEABLE_MS.max(self.blocked / self.deltas * TIMES_THE_PACE)
    }

    /// How long its first delta waited, if its deltas were written evenly through the silence.
    pub fn hold(&self) -> f64 {
        self.idle * (1.0 - 1.0 / self.deltas.max(1.0))
    }
}

pub fn group(trace: &Trace, framed: bool, busy: &Stretches, tool_waits: &Stretches) -> Vec<Burst> {
    let mut bursts: Vec<Burst> = Vec::new();
    let mut previous: Option<&Read> = None;
    let by_event = matches!(trace.transport, Transport::EventSource | Transport::WebSocket);
    for read in &trace.reads {
        let joins = previous.zip(bursts.last()).is_some_and(|(previous, burst)| {
            let gap = read.at - previous.at;
            gap <= SAME_BURST_MS
                || gap <= rest_follows_within(trace, burst, previous, read)
                || (by_event && is_same_lump(trace, busy, burst, read))
        });
        if !joins {
            let from = previous.map_or(sent_at(trace, read), |previous| previous.at);
            let silence = (read.at - from).max(0.0);
            let wait = silence - tool_waits.within(from, read.at);
            let blocked = busy.leading_to(from, read.at);
            let idle = (wait - blocked).max(0.0);
            bursts.push(Burst { at: read.at, silence, wait, idle, blocked, ..Burst::default() });
        }
        if let Some(burst) = bursts.last_mut() {
            add(burst, read, framed);
        }
        previous = Some(read);
    }
    let mut bursts = without_keep_alives(bursts);
    let recurs = bursts.iter().skip(1).filter(|burst| burst.follows_a_real_silence()).count() > MOST_PAUSES;
    for burst in &mut bursts {
        let too_many = burst.blocked < burst.deltas * FASTEST_DELTA_MS;
        burst.is_cleared_of_page =
            burst.follows_a_real_silence() && (recurs || too_many || burst.blocked < burst.wait / 20.0);
    }
    bursts
}

/// What gathers the output may let comments and metadata through, so they end no silence before output.
fn without_keep_alives(bursts: Vec<Burst>) -> Vec<Burst> {
    let last_output = bursts.iter().rposition(|burst| burst.deltas > 0.0).unwrap_or(0);
    let mut kept: Vec<Burst> = Vec::new();
    for (index, mut burst) in bursts.into_iter().enumerate() {
        let is_keep_alive =
            |last: &mut Burst| last.deltas == 0.0 && !last.cut && last.bytes < KEEP_ALIVE_BYTES;
        if let Some(passed) = kept.pop_if(|last| index <= last_output && is_keep_alive(last)) {
            burst.silence += passed.silence + passed.duration();
            burst.wait += passed.wait + passed.duration();
            burst.idle += passed.wait + passed.duration();
            burst.keep_alives = passed.keep_alives + 1;
        }
        kept.push(burst);
    }
    kept
}

fn sent_at(trace: &Trace, first: &Read) -> f64 {
    trace.page.resource.as_ref().map(|resource| resource.sent_at).filter(|&at| at <= first.at).unwrap_or(0.0)
}

/// How much later `read` can be and still be the rest of what `previous` began.
fn rest_follows_within(trace: &Trace, burst: &Burst, previous: &Read, read: &Read) -> f64 {
    if !previous.mid_event && f64::from(previous.bytes) < PACKET_BYTES {
        return 0.0;
    }
    let throttle = if trace.transport == Transport::Xhr { XHR_THROTTLE_MS } else { 0.0 };
    let transfer = SAME_BURST_MS + JITTER_MS + f64::from(read.bytes) / SLOW_LINK_BYTES_PER_MS;
    // A large block waits a round trip for TCP's window. The first silence is no guide: it holds the model's start.
    let is_first = trace.reads.first().is_some_and(|first| first.at == burst.at);
    let round_trip =
        if previous.mid_event && !is_first { burst.silence / 6.0 - burst.duration() } else { 0.0 };
    // Blocks that follow each other as closely are not one another's rest.
    (throttle + transfer.min(burst.silence / 3.0))
        .min(burst.silence * 0.75)
        .max(round_trip.min(ROUND_TRIP_MS))
}

/// The page may draw a frame, or run a slow handler, between two of the messages that EventSource received together.
fn is_same_lump(trace: &Trace, busy: &Stretches, burst: &Burst, read: &Read) -> bool {
    let gap = read.at - burst.end;
    let before = |moment: f64| trace.reads.partition_point(|other| other.at < moment);
    let amid_messages = before(read.at + FRAME_MS) >= before(read.at - FRAME_MS) + MESSAGES_AROUND_A_FRAME;
    let in_handlers = busy.within(burst.end, read.at) >= gap * 0.9 && read.at - burst.at <= burst.idle / 5.0;
    in_handlers || (amid_messages && gap <= FRAME_MS.min(burst.silence / 10.0))
}

fn add(burst: &mut Burst, read: &Read, framed: bool) {
    let chars = f64::from(read.answer_chars) + f64::from(read.other_chars);
    // A socket's message in an unknown format is one delta if it holds any text.
    let deltas = if framed { f64::from(read.deltas).max(chars.min(1.0)) } else { chars / CHARS_PER_TOKEN };
    // A small cut read says nothing: WebKit, and backends that write an event in parts, make them of any stream.
    let full = f64::from(read.bytes) >= PACKET_BYTES;
    let is_packed = read.mid_event || read.bytes >= BACKLOG_BYTES || (burst.bytes == 0.0 && read.deltas >= 2);
    let backlogged = full && (!framed || is_packed);
    if backlogged || (burst.cut && burst.after_backlog) {
        burst.backlog_bytes += f64::from(read.bytes);
    }
    burst.after_backlog = backlogged;
    burst.starts_backlogged |= backlogged && burst.bytes < PACKET_BYTES && (burst.bytes == 0.0 || burst.cut);
    burst.end = read.at;
    burst.bytes += f64::from(read.bytes);
    burst.events += f64::from(read.events);
    burst.deltas += deltas;
    burst.chars += chars;
    burst.answer_chars += f64::from(read.answer_chars);
    burst.cut = read.mid_event;
    if read.at - burst.at <= HEAD_MS {
        (burst.head_bytes, burst.head_deltas) = (burst.bytes, burst.deltas);
    }
}
