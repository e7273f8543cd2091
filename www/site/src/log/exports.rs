//! The selected records as files.

use super::files::Files;
use super::selection::Selection;
use crate::browser::download;
use leptos::prelude::*;
use streamgauge::export::jsonl_to_csv;
use streamgauge::report::{Detail, Document, Error, Options, parse_log, to_otlp, to_trace};

/// A button's text, the end of the file's name, and the file from JSON lines and the field to group by.
type Export = (&'static str, &'static str, fn(String, String) -> Result<String, Error>);

const EXPORTS: [Export; 5] = [
    ("JSONL", "jsonl", |jsonl, _| Ok(jsonl)),
    ("CSV", "csv", |jsonl, _| Ok(jsonl_to_csv(&jsonl))),
    ("OTLP", "otlp.json", |jsonl, _| Ok(to_otlp(&parse_log(&jsonl)?)?.to_string())),
    ("Perfetto", "trace.json", |jsonl, _| Ok(to_trace(&parse_log(&jsonl)?)?.to_string())),
    ("Markdown", "md", |jsonl, field| {
        let mut run = streamgauge::report::Run::new(&Options::default().group_by([field]))?;
        run.read(jsonl.as_bytes())?;
        Ok(Document::of_summary(&run.summarize()?, Detail::Headlines).to_markdown())
    }),
];

#[component]
pub fn Exports(selection: Selection) -> impl IntoView {
    let files: Files = expect_context();
    let button = |(title, extension, convert): Export| {
        let save = move |_| match jsonl(selection, files)
            .and_then(|jsonl| convert(jsonl, selection.field()).map_err(|why| why.to_string()))
        {
            Ok(text) => download(&format!("streamgauge.{extension}"), &text),
            Err(why) => files.problems.set(vec![format!("Cannot export {title}: {why}")]),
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

fn jsonl(selection: Selection, files: Files) -> Result<String, String> {
    if !files.shown.get() {
        let line = |record: &streamgauge::GaugeRecord| {
            serde_json::to_string(record).map(|json| json + "\n").map_err(|why| why.to_string())
        };
        return selection
            .all()
            .with(|all| selection.rows.with(|rows| rows.iter().map(|&index| line(&all[index])).collect()));
    }
    let all = files.jsonl()?;
    let lines: Vec<_> = all.split_inclusive('\n').collect();
    Ok(selection.rows.with(|rows| rows.iter().filter_map(|&index| lines.get(index).copied()).collect()))
}
