//! Takes the hooks' messages, follows each request, and hands its record to the log.

mod custom;
mod explain;
mod flight;
mod jobs;
mod message;
mod op;
mod progress;
mod secrets;
mod store;
pub(super) mod sys;
mod tokenizer;

use super::handles::{Listener, now, set_guard, window};
use super::watcher::Watcher;
use crate::measurement::{Counted, Settings, Stop, Tasks, most_at_once};
use crate::record::GaugeRecord;
use crate::trace::Span;
use flight::Flight;
use jobs::Jobs;
use op::Op;
use progress::Progress;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use store::Store;
use sys::{Host, get, text};
use wasm_bindgen::prelude::*;

/// A request this long after a click or Enter is no longer taken for its effect.
const CAUSE_WITHIN_MS: f64 = 3000.0;
/// Finished requests that are remembered, because a request that is still open may have overlapped them.
const LOADS_KEPT: usize = 256;

/// The app's listeners may call back into the engine, so none is called while a part of it is borrowed.
struct Engine {
    host: Host,
    settings: Settings,
    decoder: JsValue,
    tokenizer: JsValue,
    debug: bool,
    /// Messages from before this moment waited for the engine to load.
    started: f64,
    watcher: Watcher,
    flights: RefCell<Vec<(u32, Rc<RefCell<Flight>>)>>,
    past_loads: RefCell<Vec<Span>>,
    /// The last click or Enter whose answer has ended, and when that was.
    spent_input: Cell<(f64, f64)>,
    jobs: RefCell<Jobs>,
    tasks: RefCell<Tasks>,
    progress: Progress,
    store: Option<Rc<Store>>,
    _page_hide: Listener,
}

/// Starts an engine for `js/connect.js`, and returns the function that takes its messages.
pub fn start(options: JsValue, host: JsValue) -> JsValue {
    let engine = RefCell::new(Some(Engine::new(&options, host.unchecked_into())));
    let receive = move |op: u8, number: u32, at: f64, value: JsValue| {
        let running = engine.borrow().clone();
        match (Op::from_number(op), running) {
            (Some(Op::Csv), _) => {
                return crate::export::jsonl_to_csv(&value.as_string().unwrap_or_default()).into();
            }
            (Some(Op::Stop), Some(running)) => {
                engine.take();
                running.flush(at, None);
            }
            (Some(Op::CanWait), Some(running)) => {
                return running.flight(number).is_some_and(|flight| flight.borrow().can_wait()).into();
            }
            (Some(op), Some(running)) => running.receive(op, number, at, value),
            _ => {}
        }
        JsValue::UNDEFINED
    };
    Closure::<dyn Fn(u8, u32, f64, JsValue) -> JsValue>::new(receive).into_js_value()
}

impl Engine {
    fn new(options: &JsValue, host: Host) -> Rc<Self> {
        set_guard(host.guard());
        let store = if get(options, "persist").is_truthy() {
            Some(Store::open(host.clone()))
        } else {
            host.ready(&js_sys::Array::new());
            None
        };
        Rc::new_cyclic(|engine: &Weak<Self>| {
            let leaving = engine.clone();
            Self {
                host: host.clone(),
                settings: Settings {
                    labels: sys::labels(&get(options, "labels")),
                    keep_text: get(options, "keepText").as_bool() == Some(true),
                    salt: text(options, "salt").unwrap_or_default(),
                    sample_rate: get(options, "sampleRate")
                        .as_f64()
                        .filter(|&rate| rate < 1.0)
                        .unwrap_or(1.0),
                    timeline: get(options, "timeline").as_bool() != Some(false),
                },
                decoder: get(options, "decoder"),
                tokenizer: get(options, "tokenizer"),
                debug: get(options, "debug").is_truthy(),
                started: now(),
                watcher: Watcher::new(get(options, "answerRoot")),
                flights: RefCell::default(),
                past_loads: RefCell::default(),
                spent_input: Cell::default(),
                jobs: RefCell::default(),
                tasks: RefCell::default(),
                progress: Progress::new(engine.clone(), host),
                store,
                _page_hide: Listener::new(&window(), "pagehide", move |_| {
                    if let Some(engine) = leaving.upgrade() {
                        engine.flush(now(), Some(Stop::Aborted));
                    }
                }),
            }
        })
    }

    /// `number` names a request or a task.
    fn receive(self: &Rc<Self>, op: Op, number: u32, at: f64, value: JsValue) {
        match op {
            Op::Open => self.open(number, value),
            Op::Reply => self.jobs.borrow_mut().note(at, &value),
            Op::Skip => explain::explain_skip(&value),
            Op::TaskStart => {
                let (id, labels) =
                    (text(&value, "id").unwrap_or_default(), sys::labels(&get(&value, "labels")));
                self.tasks.borrow_mut().start(number, id, labels, at);
            }
            Op::TaskUseful => self.tasks.borrow_mut().useful(number, at),
            Op::TaskEnd => {
                self.tasks.borrow_mut().end(number, get(&value, "accepted").as_bool(), at);
                self.release_tasks();
            }
            Op::Clear => self.store.iter().for_each(|store| store.clear()),
            _ => self.follow(op, number, at, value),
        }
    }

    fn open(self: &Rc<Self>, number: u32, request: JsValue) {
        let job = text(&request, "method").filter(|method| method == "GET").and_then(|_| {
            self.jobs.borrow_mut().claim(&text(&request, "url")?, get(&request, "start").as_f64()?)
        });
        let flight = Flight::new(self, number, request, job);
        self.flights.borrow_mut().push((number, Rc::new(flight.into())));
    }

    fn follow(self: &Rc<Self>, op: Op, number: u32, at: f64, value: JsValue) {
        let Some(flight) = self.flight(number) else { return };
        let mut flight = flight.borrow_mut();
        if !flight.is_open() {
            return;
        }
        let is_first_news = flight.measurement.awaits_response();
        if (is_first_news && self.is_measured_beneath(&flight)) || !flight.take(self, op, at, &value) {
            self.remove(number);
        } else if flight.measurement.is_foreign() {
            flight.explain(self, &[explain::NOT_A_MODEL]);
            self.remove(number);
        } else if let Some(input) = flight.input.filter(|_| !flight.is_open() && flight.load().is_some()) {
            self.spent_input.set((input, at));
        }
        let is_gone = self.flight(number).is_none();
        drop(flight);
        if is_gone {
            self.release_tasks();
        }
        self.progress.schedule();
    }

    /// A wrapped fetch may call the hooked one and give the app a response of its own making.
    fn is_measured_beneath(&self, outer: &Flight) -> bool {
        let flights = self.flights.borrow();
        flights.iter().any(|(number, inner)| *number > outer.number && outer.wraps(&inner.borrow()))
    }

    fn flight(&self, number: u32) -> Option<Rc<RefCell<Flight>>> {
        self.flights.borrow().iter().find(|entry| entry.0 == number).map(|entry| entry.1.clone())
    }

    fn all_flights(&self) -> Vec<Rc<RefCell<Flight>>> {
        self.flights.borrow().iter().map(|entry| entry.1.clone()).collect()
    }

    fn remove(&self, number: u32) {
        self.flights.borrow_mut().retain(|entry| entry.0 != number);
    }

    /// A click or Enter causes the requests that follow it closely, until the first of them has ended.
    fn is_cause(&self, input: f64, request: f64) -> bool {
        let (spent, since) = self.spent_input.get();
        request - input <= CAUSE_WITHIN_MS && !(input == spent && request >= since)
    }

    /// The function by which a flight's timer and watch move it on.
    fn advancer(self: &Rc<Self>, number: u32) -> Rc<dyn Fn()> {
        let engine = Rc::downgrade(self);
        Rc::new(move || engine.upgrade().map_or((), |engine| engine.advance(number, None)))
    }

    fn count_taker(self: &Rc<Self>, number: u32) -> impl FnOnce(Result<Counted, JsValue>) + 'static {
        let engine = Rc::downgrade(self);
        move |counts| engine.upgrade().map_or((), |engine| engine.advance(number, Some(counts)))
    }

    fn advance(self: &Rc<Self>, number: u32, counts: Option<Result<Counted, JsValue>>) {
        let Some(flight) = self.flight(number) else { return };
        if let Some(counts) = counts {
            flight.borrow_mut().counted(self, counts);
        }
        let is_final = flight.borrow_mut().advance(self);
        if is_final { self.finish(&flight) } else { self.progress.schedule() }
    }

    fn finish(&self, flight: &RefCell<Flight>) {
        let mut flight = flight.borrow_mut();
        self.remove(flight.number);
        let mut loads = self.past_loads.borrow().clone();
        loads.extend(self.all_flights().iter().filter_map(|other| other.borrow().load()));
        let own =
            Span { from: flight.zero, to: flight.zero + flight.measurement.stopped_at().unwrap_or(0.0) };
        let record = flight.finish(self, most_at_once(own, &loads));

        if record.as_ref().is_some_and(|record| !record.background) {
            let mut past = self.past_loads.borrow_mut();
            if past.len() == LOADS_KEPT {
                past.remove(0);
            }
            past.push(own);
        }
        let record = record.and_then(|record| self.tasks.borrow_mut().hold(flight.task, flight.zero, record));
        drop(flight);
        record.iter().for_each(|record| self.log(record));
        self.release_tasks();
    }

    fn release_tasks(&self) {
        let flights = self.all_flights();
        let records = self.tasks.borrow_mut().release(&|task| {
            flights
                .iter()
                .map(|flight| flight.borrow())
                .any(|flight| flight.task == Some(task) && flight.is_logged())
        });
        records.iter().for_each(|record| self.log(record));
    }

    fn log(&self, record: &GaugeRecord) {
        let line = crate::json::to_string(record);
        self.store.iter().for_each(|store| store.add(&line));
        self.host.record(&line);
    }

    /// Makes every record final now. A request that is still open ends with `stop`, or gets no record.
    fn flush(self: &Rc<Self>, at: f64, stop: Option<Stop>) {
        for flight in self.all_flights() {
            let mut flight = flight.borrow_mut();
            match &stop {
                _ if !flight.is_open() => {}
                Some(stop) => flight.stop(self, at, stop.clone()),
                None => self.remove(flight.number),
            }
        }
        self.tasks.borrow_mut().end_all(at);
        for flight in self.all_flights() {
            // A listener may have uninstalled the gauge meanwhile, which finishes the rest.
            if self.flight(flight.borrow().number).is_some() {
                self.finish(&flight);
            }
        }
        self.release_tasks();
    }
}
