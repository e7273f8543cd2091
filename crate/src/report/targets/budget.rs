//! How a group did against one target, as data and in words.

use super::Subject;
use crate::report::text::{count, number, out_of, percent};
use serde::Serialize;
use std::fmt;

/// How a group did against one target.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Budget {
    pub target: String,
    pub limit: f64,
    /// Whether the limit is a minimum.
    pub at_least: bool,
    /// Null if it was not measured, which misses.
    pub value: Option<f64>,
    pub met: bool,
    /// A percentile with fewer than five samples beyond it.
    pub unstable: bool,
    /// Set if too few requests had the figure, which misses whatever its value.
    pub shortfall: Option<Shortfall>,
    /// For a ratio: the medians of runs A and B.
    pub medians: Option<(f64, f64)>,
    /// For a ratio that the runs cannot settle, and which counts as met: about how many runs of each could.
    pub runs_needed: Option<usize>,
    /// For `within_targets`: each of the limits that a turn must meet.
    pub turn_limits: Vec<TurnLimit>,
}

/// How few requests a figure rests on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Shortfall {
    pub measured: usize,
    pub requests: usize,
    /// The share that must be measured.
    pub required: f64,
    /// Whether the requests are those of run A, which a ratio rests on too.
    pub in_baseline: bool,
}

/// A limit that each turn must meet, such as `perceived_ms=1500`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TurnLimit {
    pub target: String,
    pub limit: f64,
    pub at_least: bool,
    pub worst: Option<f64>,
    /// The turns that missed it, the `unmeasured` included.
    pub missed: usize,
    /// The turns that did not complete, or lack the figure.
    pub unmeasured: usize,
    pub turns: usize,
}

/// A value of the target with this name, with its unit.
fn spell(target: &str, value: f64) -> String {
    match Subject::named(target) {
        Some(Subject::EachTurn(metric) | Subject::Percentile(metric, _)) => metric.spell(value),
        Some(Subject::Total("failure_rate" | "within_targets")) => percent(value),
        Some(Subject::Total("aggregate_tps")) => format!("{} tokens/s", number(value)),
        Some(Subject::Total("goodput_rps")) => format!("{} a second", number(value)),
        _ => number(value),
    }
}

/// Rounded, a near miss would read as the limit itself.
fn spell_beside(target: &str, value: f64, limit: f64) -> String {
    let spelled = spell(target, value);
    if value != limit && spelled == spell(target, limit) { format!("{spelled} ({value})") } else { spelled }
}

fn bound(target: &str, at_least: bool, limit: f64) -> String {
    format!("at {} {}", if at_least { "least" } else { "most" }, spell(target, limit))
}

impl fmt::Display for TurnLimit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { target, limit, .. } = self;
        let turns = out_of(self.turns - self.missed, self.turns, "turn");
        write!(formatter, "{target} must be {}, and was in {turns}", bound(target, self.at_least, *limit))?;
        let worst = self.worst.map(|worst| format!("the worst was {}", spell_beside(target, worst, *limit)));
        let unmeasured = (self.unmeasured > 0)
            .then(|| format!("{} did not complete or lack it", count(self.unmeasured as f64)));
        match Vec::from_iter(worst.into_iter().chain(unmeasured)).join("; ") {
            facts if facts.is_empty() => Ok(()),
            facts => write!(formatter, " ({facts})"),
        }
    }
}

impl fmt::Display for Budget {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { target, limit, .. } = self;
        let status = match (self.met, self.runs_needed) {
            (false, _) => "MISSED",
            (true, Some(_)) => "unclear",
            (true, None) => "met",
        };
        write!(formatter, "Target {status}: ")?;
        let limits = Vec::from_iter(self.turn_limits.iter().map(ToString::to_string)).join("; ");
        if !limits.is_empty() && *limit == 1.0 {
            return formatter.write_str(&limits);
        }
        match self.value {
            Some(value) => write!(formatter, "{target} is {}", spell_beside(target, value, *limit))?,
            None if self.medians.is_some() => write!(formatter, "{target} has no bound")?,
            None => write!(formatter, "{target} was not measured")?,
        }
        if let (Some((a, b)), Some(Subject::Ratio(metric))) = (self.medians, Subject::named(target)) {
            write!(formatter, " (from {} to {})", metric.spell(a), metric.spell(b))?;
        }
        let unstable = if self.unstable { " (unstable)" } else { "" };
        write!(formatter, "{unstable}, and must be {}", bound(target, self.at_least, *limit))?;
        if !limits.is_empty() {
            write!(formatter, ": {limits}")?;
        }
        if let Some(Shortfall { measured, requests, required, in_baseline }) = self.shortfall {
            let (measured, run) =
                (out_of(measured, requests, "request"), if in_baseline { " of A" } else { "" });
            write!(formatter, "; only {measured}{run} were measured, and {} must be", percent(required))?;
        } else if let Some(runs) = self.runs_needed {
            write!(
                formatter,
                "; these runs cannot tell it from chance, and about {} of each could",
                count(runs as f64)
            )?;
        }
        Ok(())
    }
}
