//! Decides everything: which request is a model's, which action and job it belongs to, and when its record is final.
//!
//! A [`Recorder`] takes plain data and gives plain data. It reads no clock and touches no page, so the same code
//! runs in a page, in a Worker, in Node and in native tests. It keeps three kinds of thing apart:
//!
//! - A **connection** carries bytes or messages. It may carry no answer, one, or many in turn.
//! - An **answer** becomes one record. It may be asked for by one request and carried by another.
//! - A **submit** is the user's action, from which the wait is counted.
//!
//! ```
//! use streamgauge::recorder::{Config, Event, Input, Output, Recorder, Request};
//!
//! let mut recorder = Recorder::new(Config::default());
//! let request = Request { id: 1, method: "POST".into(), url: "https://a.test/chat".into(), ..Request::default() };
//! let head = Event::Head(200, vec![("content-type".into(), "text/event-stream".into())]);
//! let body = b"data: {\"choices\":[{\"delta\":{\"content\":\"Hi\"},\"finish_reason\":\"stop\"}]}\n\n";
//! recorder.handle(Input::Request(request.into()), 0.0);
//! recorder.handle(Input::On(1, head), 40.0);
//! recorder.handle(Input::On(1, Event::Bytes(body.into())), 90.0);
//! recorder.handle(Input::On(1, Event::Closed), 95.0);
//! let outputs = recorder.handle(Input::Tick, 95.0);
//! assert!(outputs.iter().any(|output| matches!(output, Output::Record(record) if record.first_answer_ms == Some(90.0))));
//! ```

mod answer;
mod connection;
mod evidence;
mod explain;
mod finishing;
mod found;
mod headers;
mod input;
mod jobs;
mod output;
mod search;
mod searching;
mod sharing;
mod socket;
mod submit;

pub use evidence::{LongFrame, PageLog, Resource, Script};
pub use input::{
    Action, ConnectionId, Event, Headers, Input, Request, Sight, Sighting, Sign, Submit, TaskEvent,
};
pub use output::{Attention, Output, Scan, Watch};

use crate::measurement::{Settings, Tasks};
use crate::trace::Span;
use crate::wire::CustomReader;
use answer::Answer;
use connection::{Connection, Phase};
use jobs::Jobs;
use searching::Searches;
use std::rc::Rc;
use submit::Submits;

pub type AnswerId = u32;

/// The app's `decoder` option: it makes a reader for one response, or defers to the built-in formats.
pub type Decoders = Box<dyn Fn(&Request) -> Option<CustomReader>>;

/// Later releases may add fields, so end a literal with `..Config::default()`.
#[derive(Default)]
pub struct Config {
    pub settings: Settings,
    /// Random text, from which the records' ids are made.
    pub seed: String,
    /// Since when there is a screen to watch. Without one, [`Output::Watch`] and [`Output::Probe`] are never given.
    pub screen_since: Option<f64>,
    /// Find answers from the screen too, where no known format claims a submit.
    pub from_screen: bool,
    /// The name of the tokenizer that [`Output::Count`] asks.
    pub tokenizer: Option<String>,
    pub decoders: Option<Decoders>,
    /// The platform's count of a text's words, for scripts without spaces.
    pub count_words: Option<fn(&str) -> Option<u32>>,
    pub debug: bool,
}

/// What has been asked of the surroundings, so that only changes are told.
#[derive(Default, PartialEq)]
struct Standing {
    wake: Option<f64>,
    attention: Attention,
    probing: bool,
    scanning: bool,
}

#[derive(Default)]
pub struct Recorder {
    config: Config,
    connections: Vec<Connection>,
    answers: Vec<Answer>,
    submits: Submits,
    searches: Searches,
    jobs: Jobs,
    /// The latest request that may be answered on a connection which is already open.
    asker: Option<Rc<Request>>,
    tasks: Tasks,
    task_ids: Vec<(String, u32)>,
    /// When finished answers were open, since one that is still open may have overlapped them.
    past_loads: Vec<Span>,
    last_id: u32,
    /// The page is going away, so no record waits for the tokenizer.
    is_leaving: bool,
    /// The next survey is the last: whether what is still growing counts as aborted, and when.
    closing: Option<(bool, f64)>,
    standing: Standing,
    outputs: Vec<Output>,
}

impl Recorder {
    pub fn new(config: Config) -> Self {
        Self { config, ..Self::default() }
    }

    /// Takes what happened at a moment, in milliseconds on any one clock, and says what to do about it.
    pub fn handle(&mut self, input: Input, at: f64) -> Vec<Output> {
        match input {
            Input::Action(_) => self.acted(at),
            Input::Submit(submit) => self.submitted(*submit, at),
            Input::Sign(sign) => self.searches.signed(sign, at),
            Input::Survey(outline, log) => self.surveyed(outline.as_deref(), &log, at),
            Input::Request(request) => self.requested(request.into(), at),
            Input::On(id, event) => self.happened(id, event, at),
            Input::Reply(request, text) => self.jobs.note(request.into(), text, at),
            Input::Task(id, event) => self.follow_task(id, event, at),
            Input::Tick => self.tick(at),
            Input::Frame => self.report_progress(),
            Input::Counted(id, counts) => self.counted(id, counts),
            Input::PageHide => self.leave(at, true),
            Input::Uninstall => self.leave(at, false),
            Input::Screen(id, sight) => self.saw(id, sight, at),
        }
        self.release_tasks();
        self.tell_standing();
        std::mem::take(&mut self.outputs)
    }

    /// The answer that a connection carries now, unless the app's own reader is to see each chunk as it comes.
    pub fn answer_on(&self, id: ConnectionId) -> Option<AnswerId> {
        self.answers.iter().find(|answer| answer.is_open_on(id) && !answer.has_reader).map(|answer| answer.id)
    }

    /// What comes on this connection is not decoded, but only kept for a search from the screen.
    pub fn only_keeps(&self, id: ConnectionId) -> bool {
        let is_undecoded = |connection: &Connection| {
            connection.request.id == id
                && (connection.phase == Phase::Muted || self.is_left_to_screen(&connection.request))
        };
        self.standing.scanning && self.connections.iter().any(is_undecoded)
    }

    /// Nothing is open or waiting, and no request's text is held.
    pub fn is_idle(&self) -> bool {
        self.connections.is_empty() && self.answers.is_empty() && self.standing == Standing::default()
    }

    fn new_id(&mut self) -> u32 {
        self.last_id = self.last_id.wrapping_add(1);
        self.last_id
    }

    fn tick(&mut self, at: f64) {
        // A timer that has fired is gone, even if it fired a little early.
        self.standing.wake = None;
        self.jobs.expire(at);
        self.submits.expire(at);
        self.asker.take_if(|asker| asker.start + sharing::ASKS_FOR_MS <= at);
        let due = self.answers.iter().filter(|answer| answer.due().is_some_and(|due| due <= at));
        for id in due.map(|answer| answer.id).collect::<Vec<_>>() {
            self.advance(id, at);
        }
        self.survey_if_due(at);
    }

    fn tell_standing(&mut self) {
        let lapses = [
            self.jobs.due(),
            self.searches.due(),
            self.submits.due(),
            self.asker.as_ref().map(|asker| asker.start + sharing::ASKS_FOR_MS),
        ];
        let wake = self.answers.iter().map(Answer::due).chain(lapses).flatten().reduce(f64::min);
        let is_shared = self.connections.iter().any(Connection::awaits_askers);
        let scanning = !self.searches.open.is_empty();
        let attention = match () {
            () if scanning || self.awaits_socket() => Attention::Everything,
            () if is_shared => Attention::Posts,
            () => Attention::Streams,
        };
        let probing = scanning || self.answers.iter().any(Answer::is_probed);
        let before = std::mem::replace(&mut self.standing, Standing { wake, attention, probing, scanning });
        let scan = if scanning { Scan::Start } else { Scan::Stop };
        self.outputs.extend((scanning != before.scanning).then_some(Output::Scan(scan)));
        self.outputs.extend((wake != before.wake).then_some(Output::Wake(wake)));
        self.outputs.extend((attention != before.attention).then_some(Output::Attend(attention)));
        self.outputs.extend((probing != before.probing).then_some(Output::Probe(probing)));
    }

    fn follow_task(&mut self, id: String, event: TaskEvent, at: f64) {
        let known = self.task_ids.iter().position(|task| task.0 == id);
        match (event, known) {
            (TaskEvent::Start(labels), _) => {
                let number = self.new_id();
                self.tasks.start(number, id.clone(), labels, at);
                self.task_ids.retain(|task| self.tasks.knows(task.1));
                self.task_ids.push((id, number));
            }
            (TaskEvent::Useful, Some(index)) => self.tasks.useful(self.task_ids[index].1, at),
            (TaskEvent::End(accepted), Some(index)) => {
                self.tasks.end(self.task_ids.remove(index).1, accepted, at)
            }
            _ => {}
        }
    }
}
