//! How long each event was held, from the server's own timestamps.
//!
//! `arrived - sent` is an event's delay plus the unknown offset between the two clocks. Taking away its least
//! value removes the offset and the network's fixed delay. What is left is how much longer each event took
//! than the quickest.

use super::Stretches;
use crate::diagnosis::NOTICEABLE_MS;
use crate::trace::Trace;

const MIN_STAMPS: usize = 3;
/// With fewer stamps for each delta, a hold could fall between two of them.
const MIN_COVERAGE: f64 = 0.25;

pub struct Hold {
    pub arrived: f64,
    /// On the page's clock: when it would have arrived had it been as quick as the quickest.
    pub due: f64,
    /// Without the time that the page was too busy to take it.
    pub ms: f64,
}

pub struct Stamps {
    pub holds: Vec<Hold>,
    /// From the first stamp to the last, on the server's clock.
    pub written_ms: f64,
    /// From the server's clock to the page's, if the quickest event took no time.
    pub offset: f64,
}

impl Stamps {
    /// None where the stamps are too few, or cannot be this response's milliseconds.
    pub fn of(trace: &Trace, deltas: f64, busy: &Stretches) -> Option<Self> {
        let stamps = &trace.stamps;
        let (first, last) = (stamps.first()?, stamps.last()?);
        let written_ms = last.sent - first.sent;
        let enough = stamps.len() >= MIN_STAMPS && stamps.len() as f64 >= deltas * MIN_COVERAGE;
        let clock_ran_forward = stamps.windows(2).all(|pair| pair[1].sent >= pair[0].sent - NOTICEABLE_MS);
        // A replay's stamps, or microseconds, span more than the request did. Seconds span far less than the arrivals.
        let fits_request = written_ms <= last.arrived + NOTICEABLE_MS;
        let fits_arrivals = last.arrived - first.arrived <= written_ms * 20.0 + NOTICEABLE_MS;
        // Whole seconds times a thousand would show every event as held for up to a second.
        let fine = stamps.iter().any(|stamp| !((stamp.sent - first.sent) as u32).is_multiple_of(1000))
            || written_ms < 1000.0;
        if !(enough && clock_ran_forward && fits_request && fits_arrivals && fine) {
            return None;
        }
        let offset = stamps.iter().map(|stamp| stamp.arrived - stamp.sent).fold(f64::INFINITY, f64::min);
        let holds = stamps.iter().map(|stamp| {
            let (arrived, due) = (stamp.arrived, stamp.sent + offset);
            Hold { arrived, due, ms: (arrived - due - busy.leading_to(due, arrived)).max(0.0) }
        });
        Some(Self { holds: holds.collect(), written_ms, offset })
    }

    /// The longest hold among the events that arrived by a moment.
    pub fn longest_until(&self, moment: f64) -> f64 {
        self.holds.iter().filter(|hold| hold.arrived <= moment).map(|hold| hold.ms).fold(0.0, f64::max)
    }

    pub fn longest(&self) -> f64 {
        self.longest_until(f64::INFINITY)
    }
}
