//! The report as one HTML file. It has no script, and fetches nothing.

use super::overview::place_of;
use super::parts::article;
use super::text::{count, duration, escaped};
use super::{Overview, Sent, chart, stages, tables, trend};
use crate::record::GaugeRecord;
use crate::report::{Error, Group, Options, PathVerdict, Run};
use serde::Deserialize;
use std::collections::BTreeSet;

const STYLES: &str =
    concat!(include_str!("colours.css"), include_str!("page.css"), include_str!("parts.css"));
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";
/// More endpoints or models than this are counted, not named.
const MOST_NAMED: usize = 5;

/// What a log does not say of itself.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct About {
    /// What was measured: an address, or the log's name.
    pub title: String,
    /// Names and values, such as the browser's version.
    pub conditions: Vec<(String, String)>,
    pub pictures: Vec<Picture>,
}

/// The screen at one moment of an answer.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Picture {
    /// Since the user's action.
    pub ms: f64,
    /// In base64.
    pub jpeg: String,
    /// `enter`, or `first` or `last` for the text.
    pub mark: Option<String>,
}

/// The report of records in memory. For a log too large for that, see [`Overview::of`].
pub fn of_records(records: &[GaugeRecord], options: &Options, title: &str) -> Result<String, Error> {
    let mut run = Run::new(options)?;
    run.keep_sample();
    for (index, record) in records.iter().enumerate() {
        run.add(record).map_err(|error| error.in_record(index))?;
    }
    Ok(Overview::of(&run)?.to_html(&About { title: title.to_owned(), ..About::default() }))
}

impl Overview {
    pub fn to_html(&self, about: &About) -> String {
        let (assessment, title) = (self.assessment(), escaped(&about.title));
        let figures = self.figures.iter().map(|figure| {
            format!("<div><dt>{}</dt><dd><b>{}</b> {}</dd></div>", figure.name, figure.value, figure.note)
        });
        let figures = around(r#"<dl class="figures">"#, &figures.collect::<String>(), "</dl>");
        let typical = self.typical();
        let (wait, wait_note) = typical.as_ref().map_or_else(Default::default, |(_, wait)| {
            let total = wait.total_ms.map(duration).unwrap_or_default();
            (stages(wait), format!("{}, in the answer nearest the median: {total}", wait.title()))
        });
        let text = typical.map(|(record, _)| chart(record, &Sent::default())).unwrap_or_default();
        let fixes: String = self
            .costs
            .iter()
            .map(|cost| {
                article(&cost.kind, &place_of(cost), [&self.extent(cost), &cost.evidence, &cost.advice])
            })
            .collect();
        let trend = around(
            "",
            &trend::chart(&self.days),
            &around(
                "<details><summary>The figures for each day</summary>",
                &tables::days(self),
                "</details>",
            ),
        );
        let sections = [
            ("Where the wait goes", wait_note.as_str(), wait),
            ("Targets", "", self.targets()),
            ("Day by day", "Days are in UTC", trend),
            (
                "What the reader sees",
                "This report holds pictures of a conversation. They show one more answer, which was filmed apart and is not counted. Select one to enlarge it",
                filmstrip(&about.pictures),
            ),
            (
                "What to change",
                "What costs readers most comes first, with the evidence from its worst case",
                fixes,
            ),
            ("The path to each endpoint", "Judged from all its requests", self.paths()),
            (
                "Text over time",
                "The answer nearest the median. A gap between two lines is time that text spent waiting",
                text,
            ),
            ("The runs", "", tables::requests(self)),
            ("By group", "The wait for the first text, and the median rate", tables::groups(self)),
            ("How this was measured", "", self.conditions(about)),
        ];
        let section = |(heading, note, body): (&str, &str, String)| {
            let note = around(r#"<p class="note">"#, note, ".</p>");
            around(&format!("<section><h2>{heading}</h2>{note}"), &body, "</section>\n")
        };
        format!(
            r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<title>streamgauge: {title}</title>
<style>{STYLES}</style>
<header><b>streamgauge</b> <span>{title}</span></header>
<main>
<div class="verdict">{}<h1>{}</h1>{figures}</div>
{}</main>
</html>
"#,
            tables::badge(&assessment),
            escaped(&assessment.sentence),
            sections.map(section).concat(),
        )
    }

    fn targets(&self) -> String {
        let of_group = |group: &Group| {
            let place =
                if self.groups.len() > 1 { format!(", for {}", group.title()) } else { String::new() };
            let line = |budget: &crate::report::Budget| {
                let class = if budget.met { "good" } else { "bad" };
                format!(r#"<li class="{class}">{}</li>"#, escaped(&format!("{budget}{place}.")))
            };
            group.budgets.iter().map(line).collect::<String>()
        };
        around(r#"<ul class="targets">"#, &self.groups.iter().map(of_group).collect::<String>(), "</ul>")
    }

    fn paths(&self) -> String {
        let line = |path: &PathVerdict| {
            format!("<p><b>{}</b> {}</p>", escaped(&path.endpoint), escaped(&path.sentences()))
        };
        PathVerdict::of_groups(&self.groups).into_iter().map(line).collect()
    }

    fn conditions(&self, about: &About) -> String {
        let all = || self.groups.iter().map(|group| &group.conditions);
        let named = |names: BTreeSet<&String>| match names.len() {
            ..=MOST_NAMED => names.into_iter().map(String::as_str).collect::<Vec<_>>().join(", "),
            many => format!("{} different ones", count(many as f64)),
        };
        let minute = |moment: &String| moment.get(..16).unwrap_or(moment).replace('T', " ");
        let (from, to) = (all().flat_map(|it| &it.from).min(), all().flat_map(|it| &it.to).max());
        let period = from.zip(to).map(|(from, to)| match (minute(from), minute(to)) {
            (from, to) if from == to => format!("{from} UTC"),
            (from, to) => format!("{from} to {to} UTC"),
        });
        let timed: usize =
            self.groups.iter().filter_map(|group| group.metrics.get(self.metric.name())).map(|it| it.n).sum();
        let notes: BTreeSet<_> =
            self.groups.iter().flat_map(|group| &group.notes).map(String::as_str).collect();
        let own = [
            (
                "Requests",
                format!(
                    "{}, of which {} have a time on screen",
                    count(self.requests as f64),
                    count(timed as f64)
                ),
            ),
            ("Period", period.unwrap_or_default()),
            ("Endpoint", named(all().flat_map(|it| it.workload.endpoints.keys()).collect())),
            ("Model", named(all().flat_map(|it| it.workload.models.keys()).collect())),
            ("Tokens counted by", named(all().flat_map(|it| it.answer_token_sources.keys()).collect())),
            ("Notes", notes.into_iter().take(MOST_NAMED).collect::<Vec<_>>().join(" ")),
            (
                "Method",
                format!(
                    "Figures are medians, and leave out failed requests. First text is {}: it ends when the browser paints \
                     the answer's first character. A stage marked ≤ or ≥ is a bound: what is known is the longest \
                     that text was held, and the first text may have been held less.",
                    self.metric.name()
                ),
            ),
        ];
        let facts = about.conditions.iter().map(|(name, value)| (name.as_str(), value.clone())).chain(own);
        let fact = |(name, value): (&str, String)| {
            around(&format!("<dt>{}</dt><dd>", escaped(name)), &escaped(&value), "</dd>")
        };
        around(r#"<dl class="facts">"#, &facts.map(fact).collect::<String>(), "</dl>")
    }
}

fn filmstrip(pictures: &[Picture]) -> String {
    let picture = |picture: &Picture| {
        let (class, name) = match picture.mark.as_deref() {
            Some("enter") => ("", "Enter"),
            Some("first") => ("first", "First text"),
            Some("last") => ("", "Last text"),
            _ => ("", ""),
        };
        let (time, jpeg) = (duration(picture.ms), escaped(&picture.jpeg));
        format!(
            r#"<li class="{class}" tabindex="0"><img src="data:image/jpeg;base64,{jpeg}" alt="The page after {time}"><p><b>{time}</b> {name}</p></li>"#
        )
    };
    around(r#"<ol class="film">"#, &pictures.iter().map(picture).collect::<String>(), "</ol>")
}

/// Nothing, if there is nothing to put between them.
fn around(opening: &str, content: &str, closing: &str) -> String {
    if content.is_empty() { String::new() } else { [opening, content, closing].concat() }
}
