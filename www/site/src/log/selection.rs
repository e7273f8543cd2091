//! The records that the log view works on: one source, filtered.

use super::address::Address;
use super::entry::{Entry, sought};
use super::files::Files;
use crate::kit::{Kit, TICKET};
use leptos::prelude::*;
use std::collections::BTreeSet;
use streamgauge::GaugeRecord;
use streamgauge::report::{Error, Options, Run};

/// A menu stays usable at this length.
pub const MAX_CHOICES: usize = 50;
pub const MISSING: &str = "(none)";

type Field = (&'static str, fn(&GaugeRecord) -> Option<&str>);

/// What records can be grouped by, beside their labels.
const FIELDS: [Field; 7] = [
    ("model", |record| record.model.as_deref()),
    ("endpoint", |record| Some(&record.endpoint)),
    ("page", |record| record.page.as_deref()),
    ("delivery", |record| Some(record.delivery.as_str())),
    ("outcome", |record| Some(record.outcome.as_str())),
    ("transport", |record| Some(record.transport.as_str())),
    ("found_by", |record| record.found_by.as_ref().map(|found_by| found_by.as_str())),
];

/// An effect that reads a memo, and then a memo that the first one reads, misses a change in the second if the
/// first stays equal (reactive_graph 0.2). So readers here also track the signals behind the memos.
#[derive(Clone, Copy)]
struct Entries {
    records: RwSignal<Vec<GaugeRecord>>,
    own: Memo<Vec<Entry>>,
    files: Files,
}

impl Entries {
    fn with<T>(self, read: impl FnOnce(&[Entry]) -> T) -> T {
        match self.files.shown.get() {
            true => self.files.shelf.with(|shelf| read(&shelf.entries)),
            false => {
                self.records.track();
                self.own.with(|all| read(all))
            }
        }
    }
}

#[derive(Clone, Copy)]
pub struct Selection {
    entries: Entries,
    pub address: Address,
    /// Indices of the records that pass the filter.
    pub rows: Memo<Vec<usize>>,
    /// What records can be grouped by, likeliest first.
    fields: Memo<Vec<String>>,
}

impl Selection {
    pub fn new(kit: Kit, files: Files, address: Address) -> Self {
        let own = Memo::new(move |_| {
            kit.records.get().into_iter().map(|record| Entry::new(record, None)).collect()
        });
        let entries = Entries { records: kit.records, own, files };
        let rows = Memo::new(move |_| {
            entries.with(|all| {
                let parts = sought(&address.filter.get(), all);
                (0..all.len()).filter(|&index| parts.iter().all(|part| all[index].has(part))).collect()
            })
        });
        let fields = Memo::new(move |_| {
            let file_label = files.shelf.with(|shelf| shelf.file_label.clone());
            entries.with(|all| fields(all, file_label.as_deref().unwrap_or("file")))
        });
        Self { entries, address, rows, fields }
    }

    /// Whether or not they pass the filter.
    pub fn with_all<T>(self, read: impl FnOnce(&[Entry]) -> T) -> T {
        self.entries.with(read)
    }

    pub fn with<T>(self, read: impl FnOnce(&mut dyn Iterator<Item = &Entry>) -> T) -> T {
        self.address.filter.track();
        self.rows.with(|rows| self.with_all(|all| read(&mut rows.iter().filter_map(|&index| all.get(index)))))
    }

    /// The selected records that also pass the test, ready to summarise or compare.
    pub fn run(self, options: &Options, test: impl Fn(&GaugeRecord) -> bool) -> Result<Run, Error> {
        let mut run = Run::new(options)?;
        // A run spells each record as JSON, most of which would be a timeline that it never reads.
        let mut add =
            |record: &GaugeRecord| run.add(&GaugeRecord { timeline: Default::default(), ..record.clone() });
        self.with(|entries| {
            entries.map(|entry| &entry.record).filter(|record| test(record)).try_for_each(&mut add)
        })?;
        Ok(run)
    }

    pub fn field(self) -> String {
        let chosen = self.address.group.get();
        self.fields.with(|fields| if fields.contains(&chosen) { chosen } else { fields[0].clone() })
    }

    pub fn grouping(self) -> Options {
        Options::default().group_by([self.field()])
    }

    pub fn field_menu(self) -> impl IntoView {
        move || {
            let chosen = move || {
                self.fields.with(|all| all.iter().position(|name| *name == self.field()).unwrap_or(0))
            };
            let choose = move |to: usize| self.address.group.set(self.fields.with(|all| all[to].clone()));
            crate::widgets::menu("Group by", self.fields.get(), Signal::derive(chosen), Callback::new(choose))
        }
    }
}

pub fn value_of<'a>(record: &'a GaugeRecord, field: &str) -> &'a str {
    let value = match field.strip_prefix("labels.") {
        Some(label) => record.labels.get(label).map(String::as_str),
        None => FIELDS.iter().find(|(name, _)| *name == field).and_then(|(_, read)| read(record)),
    };
    value.unwrap_or(MISSING)
}

fn fields(entries: &[Entry], file_label: &str) -> Vec<String> {
    let mut labels = BTreeSet::new();
    labels.extend(entries.iter().flat_map(|entry| entry.record.labels.keys()).filter(|name| *name != TICKET));
    let mut labels = Vec::from_iter(labels);
    labels.sort_by_key(|name| *name != file_label);
    let mut fields: Vec<_> =
        labels.into_iter().take(MAX_CHOICES).map(|name| format!("labels.{name}")).collect();
    fields.extend(FIELDS.map(|(name, _)| name.to_owned()));
    // A field that every record shares makes one group, which says the least.
    fields.sort_by_cached_key(|field| {
        let same = entries
            .windows(2)
            .all(|pair| value_of(&pair[0].record, field) == value_of(&pair[1].record, field));
        let rank = [file_label, "path", "model"]
            .iter()
            .position(|likely| field.trim_start_matches("labels.") == *likely);
        (same, rank.unwrap_or(usize::MAX))
    });
    fields
}
