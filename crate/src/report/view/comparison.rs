//! Run B against run A.

use super::{Block, Cell, Detail, Document, Section, facts, turns};
use crate::report::text::{capitalized, count, counted, number};
use crate::report::{Check, CheckStatus, Comparison, Direction, Metric, Portrait, Side, Tone, Verdict};

const LEGEND: &str = "A and B are medians, in the unit that ends the metric's name, and the interval is that of their \
    ratio. A change is called better or worse only if chance cannot explain it among this many metrics.";

impl Document {
    /// `names` are those of the two runs, such as their files.
    pub fn of_comparison(comparison: &Comparison, names: [&str; 2], detail: Detail) -> Self {
        let mut sections = vec![facts::targets(&[], &comparison.budgets)];
        if comparison.a.requests > 0 && comparison.b.requests > 0 {
            let header = ["metric", "n", "A", "B", "B/A", "95% interval", "verdict", "change"];
            let rows = detail.metrics(&comparison.budgets).filter_map(|metric| row(comparison, metric));
            sections.extend([
                checks(comparison, ["A", "B"]),
                Section::new(
                    "Each metric",
                    [Block::table("metrics", header, 1..6, rows), Block::Note(LEGEND.to_owned())],
                ),
            ]);
        }
        let boundaries = format!("Timing boundaries: {}", comparison.a.conditions.boundaries);
        sections.extend([
            side(format!("A: {}", names[0]), &comparison.a),
            side(format!("B: {}", names[1]), &comparison.b),
            Section::new("", [Block::Note(boundaries)]),
        ]);
        Self {
            title: format!("{} (B) against {} (A)", names[1], names[0]),
            selection: None,
            verdict: Verdict::of_comparison(comparison, names),
            figures: Vec::new(),
            sections,
        }
    }

    /// Adds the two runs' typical turns and their pictures to a comparison's page.
    pub fn with_portraits(mut self, portraits: [&Portrait; 2]) -> Self {
        self.sections.splice(2..2, turns::side_by_side(portraits, ["A", "B"]));
        self
    }
}

/// What the default gate judges.
pub(super) fn table_of_checks(comparison: &Comparison, [a, b]: [&str; 2]) -> Block {
    let row = |check: &Check| {
        let (tone, word) = match check.status {
            CheckStatus::Held if check.is_better() => (Tone::Good, "better"),
            CheckStatus::Held => (Tone::Plain, "no worse"),
            CheckStatus::Worse => (Tone::Bad, "worse"),
            CheckStatus::Unclear => (Tone::Warn, "cannot tell"),
        };
        let name = capitalized(check.name.trim_start_matches("the "));
        let texts =
            [name, check.spell(check.a), check.spell(check.b), check.interval_in_words().unwrap_or_default()];
        texts.map(Cell::Text).into_iter().chain([Cell::Badge(tone, word)])
    };
    let header = ["Median", a, b, "Change (95%)", "Verdict"];
    Block::table("checks", header, 1..4, comparison.checks.iter().map(row))
}

/// That table, and what else differs between the runs.
pub(super) fn checks(comparison: &Comparison, [a, b]: [&str; 2]) -> Section {
    let runs = format!(
        "These are {} against {}.{}",
        counted(comparison.b.turns, "turn"),
        count(comparison.a.turns as f64),
        if comparison.checks.iter().any(|check| check.paired) {
            " Answers to the same prompt were paired."
        } else {
            ""
        }
    );
    let likeness = match comparison.caveats.as_slice() {
        [] if comparison.a.conditions.workload.prompts == 0 => {
            "No caveats, but the logs do not tell whether the prompts were the same.".to_owned()
        }
        [] => "No caveats: prompts, lengths, token source, concurrency, cache state and reasoning are alike."
            .to_owned(),
        _ if a == "A" => {
            "The runs are unlike, so a difference may have another cause than the change:".to_owned()
        }
        _ => {
            "The baseline (A) and this run (B) are unlike, so a difference may have another cause:".to_owned()
        }
    };
    let blocks = [
        table_of_checks(comparison, [a, b]),
        Block::Note(format!("{runs} {likeness}")),
        Block::bullets(comparison.caveats.clone()),
    ];
    Section::new(format!("{b} against {}", if a == "A" { a } else { "the baseline" }), blocks)
}

fn side(title: String, side: &Side) -> Section {
    let workload = &side.conditions.workload;
    let mut lines = vec![
        facts::requests(side.requests, side.failures, side.aborted, side.warmup),
        facts::turns(side.turns, side.failed_turns, side.requests),
        ("Measured", facts::measured_share(side.measured)),
    ];
    lines.extend(facts::tallies([("Endpoints", &workload.endpoints), ("Models", &workload.models)]));
    lines.extend(facts::conditions(&side.conditions));
    let mut blocks = vec![Block::facts(lines)];
    blocks.extend(facts::findings(&side.findings, side.requests));
    blocks.push(Block::bullets(side.notes.clone()));
    Section::new(title, blocks)
}

fn row(comparison: &Comparison, metric: Metric) -> Option<Vec<String>> {
    let (name, dash) = (metric.name().to_owned(), || "-".to_owned());
    let Some(change) = comparison.metrics.get(&name) else {
        let medians = comparison.without_ratio.get(&name)?;
        let [a, b] = [medians.a, medians.b].map(|median| median.map_or_else(dash, number));
        let why = match (medians.a, medians.b) {
            (None, _) => "not measured in A",
            (_, None) => "not measured in B",
            _ => "up from 0",
        };
        return Some(vec![name, dash(), a, b, dash(), dash(), dash(), why.to_owned()]);
    };
    let verdict = match change.verdict {
        Direction::Better => "better",
        Direction::Worse => "worse",
        Direction::Different => "different",
        Direction::Unclear => "unclear",
    };
    Some(vec![
        name,
        format!("{}, {}", change.n_a, change.n_b),
        number(change.a),
        number(change.b),
        ratio(change.ratio),
        change.interval.map_or_else(dash, |(low, high)| format!("{} to {}", ratio(low), ratio(high))),
        verdict.to_owned(),
        change.in_words(metric.sense()),
    ])
}

/// With the digits that tell it from 1, since the verdict turns on that.
fn ratio(ratio: f64) -> String {
    if ratio != 1.0 && number(ratio) == "1" { format!("{ratio:.4}") } else { number(ratio) }
}
