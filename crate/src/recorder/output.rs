//! What a recorder asks of whoever runs it.

use super::{AnswerId, ConnectionId};
use crate::record::GaugeRecord;

/// Later releases may add to this list.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Output {
    /// A final record.
    Record(Box<GaugeRecord>),
    /// An open answer's figures so far.
    Progress(Box<GaugeRecord>),
    /// Give [`Input::Tick`](super::Input::Tick) at this moment, in place of any that was asked for before.
    Wake(Option<f64>),
    /// Which requests to report from now on.
    Attend(Attention),
    /// This connection's data is not wanted, except under [`Attention::Everything`]. Its end still is.
    Mute(ConnectionId),
    /// Nothing more of this connection is wanted.
    Forget(ConnectionId),
    Watch(AnswerId, Watch),
    Scan(Scan),
    /// Start or stop gathering a [`PageLog`](super::PageLog).
    Probe(bool),
    /// Have the tokenizer count the answer and the other output, and give [`Input::Counted`](super::Input::Counted).
    Count(AnswerId, String, String),
    /// For the console: what went wrong, and its cause.
    Warn(&'static str, &'static str),
    /// With `debug`: why a request has no record or no screen times.
    Explain(String),
    /// With `debug`: what a record's diagnosis rests on, as JSON.
    Trace(String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd)]
pub enum Attention {
    /// Those that may be a model's by their look. The rest are too many to be worth a call.
    #[default]
    Streams,
    /// Every POST as well, since it may ask for an answer on a connection that is open.
    Posts,
    /// Every request and every socket's messages, since any of them may carry the answer to a submit.
    Everything,
}

/// For whatever watches the screen, which replies with [`Input::Screen`](super::Input::Screen).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Watch {
    Start,
    /// More of the prompt or the reasoning, which is not the answer even where the answer repeats it.
    OtherText(String),
    /// More of the answer, which the app has not yet been given.
    Text(String),
    /// The same, of a later passage: what another speaker says. [`Watch::Text`] is of passage zero.
    Passage(usize, String),
    /// No more text will come.
    End,
    /// Stop, and say at once what was seen.
    Collect,
    /// Stop without a word.
    Cancel,
}

/// For whatever notes the page's new text while a submit waits.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Scan {
    /// Begin, or begin afresh.
    Start,
    /// Reply with [`Input::Survey`](super::Input::Survey), before the page changes again.
    Survey,
    Stop,
}
