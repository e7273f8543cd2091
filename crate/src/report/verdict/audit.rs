//! The verdict of an audit. Findings never fail it: only a target or a baseline does.

use super::causes::{clause, word};
use super::{Outcome, Tone, Verdict};
use crate::audit::{Ending, Examination, Finding};
use crate::report::text::{capitalized, counted};

/// What an audit's verdict is made from.
pub(crate) struct AuditEvidence<'a> {
    pub build: &'a Examination,
    pub baseline: Option<&'a Examination>,
    /// Why the audit ended early.
    pub failure: Option<&'a str>,
    /// What the targets and the baseline make of its records. None if it has neither.
    pub gate: Option<&'a Verdict>,
}

impl Verdict {
    pub(crate) fn of_audit(evidence: &AuditEvidence) -> Self {
        let AuditEvidence { build, baseline, failure, gate } = *evidence;
        let mut gaps = Vec::from_iter(failure.map(|cause| format!("{}.", cause.trim_end_matches('.'))));
        // A signal fails the check under way too, which needs no second sentence.
        let is_news = |cause: &&String| failure != Some(cause.as_str());
        for (examination, whose) in [(Some(build), ""), (baseline, " in the baseline")] {
            for check in examination.iter().flat_map(|it| &it.checks) {
                if let Some(cause) = check.failure().filter(is_news) {
                    gaps.push(format!("The check with {} failed{whose}: {cause}", check.title));
                }
            }
        }
        let mut failures = baseline.map(|baseline| build.regressions_from(baseline)).unwrap_or_default();
        failures.extend(gate.iter().flat_map(|gate| gate.reasons.clone()));

        let found = findings(build, gaps.is_empty());
        let verdict = |outcome, tone, word, lead: Vec<String>, reasons| Self {
            outcome,
            tone,
            word,
            statements: [lead, found.clone()].concat(),
            reasons,
            runs_needed: None,
        };
        if !gaps.is_empty() {
            return verdict(Outcome::Incomplete, Tone::Bad, "incomplete", gaps.clone(), gaps);
        }
        if !failures.is_empty() {
            return verdict(Outcome::Failed, Tone::Bad, "failed", failures.clone(), failures);
        }
        let (tone, description) = match build.findings.first() {
            Some(first) if first.is_freeze() => (Tone::Bad, "freezes"),
            Some(first) => (Tone::Warn, word(&first.place)),
            None if untried(build).is_empty() => (Tone::Good, "smooth"),
            None => (Tone::Plain, "no finding"),
        };
        let held = match (gate, baseline) {
            (None, _) => return verdict(Outcome::Passed, tone, description, Vec::new(), Vec::new()),
            (Some(_), Some(_)) => "No check is clearly worse than in the baseline.",
            (Some(gate), None) => gate.sentence(),
        };
        verdict(Outcome::Passed, tone, "passed", vec![held.to_owned()], Vec::new())
    }
}

/// A finding as a clause.
pub(in crate::report) fn fault(finding: &Finding) -> &'static str {
    if finding.is_freeze() { "the page froze" } else { clause(&finding.kind, &finding.place) }
}

fn findings(build: &Examination, is_whole: bool) -> Vec<String> {
    let mut statements = Vec::new();
    match build.findings.split_first() {
        Some((first, others)) => {
            statements.push(format!("Fix this first: {}.", fault(first)));
            if !others.is_empty() {
                statements.push(format!("Then: {}.", Vec::from_iter(others.iter().map(fault)).join("; ")));
            }
        }
        None if is_whole => {
            let checks = counted(build.checks.len() - untried(build).len(), "check");
            statements.push(capitalized(&format!("{checks} found no fault.")));
        }
        None => {}
    }
    statements.extend(untried(build));
    statements
}

fn untried(build: &Examination) -> Vec<String> {
    let untried = build.checks.iter().filter_map(|check| match &check.ending {
        Some(Ending::Skipped(cause)) => Some(format!("The check with {} was left out. {cause}", check.title)),
        _ => None,
    });
    untried.collect()
}
