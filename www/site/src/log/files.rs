//! Logs that the user opens. They are read in the page and go nowhere.

use super::reading::{self, Contents, MAX_BYTES};
use super::shelf::Shelf;
use super::source::Source;
use crate::format::counted;
use leptos::prelude::*;
use leptos::task::spawn_local;
use std::collections::VecDeque;
use streamgauge::GaugeRecord;

#[derive(Clone)]
pub enum Note {
    /// Something was not opened.
    Problem(String),
    /// Something was opened in part.
    Warning(String),
    Remark(String),
}

#[derive(Clone, Copy)]
pub struct Files {
    pub shelf: RwSignal<Shelf>,
    /// Whether the log view shows these records, and not the browser's own.
    pub shown: RwSignal<bool>,
    /// The name of the log that is being read, and the share of it that is done.
    pub reading: RwSignal<Option<(String, f64)>>,
    pub notes: RwSignal<Vec<Note>>,
    queue: StoredValue<VecDeque<Source>, LocalStorage>,
    /// Counts cancellations, so that a reading that was cancelled knows it.
    round: StoredValue<u32>,
}

impl Files {
    pub fn new() -> Self {
        Self {
            shelf: RwSignal::default(),
            shown: RwSignal::default(),
            reading: RwSignal::default(),
            notes: RwSignal::default(),
            queue: StoredValue::new_local(VecDeque::new()),
            round: StoredValue::default(),
        }
    }

    /// A file that cannot be read is named, and costs nothing that is already open.
    pub fn open(self, sources: Vec<Source>) {
        let Some(first) = sources.first().map(|source| source.name.clone()) else { return };
        self.queue.update_value(|queue| queue.extend(sources));
        if self.reading.with_untracked(Option::is_none) {
            self.notes.set(Vec::new());
            self.reading.set(Some((first, 0.0)));
            spawn_local(self.read_queue());
        }
    }

    pub fn cancel(self) {
        let Some((name, _)) = self.reading.try_update(Option::take).flatten() else { return };
        self.round.update_value(|round| *round += 1);
        self.queue.update_value(VecDeque::clear);
        self.note(Note::Remark(format!("{name} was not opened: you cancelled it.")));
    }

    pub fn close(self) {
        self.shown.set(false);
        self.notes.set(Vec::new());
        self.shelf.set(Shelf::default());
    }

    pub fn find(self, test: impl Fn(&GaugeRecord) -> bool) -> Option<GaugeRecord> {
        self.shelf
            .with(|shelf| shelf.entries.iter().map(|entry| &entry.record).find(|one| test(one)).cloned())
    }

    pub fn note(self, note: Note) {
        self.notes.update(|notes| notes.push(note));
    }

    async fn read_queue(self) {
        let round = self.round.get_value();
        let is_wanted = || self.round.get_value() == round;
        while let Some(source) = self.queue.try_update_value(VecDeque::pop_front).flatten() {
            let go_on =
                |share| is_wanted().then(|| self.reading.set(Some((source.name.clone(), share)))).is_some();
            go_on(0.0);
            let room = MAX_BYTES - self.shelf.with_untracked(|shelf| shelf.bytes);
            match reading::read(&source, room, go_on).await {
                Ok(Some(contents)) => self.keep(&source.name, contents),
                Err(why) if is_wanted() => self.note(Note::Problem(why)),
                _ => return,
            }
        }
        self.reading.set(None);
    }

    fn keep(self, name: &str, mut contents: Contents) {
        contents.warnings.drain(..).for_each(|warning| self.note(Note::Warning(warning)));
        let records = contents.entries.len();
        if records == 0 {
            return self.note(Note::Problem(format!("{name}: it holds no records.")));
        }
        let repeats = self.shelf.try_update(|shelf| shelf.add(name, contents)).unwrap_or_default();
        if repeats > 0 {
            self.note(Note::Remark(format!(
                "{name} repeats {}. Each counts once, in the earliest log that has it.",
                counted(repeats, "record"),
            )));
        }
        self.shown.set(true);
    }
}
