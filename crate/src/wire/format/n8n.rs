//! n8n's streaming response: JSON lines, in which each node of a workflow begins, gives items and ends.

use super::{Event, Reader, Reply};
use crate::record::Format;
use crate::wire::{Facts, error};

#[derive(Default)]
pub struct N8n {
    open_nodes: u32,
}

impl Reader for N8n {
    fn format(&self) -> Format {
        Format::N8n
    }

    fn read(&mut self, event: &Event, reply: &mut Reply) -> bool {
        let metadata = &event.json["metadata"];
        let Some(node) = metadata.any(&["nodeId", "nodeName"]).word() else { return false };
        reply.speaker(node, node, false);
        match event.kind() {
            "begin" => self.open_nodes = self.open_nodes.saturating_add(1),
            "item" => reply.answer(event.json["content"].text()),
            kind @ ("end" | "error") => {
                // The workflow may try the node again, or go on with another.
                if kind == "error" {
                    reply.setback = Some(event.json["content"].word().unwrap_or(error::UNEXPLAINED).into());
                }
                self.open_nodes = self.open_nodes.saturating_sub(1);
                reply.end_message();
            }
            _ => return false,
        }
        reply.sent = metadata["timestamp"].number();
        true
    }

    fn complete_at_close(&self, _facts: &Facts) -> bool {
        self.open_nodes == 0
    }
}
