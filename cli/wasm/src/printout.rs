//! What the command prints. Each function gives a [`Printout`] as JSON.

use crate::Run;
use serde::Serialize;
use streamgauge::audit::Audit;
use streamgauge::report::{
    self, About, Assessment, Detail, Document, Outcome, Overview, Portrait, Verdict, printable,
    record_from_json,
};
use wasm_bindgen::prelude::*;

#[derive(Serialize)]
struct Printout<'a> {
    text: String,
    outcome: Outcome,
    exit_code: u8,
    reasons: &'a [String],
    unclear: bool,
    runs_needed: Option<usize>,
}

#[wasm_bindgen(js_name = printReport)]
pub fn print_report(run: &Run, title: &str, format: &str, all: bool) -> Result<String, JsError> {
    let overview = Overview::of(&run.0, About::titled(title))?;
    let text = match format {
        "csv" => report::summary_to_csv(overview.groups(), detail(all)),
        "json" => json(&overview.groups())?,
        "html" => Document::of_overview(&overview).to_html(),
        _ => spelled(&Document::of_summary(&overview, detail(all)), format),
    };
    printout(text, overview.verdict())
}

/// The result of `probe`. `baseline` counts only if `has_baseline` is set, since wasm-bindgen cannot
/// borrow an optional value.
#[wasm_bindgen(js_name = printOverview)]
pub fn print_overview(
    run: &Run,
    baseline: &Run,
    has_baseline: bool,
    about: &str,
    format: &str,
) -> Result<String, JsError> {
    let overview =
        Overview::against(&run.0, has_baseline.then_some(&baseline.0), serde_json::from_str(about)?)?;
    let text = match format {
        "json" => json(&overview.to_json())?,
        _ => spelled(&Document::of_overview(&overview), format),
    };
    printout(text, overview.verdict())
}

/// `sides` has the title and the pictures of each run.
#[wasm_bindgen(js_name = printComparison)]
pub fn print_comparison(
    a: &Run,
    b: &Run,
    sides: &str,
    selection: Option<String>,
    format: &str,
    all: bool,
) -> Result<String, JsError> {
    let [about_a, about_b]: [About; 2] = serde_json::from_str(sides)?;
    let comparison = a.0.compare(&b.0)?;
    let mut document = Document::of_comparison(&comparison, [&about_a.title, &about_b.title], detail(all))
        .with_selection(selection);
    if format == "html" {
        let portrait = |run: &Run, about: About| Portrait::of(&run.0, &about.title, about.pictures);
        document = document.with_portraits([&portrait(a, about_a)?, &portrait(b, about_b)?]);
    }
    let text = if format == "json" { json(&comparison)? } else { spelled(&document, format) };
    printout(text, document.verdict())
}

#[wasm_bindgen(js_name = printAudit)]
pub fn print_audit(facts: &str, options: &str, format: &str) -> Result<String, JsError> {
    let audit = Audit::of(serde_json::from_str(facts)?, report::Run::from_json(options)?)?;
    let text = match format {
        "json" => json(&audit.to_json())?,
        _ => spelled(&Document::of_audit(&audit), format),
    };
    printout(text, audit.verdict())
}

/// The sentence for one turn, from its records as JSON.
#[wasm_bindgen(js_name = verdictOf)]
pub fn verdict_of(records: Vec<String>) -> Result<Option<String>, JsError> {
    let records: Vec<_> = records.iter().map(|json| record_from_json(json)).collect::<Result<_, _>>()?;
    Ok(Assessment::of_turn(&records).map(|assessment| assessment.sentence))
}

fn detail(all: bool) -> Detail {
    if all { Detail::All } else { Detail::Headlines }
}

/// JSON itself lets DEL, C1 controls and bidirectional overrides through.
fn json(data: &impl Serialize) -> Result<String, JsError> {
    Ok(serde_json::to_string_pretty(data)?.lines().map(|line| printable(line) + "\n").collect())
}

fn spelled(document: &Document, format: &str) -> String {
    match format {
        "html" => document.to_html(),
        "markdown" => document.to_markdown(),
        _ => document.to_text(),
    }
}

fn printout(text: String, verdict: &Verdict) -> Result<String, JsError> {
    let Verdict { outcome, reasons, runs_needed, .. } = verdict;
    Ok(serde_json::to_string(&Printout {
        text,
        outcome: *outcome,
        exit_code: outcome.exit_code(),
        reasons,
        unclear: runs_needed.is_some(),
        runs_needed: *runs_needed,
    })?)
}
