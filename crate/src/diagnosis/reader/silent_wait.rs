//! After the first text, nothing new showed for a long time.

use super::Evidence;
use crate::diagnosis::{measured, whole};
use crate::record::{Finding, GaugeRecord, Place};

const MIN_SILENCE_MS: f64 = 2000.0;

pub fn find(record: &GaugeRecord, evidence: &Evidence) -> Option<Finding> {
    let silence = Some(evidence.turn.silence_ms).filter(|&silence| silence >= MIN_SILENCE_MS)?;
    // A buffer, a blocked page or a retry silences the screen too, and then that is the thing to fix.
    let explains_it = |finding: &Finding| {
        let is_elsewhere =
            finding.place != Place::Source && finding.kind != "slow-submit" || finding.kind == "retried";
        is_elsewhere && finding.cost_ms.is_some_and(|cost| cost >= silence / 2.0)
    };
    let seen = format!("After the first text, nothing new showed for {} ms.", whole(silence));
    let advice = "Show what is going on while a tool runs or the model is called again: the tool's name, its progress \
                  or its first results. Run tools that do not depend on each other at the same time.";
    (!record.findings.iter().any(explains_it))
        .then(|| measured("silent-wait", Place::Source, Some(silence), seen, advice))
}
