//! Logs that the user opens. They are read in the page and go nowhere.

use crate::browser::message_of;
use crate::format::count;
use leptos::prelude::*;
use leptos::task::spawn_local;
use streamgauge::GaugeRecord;
use streamgauge::report::{log_to_jsonl, parse_log};
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, FileList};

/// Of all open files together: some 40,000 records with timelines. A Wasm page has 4 GB at most, and
/// holds each record several times over.
const MAX_MEGABYTES: f64 = 250.0;
/// The label under which a record's file can be searched for and grouped by. Exports leave it out.
pub const FILE_LABEL: &str = "file";

#[derive(Clone, Copy, Default)]
pub struct Files {
    pub records: RwSignal<Vec<GaugeRecord>>,
    pub names: RwSignal<Vec<String>>,
    /// Whether the log view shows these records, and not the browser's own.
    pub shown: RwSignal<bool>,
    pub reading: RwSignal<usize>,
    pub problems: RwSignal<Vec<String>>,
    texts: StoredValue<Vec<String>>,
}

impl Files {
    /// A file that cannot be read is named, and costs nothing that is already open.
    pub fn open(self, list: Option<FileList>) {
        let files: Vec<File> =
            list.iter().flat_map(|list| (0..list.length()).filter_map(|at| list.get(at))).collect();
        self.problems.set(Vec::new());
        self.reading.update(|reading| *reading += 1);
        spawn_local(async move {
            for file in files {
                if let Err(why) = self.add(&file).await {
                    self.problems.update(|problems| problems.push(format!("{}: {why}", file.name())));
                }
            }
            self.reading.update(|reading| *reading -= 1);
        });
    }

    pub fn close(self) {
        self.shown.set(false);
        self.records.set(Vec::new());
        self.names.set(Vec::new());
        self.texts.set_value(Vec::new());
    }

    /// One line for each record, with the fields that this release does not know.
    pub fn jsonl(self) -> Result<String, String> {
        self.texts.with_value(|texts| {
            texts.iter().map(|text| log_to_jsonl(text).map_err(|why| why.to_string())).collect()
        })
    }

    async fn add(self, file: &File) -> Result<(), String> {
        let open: usize = self.texts.with_value(|texts| texts.iter().map(String::len).sum());
        if open as f64 + file.size() > MAX_MEGABYTES * 1e6 {
            return Err(format!(
                "this page holds up to {} MB of logs. The streamgauge command reads more.",
                count(MAX_MEGABYTES)
            ));
        }
        let text = JsFuture::from(file.text())
            .await
            .map_err(|error| message_of(&error))?
            .as_string()
            .unwrap_or_default();
        if self.texts.with_value(|texts| texts.contains(&text)) {
            self.shown.set(true);
            return Err("it is open already.".into());
        }
        let mut records = parse_log(&text).map_err(|why| why.to_string())?;
        if records.is_empty() {
            return Err("it holds no records.".into());
        }
        let name = self.names.with_untracked(|names| match names.contains(&file.name()) {
            true => format!("{} ({})", file.name(), names.len() + 1),
            false => file.name(),
        });
        for record in &mut records {
            record.labels.entry(FILE_LABEL.into()).or_insert_with(|| name.clone());
        }
        self.texts.update_value(|texts| texts.push(text));
        self.names.update(|names| names.push(name));
        self.records.update(|all| all.append(&mut records));
        self.shown.set(true);
        Ok(())
    }
}
