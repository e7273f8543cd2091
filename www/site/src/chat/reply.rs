//! One answer, from its first request to its last record.

use super::backend::{Backend, Question};
use super::controls::path_title;
use super::course::Course;
use super::events::Events;
use super::fault::{Fault, freeze_now_and_then};
use super::page::Page;
use super::state::{SOCKET, Setup};
use crate::browser::{message_of, now, sleep_unless_stopped};
use crate::kit::Kit;
use crate::readout::Measurement;
use gloo_events::EventListener;
use js_sys::Uint8Array;
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde_json::{Value, json};
use std::cell::RefCell;
use std::rc::Rc;
use streamgauge_simulation::{MODEL, Settings};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortSignal, ReadableStream, ReadableStreamDefaultReader, ReadableStreamReadResult};

#[derive(Clone, Copy, PartialEq)]
pub struct Reply {
    pub setup: Setup,
    /// The real model's name, if it is not the simulated one that answers.
    real: StoredValue<Option<String>>,
    pub reasoning: RwSignal<String>,
    pub answer: RwSignal<String>,
    /// The answer text of the turn's earlier requests.
    earlier: StoredValue<String>,
    requests: StoredValue<u32>,
    /// How many characters of the answer the page is ready to show.
    pub limit: RwSignal<usize>,
    pub calling_tool: RwSignal<bool>,
    pub retrying: RwSignal<bool>,
    /// The network has more.
    pub streaming: RwSignal<bool>,
    /// The network or the page has more.
    pub open: RwSignal<bool>,
    /// When the model last added anything, or else when it was asked.
    pub last_output: StoredValue<f64>,
    /// Why it failed, and why else it is not whole.
    pub problem: RwSignal<Option<String>>,
    pub remark: RwSignal<Option<String>>,
    pub measurement: RwSignal<Measurement>,
    /// It ended before there was anything for the kit to see, so no record will come.
    pub unmeasured: RwSignal<bool>,
}

impl Reply {
    pub fn new(setup: Setup, real: Option<String>) -> Self {
        Self {
            setup,
            real: StoredValue::new(real),
            reasoning: RwSignal::default(),
            answer: RwSignal::default(),
            earlier: StoredValue::default(),
            requests: StoredValue::new(0),
            retrying: RwSignal::new(false),
            limit: RwSignal::new(0),
            calling_tool: RwSignal::new(false),
            streaming: RwSignal::new(true),
            open: RwSignal::new(true),
            last_output: StoredValue::new(now()),
            problem: RwSignal::new(None),
            remark: RwSignal::new(None),
            unmeasured: RwSignal::new(false),
            measurement: RwSignal::default(),
        }
    }

    pub fn is_real(self) -> bool {
        self.real.with_value(Option::is_some)
    }

    /// Some of it is still to come, or to be shown.
    pub fn is_unfinished(self) -> bool {
        let arrived = self.answer.with_untracked(|answer| answer.chars().count());
        self.streaming.get_untracked() || self.open.get_untracked() && self.limit.get_untracked() < arrived
    }

    pub fn model(self) -> String {
        self.real.get_value().unwrap_or_else(|| MODEL.into())
    }

    pub fn describe(self) -> String {
        let path = if self.setup.socket { "WebSocket" } else { path_title(self.setup.settings.buffer) };
        format!("{path} · {} page", self.setup.page.name())
    }

    pub async fn run(self, kit: Kit, backend: Backend, messages: Vec<Value>, stop: AbortSignal) {
        spawn_local(self.setup.page.present(self, stop.clone()));
        if self.setup.fault == Fault::Freezes {
            spawn_local(freeze_now_and_then(self));
        }
        let answered = self.answer_turn(kit, &backend, messages, &stop).await;
        self.problem.set(answered.err().filter(|_| !stop.aborted()));
        self.calling_tool.set(false);
        self.retrying.set(false);
        self.streaming.set(false);
    }

    async fn answer_turn(
        self,
        kit: Kit,
        backend: &Backend,
        mut messages: Vec<Value>,
        stop: &AbortSignal,
    ) -> Result<(), String> {
        let Setup { settings, course, page, .. } = self.setup;
        if page == Page::SlowSubmit {
            backend.moderate(stop).await.inspect_err(|_| self.unmeasured.set(true))?;
        }
        if let Some((first, wait_ms)) = course.first_step(settings) {
            let (answered, _) = self.request(kit, backend, messages.clone(), first, stop).await;
            if course == Course::Agent {
                answered?;
                let said = self.answer.get_untracked();
                messages.push(json!({ "role": "assistant", "content": said }));
                messages.push(json!({ "role": "tool", "tool_call_id": "call_1", "content": "Found." }));
                self.earlier.set_value(said + "\n\n");
            }
            self.retrying.set(course == Course::Retry);
            sleep_unless_stopped(wait_ms, stop).await?;
            self.retrying.set(false);
        }
        let (answered, remark) = self.request(kit, backend, messages, settings, stop).await;
        if remark.is_some() {
            self.remark.set(remark);
        }
        answered
    }

    /// Gives why the request failed, and why else its answer is not whole.
    async fn request(
        self,
        kit: Kit,
        backend: &Backend,
        messages: Vec<Value>,
        settings: Settings,
        stop: &AbortSignal,
    ) -> (Result<(), String>, Option<String>) {
        let events = Rc::new(RefCell::new(Events::default()));
        let seen = events.clone();
        let path = if self.setup.socket { SOCKET } else { settings.buffer.name() };
        let labels = [("view", "chat"), ("path", path), ("page", self.setup.page.name())];
        self.requests.update_value(|made| *made += 1);
        let number = self.requests.get_value();
        let labels = kit.follow(&labels, move |record, is_final| {
            // An earlier request's record can come after the next request has begun.
            if number == self.requests.get_value() {
                self.measurement.set(Measurement {
                    record: record.clone(),
                    sent: seen.borrow().sent(),
                    is_final,
                });
            }
        });
        let question = Question { model: self.model(), messages, settings, labels };
        let answered = self.ask(kit, backend, question, &events, stop).await;
        let events = events.borrow();
        (answered.and(events.failure().map_or(Ok(()), Err)), events.remark())
    }

    async fn ask(
        self,
        kit: Kit,
        backend: &Backend,
        question: Question,
        events: &Rc<RefCell<Events>>,
        stop: &AbortSignal,
    ) -> Result<(), String> {
        if !self.setup.socket {
            let asked = now();
            return self.read(backend.ask(kit, question, stop).await?, events, asked, stop).await;
        }
        let events = events.clone();
        let hear = move |message: &str| {
            events.borrow_mut().hear(message);
            self.show(&events.borrow());
        };
        let answered = backend.ask_by_socket(question, stop, hear).await;
        self.unmeasured.set(self.answer.with_untracked(String::is_empty));
        answered
    }

    async fn read(
        self,
        body: ReadableStream,
        events: &RefCell<Events>,
        asked: f64,
        stop: &AbortSignal,
    ) -> Result<(), String> {
        let reader: ReadableStreamDefaultReader = body.get_reader().unchecked_into();
        let held = reader.clone();
        let _on_stop = EventListener::once(stop, "abort", move |_| cancel(&held));
        loop {
            let read = JsFuture::from(reader.read()).await;
            let read: ReadableStreamReadResult = read
                .map_err(|error| format!("The connection broke: {}", message_of(&error)))?
                .unchecked_into();
            let done = read.get_done().unwrap_or(true);
            // The last line may lack its end.
            let bytes = if done { b"\n".to_vec() } else { Uint8Array::new(&read.get_value()).to_vec() };
            events.borrow_mut().read(&bytes, now() - asked);
            self.show(&events.borrow());
            if done || events.borrow().is_over {
                cancel(&reader);
                return Ok(());
            }
        }
    }

    fn show(self, events: &Events) {
        let (reasoning, answer) = events.texts();
        let answer = self.earlier.get_value() + answer;
        for (signal, text) in [(self.reasoning, reasoning), (self.answer, &answer)] {
            if signal.with_untracked(|shown| shown != text) {
                signal.set(text.to_owned());
                self.last_output.set_value(now());
            }
        }
        self.calling_tool.set(events.calling_tool);
    }
}

fn cancel(reader: &ReadableStreamDefaultReader) {
    let cancelled = JsFuture::from(reader.cancel());
    // It rejects when the fetch was aborted first.
    spawn_local(async move { drop(cancelled.await) });
}
