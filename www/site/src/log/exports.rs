//! The selected records as files.

use super::files::{Files, Note};
use super::selection::{Selection, value_of};
use super::sides::Sides;
use crate::browser::download;
use crate::format::count;
use leptos::prelude::*;
use streamgauge::GaugeRecord;
use streamgauge::export::jsonl_to_csv;
use streamgauge::report::{About, Detail, Document, Error, Options, Overview, Portrait, Run, to_trace};
use wasm_bindgen::prelude::wasm_bindgen;

/// A button's text, the end of the file's name, and the file. It gets the sides if a comparison is on screen.
type Export = (&'static str, &'static str, fn(Selection, Option<Sides>) -> Result<String, Error>);

const EXPORTS: [Export; 6] = [
    ("HTML report", "html", |selection, comparing| Ok(document(selection, comparing, true)?.to_html())),
    ("Markdown", "md", |selection, comparing| Ok(document(selection, comparing, false)?.to_markdown())),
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
            <span class="quiet">"Export "{move || share(selection)}</span>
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

/// The comparison if one is on screen, and otherwise the summary. Only HTML has `drawings`.
fn document(selection: Selection, comparing: Option<Sides>, drawings: bool) -> Result<Document, Error> {
    let run_of = |options: &Options, test: &dyn Fn(&GaugeRecord) -> bool| {
        let mut run = Run::new(options)?;
        run.keep_sample();
        selection.with(|entries| {
            entries
                .map(|entry| &entry.record)
                .filter(|record| test(record))
                .try_for_each(|record| run.add(record))
        })?;
        Ok::<_, Error>(run)
    };
    let sides = comparing.and_then(|sides| sides.chosen.get()).filter(|[before, after]| before != after);
    let document = if let Some([before, after]) = &sides {
        let field = selection.field();
        let side = |name: &str| run_of(&Options::default(), &|record| value_of(record, &field) == name);
        let (a, b) = (side(before)?, side(after)?);
        let compared = Document::of_comparison(&a.compare(&b)?, [before, after], Detail::Headlines);
        if drawings {
            compared.with_portraits([
                &Portrait::of(&a, before, Vec::new())?,
                &Portrait::of(&b, after, Vec::new())?,
            ])
        } else {
            compared
        }
    } else {
        let overview = Overview::of(&run_of(&selection.grouping(), &|_| true)?, About::titled("Log"))?;
        if drawings {
            Document::of_overview(&overview)
        } else {
            Document::of_summary(&overview, Detail::Headlines)
        }
    };
    let filter = selection.address.filter.get();
    let said =
        share(selection).map(|share| format!("Only the {share} requests that match “{}”.", filter.trim()));
    Ok(document.with_selection(said))
}

/// Such as "2 of 11", if the filter leaves any records out.
fn share(selection: Selection) -> Option<String> {
    let (shown, all) = (selection.with(|entries| entries.count()), selection.with_all(<[_]>::len));
    (shown < all).then(|| format!("{} of {}", count(shown as f64), count(all as f64)))
}
