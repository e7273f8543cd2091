//! What sits behind the backend. Each acts as the software named did on loopback (see `fixtures/traces`).

use crate::dice::Dice;
use crate::source::Event;

/// The body is let through up to this length at this moment.
#[derive(Clone, Copy)]
pub struct Release {
    pub at: f64,
    pub end: usize,
}

#[derive(Clone, Copy, Debug)]
pub enum Buffer {
    None,
    /// nginx: sends each full buffer, cutting inside an event. The headers are in the first.
    Exact {
        bytes: usize,
        headers: usize,
    },
    /// Apache before FastCGI: sends all that it has once that passes a limit.
    Limit {
        bytes: usize,
        headers: usize,
    },
    /// A compressor that is never flushed, or a gateway.
    Whole,
    /// A type sniffer, or a compressor's minimum length.
    Start {
        bytes: usize,
    },
    /// HAProxy: the first write passes; a later one starts a timer, and all go when it fires.
    Cork {
        ms: f64,
    },
    /// A flush interval that ticks whatever is written.
    Ticker {
        ms: f64,
    },
    /// A content filter: holds a varying number of events, and takes a varying time over them.
    Filter {
        events: usize,
    },
}

impl Buffer {
    pub fn draw(dice: &mut Dice) -> Self {
        let headers = dice.count(110, 600);
        let odd_size = dice.scale(1000.0, 20_000.0) as usize;
        match dice.count(0, 19) {
            0 | 1 => Self::Exact { bytes: dice.pick(&[4096, 4096, 4096, 8192, 16_384, odd_size]), headers },
            2 => Self::Limit { bytes: dice.pick(&[4096, 4096, 8000, odd_size]), headers },
            3 | 4 => Self::Whole,
            5 | 6 => Self::Start { bytes: dice.pick(&[512, 1024, 2048]) },
            7 => Self::Cork { ms: dice.between(200.0, 210.0) },
            8 => Self::Ticker { ms: dice.scale(100.0, 2000.0) },
            9 => Self::Filter { events: dice.count(10, 100) },
            _ => Self::None,
        }
    }

    pub fn kind(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Exact { .. } | Self::Limit { .. } => "block-buffer",
            Self::Whole => "whole-body",
            Self::Start { .. } => "held-start",
            Self::Cork { .. } | Self::Ticker { .. } => "timer-flush",
            Self::Filter { .. } => "bursty",
        }
    }

    pub fn releases(self, events: &[Event], dice: &mut Dice) -> Vec<Release> {
        let mut releases: Vec<Release> = Vec::new();
        let close = events[events.len() - 1];
        let phase = dice.between(0.0, 1.0);
        let (mut timer, mut held, mut quota) = (f64::NEG_INFINITY, 0, 0);
        for (index, event) in events.iter().enumerate() {
            let sent = releases.last().map_or(0, |release| release.end);
            let all_at = |at: f64| Release { at: at.min(close.written), end: event.end };
            match self {
                Self::None => releases.push(all_at(event.written)),
                Self::Exact { bytes, headers } => {
                    let full = (event.end + headers) / bytes * bytes;
                    if full > sent + headers {
                        releases.push(Release { at: event.written, end: full - headers });
                    }
                }
                Self::Limit { bytes, headers }
                    if event.end - sent + if sent == 0 { headers } else { 0 } >= bytes =>
                {
                    releases.push(all_at(event.written));
                }
                Self::Start { bytes } if event.end >= bytes => releases.push(all_at(event.written)),
                Self::Cork { .. } if index == 0 => releases.push(all_at(event.written)),
                Self::Cork { ms } => {
                    if event.written > timer {
                        timer = event.written + ms + dice.between(0.0, 8.0);
                    }
                    releases.push(all_at(timer));
                }
                Self::Ticker { ms } => {
                    releases.push(all_at(((event.written / ms - phase).ceil() + phase) * ms))
                }
                Self::Filter { events } => {
                    if held == 0 {
                        quota = dice.count(events / 4, events * 7 / 4);
                    }
                    held += 1;
                    if held >= quota {
                        timer = timer.max(event.written + dice.scale(5.0, 150.0));
                        releases.push(all_at(timer));
                        held = 0;
                    }
                }
                Self::Limit { .. } | Self::Start { .. } | Self::Whole => {}
            }
        }
        releases.push(Release { at: close.written, end: close.end });
        releases
    }
}
