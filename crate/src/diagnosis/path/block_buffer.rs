//! Bursts of one size: something waits for its buffer to fill.

use super::{advice, block_size, timer_flush};
use crate::diagnosis::evidence::{Burst, Evidence, largest, sum};
use crate::diagnosis::{inferred, whole};
use crate::record::{Finding, Place};

/// One or two sizes make no pattern.
const FEW_BLOCKS: usize = 2;
const MOSTLY: f64 = 0.6;

pub fn find(evidence: &Evidence) -> Option<Finding> {
    // Events that each hold the whole state are large and nearly equal too, but a block holds several.
    let is_one_event = |burst: &Burst| burst.deltas < 2.0 && !burst.cut;
    if evidence.framed && evidence.share(&is_one_event) >= MOSTLY {
        return None;
    }
    let size = block_size::of(evidence)?;
    let (first, later) = evidence.bursts.split_first()?;
    let fill_ms = sum(later, &|burst| burst.wait) * size / sum(later, &|burst| burst.bytes).max(1.0);
    let cut = cuts_events(evidence);
    let first_wait = if cut { first.wait - evidence.longest_task_before(first) } else { first.idle };
    let cost = largest(later, &Burst::hold).max(fill_ms.min(first_wait.max(first.idle)));
    let mut seen = format!(
        "The body came in {} bursts, as blocks of about {} bytes{} that took about {} ms each to fill.",
        evidence.bursts.len(),
        whole(size),
        if cut { ", ending in the middle of an event," } else { "" },
        whole(fill_ms),
    );
    let advice = advice::for_buffer(evidence);
    if !cut && timer_flush::period(evidence).is_some() {
        seen += " The period is steady too, so it could also be a flush timer.";
    }
    if !cut && later.len() <= FEW_BLOCKS {
        seen += " With so few bursts, their equal size could be chance.";
    }
    let finding = inferred("block-buffer", Place::Path, Some(cost), seen, &advice);
    Some(Finding { block_bytes: Some(whole(size)), ..finding })
}

/// Most bursts end inside an event.
pub fn cuts_events(evidence: &Evidence) -> bool {
    evidence.bursts.iter().filter(|burst| burst.cut).count() * 2 >= evidence.bursts.len()
}
