//! What the command prints.

use crate::Run;
use serde::Serialize;
use streamgauge::report::{self, Budget, Detail, Document, Group, printable};
use wasm_bindgen::prelude::*;

#[derive(Serialize)]
struct Printout {
    text: String,
    /// How many targets were checked.
    checked: usize,
    missed: Vec<String>,
}

#[wasm_bindgen(js_name = printReport)]
pub fn print_report(run: &Run, format: &str, all: bool) -> Result<String, JsError> {
    let groups = run.0.summarize()?;
    let text = match format {
        "csv" => report::summary_to_csv(&groups, detail(all)),
        _ => spelled(&groups, Document::of_summary(&groups, detail(all)), format)?,
    };
    with_budgets(text, &groups)
}

pub fn with_budgets(text: String, groups: &[Group]) -> Result<String, JsError> {
    let budgets = groups.iter().flat_map(|group| {
        let place = format!("{} ({} of {} failed)", group.title(), group.failures, group.requests);
        group.budgets.iter().map(move |budget| (budget, place.clone()))
    });
    printout(text, budgets.collect())
}

#[wasm_bindgen(js_name = printComparison)]
pub fn print_comparison(
    a: &Run,
    b: &Run,
    name_a: &str,
    name_b: &str,
    format: &str,
    all: bool,
) -> Result<String, JsError> {
    let comparison = a.0.compare(&b.0)?;
    let text =
        spelled(&comparison, Document::of_comparison(&comparison, [name_a, name_b], detail(all)), format)?;
    printout(text, comparison.budgets.iter().map(|budget| (budget, name_b.to_owned())).collect())
}

fn detail(all: bool) -> Detail {
    if all { Detail::All } else { Detail::Headlines }
}

fn spelled(data: &impl Serialize, document: Document, format: &str) -> Result<String, JsError> {
    Ok(match format {
        // JSON itself lets DEL, C1 controls and bidirectional overrides through.
        "json" => serde_json::to_string_pretty(data)?.lines().map(|line| printable(line) + "\n").collect(),
        "markdown" => document.to_markdown(),
        _ => document.to_text(),
    })
}

fn printout(text: String, budgets: Vec<(&Budget, String)>) -> Result<String, JsError> {
    let missed = budgets
        .iter()
        .filter(|(budget, _)| !budget.met)
        .map(|(budget, place)| format!("{budget}, for {place}"));
    Ok(serde_json::to_string(&Printout { text, checked: budgets.len(), missed: missed.collect() })?)
}
