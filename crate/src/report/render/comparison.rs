use super::document::{Block, Document};
use super::text::number;
use super::{Detail, facts};
use crate::report::{Comparison, Metric, Side, Verdict};

const LEGEND: &str = "A and B are medians, and the interval is that of their ratio. Where it includes 1, the change \
    is unclear. Among this many metrics, a small change can be chance.";

impl Document {
    /// `names` are those of the two runs, such as their files.
    pub fn of_comparison(comparison: &Comparison, names: [&str; 2], detail: Detail) -> Self {
        let mut blocks = Vec::new();
        blocks.extend(side(format!("A: {}", names[0]), &comparison.a));
        blocks.extend(side(format!("B: {}", names[1]), &comparison.b));
        blocks.push(Block::Heading("B against A".to_owned()));
        let mut sides = [&comparison.a, &comparison.b].into_iter().zip(names);
        if let Some((_, name)) = sides.find(|(side, _)| side.requests == 0) {
            blocks.push(Block::Prose(format!("There is nothing to compare: \"{name}\" has no requests.")));
            blocks.push(facts::budgets(&comparison.budgets));
            return Self(blocks);
        }
        blocks.extend(headline(comparison).map(Block::Prose));
        let unknown_prompts = comparison.a.conditions.workload.prompts == 0;
        let likeness = match comparison.caveats.as_slice() {
            [] if unknown_prompts => {
                "No caveats, but the logs do not tell whether the prompts were the same."
            }
            [] => {
                "No caveats: prompts, lengths, token source, concurrency, cache state and reasoning are alike."
            }
            _ => "The runs are unlike, so a difference may have another cause than the change:",
        };
        blocks.extend([Block::Prose(likeness.to_owned()), Block::Bullets(comparison.caveats.clone())]);
        let header = ["metric", "n", "A", "B", "B/A", "95% interval", "verdict", "change"];
        let mut rows = vec![header.map(String::from).into()];
        rows.extend(detail.metrics(&comparison.budgets).filter_map(|metric| row(comparison, metric)));
        blocks.extend((rows.len() > 1).then_some(Block::Table { rows, numbers: 1..6 }));
        blocks.extend([
            facts::budgets(&comparison.budgets),
            Block::Prose(LEGEND.to_owned()),
            Block::Prose(format!("Timing boundaries: {}", comparison.a.conditions.boundaries)),
        ]);
        Self(blocks)
    }
}

fn headline(comparison: &Comparison) -> Option<String> {
    let name = comparison.headline.as_deref()?;
    let change = &comparison.metrics[name];
    let verdict = match change.verdict {
        Verdict::Better => "B is better",
        Verdict::Worse => "B is worse",
        Verdict::Different | Verdict::Unclear => "No clear change",
    };
    let span = match name {
        "perceived_ms" => "from the user's action to the first text on screen",
        "first_visible_ms" => "from the request to the first text on screen",
        _ => "from the request to the first answer text on the network",
    };
    let (a, b) = (number(change.a), number(change.b));
    Some(format!("{verdict}: {name} went from {a} to {b} ms. That is the median wait {span}."))
}

fn side(title: String, side: &Side) -> Vec<Block> {
    let workload = &side.conditions.workload;
    let mut lines = vec![facts::requests(side.requests, side.failures, side.aborted, side.warmup)];
    lines.extend(facts::measured(side.measured));
    lines.extend(facts::tallies([("Endpoints", &workload.endpoints), ("Models", &workload.models)]));
    lines.extend(facts::conditions(&side.conditions));
    let mut blocks = vec![Block::Heading(title), Block::Facts(lines)];
    blocks.extend(facts::findings(&side.findings, side.requests));
    blocks.push(Block::Bullets(side.notes.clone()));
    blocks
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
        Verdict::Better => "better",
        Verdict::Worse => "worse",
        Verdict::Different => "different",
        Verdict::Unclear => "unclear",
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
