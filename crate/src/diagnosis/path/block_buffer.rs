//! Bursts of one size: something waits for its buffer to fill.

use super::{advice, block_size, timer_flush};
use crate::diagnosis::evidence::{Burst, Evidence, largest, sum};
use crate::diagnosis::{inferred, whole};
use crate::record::{Finding, Place};

/// One or two sizes make no pattern.
const FEW_BLOCKS: usize = 2;

pub fn find(evidence: &Evidence) -> Option<Finding> {
    let size = block_size::of(evidence)?;
    let (first, later) = evidence.bursts.split_first()?;
    let fill_ms = sum(later, &|burst| burst.wait) * size / sum(later, &|burst| burst.bytes).max(1.0);
    let cost = largest(later, &Burst::hold).max(fill_ms.min(first.idle));
    let cut = evidence.bursts.iter().filter(|burst| burst.cut).count() * 2 > later.len();
    let mut seen = format!(
        "The body came in {} bursts, as blocks of about {} bytes{} that took about {} ms each to fill.",
        evidence.bursts.len(),
        whole(size),
        if cut { ", ending in the middle of an event," } else { "" },
        whole(fill_ms),
    );
    let advice = advice::for_buffer(evidence);
    if !cut && timer_flush::period(evidence).is_some() {
        seen += " The period is steady too, so a flush timer fits as well.";
    }
    if !cut && later.len() <= FEW_BLOCKS {
        seen += " With so few bursts, lumps that have this size by chance fit too.";
    }
    let finding = inferred("block-buffer", Place::Path, Some(cost), seen, &advice);
    Some(Finding { block_bytes: Some(whole(size)), ..finding })
}
