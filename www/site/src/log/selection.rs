//! The records that the log view works on: one source, filtered.

use super::files::{FILE_LABEL, Files};
use crate::kit::{Kit, TICKET};
use leptos::prelude::*;
use std::collections::BTreeSet;
use streamgauge::GaugeRecord;
use streamgauge::report::{Error, Options, Run};

/// A menu stays usable at this length.
pub const MAX_CHOICES: usize = 50;
pub const MISSING: &str = "(none)";

#[derive(Clone, Copy)]
pub struct Selection {
    kit: Kit,
    files: Files,
    pub filter: RwSignal<String>,
    /// Indices of the records that pass the filter.
    pub rows: Memo<Vec<usize>>,
    /// What records can be grouped by, likeliest first.
    pub fields: Memo<Vec<String>>,
    chosen_field: RwSignal<String>,
}

impl Selection {
    pub fn new(kit: Kit, files: Files) -> Self {
        let source = move || if files.shown.get() { files.records } else { kit.records };
        let filter = RwSignal::new(String::new());
        let texts = Memo::new(move |_| source().with(|all| all.iter().map(searchable).collect::<Vec<_>>()));
        let rows = Memo::new(move |_| {
            let filter = filter.get().to_lowercase();
            let passes = |text: &str| filter.split_whitespace().all(|word| text.contains(word));
            texts.with(|texts| (0..texts.len()).filter(|&index| passes(&texts[index])).collect())
        });
        let fields = Memo::new(move |_| source().with(|all| fields(all)));
        Self { kit, files, filter, rows, fields, chosen_field: RwSignal::default() }
    }

    pub fn all(self) -> RwSignal<Vec<GaugeRecord>> {
        if self.files.shown.get() { self.files.records } else { self.kit.records }
    }

    pub fn with<T>(self, read: impl FnOnce(&mut dyn Iterator<Item = &GaugeRecord>) -> T) -> T {
        self.rows
            .with(|rows| self.all().with(|all| read(&mut rows.iter().filter_map(|&index| all.get(index)))))
    }

    /// The selected records that also pass the test, ready to summarise or compare.
    pub fn run(self, options: &Options, test: impl Fn(&GaugeRecord) -> bool) -> Result<Run, Error> {
        let mut run = Run::new(options)?;
        // A run spells each record as JSON, most of which would be a timeline that it never reads.
        let mut add =
            |record: &GaugeRecord| run.add(&GaugeRecord { timeline: Default::default(), ..record.clone() });
        self.with(|records| records.filter(|record| test(record)).try_for_each(&mut add))?;
        Ok(run)
    }

    pub fn field(self) -> String {
        let chosen = self.chosen_field.get();
        self.fields.with(|fields| if fields.contains(&chosen) { chosen } else { fields[0].clone() })
    }

    pub fn field_menu(self) -> impl IntoView {
        move || {
            let chosen = move || {
                self.fields.with(|all| all.iter().position(|name| *name == self.field()).unwrap_or(0))
            };
            let choose = move |to: usize| self.chosen_field.set(self.fields.with(|all| all[to].clone()));
            crate::widgets::menu("Group by", self.fields.get(), Signal::derive(chosen), Callback::new(choose))
        }
    }
}

pub fn value_of<'a>(record: &'a GaugeRecord, field: &str) -> &'a str {
    let value = match field {
        "model" => record.model.as_deref(),
        "endpoint" => Some(record.endpoint.as_str()),
        "delivery" => Some(record.delivery.as_str()),
        "outcome" => Some(record.outcome.as_str()),
        label => label.strip_prefix("labels.").and_then(|name| record.labels.get(name)).map(String::as_str),
    };
    value.unwrap_or(MISSING)
}

fn fields(records: &[GaugeRecord]) -> Vec<String> {
    let labels: BTreeSet<_> =
        records.iter().flat_map(|record| record.labels.keys()).filter(|name| *name != TICKET).collect();
    let mut fields: Vec<_> =
        labels.into_iter().take(MAX_CHOICES).map(|name| format!("labels.{name}")).collect();
    fields.extend(["model", "endpoint", "delivery", "outcome"].map(String::from));
    // A field that every record shares makes one group, which says the least.
    fields.sort_by_cached_key(|field| {
        let same = records.windows(2).all(|pair| value_of(&pair[0], field) == value_of(&pair[1], field));
        let rank = [FILE_LABEL, "path", "model"]
            .iter()
            .position(|likely| field.trim_start_matches("labels.") == *likely);
        (same, rank.unwrap_or(usize::MAX))
    });
    fields
}

fn searchable(record: &GaugeRecord) -> String {
    let fixed = [&record.id, &record.endpoint, record.outcome.as_str(), record.delivery.as_str()];
    let optional =
        [&record.model, &record.request_id, &record.error].into_iter().flatten().map(String::as_str);
    let findings = record.findings.iter().map(|finding| finding.kind.as_str());
    let mut text = fixed.into_iter().chain(optional).chain(findings).collect::<Vec<_>>().join(" ");
    for (name, value) in &record.labels {
        text.extend([" ", name, "=", value]);
    }
    text.to_lowercase()
}
