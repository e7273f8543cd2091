//! The text went on growing after the reader pressed Stop.

use super::Evidence;
use crate::diagnosis::{measured, whole};
use crate::record::{Finding, GaugeRecord, Place};

const MIN_DELAY_MS: f64 = 500.0;

pub fn find(record: &GaugeRecord, _: &Evidence) -> Option<Finding> {
    let delay = record.responsiveness.as_ref()?.stop_ms.filter(|&delay| delay >= MIN_DELAY_MS)?;
    let seen = format!("The text went on growing for {} ms after Stop.", whole(delay));
    let advice = "Have Stop abort the request with an `AbortController`, and drop any text that is still queued for a \
                  typing effect.";
    Some(measured("slow-stop", Place::Page, None, seen, advice))
}
