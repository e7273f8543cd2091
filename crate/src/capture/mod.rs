//! What the page notes: plain events with their times. The JavaScript in `js/capture` is type-checked against these
//! types, and a [`File`] of them gives the same records anywhere.

mod file;
mod input;
mod screen;
mod scrub;
mod setup;
mod timing;

pub use file::{File, FileError, MOST_BYTES};
pub use input::{
    Action, ConnectionId, Event, Gesture, Headers, Input, Position, Request, Sign, Submit, TaskEvent,
};
pub use screen::{Added, Change, Element, Frame, Look, NodeId, Place, ScreenState, Sight};
pub(crate) use scrub::Relevance;
pub use setup::Setup;
pub use timing::{LongFrame, Resource, Script};
