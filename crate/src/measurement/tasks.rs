//! Groups the requests of one user action, and holds their records until its result is known.

use crate::metrics::tenth;
use crate::record::{GaugeRecord, Labels, TaskAttempt};

/// A task that the app forgets to end stops here, so that it cannot hold records for ever.
const MOST_ATTEMPTS: usize = 200;
/// A request may be recognised only at its headers, after its task has ended. So ended tasks are kept a while.
const TASKS_KEPT: usize = 64;

struct Task {
    number: u32,
    id: String,
    labels: Labels,
    start: f64,
    end: Option<f64>,
    useful: Option<f64>,
    accepted: Option<bool>,
    released: u32,
    /// Each with the start of its request.
    held: Vec<(f64, GaugeRecord)>,
}

/// All moments are on one clock.
#[derive(Default)]
pub struct Tasks(Vec<Task>);

impl Tasks {
    pub fn start(&mut self, number: u32, id: String, labels: Labels, at: f64) {
        if self.0.len() >= TASKS_KEPT
            && let Some(oldest) = self.0.iter().position(|task| task.held.is_empty())
        {
            self.0.remove(oldest);
        }
        let (end, useful, accepted) = (None, None, None);
        self.0.push(Task {
            number,
            id,
            labels,
            start: at,
            end,
            useful,
            accepted,
            released: 0,
            held: Vec::new(),
        });
    }

    pub fn useful(&mut self, number: u32, at: f64) {
        if let Some(task) = self.running(number) {
            task.useful = task.useful.or(Some(at));
        }
    }

    pub fn end(&mut self, number: u32, accepted: Option<bool>, at: f64) {
        if let Some(task) = self.running(number) {
            (task.end, task.accepted) = (Some(at), accepted);
        }
    }

    pub fn end_all(&mut self, at: f64) {
        self.0.iter_mut().for_each(|task| task.end = task.end.or(Some(at)));
    }

    pub(crate) fn has_any_open(&self) -> bool {
        self.0.iter().any(|task| task.end.is_none() || !task.held.is_empty())
    }

    pub(crate) fn knows(&self, number: u32) -> bool {
        self.0.iter().any(|task| task.number == number)
    }

    fn running(&mut self, number: u32) -> Option<&mut Task> {
        self.0.iter_mut().find(|task| task.number == number && task.end.is_none())
    }

    /// The number of the newest task that was running when a request started.
    pub fn running_at(&self, start: f64) -> Option<u32> {
        let was_running = |task: &&Task| task.start <= start && task.end.is_none_or(|end| start <= end);
        self.0.iter().rfind(was_running).map(|task| task.number)
    }

    /// Keeps the record for its task, or hands it back if it has none.
    pub fn hold(&mut self, number: Option<u32>, start: f64, record: GaugeRecord) -> Option<GaugeRecord> {
        let Some(task) = self.0.iter_mut().find(|task| Some(task.number) == number && !record.background)
        else {
            return Some(record);
        };
        task.held.push((start, record));
        if task.held.len() >= MOST_ATTEMPTS {
            task.end = task.end.or(Some(start));
        }
        None
    }

    /// The records of each task that has ended and has no request open, in the order of their attempts.
    pub fn release(&mut self, has_open_request: &dyn Fn(u32) -> bool) -> Vec<GaugeRecord> {
        let mut records = Vec::new();
        for task in self.0.iter_mut().filter(|task| task.end.is_some() && !has_open_request(task.number)) {
            task.held.sort_by(|a, b| a.0.total_cmp(&b.0));
            for (_, mut record) in std::mem::take(&mut task.held) {
                task.released += 1;
                record.labels.extend(task.labels.clone());
                record.task = Some(TaskAttempt {
                    id: task.id.clone(),
                    attempt: task.released,
                    useful_ms: task.useful.map(|useful| tenth(useful - task.start)),
                    accepted: task.accepted,
                });
                records.push(record);
            }
        }
        records
    }
}
