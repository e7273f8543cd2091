//! One seeded stream, from the model to the page, with the truth about it.

use crate::buffer::Buffer;
use crate::dice::Dice;
use crate::network;
use crate::page::Page;
use crate::source::{Model, Source};
use streamgauge::record::Transport;
use streamgauge::trace::Trace;

pub struct Stream {
    pub trace: Trace,
    pub buffer: Buffer,
    /// The buffer's own kind; but one that let nothing go before the close held the whole body.
    pub kind: &'static str,
    /// The longest that the buffer held any text.
    pub cost_ms: f64,
    /// Zero for plain text.
    pub events: usize,
    pub busy: bool,
}

impl Stream {
    pub fn simulate(seed: u64) -> Self {
        let dice = &mut Dice::new(seed);
        let source = Source::draw(Model::draw(dice), dice);
        Self::of(&source, Buffer::draw(dice), &mut None, dice)
    }

    /// The first stream that is given a `transport` settles it for the rest.
    pub fn of(source: &Source, buffer: Buffer, transport: &mut Option<Transport>, dice: &mut Dice) -> Self {
        let releases = buffer.releases(&source.events, dice);
        let packets = network::carry(&releases, dice);
        let page = loop {
            let page = Page::draw(source, packets[packets.len() - 1].at, dice);
            if *transport.get_or_insert(page.transport.clone()) == page.transport {
                break page;
            }
        };

        let texts = source.events.iter().filter(|event| event.chars > 0);
        let released = |end: usize| releases[releases.partition_point(|release| release.end < end)].at;
        let held_all = buffer.kind() != "none" && releases[0].at == releases[releases.len() - 1].at;
        Self {
            trace: page.receive(source, &packets, dice),
            buffer,
            kind: if held_all { "whole-body" } else { buffer.kind() },
            cost_ms: texts.map(|event| released(event.end) - event.written).fold(0.0, f64::max),
            events: if source.plain { 0 } else { source.events.len() },
            busy: !page.blocks.is_empty(),
        }
    }
}
