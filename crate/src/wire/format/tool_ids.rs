//! For formats that announce one tool call in several events.

use crate::wire::Kind;
use crate::wire::reply::Reply;

/// Calls that may be open at once. Older ones are forgotten, which keeps a look-up short.
const REMEMBERED: usize = 128;
/// Real ids are under 64 bytes.
const MAX_ID_BYTES: usize = 256;

#[derive(Default)]
pub struct ToolIds(Vec<(Vec<u8>, Kind)>);

impl ToolIds {
    /// Starts the call unless it has started, and says whether it did.
    pub fn start(&mut self, id: &str, kind: Kind, name: &str, reply: &mut Reply) -> bool {
        let new = self.kind(id).is_none();
        if new {
            if self.0.len() == REMEMBERED {
                self.0.remove(0);
            }
            self.0.push((key(id).to_vec(), kind));
            reply.tool(kind, name);
        }
        new
    }

    pub fn kind(&self, id: &str) -> Option<Kind> {
        self.0.iter().rfind(|(known, _)| known == key(id)).map(|&(_, kind)| kind)
    }
}

fn key(id: &str) -> &[u8] {
    id.as_bytes().get(..MAX_ID_BYTES).unwrap_or(id.as_bytes())
}
