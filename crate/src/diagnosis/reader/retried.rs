//! Earlier attempts of the turn failed, and the reader waited through them.

use super::Evidence;
use crate::diagnosis::{measured, whole};
use crate::record::{Finding, GaugeRecord, Place};

pub fn find(_: &GaugeRecord, evidence: &Evidence) -> Option<Finding> {
    let (count, lost) = evidence.turn.retries?;
    let attempts = if count == 1 { "One attempt".into() } else { format!("{count} attempts") };
    let seen = format!(
        "{attempts} failed before this request. With the waits between them, that took {} ms.",
        whole(lost)
    );
    let advice = "See the `error` of this turn's earlier records. For a rate limit, raise the quota or fall back to \
                  another model at once. Meanwhile, tell the reader that the page is trying again.";
    Some(measured("retried", Place::Source, Some(lost), seen, advice))
}
