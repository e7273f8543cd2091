//! Runs a recorder in a page. It hands on each input from the hooks, and carries out each output. It decides nothing.

use super::handles::{now, set_guard};
use super::host::{Host, config};
use super::probe::Probe;
use super::values::object;
use super::watcher::{Scanner, Watch, Watcher};
use crate::json::to_string;
use crate::recorder::{self, AnswerId, Attention, Event, Input, Output, Recorder, Scan, Sight};
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

struct Engine {
    host: Host,
    recorder: RefCell<Recorder>,
    /// Carrying out an output may give an input, which waits its turn.
    inputs: RefCell<VecDeque<(Input, f64)>>,
    is_running: Cell<bool>,
    watcher: Watcher,
    watches: RefCell<Vec<(AnswerId, Rc<Watch>)>>,
    scanner: RefCell<Option<Rc<Scanner>>>,
    probe: RefCell<Option<Probe>>,
}

/// Starts an engine for `js/connect.js`, which describes what this returns.
pub fn start(settings: JsValue, host: JsValue) -> Result<JsValue, JsValue> {
    let host: Host = host.unchecked_into();
    set_guard(host.guard());
    let engine = Rc::new(Engine {
        recorder: Recorder::new(config(settings, &host)?).into(),
        inputs: RefCell::default(),
        is_running: false.into(),
        watcher: Watcher::new(host.answer_root()),
        watches: RefCell::default(),
        scanner: None.into(),
        probe: None.into(),
        host,
    });
    let (reading, asked, scanning) = (engine.clone(), engine.clone(), engine.clone());
    let handle = method(Box::new(move |input, at| {
        engine.feed(serde_wasm_bindgen::from_value(input)?, at);
        Ok(JsValue::UNDEFINED)
    }));
    let read = Closure::<dyn Fn(Vec<u8>, Vec<f64>)>::new(move |bytes: Vec<u8>, chunks: Vec<f64>| {
        reading.read(&bytes, &chunks)
    })
    .into_js_value();
    let mutations_can_wait = method(Box::new(move |_, _| Ok(scanning.mutations_can_wait().into())));
    let can_wait =
        method(Box::new(move |id, _| Ok(asked.can_wait(id.as_f64().unwrap_or(0.0) as u32).into())));
    let to_csv = method(Box::new(|jsonl, _| {
        Ok(crate::export::jsonl_to_csv(&jsonl.as_string().unwrap_or_default()).into())
    }));
    Ok(object(&[
        ("handle", &handle),
        ("read", &read),
        ("canWait", &can_wait),
        ("mutationsCanWait", &mutations_can_wait),
        ("toCsv", &to_csv),
    ]))
}

type Method = Box<dyn Fn(JsValue, f64) -> Result<JsValue, JsValue>>;

/// A closure, since an exported class would appear in the module of every Rust app that uses the crate.
fn method(run: Method) -> JsValue {
    Closure::wrap(run).into_js_value()
}

impl Engine {
    fn feed(self: &Rc<Self>, input: Input, at: f64) {
        self.inputs.borrow_mut().push_back((input, at));
        if self.is_running.replace(true) {
            return;
        }
        while let Some((input, at)) = self.next_input() {
            let outputs = self.recorder.borrow_mut().handle(input, at);
            outputs.into_iter().for_each(|output| self.perform(output));
        }
        self.is_running.set(false);
    }

    /// Chunks skip serde, which would cost more than decoding them.
    fn read(self: &Rc<Self>, mut bytes: &[u8], chunks: &[f64]) {
        for &[connection, length, at] in chunks.as_chunks().0 {
            let chunk = bytes.split_off(..length as usize).unwrap_or_default();
            self.feed(Input::On(connection as u32, Event::Bytes(chunk.into())), at);
        }
    }

    fn next_input(&self) -> Option<(Input, f64)> {
        self.inputs.borrow_mut().pop_front()
    }

    fn perform(self: &Rc<Self>, output: Output) {
        let host = &self.host;
        match output {
            Output::Record(record) => host.record(&to_string(&*record)),
            Output::Progress(so_far) => host.progress(&to_string(&*so_far)),
            Output::Wake(at) => host.wake(at),
            Output::Attend(Attention::Streams) => host.attend("streams"),
            Output::Attend(Attention::Posts) => host.attend("posts"),
            Output::Attend(Attention::Everything) => host.attend("everything"),
            Output::Mute(id) => host.mute(id),
            Output::Forget(id) => host.forget(id),
            Output::Watch(id, order) => self.direct_watch(id, order),
            Output::Scan(order) => self.direct_scan(order),
            Output::Probe(is_on) => drop(self.probe.replace(is_on.then(Probe::start))),
            Output::Count(id, answer, other) => host.count(id, &answer, &other),
            Output::Warn(message, cause) => host.warn(message, cause),
            Output::Explain(line) => host.explain(&line),
            Output::Trace(json) => host.trace(&json),
        }
    }

    fn direct_watch(self: &Rc<Self>, id: AnswerId, order: recorder::Watch) {
        use recorder::Watch::*;
        let watch = self.watch(id);
        if let Collect | Cancel = order {
            self.watches.borrow_mut().retain(|entry| entry.0 != id);
        }
        match (order, watch) {
            (Start, _) => {
                let engine = Rc::downgrade(self);
                let changed = move || engine.upgrade().map_or((), |engine| engine.report_watch(id));
                self.watches.borrow_mut().push((id, self.watcher.watch(Rc::new(changed)).into()));
            }
            (OtherText(text), Some(watch)) => watch.other_text(&text),
            (Text(text), Some(watch)) => watch.answer(0, &text),
            (Passage(passage, text), Some(watch)) => watch.answer(passage, &text),
            (End, Some(watch)) => watch.end(),
            (Collect, watch) => {
                let sighting = watch.map(|watch| watch.sighting()).unwrap_or_default();
                let log = self.probe.borrow().as_ref().map(Probe::log).unwrap_or_default();
                self.feed(Input::Screen(id, Sight::Collected(sighting, log)), now());
            }
            _ => {}
        }
    }

    fn direct_scan(self: &Rc<Self>, order: Scan) {
        if order == Scan::Survey {
            let scanner = self.scanner.borrow().clone();
            let log = self.probe.borrow().as_ref().map(Probe::log).unwrap_or_default();
            self.feed(Input::Survey(scanner.and_then(|scanner| scanner.survey()), log), now());
        } else {
            self.scanner.replace((order == Scan::Start).then(|| Scanner::start(self.host.answer_root())));
            self.host.scanning(order == Scan::Start);
        }
    }

    fn watch(&self, id: AnswerId) -> Option<Rc<Watch>> {
        self.watches.borrow().iter().find(|entry| entry.0 == id).map(|entry| entry.1.clone())
    }

    fn report_watch(self: &Rc<Self>, id: AnswerId) {
        if let Some((frames, is_settled)) =
            self.watch(id).map(|watch| (watch.new_frames(), watch.is_settled()))
        {
            self.feed(
                Input::Screen(id, if is_settled { Sight::Settled } else { Sight::Shown(frames) }),
                now(),
            );
        }
    }

    /// More of this connection's answer is of no use before the frame that has been asked for.
    fn can_wait(&self, connection: u32) -> bool {
        let recorder = self.recorder.borrow();
        let watch = recorder.answer_on(connection).and_then(|id| self.watch(id));
        watch.map_or_else(|| recorder.only_keeps(connection), |watch| watch.awaits_frame())
    }

    /// Only the scanner observes the page, and it will not look before its next frame.
    fn mutations_can_wait(&self) -> bool {
        self.watches.borrow().is_empty()
            && self.scanner.borrow().as_ref().is_some_and(|scanner| scanner.awaits_frame())
    }
}
