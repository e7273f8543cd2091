//! What a recorder is told. The JavaScript hooks are type-checked against these definitions.

use super::{AnswerId, PageLog};
use crate::discovery::Part;
use crate::measurement::{About, labels_from_json};
use crate::record::{Labels, Point, Transport};
use crate::wire::Delta;
use serde::{Deserialize, Deserializer};

/// Chosen by whoever reports the connection, in rising order.
pub type ConnectionId = u32;

/// Names in lower case, with their values.
pub type Headers = Vec<(String, String)>;

/// Something that happened. Later releases may add to this list, and add fields to the types in it.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Input {
    /// The user clicked, or pressed Enter.
    Action(Action),
    /// The same action, where it may have asked a question.
    Submit(Box<Submit>),
    /// The page shows how the latest submit is getting on.
    Sign(Sign),
    /// A request has left. It opens the connection with its `id`, unless it is a message on a socket.
    Request(Box<Request>),
    On(ConnectionId, Event),
    /// The app has read the small reply to a POST, which may name a job.
    Reply(Box<Request>, String),
    /// About the task with this id.
    Task(String, TaskEvent),
    /// The moment of [`Output::Wake`](super::Output::Wake) has come.
    Tick,
    /// Someone listens for progress, and a frame begins.
    Frame,
    /// The tokenizer's counts of the answer and of the other output, or none if it failed.
    Counted(AnswerId, Option<(u32, u32)>),
    /// The page goes away, perhaps to come back.
    PageHide,
    Uninstall,
    /// Only the watcher, which is Rust, says this.
    #[serde(skip)]
    #[cfg_attr(feature = "typescript", ts(skip))]
    Screen(AnswerId, Sight),
    /// The reply to [`Scan::Survey`](super::Scan::Survey): the page's new text, unless too much changed to follow.
    #[serde(skip)]
    #[cfg_attr(feature = "typescript", ts(skip))]
    Survey(Option<Vec<Part>>, PageLog),
}

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Action {
    /// A random number from 0 to 1, for sampling.
    pub draw: f64,
}

/// Enter in a filled text box, a form's submit, or a click on a control.
#[derive(Clone, Debug, Default, Deserialize)]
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
    /// As in [`Request`].
    pub page_name: Option<String>,
    pub epoch: f64,
    pub draw: f64,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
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

#[derive(Clone, Debug, Default, Deserialize)]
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
    /// The beginning of any other body, while a submit waits. It is only searched for the prompt.
    #[serde(default, with = "serde_bytes")]
    #[cfg_attr(feature = "typescript", ts(type = "Uint8Array", optional))]
    pub payload: Option<Vec<u8>>,
    /// What the app says of it.
    #[serde(deserialize_with = "about")]
    #[cfg_attr(feature = "typescript", ts(type = "string"))]
    pub about: About,
    /// The app asked for it to be measured.
    pub matched: bool,
    /// It went through `wrap`, and may go on through the hooked `fetch`.
    pub wrapped: bool,
    /// The option by which the app leaves it out.
    pub left_out_by: Option<String>,
    /// A random number from 0 to 1, for sampling.
    pub draw: f64,
}

/// What happens on a connection.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Event {
    /// The response's status, which is zero if it is hidden, and its headers.
    Head(u16, Headers),
    /// A chunk of a body, or a message on a socket.
    Bytes(
        #[serde(with = "serde_bytes")]
        #[cfg_attr(feature = "typescript", ts(type = "Uint8Array"))]
        Vec<u8>,
    ),
    /// An event of an EventSource: its name and its data.
    Named(String, String),
    /// Output that the app has decoded itself.
    Delta(
        #[serde(deserialize_with = "delta")]
        #[cfg_attr(feature = "typescript", ts(type = "string"))]
        Box<Delta>,
    ),
    /// The app has left so much unread that reading has paused.
    Backpressure,
    Closed,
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

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum TaskEvent {
    Start(
        #[serde(deserialize_with = "labels")]
        #[cfg_attr(feature = "typescript", ts(type = "string"))]
        Labels,
    ),
    Useful,
    /// With whether the user accepted the result.
    End(Option<bool>),
}

/// News of an answer that is being watched.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Sight {
    /// Further frames that showed more of it.
    Shown(Vec<Point>),
    /// After its end: the screen has caught up, or has stopped changing, or is hidden.
    Settled,
    /// The reply to [`Watch::Collect`](super::Watch::Collect). The sighting is empty if it was not watched.
    Collected(Sighting, PageLog),
}

/// What the screen showed of one answer.
#[derive(Clone, Debug, Default)]
pub struct Sighting {
    /// Each frame that showed more: its moment, and the answer's characters so far.
    pub frames: Vec<Point>,
    /// The screen showed everything that was received.
    pub all_shown: bool,
    /// The tab was hidden while part of the answer was still to be shown. No later frame is counted.
    pub hidden_tab: bool,
    /// The watching ended while the page may still have been showing more.
    pub interrupted: bool,
    /// Why no frame was found and which option cures it, for `debug`.
    pub advice: Option<&'static str>,
    /// The same for each passage after the first.
    pub later: Vec<Sighting>,
}

// What the app wrote comes as JSON, in which a field of the wrong type counts as absent.

fn about<'de, D: Deserializer<'de>>(from: D) -> Result<About, D::Error> {
    String::deserialize(from).map(|json| About::from_json(&json))
}

fn delta<'de, D: Deserializer<'de>>(from: D) -> Result<Box<Delta>, D::Error> {
    String::deserialize(from).map(|json| Delta::from_json(&json).into())
}

fn labels<'de, D: Deserializer<'de>>(from: D) -> Result<Labels, D::Error> {
    String::deserialize(from).map(|json| labels_from_json(&json))
}
