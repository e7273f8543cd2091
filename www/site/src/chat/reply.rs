//! One answer, from its request to its record.

use super::backend::{Backend, Question};
use super::controls::path_title;
use super::events::Events;
use super::page::Page;
use super::state::{SOCKET, Setup};
use crate::browser::{message_of, now};
use crate::kit::Kit;
use crate::readout::Measurement;
use gloo_events::EventListener;
use js_sys::Uint8Array;
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde_json::Value;
use std::cell::RefCell;
use std::rc::Rc;
use streamgauge_simulation::MODEL;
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
    /// How many characters of the answer the page is ready to show.
    pub limit: RwSignal<usize>,
    pub calling_tool: RwSignal<bool>,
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
        let events = Rc::new(RefCell::new(Events::default()));
        let seen = events.clone();
        let path = if self.setup.socket { SOCKET } else { self.setup.settings.buffer.name() };
        let labels = [("view", "chat"), ("path", path), ("page", self.setup.page.name())];
        let labels = kit.follow(&labels, move |record, is_final| {
            self.measurement.set(Measurement {
                record: record.clone(),
                sent: seen.borrow().sent(),
                is_final,
                refused: seen.borrow().refused,
            });
        });
        spawn_local(self.setup.page.present(self, stop.clone()));

        let question = Question { model: self.model(), messages, settings: self.setup.settings, labels };
        let answered = self.ask(kit, &backend, question, &events, &stop).await;
        let failure = answered.err().or_else(|| events.borrow().failure());
        self.problem.set(failure.filter(|_| !stop.aborted()));
        if let Some(remark) = events.borrow().remark() {
            self.remark.set(Some(remark));
        }
        self.calling_tool.set(false);
        self.streaming.set(false);
    }

    async fn ask(
        self,
        kit: Kit,
        backend: &Backend,
        question: Question,
        events: &Rc<RefCell<Events>>,
        stop: &AbortSignal,
    ) -> Result<(), String> {
        if self.setup.page == Page::SlowSubmit {
            backend.moderate(stop).await.inspect_err(|_| self.unmeasured.set(true))?;
        }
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
        for (signal, text) in [(self.reasoning, reasoning), (self.answer, answer)] {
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
