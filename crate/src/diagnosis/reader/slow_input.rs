//! The page was slow to answer a key press or a click while the answer came.

use super::Evidence;
use crate::diagnosis::{measured, whole};
use crate::record::{Finding, GaugeRecord, Place};

/// Where INP stops being good.
const MIN_LATENCY_MS: f64 = 200.0;

pub fn find(record: &GaugeRecord, _: &Evidence) -> Option<Finding> {
    let latency =
        record.responsiveness.as_ref()?.input_latency_ms.filter(|&latency| latency >= MIN_LATENCY_MS)?;
    let seen = format!("While the answer came, a key press or a click took {} ms to show.", whole(latency));
    let advice = "Keep the text box's state apart from the conversation's, so that typing does not render the messages \
                  again. Split the rendering of the answer into short tasks, or mark it as a transition.";
    Some(measured("slow-input", Place::Page, None, seen, advice))
}
