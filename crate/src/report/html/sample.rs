//! The few whole records that a report draws, out of a log of any size.

use crate::record::GaugeRecord;
use crate::report::record_from_json;
use crate::report::request::{Fingerprint, Request};
use std::collections::BTreeMap;

/// Enough that one of them is close to the median.
const MOST_RECORDS: usize = 200;

#[derive(Default)]
pub(in crate::report) struct Sample {
    /// Those whose ids hash lowest: a fair sample, and the same in whatever order the log is read.
    lowest: BTreeMap<Fingerprint, String>,
}

impl Sample {
    pub fn offer(&mut self, request: &Request, json: &str) {
        let Some(id) = request.id else { return };
        if self.lowest.len() < MOST_RECORDS
            || self.lowest.last_key_value().is_some_and(|(last, _)| id < *last)
        {
            self.lowest.entry(id).or_insert_with(|| json.to_owned());
        }
        if self.lowest.len() > MOST_RECORDS {
            self.lowest.pop_last();
        }
    }

    /// Of these requests, in their order.
    pub(super) fn among(&self, requests: &[&Request]) -> Vec<GaugeRecord> {
        let kept = requests.iter().filter_map(|request| self.lowest.get(&request.id?));
        kept.filter_map(|json| record_from_json(json).ok()).collect()
    }
}
