//! Most frames were slow, though no one task was long enough to count as a block.

use super::Evidence;
use crate::diagnosis::{measured, whole};
use crate::record::{Finding, GaugeRecord, Place};

/// Text that waits longer than this for its paint has missed a frame at 60 a second, and the next one too.
const SLOW_MS: f64 = 40.0;
const FEWEST_SLOW_FRAMES: usize = 15;

pub fn find(record: &GaugeRecord, evidence: &Evidence) -> Option<Finding> {
    let slow: Vec<f64> = evidence.frame_waits.iter().copied().filter(|&wait| wait > SLOW_MS).collect();
    let is_blocked = record.findings.iter().any(|finding| finding.kind == "main-thread-blocked");
    if slow.len() < FEWEST_SLOW_FRAMES || slow.len() * 2 < evidence.frame_waits.len() || is_blocked {
        return None;
    }
    let mean = slow.iter().sum::<f64>() / slow.len() as f64;
    let seen = format!(
        "{} of the {} frames that changed the page were slow. In those, a change took {} ms on average to be painted.",
        slow.len(),
        evidence.frame_waits.len(),
        whole(mean)
    );
    let advice = "Do less for each token: render at most once a frame, keep finished messages and finished blocks of \
                  Markdown from rendering again, and give old messages `content-visibility: auto`.";
    Some(measured("dropped-frames", Place::Page, None, seen, advice))
}
