//! The bindings of the probe. web-sys has no Long Animation Frames.

use crate::browser::handles::{Callback, window};
use js_sys::{Array, Function, Object, Reflect};
use std::rc::Rc;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    type PerformanceObserver;
    #[wasm_bindgen(constructor, catch)]
    fn new(callback: &Function) -> Result<PerformanceObserver, JsValue>;
    #[wasm_bindgen(static_method_of = PerformanceObserver, getter = supportedEntryTypes, catch)]
    fn supported_entry_types() -> Result<Option<Array>, JsValue>;
    #[wasm_bindgen(method)]
    fn observe(this: &PerformanceObserver, options: &Object);
    #[wasm_bindgen(method, js_name = takeRecords)]
    fn take_records(this: &PerformanceObserver) -> Array;
    #[wasm_bindgen(method)]
    fn disconnect(this: &PerformanceObserver);

    type EntryList;
    #[wasm_bindgen(method, js_name = getEntries)]
    fn entries(this: &EntryList) -> Array;

    /// A resource, a long frame, or a script within one.
    pub type Entry;
    #[wasm_bindgen(method, getter)]
    pub fn name(this: &Entry) -> String;
    #[wasm_bindgen(method, getter = initiatorType)]
    pub fn initiator_type(this: &Entry) -> String;
    #[wasm_bindgen(method, getter = startTime)]
    pub fn start_time(this: &Entry) -> f64;
    #[wasm_bindgen(method, getter)]
    pub fn duration(this: &Entry) -> f64;
    #[wasm_bindgen(method, getter)]
    pub fn scripts(this: &Entry) -> Array;
    #[wasm_bindgen(method, getter = invokerType)]
    pub fn invoker_type(this: &Entry) -> String;
    #[wasm_bindgen(method, getter = sourceURL)]
    pub fn source_url(this: &Entry) -> String;
    #[wasm_bindgen(method, getter = sourceFunctionName)]
    pub fn source_function_name(this: &Entry) -> String;
    #[wasm_bindgen(method, getter = fetchStart)]
    pub fn fetch_start(this: &Entry) -> f64;
    #[wasm_bindgen(method, getter = domainLookupStart)]
    pub fn domain_lookup_start(this: &Entry) -> f64;
    #[wasm_bindgen(method, getter = connectEnd)]
    pub fn connect_end(this: &Entry) -> f64;
    #[wasm_bindgen(method, getter = requestStart)]
    pub fn request_start(this: &Entry) -> f64;
    #[wasm_bindgen(method, getter = responseStart)]
    pub fn response_start(this: &Entry) -> f64;
    #[wasm_bindgen(method, getter = responseEnd)]
    pub fn response_end(this: &Entry) -> f64;
    #[wasm_bindgen(method, getter = nextHopProtocol)]
    pub fn next_hop_protocol(this: &Entry) -> String;
    #[wasm_bindgen(method, getter = encodedBodySize)]
    pub fn encoded_body_size(this: &Entry) -> f64;
    #[wasm_bindgen(method, getter = decodedBodySize)]
    pub fn decoded_body_size(this: &Entry) -> f64;
}

pub fn is_shown() -> bool {
    window().document().is_some_and(|document| !document.hidden())
}

/// Hands each performance entry of one type to a function, until it is dropped.
pub struct Observer {
    observer: PerformanceObserver,
    take: Rc<dyn Fn(Entry)>,
    _callback: Callback,
}

impl Observer {
    /// None where the browser has no such entries. Asking for them anyway would print a warning in the app's console.
    pub fn start(entry_type: &str, buffered: bool, take: Rc<dyn Fn(Entry)>) -> Option<Self> {
        let entry_type = JsValue::from(entry_type);
        PerformanceObserver::supported_entry_types().ok()?.filter(|types| types.includes(&entry_type, 0))?;
        let each = take.clone();
        let callback =
            Callback::new(move |list| hand_over(&list.unchecked_into::<EntryList>().entries(), &*each));
        let observer = PerformanceObserver::new(callback.function()).ok()?;
        let options = Object::new();
        Reflect::set(&options, &"type".into(), &entry_type).ok()?;
        Reflect::set(&options, &"buffered".into(), &buffered.into()).ok()?;
        observer.observe(&options);
        Some(Self { observer, take, _callback: callback })
    }

    /// Takes the entries that the browser has not yet delivered.
    pub fn flush(&self) {
        hand_over(&self.observer.take_records(), &*self.take);
    }
}

fn hand_over(entries: &Array, take: &dyn Fn(Entry)) {
    entries.iter().map(Entry::from).for_each(take);
}

impl Drop for Observer {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}

/// For a behaviour that no feature test shows.
pub fn is_firefox() -> bool {
    Reflect::has(&window(), &"mozInnerScreenX".into()).unwrap_or(false)
}
