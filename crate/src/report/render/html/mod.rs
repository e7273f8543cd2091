//! A document as one HTML file, and the parts of it that the demo site shows too. The file has no script, and
//! fetches nothing. No style is inline, so that a page with a strict CSP can show the parts.

mod blocks;
mod drawings;

use crate::record::{Finding, GaugeRecord};
use crate::report::text::printable;
use crate::report::view::{Advice, Chart, Section};
use crate::report::{About, Document, Error, Options, Overview, Run, Sent, Wait};
use maud::{DOCTYPE, Markup, PreEscaped, html};

const STYLES: &str =
    concat!(include_str!("colours.css"), include_str!("page.css"), include_str!("parts.css"));
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

/// The report of records in memory. For a log too large for that, see [`Overview::of`].
pub fn of_records(records: &[GaugeRecord], options: &Options, title: &str) -> Result<String, Error> {
    let mut run = Run::new(options)?;
    run.keep_sample();
    for (index, record) in records.iter().enumerate() {
        run.add(record).map_err(|error| error.in_record(index))?;
    }
    Ok(Document::of_overview(&Overview::of(&run, About::titled(title))?).to_html())
}

/// The wait as one bar, and a legend with the figures.
pub fn stages(wait: &Wait) -> String {
    drawings::stages(wait, 0.0).into_string()
}

/// The answer's length over time. `sent` serves until the record is final. Empty if the record has no timeline.
pub fn chart(record: &GaugeRecord, sent: &Sent) -> String {
    Chart::of_text(record, sent).map(|chart| drawings::chart(&chart).into_string()).unwrap_or_default()
}

/// What happened, the evidence and the fix.
pub fn finding(finding: &Finding) -> String {
    blocks::advice(&Advice::of(finding)).into_string()
}

impl Document {
    pub fn to_html(&self) -> String {
        let verdict = &self.verdict;
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    title { "streamgauge: " (printable(&self.title)) }
                    style { (PreEscaped(STYLES)) }
                }
                body {
                    header { b { "streamgauge" } " " span { (printable(&self.title)) } }
                    main {
                        div.verdict {
                            (blocks::badge(verdict.tone, verdict.word))
                            h1 { (printable(verdict.sentence())) }
                            @for statement in &verdict.statements[1..] { p { (printable(statement)) } }
                            @if let Some(selection) = &self.selection { p.selection { (printable(selection)) } }
                            @if !self.figures.is_empty() {
                                dl.figures {
                                    @for figure in &self.figures {
                                        div { dt { (figure.name) } dd { b { (figure.value) } " " (figure.note) } }
                                    }
                                }
                            }
                        }
                        @for it in self.sections.iter().filter(|it| !it.blocks.is_empty() && !it.is_for_text) { (section(it)) }
                    }
                }
            }
        };
        page.into_string() + "\n"
    }
}

fn section(section: &Section) -> Markup {
    html! {
        section {
            @if !section.heading.is_empty() { h2 { (printable(&section.heading)) } }
            @if !section.note.is_empty() { p.note { (printable(&section.note)) } }
            (blocks::all(&section.blocks))
        }
    }
}
