//! Findings that rest on more than one request's trace: on the whole turn, or on what the reader did meanwhile.

mod dropped_frames;
mod markup_flash;
mod retried;
mod scroll_pulled;
mod silent_wait;
mod slow_input;
mod slow_stop;

use crate::record::{Finding, GaugeRecord};
use crate::turn::TurnEvidence;

/// What these findings need beside the record.
#[derive(Default)]
pub struct Evidence {
    pub turn: TurnEvidence,
    /// For each frame that changed the page, the time from the change to its paint.
    pub frame_waits: Vec<f64>,
}

const FINDERS: [fn(&GaugeRecord, &Evidence) -> Option<Finding>; 7] = [
    retried::find,
    silent_wait::find,
    dropped_frames::find,
    slow_input::find,
    slow_stop::find,
    scroll_pulled::find,
    markup_flash::find,
];

pub fn add_findings(record: &mut GaugeRecord, evidence: &Evidence) {
    for find in FINDERS {
        if let Some(finding) = find(record, evidence) {
            let place = record.findings.iter().take_while(|other| other.cost_ms >= finding.cost_ms).count();
            record.findings.insert(place, finding);
        }
    }
}
