//! The one verdict. It is made here, from all the records, the gate and the way that the run ended. The terminal,
//! Markdown, HTML, JSON, the overlay and the site only print it.

mod answer;
mod audit;
pub(super) mod causes;
mod conclusion;
mod gate;
mod readers;
mod tone;

pub use answer::Assessment;
pub(crate) use audit::AuditEvidence;
pub(super) use audit::fault;
pub(super) use causes::general_advice;
pub(super) use conclusion::Conclusion;
pub use tone::Tone;

use super::overview::{Ending, Periods, Portrait};
use super::text::{count, counted, duration, out_of};
use super::{Comparison, Group};
use gate::Gate;
use serde::Serialize;

/// A wait this long is slow even if no finding explains it, as in a log from before `slow-start`.
const SLOW_MS: f64 = 3000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// Everything was measured, and no target or baseline says otherwise.
    Passed,
    /// A target was missed, or the run is worse than its baseline.
    Failed,
    /// The app could not be measured to the end.
    Incomplete,
}

impl Outcome {
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Passed => 0,
            Self::Failed => 1,
            Self::Incomplete => 2,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    pub outcome: Outcome,
    /// Good only if it passed, the wait was measured, and nothing was wrong.
    pub tone: Tone,
    /// The outcome. Where there was no gate to pass, it describes the answers instead, as `buffered` does.
    pub word: &'static str,
    /// Whole sentences, the one that matters most first. There is at least one.
    pub statements: Vec<String>,
    /// Why it did not pass.
    pub reasons: Vec<String>,
    /// If the runs cannot tell whether the build got worse: about how many of each build could.
    pub runs_needed: Option<usize>,
}

/// What a verdict is made from.
pub(super) struct Evidence<'a> {
    pub portrait: &'a Portrait,
    pub periods: Option<&'a Periods>,
    pub groups: &'a [Group],
    /// Whether there are targets for `groups`.
    pub has_targets: bool,
    pub min_measured: f64,
    pub baseline: Option<&'a Comparison>,
    /// None for a log that was read from a file.
    pub ending: Option<&'a Ending>,
}

impl Verdict {
    pub(super) fn of(evidence: &Evidence) -> Self {
        let gaps = evidence.ending.map(|ending| gaps(ending, evidence)).unwrap_or_default();
        let mut gate = Gate::of_groups(evidence.groups, evidence.has_targets);
        if let Some(comparison) = evidence.baseline {
            gate.add_baseline(comparison);
        }
        let readers = readers::experience(evidence.portrait, evidence.periods);
        if !gaps.is_empty() {
            // A gate that held on a part of the runs says nothing.
            let reasons = [gaps, gate.failures].concat();
            // The cause alone is the headline, and its advice follows. The gaps have said how the answers ended.
            let (cause, advice) =
                reasons[0].split_at(reasons[0].find(". ").map_or(reasons[0].len(), |at| at + 1));
            let opening =
                [cause, advice.trim_start()].into_iter().filter(|it| !it.is_empty()).map(String::from);
            let statements =
                opening.chain(reasons[1..].iter().cloned()).chain(readers::wait(evidence.portrait)).collect();
            return Self::incomplete(statements, reasons);
        }
        gate.decide(readers)
    }

    /// Of run B against run A. Only targets can fail it.
    pub fn of_comparison(comparison: &Comparison, names: [&str; 2]) -> Self {
        let mut sides = [&comparison.a, &comparison.b].into_iter().zip(names);
        if let Some((_, name)) = sides.find(|(side, _)| side.requests == 0) {
            let reasons = vec![format!("There is nothing to compare: \"{name}\" has no requests.")];
            return Self::incomplete(reasons.clone(), reasons);
        }
        let mut gate = Gate::default();
        gate.add_ratios(&comparison.budgets);
        gate.decide(gate::change(comparison))
    }

    fn incomplete(statements: Vec<String>, reasons: Vec<String>) -> Self {
        let (outcome, tone) = (Outcome::Incomplete, Tone::Bad);
        Self { outcome, tone, word: "incomplete", statements, reasons, runs_needed: None }
    }

    pub fn sentence(&self) -> &str {
        &self.statements[0]
    }
}

/// What the figures say, before any gate.
struct Description {
    tone: Tone,
    word: &'static str,
    statements: Vec<String>,
}

/// The ways in which a probe did not measure what it set out to.
fn gaps(ending: &Ending, evidence: &Evidence) -> Vec<String> {
    let readers = &evidence.portrait.readers;
    let mut gaps =
        Vec::from_iter(ending.failure.as_deref().map(|cause| format!("{}.", cause.trim_end_matches('.'))));
    let Some(runs) = ending.runs else {
        let advice =
            "No answer was measured. If the app shows its answers whole, name its text box with --input.";
        gaps.extend((readers.turns == 0 && gaps.is_empty()).then(|| advice.to_owned()));
        return gaps;
    };
    let tolerates_failures = evidence
        .groups
        .iter()
        .flat_map(|group| &group.budgets)
        .any(|it| it.target == "failure_rate" && it.met);
    let unanswered = readers.turns - readers.answered;
    let tolerated = if tolerates_failures { readers.failed } else { 0 };
    if ending.interrupted {
        let cut_off = evidence.portrait.failures.iter().find(|it| it.cause == causes::Failure::Interrupted);
        let finished = readers.turns.saturating_sub(cut_off.map_or(0, |it| it.turns));
        gaps.push(format!("The probe was stopped after {}.", out_of(finished, runs, "run")));
    } else if readers.turns < runs || unanswered > tolerated {
        let cause = evidence
            .portrait
            .failures
            .first()
            .map(|it| format!("; {} failed with {}", it.turns, it.cause.name()));
        let whole = out_of(readers.answered, runs.max(readers.turns), "run");
        gaps.push(format!("{whole} gave a whole answer{}.", cause.unwrap_or_default()));
    }
    let (timed, answered) = (readers.timed_from_action, readers.answered);
    if gaps.is_empty() && (timed == 0 || (timed as f64) < answered as f64 * evidence.min_measured) {
        gaps.push(match timed {
            0 => format!("The wait from Enter was not measured in any of {}.", counted(runs, "run")),
            _ => format!(
                "The wait from Enter was measured in only {} of {}.",
                count(timed as f64),
                counted(runs, "run")
            ),
        });
    }
    gaps
}

/// Such as "the answer proper only after 9.00 s, with a silence of 8.00 s".
fn preamble(answer_ms: f64, silence_ms: Option<f64>) -> String {
    let silence = silence_ms.map(|ms| format!(", with a silence of {}", duration(ms))).unwrap_or_default();
    format!("the answer proper only after {}{silence}", duration(answer_ms))
}
