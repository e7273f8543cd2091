//! What targets and a baseline make of a run.

use super::{Description, Outcome, Tone, Verdict};
use crate::report::text::{capitalized, count, counted, duration, out_of};
use crate::report::{Budget, Check, CheckStatus, Comparison, Direction, Group, Sense};

/// The rest of the misses are in the list of targets.
const MOST_STATED: usize = 3;

#[derive(Default)]
pub(super) struct Gate {
    pub failures: Vec<String>,
    /// What the runs cannot tell, each with the number of runs that could.
    doubts: Vec<(String, usize)>,
    /// How it compares with the baseline, if that is no failure.
    change: Option<String>,
    /// Where to look for what made it worse.
    advice: Option<&'static str>,
    targets: usize,
}

impl Gate {
    pub fn of_groups(groups: &[Group], has_targets: bool) -> Self {
        let mut gate = Self::default();
        for group in groups {
            let place = if groups.len() > 1 { format!(", for {}", group.title()) } else { String::new() };
            let failed = match group.failed_turns {
                0 => String::new(),
                failed => format!(" ({} failed)", out_of(failed, group.turns, "turn")),
            };
            let missed = group.budgets.iter().filter(|budget| !budget.met);
            gate.failures.extend(missed.map(|budget| format!("{budget}{place}{failed}.")));
            gate.targets += group.budgets.len();
        }
        if has_targets && gate.targets == 0 {
            gate.failures.push("No request is left to hold to the targets.".to_owned());
        }
        gate
    }

    pub fn add_ratios(&mut self, budgets: &[Budget]) {
        self.targets += budgets.len();
        self.failures.extend(budgets.iter().filter(|budget| !budget.met).map(|budget| format!("{budget}.")));
        let unclear = budgets.iter().filter(|budget| budget.met);
        self.doubts.extend(unclear.filter_map(|budget| Some((format!("{budget}."), budget.runs_needed?))));
    }

    /// A ratio target takes the place of the default checks.
    pub fn add_baseline(&mut self, comparison: &Comparison) {
        if !comparison.budgets.is_empty() {
            return self.add_ratios(&comparison.budgets);
        }
        let Some(wait) = comparison.checks.iter().find(|check| check.is_wait()) else {
            self.failures
                .push("The baseline cannot be compared: one of the runs has no screen times.".to_owned());
            return;
        };
        let worse = with_status(comparison, CheckStatus::Worse);
        self.failures
            .extend(worse.map(|check| format!("Worse than the baseline: {}.", with_interval(check))));
        self.advice = advice(comparison);
        self.doubts.extend(with_status(comparison, CheckStatus::Unclear).filter_map(doubt));
        let lead = if self.doubts.is_empty() {
            "No worse than the baseline"
        } else {
            "Not shown to be worse than the baseline"
        };
        if with_status(comparison, CheckStatus::Worse).next().is_none() {
            self.change = Some(format!("{lead}: {}.", wait.in_words()));
        }
    }

    pub fn decide(self, Description { tone, word, statements }: Description) -> Verdict {
        if !self.failures.is_empty() {
            let mut stated = Vec::from_iter(self.failures.iter().take(MOST_STATED).cloned());
            let more = self.failures.len() - stated.len();
            stated.extend((more > 0).then(|| format!("There are {} more.", count(more as f64))));
            stated.extend(self.advice.map(String::from));
            // That nothing else is wrong would read as a denial of the failure.
            let statements = if tone == Tone::Good { stated } else { [stated, statements].concat() };
            let (outcome, tone) = (Outcome::Failed, Tone::Bad);
            return Verdict {
                outcome,
                tone,
                word: "failed",
                statements,
                reasons: self.failures,
                runs_needed: None,
            };
        }
        let is_gate = self.targets > 0 || self.change.is_some();
        let runs_needed = self.doubts.iter().map(|(_, runs)| *runs).max();
        let met = match self.targets {
            0 => None,
            _ if runs_needed.is_some() => Some("No target is clearly missed.".to_owned()),
            1 => Some("The target is met.".to_owned()),
            targets => Some(format!("All {} are met.", counted(targets, "target"))),
        };
        let doubts = self.doubts.into_iter().map(|(doubt, _)| doubt);
        Verdict {
            outcome: Outcome::Passed,
            tone: if runs_needed.is_some() { tone.max(Tone::Warn) } else { tone },
            word: if is_gate { "passed" } else { word },
            statements: self.change.into_iter().chain(met).chain(doubts).chain(statements).collect(),
            reasons: Vec::new(),
            runs_needed,
        }
    }
}

fn with_status(comparison: &Comparison, status: CheckStatus) -> impl Iterator<Item = &Check> {
    comparison.checks.iter().filter(move |check| check.status == status)
}

/// A part of the wait that got worse says more than the whole does.
fn advice(comparison: &Comparison) -> Option<&'static str> {
    with_status(comparison, CheckStatus::Worse).min_by_key(|check| check.is_wait()).map(Check::advice)
}

fn with_interval(check: &Check) -> String {
    let interval =
        check.interval_in_words().map(|interval| format!(" (the change is most likely {interval})"));
    check.in_words() + &interval.unwrap_or_default()
}

fn doubt(check: &Check) -> Option<(String, usize)> {
    let (runs, limit) = (check.runs_needed?, check.spell(check.limit));
    let runs_in_words = count(runs as f64);
    let doubt = format!(
        "These runs cannot tell whether {} is over {limit}, up from {}. About {runs_in_words} runs of each build could.",
        check.name,
        check.spell(check.a)
    );
    Some((doubt, runs))
}

/// How run B differs from run A.
pub(super) fn change(comparison: &Comparison) -> Description {
    let described = |tone, word, statements| Description { tone, word, statements };
    let worse = Vec::from_iter(with_status(comparison, CheckStatus::Worse).filter(|check| !check.is_wait()));
    let mut statements =
        Vec::from_iter(worse.iter().map(|check| format!("B is worse: {}.", with_interval(check))));
    let wait = comparison.headline.as_ref().map(|name| (name, &comparison.metrics[name]));
    let direction = wait.map(|(_, change)| change.verdict);
    if let Some((name, change)) = wait {
        let span = match name.as_str() {
            "perceived_ms" => "Enter to the first text",
            "first_visible_ms" => "the request to the first text",
            _ => "the request to the first text on the network",
        };
        let [a, b] = [change.a, change.b].map(duration);
        let moved = format!("the median wait from {span} went from {a} to {b}");
        match change.verdict {
            Direction::Worse => {
                statements.insert(0, format!("B is worse: {moved}, {}.", change.in_words(Sense::Wait)))
            }
            _ if !worse.is_empty() => statements.push(format!("{}.", capitalized(&moved))),
            Direction::Better => {
                statements.push(format!("B is better: {moved}, {}.", change.in_words(Sense::Wait)))
            }
            _ => statements.push(format!("No clear change: {moved}.")),
        }
    }
    if statements.is_empty() {
        statements
            .push("The wait cannot be compared: one of the runs has no time for the first text.".to_owned());
    }
    if !worse.is_empty() || direction == Some(Direction::Worse) {
        statements.extend(advice(comparison).map(String::from));
        return described(Tone::Bad, "worse", statements);
    }
    let doubts = Vec::from_iter(with_status(comparison, CheckStatus::Unclear).filter_map(doubt));
    let is_sure = doubts.is_empty() && comparison.caveats.is_empty();
    // A ratio target has said what the runs cannot tell.
    if comparison.budgets.iter().all(|budget| budget.runs_needed.is_none()) {
        statements.extend(doubts.into_iter().map(|(doubt, _)| doubt));
    }
    match direction {
        Some(Direction::Better) => {
            described(if is_sure { Tone::Good } else { Tone::Plain }, "better", statements)
        }
        _ => described(Tone::Plain, "no clear change", statements),
    }
}
