//! Who made the reader wait: a pure function of the trace.

use crate::record::{Delivery, Finding};
use crate::trace::Trace;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diagnosis {
    pub delivery: Delivery,
    /// Costliest first.
    pub findings: Vec<Finding>,
}

pub fn diagnose(_trace: &Trace) -> Diagnosis {
    Diagnosis::default()
}
