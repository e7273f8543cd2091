//! One build's checks, and what they found.

use super::{Check, Finding, Observed, findings, gate};
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub struct Examination {
    /// In the order in which to fix them.
    pub findings: Vec<Finding>,
    pub checks: Vec<Check>,
}

impl Examination {
    pub fn of(observed: &[Observed]) -> Self {
        let checks: Vec<_> = observed.iter().map(Check::of).collect();
        Self { findings: findings::find(observed, &checks), checks }
    }

    /// The checks to run again under the profiler: the worst of each finding that code can explain, or else the costliest.
    pub fn worth_profiling(&self) -> Vec<&str> {
        let worst_of_findings =
            || self.findings.iter().filter(|it| it.wants_profile()).map(|it| &it.checks[0]);
        let is_worst = |check: &&Check| worst_of_findings().any(|name| *name == check.name);
        let mut chosen: Vec<_> = self.checks.iter().filter(is_worst).collect();
        if chosen.is_empty() {
            let costs = self.checks.iter().filter_map(|check| Some((check, check.frame_ms?)));
            chosen.extend(costs.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(check, _)| check));
        }
        chosen.into_iter().map(|check| check.name.as_str()).collect()
    }

    /// A sentence for each figure that is clearly worse than the baseline's.
    pub fn regressions_from(&self, baseline: &Self) -> Vec<String> {
        gate::regressions(&baseline.checks, &self.checks)
    }
}
