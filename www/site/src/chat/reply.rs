//! One answer, from its request to its record.

use super::backend::{Backend, Question};
use super::controls::path_title;
use super::events::Events;
use super::state::Setup;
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
    pub problem: RwSignal<Option<String>>,
    pub measurement: RwSignal<Measurement>,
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
            problem: RwSignal::new(None),
            measurement: RwSignal::default(),
        }
    }

    pub fn is_real(self) -> bool {
        self.real.with_value(Option::is_some)
    }

    pub fn model(self) -> String {
        self.real.get_value().unwrap_or_else(|| MODEL.into())
    }

    pub fn describe(self) -> String {
        format!("{} · {} page", path_title(self.setup.settings.buffer), self.setup.page.name())
    }

    pub async fn run(self, kit: Kit, backend: Backend, messages: Vec<Value>, stop: AbortSignal) {
        let events = Rc::new(RefCell::new(Events::default()));
        let seen = events.clone();
        let labels =
            [("view", "chat"), ("path", self.setup.settings.buffer.name()), ("page", self.setup.page.name())];
        let labels = kit.follow(&labels, move |record, is_final| {
            self.measurement.set(Measurement {
                record: record.clone(),
                sent: seen.borrow().sent(),
                is_final,
            });
        });
        spawn_local(self.setup.page.present(self, stop.clone()));

        let question = Question { model: self.model(), messages, settings: self.setup.settings, labels };
        let asked = now();
        let read = async { self.read(backend.ask(kit, question, &stop).await?, &events, asked, &stop).await };
        self.problem.set(read.await.err().filter(|_| !stop.aborted()));
        self.calling_tool.set(false);
        self.streaming.set(false);
    }

    async fn read(
        self,
        body: ReadableStream,
        events: &RefCell<Events>,
        asked: f64,
        stop: &AbortSignal,
    ) -> Result<(), String> {
        let reader: ReadableStreamDefaultReader = body.get_reader().unchecked_into();
        let cancelled = reader.clone();
        let _on_stop = EventListener::once(stop, "abort", move |_| {
            // It rejects when the fetch was aborted first.
            spawn_local(async move { drop(JsFuture::from(cancelled.cancel()).await) });
        });
        loop {
            let read = JsFuture::from(reader.read()).await;
            let read: ReadableStreamReadResult = read
                .map_err(|error| format!("The connection broke: {}", message_of(&error)))?
                .unchecked_into();
            let done = read.get_done().unwrap_or(true);
            let mut events = events.borrow_mut();
            // The last line may lack its end.
            let bytes = if done { b"\n".to_vec() } else { Uint8Array::new(&read.get_value()).to_vec() };
            events.read(&bytes, now() - asked);
            let (reasoning, answer) = events.texts();
            for (signal, text) in [(self.reasoning, reasoning), (self.answer, answer)] {
                if signal.with_untracked(|shown| shown != text) {
                    signal.set(text.to_owned());
                }
            }
            self.calling_tool.set(events.calling_tool);
            if done {
                let cut =
                    (!events.finished).then(|| "The stream closed before the answer was complete.".into());
                return events.error.clone().or(cut).map_or(Ok(()), Err);
            }
        }
    }
}
