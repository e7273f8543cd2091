//! The selected records as files.

use super::files::{Files, Note};
use super::selection::Selection;
use super::sides::Sides;
use crate::browser::download;
use leptos::prelude::*;
use streamgauge::GaugeRecord;
use streamgauge::export::jsonl_to_csv;
use streamgauge::report::{About, Detail, Document, Error, Overview, html, to_trace};
use wasm_bindgen::prelude::wasm_bindgen;

/// A button's text, the end of the file's name, and the file. It gets the sides if a comparison is on screen.
type Export = (&'static str, &'static str, fn(Selection, Option<Sides>) -> Result<String, Error>);

const EXPORTS: [Export; 6] = [
    ("HTML report", "html", |selection, _| {
        html::of_records(&records(selection), &selection.grouping(), "Log")
    }),
    ("Markdown", "md", markdown),
    ("JSONL", "jsonl", |selection, _| jsonl(selection)),
    ("CSV", "csv", |selection, _| Ok(jsonl_to_csv(&jsonl(selection)?))),
    ("OTLP", "otlp.json", |selection, _| otlp(selection)),
    ("Perfetto", "trace.json", |selection, _| Ok(to_trace(&records(selection))?.to_string())),
];

#[component]
pub fn Exports(selection: Selection, comparing: Signal<Option<Sides>>) -> impl IntoView {
    let files: Files = expect_context();
    let button = |(title, extension, convert): Export| {
        let save = move |_| match convert(selection, comparing.get()) {
            Ok(text) => download(&format!("streamgauge.{extension}"), &text),
            Err(why) => files.notes.set(vec![Note::Problem(format!("Cannot export {title}: {why}"))]),
        };
        let nothing = move || selection.rows.with(Vec::is_empty);
        view! { <button class="small" disabled=nothing on:click=save>{title}</button> }
    };
    view! {
        <div class="exports" role="group" aria-label="Export">
            <span class="quiet">"Export"</span>
            {EXPORTS.map(button)}
        </div>
    }
    .into_any()
}

fn records(selection: Selection) -> Vec<GaugeRecord> {
    selection.with(|entries| entries.map(|entry| entry.record.clone()).collect())
}

fn jsonl(selection: Selection) -> Result<String, Error> {
    selection.with(|entries| entries.map(|entry| Ok(entry.to_json()? + "\n")).collect())
}

#[wasm_bindgen]
extern "C" {
    /// From `js/site.js`. It takes a JSON array of records, and gives the body of an OTLP request.
    #[wasm_bindgen(js_namespace = streamgauge, js_name = otlpJson)]
    fn otlp_json(records: &str) -> String;
}

fn otlp(selection: Selection) -> Result<String, Error> {
    let records = Vec::from_iter(records(selection).into_iter().map(GaugeRecord::upgraded));
    Ok(otlp_json(&serde_json::to_string(&records)?))
}

fn markdown(selection: Selection, comparing: Option<Sides>) -> Result<String, Error> {
    let overview = Overview::of(&selection.run(&selection.grouping(), |_| true)?, About::titled("Log"))?;
    let summary = Document::of_summary(&overview, Detail::Headlines).to_markdown();
    let Some(([before, after], comparison)) =
        comparing.and_then(|sides| sides.chosen.get().zip(sides.compare()))
    else {
        return Ok(summary);
    };
    let comparison =
        Document::of_comparison(&comparison?, [&before, &after], Detail::Headlines).to_markdown();
    Ok(format!("{comparison}\n{summary}"))
}
