//! The open logs together. A request that several of them hold is kept once.

use super::entry::Entry;
use super::reading::Contents;
use std::collections::HashMap;

struct Log {
    name: String,
    /// Its last request's start, and its length. An export holds the earlier ones' requests too, and so ranks later.
    rank: (f64, usize),
}

#[derive(Default)]
pub struct Shelf {
    pub entries: Vec<Entry>,
    pub bytes: f64,
    /// The label that names each record's log, once there are two: `file`, unless a record has its own.
    pub file_label: Option<String>,
    logs: Vec<Log>,
    /// For each entry, the earliest log that holds it.
    owners: Vec<usize>,
    index_by_key: HashMap<String, usize>,
}

impl Shelf {
    pub fn names(&self) -> Vec<String> {
        self.logs.iter().map(|log| log.name.clone()).collect()
    }

    /// Returns how many of the records were there already. A log that changes nothing is not kept.
    pub fn add(&mut self, name: &str, Contents { entries, bytes, .. }: Contents) -> usize {
        let rank = (entries.iter().map(|entry| entry.started_ms).fold(f64::MIN, f64::max), entries.len());
        let (own, mut repeats) = (self.logs.len(), 0);
        for entry in entries {
            let index = *self.index_by_key.entry(entry.key()).or_insert(self.entries.len());
            if index == self.entries.len() {
                self.entries.push(entry);
                self.owners.push(own);
                continue;
            }
            repeats += 1;
            if self.logs.get(self.owners[index]).is_some_and(|owner| rank < owner.rank) {
                self.owners[index] = own;
            }
        }
        if self.owners.contains(&own) {
            let is_taken = self.logs.iter().any(|log| log.name == name);
            let name = if is_taken { format!("{name} ({})", own + 1) } else { name.to_owned() };
            self.logs.push(Log { name, rank });
            self.bytes += bytes;
            self.label_files();
        }
        repeats
    }

    fn label_files(&mut self) {
        if self.logs.len() < 2 {
            return;
        }
        let mut label = "file".to_owned();
        while self.entries.iter().any(|entry| entry.has_own_label(&label)) {
            label.insert_str(0, "log_");
        }
        for (entry, &owner) in self.entries.iter_mut().zip(&self.owners) {
            entry.label_file(&label, &self.logs[owner].name);
        }
        self.file_label = Some(label);
    }
}
