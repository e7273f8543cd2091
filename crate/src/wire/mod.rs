//! From a response's bytes to what the model said: `framing` cuts them into events, `format` reads each event,
//! and `reply` gathers what they say.

mod decoder;
mod delta;
mod dispatch;
mod error;
mod format;
mod framing;
mod passages;
mod reply;
mod shape;
mod think;
mod usage;

pub use decoder::Decoder;
pub use delta::Delta;
pub(crate) use format::stream_id;
pub(crate) use passages::Passages;
pub use usage::Usage;

use crate::record::{Format, Outcome, ServerTimings};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Answer,
    Reasoning,
    /// Part of a call that the stream hands to the app. The text is its name or arguments, and may be empty.
    ToolCall,
    /// Part of a call that the provider runs itself. The text is as for `ToolCall`.
    ProviderTool,
}

/// A piece of generated output.
#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    /// When it arrived. Text that was held back until its meaning was clear keeps its own moment.
    pub at: f64,
    pub kind: Kind,
    pub text: String,
}

/// What one read yielded.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Decoded {
    pub pieces: Vec<Piece>,
    /// Events completed, metadata included. Zero for unframed text.
    pub events: u32,
    /// Those of them that carried generated output.
    pub deltas: u32,
    /// The read ends inside an event.
    pub mid_event: bool,
    /// For each event with a timestamp of the server's, that moment in milliseconds.
    pub sent: Vec<f64>,
}

/// What the body has said of itself so far.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Facts {
    pub format: Option<Format>,
    /// The body is no model's reply, and is no longer decoded.
    pub foreign: bool,
    /// The body is one whole reply object.
    pub whole_reply: bool,
    /// The body says that it replays an answer under way.
    pub resumed: bool,
    pub id: Option<String>,
    pub model: Option<String>,
    pub usage: Usage,
    /// The provider counted output that was not streamed as the answer, reasoning or a tool call: other
    /// choices, or reasoning that was hidden, redacted or summarised.
    pub unstreamed_output: bool,
    /// Usage covers several choices, of which only the first is decoded.
    pub other_choices: bool,
    pub server: Option<ServerTimings>,
    pub tool_calls: u32,
    pub skipped_events: u32,
    pub finish_reason: Option<String>,
    pub error: Option<String>,
    /// The provider's code or type for that error, or for a body that only explains a status.
    pub error_code: Option<String>,
    /// The message of a body such as `{"detail":"Not found"}`. It is an error only if the status says so.
    pub explanation: Option<String>,
    /// How the body says that it ended. `None` while its ending is still owed.
    pub ending: Option<Outcome>,
}

/// The app's own reader, given each event's name and data. Unframed text is given to it read by read.
pub type CustomReader = Box<dyn FnMut(Option<&str>, &str) -> Reading>;

/// What the app's own reader makes of an event.
#[derive(Clone, Debug, PartialEq)]
#[allow(clippy::large_enum_variant, reason = "it is never stored, and a box would allocate for every event")]
pub enum Reading {
    Delta(Delta),
    Metadata,
    /// Left to the built-in formats.
    Pass,
}
