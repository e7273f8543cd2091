//! What a recorder gives, and what it asks of the page.

use crate::capture::ConnectionId;
use crate::record::GaugeRecord;
use serde::Serialize;

/// Later releases may add to this list.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Output {
    /// A final record.
    Record(Box<GaugeRecord>),
    /// An open answer's figures so far.
    Progress(Box<GaugeRecord>),
    /// This connection's data is wanted only under [`Wants::traffic`]. Its end still is.
    Mute(ConnectionId),
    /// Nothing more of this connection is wanted.
    Forget(ConnectionId),
    /// For the record with this id, have the tokenizer count the answer and the other output, and give
    /// [`Input::Counted`](crate::capture::Input::Counted).
    Count(String, String, String),
    /// For the console: what went wrong, and its cause.
    Warn(&'static str, &'static str),
    /// With `debug`: why a request has no record or no screen times.
    Explain(String),
    /// With `debug`: what a record's diagnosis rests on, as JSON.
    Trace(String),
    /// The capture that the page asked for, as a file's text.
    Capture(String),
}

impl Output {
    pub fn record(&self) -> Option<&GaugeRecord> {
        if let Self::Record(record) = self { Some(record) } else { None }
    }
}

/// What the page should go on noting. It starts each of these by itself, since it cannot wait for a reply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Wants {
    /// Frames, the reader's gestures and the browser's timing entries.
    pub screen: bool,
    /// When the main thread is busy.
    pub main_thread: bool,
    /// Every request and every socket's messages, since any of them may carry the answer to a submit.
    pub traffic: bool,
    /// Whether the page says that it is answering.
    pub signs: bool,
    /// Clicks on controls with nothing typed, since this page is known to be a chat.
    pub clicks: bool,
}
