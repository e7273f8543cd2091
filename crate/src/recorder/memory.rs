//! What a recorder still knows when nothing is open. With it, another recorder can take over from that moment.

use super::Recorder;
use super::connection::{Connection, Phase};
use super::searching::Chats;
use super::submit::Submits;
use crate::capture::Request;
use crate::turn::Turns;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Memory {
    handled: u64,
    connections: Vec<Connection>,
    asker: Option<Rc<Request>>,
    submits: Submits,
    chats: Chats,
    turns: Turns,
}

impl Recorder {
    /// None while anything is open that could become a record.
    pub fn memory(&self) -> Option<Memory> {
        let may_be_logged = |answer: &super::Answer| answer.is_expected || answer.is_logged();
        let is_at_rest = !self.screen.is_watched()
            && !self.answers.iter().any(may_be_logged)
            && self.searches.due().is_none()
            && self.jobs.due().is_none()
            && !self.tasks.has_any_open();
        // An answer that has had only heartbeats is not remembered, so its connection is between answers.
        let between_answers = |connection: &Connection| match connection.phase {
            Phase::First if connection.head.is_some() => {
                Connection { phase: Phase::Later, ..connection.clone() }
            }
            _ => connection.clone(),
        };
        is_at_rest.then(|| Memory {
            handled: self.handled,
            connections: self.connections.iter().map(between_answers).collect(),
            asker: self.asker.clone(),
            submits: self.submits.clone(),
            chats: self.searches.chats.clone(),
            turns: self.turns.clone(),
        })
    }

    /// For a new recorder, before its first input.
    pub fn recall(&mut self, memory: Memory) {
        Memory {
            handled: self.handled,
            connections: self.connections,
            asker: self.asker,
            submits: self.submits,
            chats: self.searches.chats,
            turns: self.turns,
        } = memory;
    }
}
