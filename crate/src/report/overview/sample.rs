//! The few whole turns that a report draws, out of a log of any size.

use crate::record::GaugeRecord;
use crate::report::record_from_json;
use crate::report::request::{Fingerprint, Request};
use std::collections::BTreeMap;

/// Enough that one of them is close to the median.
const MOST_TURNS: usize = 200;
/// An agent may take many steps, but a turn with more than these is not drawn.
const MOST_STEPS: usize = 100;

/// A turn, and a record's id.
pub(in crate::report) type SamplePlace = (Fingerprint, Option<Fingerprint>);

#[derive(Default)]
pub(in crate::report) struct Sample {
    /// The turns whose ids hash lowest: a fair sample, and the same in whatever order the log is read.
    lowest: BTreeMap<Fingerprint, BTreeMap<Option<Fingerprint>, String>>,
}

/// A turn's records in order, and the request that stands for it.
pub(in crate::report) struct SampledTurn<'a> {
    pub last: &'a Request,
    pub records: Vec<GaugeRecord>,
}

impl Sample {
    /// Gives the record's place, if it was taken.
    pub fn offer(&mut self, request: &Request, json: &str) -> Option<SamplePlace> {
        let turn = request.turn_key()?;
        if self.lowest.len() >= MOST_TURNS && !self.lowest.contains_key(&turn) {
            self.lowest.last_entry().filter(|last| turn < *last.key())?.remove();
        }
        let steps = self.lowest.entry(turn).or_default();
        (steps.len() <= MOST_STEPS && !steps.contains_key(&request.id)).then(|| {
            steps.insert(request.id, json.to_owned());
            (turn, request.id)
        })
    }

    /// Puts a whole record in the place of one that was offered without its timeline.
    pub fn replace(&mut self, (turn, id): SamplePlace, json: &str) {
        self.lowest.entry(turn).or_default().insert(id, json.to_owned());
    }

    /// Of the turns that these requests end, in their order.
    pub(super) fn among<'a>(&self, turns: &[&'a Request]) -> Vec<SampledTurn<'a>> {
        let sampled = |&last: &&'a Request| {
            let steps = self.lowest.get(&last.turn_key()?).filter(|steps| steps.len() <= MOST_STEPS)?;
            let mut records: Vec<_> = steps.values().filter_map(|json| record_from_json(json).ok()).collect();
            records.sort_by_key(|record| record.turn.as_ref().map(|turn| turn.step));
            (!records.is_empty()).then_some(SampledTurn { last, records })
        };
        // Records that share an id have one sample between them, which is only the first one's.
        let mut seen = std::collections::BTreeSet::new();
        let is_first = |last: &&&Request| {
            last.turn_key().is_some_and(|key| self.lowest.contains_key(&key) && seen.insert(key))
        };
        turns.iter().filter(is_first).filter_map(sampled).collect()
    }
}
