//! The overview for a terminal or a pull request: one short picture of the wait, and what to change.

use super::document::{Block, Document};
use super::facts;
use crate::report::html::{Overview, Wait, duration, place_of};

const BAR_COLUMNS: f64 = 40.0;

impl Document {
    pub fn of_overview(overview: &Overview, title: &str) -> Self {
        let mut blocks = vec![Block::Heading(title.to_owned()), Block::Prose(overview.assessment().sentence)];
        blocks.extend(overview.typical().map(|(_, wait)| waterfall(&wait)));
        let figures = overview.figures.iter().map(|it| (it.name, format!("{} ({})", it.value, it.note)));
        blocks.push(Block::Facts(figures.collect()));
        blocks.extend(overview.costs.iter().map(|cost| {
            Block::Facts(vec![
                ("Finding", format!("{}, in the {}: {}", cost.kind, place_of(cost), overview.extent(cost))),
                ("Evidence", cost.evidence.clone()),
                ("Fix", cost.advice.clone()),
            ])
        }));
        blocks.extend(overview.groups.iter().map(|group| facts::budgets(&group.budgets)));
        Self(blocks)
    }
}

/// Each stage's bar begins where the last one's ended.
fn waterfall(wait: &Wait) -> Block {
    let total = wait.total_ms.unwrap_or(0.0);
    let column = |ms: f64| (ms / total.max(1.0) * BAR_COLUMNS).round() as usize;
    let mut rows = vec![vec![wait.title().to_owned(), duration(total), "the median answer".to_owned()]];
    let mut elapsed = 0.0;
    for part in &wait.parts {
        let (from, to) = (column(elapsed), column(elapsed + part.ms));
        let bar = [
            "░".repeat(from),
            "█".repeat(to.saturating_sub(from)),
            "░".repeat(column(total).saturating_sub(to)),
        ];
        rows.push(vec![part.stage.name().to_owned(), part.figure(), bar.concat()]);
        elapsed += part.ms;
    }
    Block::Table { rows, numbers: 1..2 }
}
