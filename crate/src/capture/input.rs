//! The events of a capture.

use super::{Frame, LongFrame, Resource, ScreenState};
use crate::record::Transport;
use crate::trace::Span;
use serde::{Deserialize, Serialize};

/// Chosen by whoever reports the connection, in rising order.
pub type ConnectionId = u32;

/// Names in lower case, with their values.
pub type Headers = Vec<(String, String)>;

/// Something that happened. Later releases may add to this list, and add fields to the types in it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Input {
    Action(Action),
    /// The same action, where it may have asked a question.
    Submit(Box<Submit>),
    /// The page shows how the latest submit is getting on.
    Sign(Sign),
    Gesture(Gesture),
    /// Something has scrolled, after a gesture.
    Scrolled(Position),

    /// A request has left. It opens the connection with its `id`, unless it is a message on a socket.
    Request(Box<Request>),
    On(ConnectionId, Event),
    /// The app has read the small reply to a POST, which may name a job.
    Reply(Box<Request>, String),

    Screen(ScreenState),
    Frame(Box<Frame>),

    /// A timer was overdue, so the main thread could not have taken a read either.
    Busy(Span),
    LongFrame(LongFrame),
    /// From a key press or a click to its paint.
    Interaction(Span),
    Resource(Box<Resource>),

    /// About the task with this id.
    Task(String, TaskEvent),
    /// For the record with this id, the tokenizer's counts of the answer and of the other output, or none if it failed.
    Counted(String, Option<(u32, u32)>),
    /// Time has passed.
    Tick,
    /// The page goes away, perhaps to come back.
    PageHide,
    Uninstall,
}

/// The reader pressed Enter, or clicked.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, PartialEq)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Action {
    Enter,
    /// On a button or a link.
    Control,
    Elsewhere,
}

/// What the reader does while the screen is watched. It never says which key was pressed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, PartialEq)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Gesture {
    ScrollUp,
    ScrollDown,
    Press,
    Key,
}

/// How far something is scrolled, in pixels.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, PartialEq)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Position {
    pub top: f64,
    pub to_end: f64,
}

/// Enter in a filled text box, a form's submit, or a click on a control.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Submit {
    /// What was typed, or else the control's label.
    pub text: String,
    /// Names the box that was typed in, also after the page has replaced it.
    pub composer: Option<String>,
    /// The app's `composer` option names that box, or with nothing typed, a box of this page.
    pub is_named: bool,
    /// The page's address.
    pub url: String,
    /// These three are as in [`Request`].
    pub page_name: Option<String>,
    pub epoch: f64,
    pub dom_nodes: Option<u32>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, PartialEq)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Sign {
    /// The page has taken the text out of the box.
    Emptied,
    /// There is a Stop control, or the box is disabled, or something is `aria-busy`.
    Busy,
    /// None of those any more.
    Idle,
    /// The user pressed Stop.
    Stopped,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Request {
    pub id: ConnectionId,
    /// When it was made, which may be before it is reported.
    pub start: f64,
    /// Milliseconds from 1970 to the zero of the recorder's clock. It shifts when a computer sleeps.
    pub epoch: f64,
    /// The path of the page that made it.
    pub page: Option<String>,
    /// What the `page` option calls that page.
    pub page_name: Option<String>,
    pub transport: Transport,
    /// In upper case, and `SEND` for a message on a socket. Like `url`, it is empty for an answer that the app hands over itself.
    pub method: String,
    pub url: String,
    pub headers: Headers,
    /// If it was given as a string.
    pub body: Option<String>,
    /// The text in any other body, while a submit waits. It is only searched for the prompt.
    pub payload: Option<String>,
    /// What the app says of it, as the JSON of an [`About`](crate::About).
    pub about: String,
    /// The app asked for it to be measured.
    pub matched: bool,
    /// It went through `wrap`, and may go on through the hooked `fetch`.
    pub wrapped: bool,
    /// The option by which the app leaves it out.
    pub left_out_by: Option<String>,
    /// The elements in the document.
    pub dom_nodes: Option<u32>,
}

/// What happens on a connection.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Event {
    /// The response's status, which is zero if it is hidden, and its headers.
    Head(u16, Headers),
    /// A chunk of a body, or a binary message on a socket.
    Bytes(
        #[serde(with = "super::file::as_base64")]
        #[cfg_attr(feature = "typescript", ts(type = "string"))]
        Vec<u8>,
    ),
    /// The same on its way from the page: this many of the bytes that come beside a batch.
    Chunk(u32),
    /// A text message on a socket. A file also has this for bytes that are text.
    Text(String),
    /// An event of an EventSource: its name and its data.
    Named(String, String),
    /// Output that the app has decoded itself, as the JSON of a [`Delta`](crate::Delta).
    Delta(String),
    /// The app has left so much unread that reading has paused.
    Backpressure,
    Closed,
    /// A socket was closed by its server, with this code.
    ClosedWith(u16),
    /// An EventSource has lost its connection, and will try again.
    Interrupted,
    /// With the browser's message.
    Failed(String),
    /// The app's own time limit ran out. With the browser's message.
    TimedOut(String),
    Aborted,
    /// The app says how its own answer ended, in a word.
    Declared(String),
    /// It cannot be followed, so any record of it would be wrong.
    Lost,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum TaskEvent {
    /// With its labels as JSON.
    Start(String),
    Useful,
    /// With whether the user accepted the result.
    End(Option<bool>),
}
