//! Time limits. Each runs out at its own moment, once an input shows that the moment has passed. So it makes no
//! difference how late the engine gets the inputs, or how they are batched.

use super::{Recorder, sharing};
use crate::capture::Input;

/// A time limit that runs out during a block this long is put off until the page has had time to show what it held.
const BLOCK_MS: f64 = 200.0;
const AFTER_BLOCK_MS: f64 = 250.0;

impl Recorder {
    /// When the next time limit runs out. Give [`Input::Tick`] then, unless another input comes.
    pub fn due(&self) -> Option<f64> {
        let lapses = [
            self.jobs.due(),
            self.searches.due(),
            self.submits.due(),
            self.turns.due(),
            self.asker.as_ref().map(|asker| asker.start + sharing::ASKS_FOR_MS),
        ];
        let answers = self.answers.iter().map(|answer| answer.due(&self.screen));
        let due = answers.chain(lapses).flatten().reduce(f64::min)?;
        let blocks = self.log.busy.iter().rev().take_while(|block| block.to + AFTER_BLOCK_MS > due);
        let block = blocks.filter(|block| block.to - block.from >= BLOCK_MS && block.from < due).last();
        Some(block.map_or(due, |block| block.to + AFTER_BLOCK_MS))
    }

    pub(super) fn catch_up(&mut self, input: &Input, at: f64) {
        let until = match input {
            Input::Busy(block) => block.from.min(at),
            // The browser delivers these late, and a record that is due needs them.
            Input::LongFrame(_) | Input::Interaction(_) | Input::Resource(_) => return,
            _ => at,
        };
        while let Some(due) = self.due().filter(|due| *due <= until) {
            self.pass_time(due);
            // A frame in that time may have put the limit off.
            if self.due().is_some_and(|due| due <= self.now) {
                self.run_out(self.now);
            }
        }
        self.pass_time(until);
    }

    fn pass_time(&mut self, until: f64) {
        self.now = self.now.max(until);
        self.screen.pass_time(self.now);
    }

    fn run_out(&mut self, at: f64) {
        self.jobs.expire(at);
        self.submits.expire(at);
        self.asker.take_if(|asker| asker.start + sharing::ASKS_FOR_MS <= at);
        let due = self.answers.iter().filter(|answer| answer.due(&self.screen).is_some_and(|due| due <= at));
        for id in due.map(|answer| answer.id).collect::<Vec<_>>() {
            self.advance(id, at);
        }
        self.survey_if_due(at);
        self.turns.expire(at);
    }
}
