//! The ways in which a buffer's size shows in the reads, the surest first.
//!
//! nginx cuts at the buffer's last byte, inside an event. Apache lets go after the write that passes its limit,
//! so its blocks end with an event and differ by up to one.

use super::{advice, timer_flush};
use crate::diagnosis::NOTICEABLE_MS;
use crate::diagnosis::evidence::{Burst, Evidence, STALL_MS, largest, median};
use crate::record::Transport;
use std::ops::Range;

/// Smaller bursts of one size are just events of one size.
const MIN_BLOCK_BYTES: f64 = 500.0;
/// Equal reads of this size are a slow link's packets.
const PACKET_BYTES: Range<f64> = 1200.0..1500.0;
/// Buffers come in memory pages.
const PAGE_BYTES: f64 = 4096.0;
/// Apache's limits are 4,000 and 8,000 where others have 4,096 and 8,192.
const DECIMAL_PAGE_BYTES: f64 = 4000.0;
/// Blocks cut at the very same byte are a certain sign, worth telling below what a reader notices.
const MIN_EXACT_FILL_MS: f64 = 30.0;
/// A lost packet splits a block or joins two, so not every burst has the size.
const MIN_SHARE: f64 = 0.6;
/// The response's headers take up to this much of the first block.
const HEADER_BYTES: f64 = 700.0;
/// Chunked framing takes a few bytes of a block.
const ROUND_WITHIN: f64 = 0.01;
/// A steady source behind a timer comes as close as that, so an odd size must repeat to within one character.
const EXACT_WITHIN_BYTES: f64 = 3.0;
/// This many bursts within an event of one size are no chance, even if the size is an odd one.
const MIN_ODD_BLOCKS: usize = 3;
/// A lost packet is sent again well within this.
const LONGER_THAN_A_LOSS_MS: f64 = 1000.0;
/// A timer's period wavers by less than this; a buffer's follows the source.
const TIMER_WAVER_MS: f64 = 8.0;

pub fn of(evidence: &Evidence) -> Option<f64> {
    // The last burst is what was left over.
    let (rest, blocks) = evidence.bursts.split_last()?;
    let middle = blocks.get(1..)?;
    // A compressor cuts anywhere: HAProxy's keeps an event's last bits until the next write.
    let cuts_tell = !advice::is_compressed(evidence.trace);
    equal_cuts(evidence, middle, cuts_tell)
        .or_else(|| cuts_at_pages(evidence).filter(|_| cuts_tell))
        .or_else(|| nearly_equal(evidence, middle))
        .or_else(|| flushes_before_a_pause(evidence))
        .or_else(|| one_or_two_blocks(evidence, blocks, rest))
        .or_else(|| long_stops_inside_events(evidence).filter(|_| cuts_tell))
}

/// How many bursts fit, if most do.
fn most(bursts: &[Burst], fits: &dyn Fn(&Burst) -> bool) -> Option<usize> {
    let count = bursts.iter().filter(|burst| fits(burst)).count();
    (count >= 2 && count as f64 >= bursts.len() as f64 * MIN_SHARE).then_some(count)
}

/// No busy page cuts events at equal distances, so this holds whatever the page did.
fn equal_cuts(evidence: &Evidence, blocks: &[Burst], cuts_tell: bool) -> Option<f64> {
    let size = median(blocks, &|burst| Some(burst.bytes));
    let margin = size * ROUND_WITHIN;
    let round = is_round(size, margin, margin);
    let slack = if round { margin } else { EXACT_WITHIN_BYTES };
    most(blocks, &|burst| {
        let cut = if evidence.framed && cuts_tell { burst.cut } else { round };
        cut && burst.deltas >= 2.0 && burst.wait >= MIN_EXACT_FILL_MS && (burst.bytes - size).abs() <= slack
    })?;
    let page_paced = evidence.trace.transport == Transport::Xhr && !round;
    let plausible = size >= MIN_BLOCK_BYTES && !PACKET_BYTES.contains(&size);
    (plausible && !(page_paced && median(blocks, &|burst| Some(burst.wait)) < NOTICEABLE_MS)).then_some(size)
}

/// Wherever the body stops for a while, it stops inside an event and at the end of a page. This finds the buffer in
/// an answer that filled it only once, or so quickly that it shows only when the source pauses.
fn cuts_at_pages(evidence: &Evidence) -> Option<f64> {
    let (mut offset, mut stops, mut at_pages) = (0.0, 0.0, 0.0);
    let mut size = f64::INFINITY;
    for pair in evidence.bursts.windows(2) {
        offset += pair[0].bytes;
        if pair[1].idle >= NOTICEABLE_MS {
            stops += 1.0;
            let pages = (offset / PAGE_BYTES).ceil();
            // Far into a download, a lost packet is as likely to stop it there.
            let telling = pages <= 4.0 || pair[1].idle >= STALL_MS || at_pages > 0.0;
            if pair[0].cut && telling && pages * PAGE_BYTES - offset <= HEADER_BYTES {
                at_pages += 1.0;
                size = size.min(f64::from(1_u32 << (pages as u32).trailing_zeros().min(4)) * PAGE_BYTES);
            }
        }
    }
    // A block cannot be larger than the first burst.
    while size > PAGE_BYTES && size.is_finite() && size > evidence.bursts[0].bytes + HEADER_BYTES {
        size /= 2.0;
    }
    (at_pages > 0.0 && at_pages >= stops * MIN_SHARE).then_some(size)
}

/// No source pauses inside an event, so a stop there that outlasts a lost packet is a buffer of whatever size.
fn long_stops_inside_events(evidence: &Evidence) -> Option<f64> {
    let stops = || evidence.bursts.windows(2).filter(|pair| pair[1].idle >= LONGER_THAN_A_LOSS_MS);
    let inside = stops().filter(|pair| pair[0].cut).count();
    let size = median(&evidence.bursts, &|burst| burst.cut.then_some(burst.bytes));
    (inside * 2 > stops().count() && size >= MIN_BLOCK_BYTES).then_some(size)
}

fn nearly_equal(evidence: &Evidence, blocks: &[Burst]) -> Option<f64> {
    let (size, event) = (median(blocks, &|burst| Some(burst.bytes)), evidence.event_bytes());
    let quick = evidence.is_by_event() && size >= DECIMAL_PAGE_BYTES - event && has_pause(evidence);
    let is_held =
        |burst: &Burst| burst.is_bunched() && !burst.is_masked() && (quick || burst.wait >= NOTICEABLE_MS);
    let count = most(blocks, &|burst| is_held(burst) && (burst.bytes - size).abs() <= event * 1.1)?;
    let under = if evidence.is_by_event() { event } else { 0.0 };
    let at_limit = blocks.iter().filter(|burst| is_page_limit(burst.bytes, under, event)).count();
    let round = at_limit as f64 >= count as f64 * 0.9;
    // A steady source behind a timer also gives bursts of nearly one size.
    let holds_head = starts_with_block(evidence, size, event) && !lets_headers_pass(evidence);
    let by_size = match timer_flush::period(evidence) {
        None => count >= MIN_ODD_BLOCKS || holds_head || (round && !lets_headers_pass(evidence)),
        Some(period) if period.is_round() && period.waver_ms <= TIMER_WAVER_MS => false,
        Some(period) => {
            let wavers = count >= MIN_ODD_BLOCKS && period.waver_ms > TIMER_WAVER_MS && !period.is_cork();
            !lets_headers_pass(evidence) && (round || wavers)
        }
    };
    (evidence.framed && size >= MIN_BLOCK_BYTES && by_size).then_some(size)
}

/// A buffer that ends its blocks with an event keeps the headers for its first block too.
fn lets_headers_pass(evidence: &Evidence) -> bool {
    let first = &evidence.bursts[0];
    first.keep_alives > 0
        || evidence.trace.headers_at.is_some_and(|at| at + NOTICEABLE_MS < first.at - first.blocked)
}

/// A buffer that fills quickly costs nothing until the source pauses with text in it.
fn has_pause(evidence: &Evidence) -> bool {
    largest(&evidence.bursts[1..], &|burst| burst.idle) >= STALL_MS / 2.0
}

/// Such a buffer's blocks run into one another, but each still ends a read with the end of an event.
fn flushes_before_a_pause(evidence: &Evidence) -> Option<f64> {
    let (mut flushes, mut bytes) = (Vec::new(), 0.0);
    for read in &evidence.trace.reads {
        bytes += f64::from(read.bytes);
        if !read.mid_event {
            flushes.push(Burst::of_size(std::mem::take(&mut bytes)));
        }
    }
    let (size, event) = (median(&flushes, &|flush| Some(flush.bytes)), evidence.event_bytes());
    let count =
        most(flushes.get(1..flushes.len().checked_sub(1)?)?, &|flush| (flush.bytes - size).abs() <= event)?;
    let page_paced = evidence.trace.transport == Transport::Xhr || evidence.share(&Burst::is_masked) > 0.0;
    let plausible = size > PACKET_BYTES.end && (is_page_limit(size, 0.0, event) || count > MIN_ODD_BLOCKS);
    let by_timer = timer_flush::period(evidence).is_some();
    (evidence.share(&Burst::is_backlog) >= MIN_SHARE
        && evidence.framed
        && plausible
        && has_pause(evidence)
        && !page_paced
        && !by_timer)
        .then_some(size)
}

/// A short answer fills a buffer once or twice, so there is only the size itself to go by.
fn one_or_two_blocks(evidence: &Evidence, blocks: &[Burst], rest: &Burst) -> Option<f64> {
    let by_event = evidence.is_by_event();
    let event = if evidence.framed { evidence.event_bytes() } else { 0.0 };
    let at_once = |burst: &Burst| burst.is_dense() || (by_event && burst.is_through_handlers());
    let fits = |burst: &Burst, headers: f64| {
        let under = headers + if by_event { event } else { 0.0 };
        (at_once(burst) || burst.cut)
            && burst.is_bunched()
            && !burst.is_masked()
            && is_page_limit(burst.bytes, under, event)
    };
    // Two large bursts that differ only by the headers are blocks of whatever size.
    let is_pair = |first: &Burst, second: &Burst| {
        let slack = if first.cut && second.cut { 0.0 } else { event / 2.0 };
        let held = at_once(first) && second.is_lump() && !second.is_masked();
        held && first.cut == second.cut
            && second.bytes > DECIMAL_PAGE_BYTES
            && starts_with_block(evidence, second.bytes, slack)
    };
    let size = match blocks {
        [only] if fits(only, HEADER_BYTES) && rest.deltas > 0.0 => only.bytes,
        [first, second] if is_pair(first, second) => second.bytes,
        [first, second] if fits(first, HEADER_BYTES) && fits(second, 0.0) => second.bytes,
        _ => return None,
    };
    // Without a cut, the size may be chance. EventSource shows none.
    let is_cut = blocks.iter().all(|burst| burst.cut) || !evidence.framed;
    if !is_cut && lets_headers_pass(evidence) {
        return None;
    }
    let rest_is_part = rest.bytes <= size + HEADER_BYTES + event && (at_once(rest) || rest.deltas < 2.0);
    (rest_is_part && largest(&evidence.bursts[1..], &|burst| burst.idle) >= MIN_EXACT_FILL_MS).then_some(size)
}

/// The first burst is a block of this size, less the headers.
fn starts_with_block(evidence: &Evidence, size: f64, slack: f64) -> bool {
    let lacking = size - evidence.bursts[0].bytes;
    size > PACKET_BYTES.end && lacking > -slack && lacking <= HEADER_BYTES + slack
}

/// Whether a size is at most `under` below one of the usual limits from a page up, or `over` above.
fn is_page_limit(size: f64, under: f64, over: f64) -> bool {
    [1.0, 2.0, 4.0, 8.0, 16.0]
        .iter()
        .any(|pages| size >= pages * DECIMAL_PAGE_BYTES - under && size <= pages * PAGE_BYTES + over)
}

/// The same, from a quarter of a page up.
fn is_round(size: f64, under: f64, over: f64) -> bool {
    is_page_limit(size, under, over) || is_page_limit(size * 4.0, under * 4.0, over * 4.0)
}

/// Reads end at every page: a buffer that fills too quickly to matter, which looks much like one long download.
pub fn is_filling_quickly(evidence: &Evidence) -> bool {
    let (mut offset, mut first_page, mut pages) = (0.0, None::<f64>, 0.0);
    for read in &evidence.trace.reads {
        offset += f64::from(read.bytes);
        match first_page {
            None if (PAGE_BYTES - HEADER_BYTES..=PAGE_BYTES).contains(&offset) => first_page = Some(offset),
            Some(first) if ((offset - first) as u32).is_multiple_of(PAGE_BYTES as u32) => pages += 1.0,
            _ => {}
        }
    }
    pages >= 1.0 && pages >= (offset / PAGE_BYTES - 1.0) / 3.0 && evidence.output_ms() > pages * 2.0
}
