//! Whether a build does worse than its baseline in any check.
//!
//! A check runs once on each build, so a figure counts as worse only by a margin that chance does not give.

use super::check::Check;

const MARGIN: f64 = 1.5;

struct Figure {
    name: &'static str,
    unit: &'static str,
    of: fn(&Check) -> Option<f64>,
    /// Allowed on top of the margin.
    slack: f64,
}

const FIGURES: [Figure; 5] = [
    Figure { name: "the cost of a frame", unit: " ms", of: |check| check.frame_ms, slack: 5.0 },
    Figure { name: "the slowest input", unit: " ms", of: |check| check.input_latency_ms, slack: 150.0 },
    Figure {
        name: "the time from Stop to the last text",
        unit: " ms",
        of: |check| check.stop_ms,
        slack: 400.0,
    },
    Figure { name: "the number of scroll pulls", unit: "", of: |check| check.scroll_pulls, slack: 0.0 },
    Figure { name: "the time of raw Markdown", unit: " ms", of: |check| check.markup_ms, slack: 400.0 },
];

/// A sentence for each.
pub fn regressions(baseline: &[Check], build: &[Check]) -> Vec<String> {
    let mut sentences = Vec::new();
    for after in build {
        let Some(before) = baseline.iter().find(|check| check.name == after.name) else { continue };
        let title = &after.title;
        if after.has_frozen() && !before.has_frozen() {
            sentences.push(format!("With {title}, the page freezes, and the baseline does not."));
        }
        for Figure { name, unit, of, slack } in FIGURES.iter().filter(|_| !before.has_frozen()) {
            if let Some((from, to)) =
                of(before).zip(of(after)).filter(|(from, to)| *to > from * MARGIN + slack)
            {
                sentences.push(format!("With {title}, {name} rose from {from:.0}{unit} to {to:.0}{unit}."));
            }
        }
    }
    sentences
}
