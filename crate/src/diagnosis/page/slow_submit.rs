//! The page took long from the user's action to the request.

use crate::diagnosis::evidence::{Evidence, Stretches};
use crate::diagnosis::{NOTICEABLE_MS, measured, whole};
use crate::record::{Finding, Place};

const MIN_DELAY_MS: f64 = 500.0;
const MOST_REQUESTS_NAMED: usize = 4;

pub fn find(evidence: &Evidence) -> Option<Finding> {
    let clues = evidence.clues;
    let (before, in_wrappers) = (clues.input_delay_ms.unwrap_or(0.0), evidence.in_wrappers_ms());
    let delay = Some(before + in_wrappers).filter(|&delay| delay >= MIN_DELAY_MS)?;

    let mut seen = format!("The page took {} ms to send the request.", whole(delay));
    // A request that was open before the action, or is still open after, is not one that the page waited for.
    let awaited = clues.earlier_requests.iter().filter(|(_, span)| {
        span.from >= -before - 1.0
            && span.to <= 1.0
            && span.to - span.from >= (delay / 10.0).min(NOTICEABLE_MS)
    });
    for (endpoint, span) in awaited.take(MOST_REQUESTS_NAMED) {
        seen += &format!(" Meanwhile {endpoint} took {} ms.", whole(span.to - span.from));
    }
    let busy = Stretches::of(&[&clues.earlier_long_frames]).within(-before, 0.0);
    if busy >= NOTICEABLE_MS {
        seen += &format!(" The main thread was busy for {} ms.", whole(busy));
        if let Some(script) = &clues.earlier_script {
            seen += &format!(" The slowest script was {script}.");
        }
    }
    if in_wrappers >= NOTICEABLE_MS {
        seen += &format!(" A wrapper around fetch waited {} ms.", whole(in_wrappers));
    }
    let advice = "Send the request first. Save the message, refresh a token or load code in parallel or while the user \
                  types, or move those steps to the backend.";
    Some(measured("slow-submit", Place::Page, Some(delay), seen, advice))
}
