//! Decides everything: which request is a model's, which turn it belongs to, and when its record is final.
//!
//! A [`Recorder`] takes the events of a [capture](crate::capture) and gives records. It reads no clock and touches no
//! page, so the same events give the same records in a page, a Worker, Node or a native test. It keeps three kinds of
//! thing apart:
//!
//! - A **connection** carries bytes or messages. It may carry no answer, one, or many in turn.
//! - An **answer** becomes one record. It may be asked for by one request and carried by another.
//! - A **submit** is the reader's action, from which the wait is counted.
//!
//! ```
//! use streamgauge::capture::{Event, Input, Request};
//! use streamgauge::recorder::{Config, Recorder};
//!
//! let mut recorder = Recorder::new(Config::default());
//! let request = Request { id: 1, method: "POST".into(), url: "https://a.test/chat".into(), ..Request::default() };
//! let head = Event::Head(200, vec![("content-type".into(), "text/event-stream".into())]);
//! let body = b"data: {\"choices\":[{\"delta\":{\"content\":\"Hi\"},\"finish_reason\":\"stop\"}]}\n\n";
//! recorder.handle(Input::Request(request.into()), 0.0);
//! recorder.handle(Input::On(1, head), 40.0);
//! recorder.handle(Input::On(1, Event::Bytes(body.into())), 90.0);
//! recorder.handle(Input::On(1, Event::Closed), 95.0);
//! let outputs = recorder.handle(Input::Tick, recorder.due().unwrap());
//! assert_eq!(outputs[0].record().unwrap().first_answer_ms, Some(90.0));
//! ```

mod answer;
mod connection;
mod evidence;
mod experience;
mod explain;
mod finishing;
mod found;
pub(crate) mod headers;
mod jobs;
mod memory;
mod opening;
mod output;
mod search;
mod searching;
mod sharing;
mod socket;
mod stages;
mod submit;
mod survey;
mod timers;

pub use memory::Memory;
pub use output::{Output, Wants};

use crate::capture::{ConnectionId, Event, Headers, Input, Relevance, Request, Sign, Submit, TaskEvent};
use crate::measurement::{Settings, Tasks, labels_from_json};
use crate::screen::Screen;
use crate::trace::Span;
use crate::turn::Turns;
use crate::wire::CustomReader;
use answer::Answer;
use connection::Connection;
use evidence::PageLog;
use jobs::Jobs;
use searching::Searches;
use std::rc::Rc;
use submit::Submits;

type AnswerId = u32;

/// A page's clock starts at its loading, so no true moment is further from zero than this.
const LATEST_MS: f64 = 1e13;

/// The app's `decoder` option: it makes a reader for one response, or defers to the built-in formats.
pub type Decoders = Box<dyn Fn(&Request) -> Option<CustomReader>>;

/// Later releases may add fields, so end a literal with `..Config::default()`.
#[derive(Default)]
pub struct Config {
    pub settings: Settings,
    /// Random text, from which the records' ids are made.
    pub seed: String,
    pub browser: Browser,
    /// Find answers from the screen too, where no known format claims a submit.
    pub from_screen: bool,
    /// Frames say which elements the app's `answerRoot` names.
    pub has_answer_root: bool,
    /// The name of the tokenizer that [`Output::Count`] asks.
    pub tokenizer: Option<String>,
    pub decoders: Option<Decoders>,
    /// The platform's count of a text's words, for scripts without spaces.
    pub count_words: Option<fn(&str) -> Option<u32>>,
    /// Say why a request has no record.
    pub debug: bool,
    /// Also say which rule took or refused each text on screen, and quote that text.
    pub explains_choices: bool,
}

#[derive(Default)]
pub struct Browser {
    /// With its major version.
    pub name: Option<String>,
    /// It reports Long Animation Frames.
    pub has_long_frames: bool,
    /// It reports how long a key press or a click took to paint.
    pub has_interactions: bool,
}

pub struct Recorder {
    config: Config,
    /// How many submits and network events there have been, and the latest moment of any input.
    handled: u64,
    now: f64,
    connections: Vec<Connection>,
    answers: Vec<Answer>,
    submits: Submits,
    searches: Searches,
    turns: Turns,
    jobs: Jobs,
    screen: Screen,
    log: PageLog,
    /// The latest request that may be answered on a connection which is already open.
    asker: Option<Rc<Request>>,
    /// The messages that asked under a `stream_id`, with it, until their answers begin.
    stream_askers: Vec<(String, Rc<Request>)>,
    tasks: Tasks,
    task_ids: Vec<(String, u32)>,
    /// When finished answers were open, since one that is still open may have overlapped them.
    past_loads: Vec<Span>,
    last_id: u32,
    /// The page is going away, so no record waits for the tokenizer.
    is_leaving: bool,
    /// Only while a capture is kept.
    relevance: Option<Relevance>,
    outputs: Vec<Output>,
}

impl Recorder {
    pub fn new(config: Config) -> Self {
        Self {
            screen: Screen::new(config.has_answer_root),
            config,
            handled: 0,
            now: f64::NEG_INFINITY,
            connections: Vec::new(),
            answers: Vec::new(),
            submits: Submits::default(),
            searches: Searches::default(),
            turns: Turns::default(),
            jobs: Jobs::default(),
            log: PageLog::default(),
            asker: None,
            stream_askers: Vec::new(),
            tasks: Tasks::default(),
            task_ids: Vec::new(),
            past_loads: Vec::new(),
            last_id: 0,
            is_leaving: false,
            relevance: None,
            outputs: Vec::new(),
        }
    }

    /// Takes what happened at a moment, in milliseconds on any one clock.
    pub fn handle(&mut self, input: Input, at: f64) -> Vec<Output> {
        if !(-LATEST_MS..LATEST_MS).contains(&at) {
            return Vec::new();
        }
        self.catch_up(&input, at);
        self.handled += u64::from(matches!(input, Input::Submit(_) | Input::Request(_) | Input::On(..)));
        match input {
            Input::Action(action) => self.acted(action, at),
            Input::Submit(submit) => self.submitted(*submit, at),
            Input::Sign(sign) => self.signed(sign, at),
            Input::Request(request) => self.requested(request.into(), at),
            Input::On(id, event) => self.happened(id, event, at),
            Input::Reply(request, text) => self.jobs.note(request.into(), text, at),
            Input::Screen(state) => self.screen_changed(state, at),
            Input::Frame(frame) => {
                self.log.note_paint(frame.paint, at);
                self.screen.frame(*frame, at);
                self.take_new_frames();
            }
            Input::Task(id, event) => self.follow_task(id, event, at),
            Input::Counted(id, counts) => self.counted(&id, counts),
            Input::PageHide => self.leave(at, true),
            Input::Uninstall => self.leave(at, false),
            Input::Tick => {}
            evidence => self.log.note(evidence, at),
        }
        self.release_tasks();
        self.screen.keep_ledger(!self.searches.open.is_empty());
        std::mem::take(&mut self.outputs)
    }

    pub fn wants(&self) -> Wants {
        let is_searching = !self.searches.open.is_empty();
        let expects_text = self.answers.iter().any(Answer::expects_text);
        Wants {
            screen: is_searching || expects_text || self.turns.awaits_request(),
            main_thread: expects_text || self.searches.has_question(),
            traffic: is_searching || self.awaits_socket(),
            signs: is_searching,
            clicks: self.searches.chats.has_any(),
        }
    }

    /// A question is being answered, or an agent or a retry may still go on with one.
    pub fn has_open_turn(&self) -> bool {
        self.answers.iter().any(|answer| answer.is_expected || answer.is_logged())
            || self.searches.has_question()
            || self.turns.awaits_request()
    }

    /// Nothing is open or waiting, and no request's text is held.
    pub fn is_idle(&self) -> bool {
        self.connections.is_empty() && self.answers.is_empty() && self.due().is_none()
    }

    pub(crate) fn note_relevance(&mut self) {
        self.relevance = Some(Relevance::default());
    }

    /// What has concerned an answer so far, and what still may.
    pub(crate) fn relevance(&mut self) -> Option<&Relevance> {
        let open = self.answers.iter().filter(|answer| answer.is_logged());
        let ids = open.flat_map(|answer| [answer.asker.id, answer.carrier.id]);
        self.relevance.as_mut()?.connections.extend(ids);
        self.relevance.as_ref()
    }

    fn mark_relevant(&mut self, ids: impl IntoIterator<Item = ConnectionId>) {
        if let Some(relevance) = &mut self.relevance {
            relevance.connections.extend(ids);
        }
    }

    fn new_id(&mut self) -> u32 {
        self.last_id = self.last_id.wrapping_add(1);
        self.last_id
    }

    fn signed(&mut self, sign: Sign, at: f64) {
        if sign == Sign::Stopped {
            self.answers
                .iter_mut()
                .for_each(|answer| answer.stop_pressed_at = answer.stop_pressed_at.or(Some(at)));
            self.turns.end_all();
        }
        self.searches.signed(sign, at);
    }

    fn follow_task(&mut self, id: String, event: TaskEvent, at: f64) {
        let known = self.task_ids.iter().position(|task| task.0 == id);
        match (event, known) {
            (TaskEvent::Start(labels), _) => {
                let number = self.new_id();
                self.tasks.start(number, id.clone(), labels_from_json(&labels), at);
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
