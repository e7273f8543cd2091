//! Collects the browser's own evidence while a request is open.

use crate::trace::PageEvidence;

/// Runs until it is dropped.
pub struct Probe;

impl Probe {
    pub fn start() -> Self {
        Self
    }

    /// `zero` is the record's zero and `requested` the start of the request for `url`, both on the page's clock.
    pub fn evidence(&self, _url: &str, _zero: f64, _requested: f64) -> PageEvidence {
        PageEvidence::default()
    }
}
