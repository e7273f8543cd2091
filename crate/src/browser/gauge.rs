//! The Rust face of the gauge. It drives the same object as JavaScript does, so a page has one log
//! whichever language installed it.

use super::values::{get, invoke, object, text, to_js, to_record};
use super::{Options, engine, snippets};
use crate::measurement::About;
use crate::record::{GaugeRecord, Labels, Outcome};
use crate::wire::Delta;
use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;
use web_sys::ReadableStream;

/// Starts measuring. A second call returns the running gauge, and ignores its options.
pub fn install(options: Options) -> Gauge {
    let start = Closure::<dyn Fn(String, JsValue) -> Result<JsValue, JsValue>>::new(engine::start);
    let to_csv =
        Closure::<dyn Fn(String) -> String>::new(|jsonl: String| crate::export::jsonl_to_csv(&jsonl));
    let engine = object(&[("start", &start.into_js_value()), ("toCsv", &to_csv.into_js_value())]);
    let inline = Closure::<dyn Fn() -> JsValue>::new(move || engine.clone()).into_js_value();
    let load = Closure::once_into_js(move || object(&[("inline", &inline)]));
    Gauge(snippets::install_gauge(&load, &options.into_js()))
}

/// The page's gauge. It measures until [`Gauge::uninstall`], whether or not a handle to it is kept.
#[derive(Clone, Debug)]
pub struct Gauge(JsValue);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExportFormat {
    Jsonl,
    Csv,
}

impl Gauge {
    /// True once it measures and any stored log is loaded; false if it cannot measure.
    pub async fn ready(&self) -> bool {
        let ready: Promise = get(&self.0, "ready").unchecked_into();
        wasm_bindgen_futures::JsFuture::from(ready).await.is_ok_and(|ready| ready.is_truthy())
    }

    /// Calls the listener with each final record.
    pub fn on_record(&self, listener: impl Fn(&GaugeRecord) + 'static) -> Subscription {
        self.subscribe("onRecord", Box::new(listener))
    }

    /// Calls the listener with each open request's figures so far, at most once a frame.
    /// What is known only at the end, such as `outcome`, `end_ms` and `findings`, holds its default.
    pub fn on_progress(&self, listener: impl Fn(&GaugeRecord) + 'static) -> Subscription {
        self.subscribe("onProgress", Box::new(listener))
    }

    fn subscribe(&self, method: &str, listener: Box<dyn Fn(&GaugeRecord)>) -> Subscription {
        let listener = Closure::<dyn Fn(JsValue)>::new(move |fields: JsValue| {
            if let Some(record) = to_record(&fields) {
                listener(&record);
            }
        });
        Subscription {
            unsubscribe: Some(invoke(&self.0, method, &[&listener.into_js_value()]).unchecked_into()),
        }
    }

    /// The log, oldest first.
    pub fn records(&self) -> Vec<GaugeRecord> {
        self.export(ExportFormat::Jsonl).lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
    }

    pub fn export(&self, format: ExportFormat) -> String {
        let format = match format {
            ExportFormat::Jsonl => "jsonl",
            ExportFormat::Csv => "csv",
        };
        invoke(&self.0, "export", &[&format.into()]).as_string().unwrap_or_default()
    }

    /// Empties the log, the stored one included.
    pub fn clear(&self) {
        invoke(&self.0, "clear", &[]);
    }

    /// Measures a fetch function that a client took before [`install`].
    pub fn wrap(&self, fetch: &Function) -> Function {
        invoke(&self.0, "wrap", &[fetch]).unchecked_into()
    }

    /// Measures an answer that arrives by callbacks. Its zero is this call.
    pub fn begin(&self, about: About) -> Answer {
        Answer(invoke(&self.0, "begin", &[&to_js(&about)]))
    }

    /// Measures a stream of strings or bytes. Read the one that it returns.
    pub fn track(&self, stream: ReadableStream, about: About) -> ReadableStream {
        invoke(&self.0, "track", &[&stream, &to_js(&about)]).unchecked_into()
    }

    /// Groups the requests that start while the task lasts as attempts at one user action.
    pub fn task(&self, labels: Labels) -> Task {
        Task(invoke(&self.0, "task", &[&to_js(&labels)]))
    }

    /// Resolves once no turn is open: every record of the questions asked so far has been made.
    pub async fn idle(&self) {
        let _ =
            wasm_bindgen_futures::JsFuture::from(invoke(&self.0, "idle", &[]).unchecked_into::<Promise>())
                .await;
    }

    /// What `streamgauge analyze` reads, as a `Blob`. It fails without [`Options::keep_capture`].
    pub async fn capture(&self) -> Result<JsValue, JsValue> {
        wasm_bindgen_futures::JsFuture::from(invoke(&self.0, "capture", &[]).unchecked_into::<Promise>())
            .await
    }

    /// Takes the hooks off. Requests that are still open get no record.
    pub fn uninstall(self) {
        invoke(&self.0, "uninstall", &[]);
    }

    /// The same gauge for JavaScript, as `showOverlay` takes it.
    pub fn as_js(&self) -> &JsValue {
        &self.0
    }
}

/// Unsubscribes when dropped.
#[derive(Debug)]
#[must_use = "the listener is removed when this is dropped; `detach` keeps it"]
pub struct Subscription {
    unsubscribe: Option<Function>,
}

impl Subscription {
    /// Keeps the listener for as long as the gauge runs.
    pub fn detach(mut self) {
        self.unsubscribe = None;
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        if let Some(unsubscribe) = &self.unsubscribe {
            let _ = unsubscribe.call0(&JsValue::UNDEFINED);
        }
    }
}

/// An answer that the app pushes. Dropping it before its end makes it `aborted`.
#[derive(Debug)]
pub struct Answer(JsValue);

impl Answer {
    pub fn push(&self, delta: Delta) {
        invoke(&self.0, "push", &[&to_js(&delta)]);
    }

    /// Only the first end counts.
    pub fn end(&self, outcome: Outcome) {
        invoke(&self.0, "end", &[&outcome.as_str().into()]);
    }
}

impl Drop for Answer {
    fn drop(&mut self) {
        self.end(Outcome::Aborted);
    }
}

/// One user action. Dropping it ends it without a verdict.
#[derive(Debug)]
#[must_use = "the task ends when this is dropped"]
pub struct Task(JsValue);

impl Task {
    pub fn id(&self) -> String {
        text(&self.0, "id").unwrap_or_default()
    }

    /// Marks the moment at which the user has something of use.
    pub fn useful(&self) {
        invoke(&self.0, "useful", &[]);
    }

    /// Ends the task, and says whether the user accepted its result.
    pub fn end(self, accepted: bool) {
        invoke(&self.0, "end", &[&object(&[("accepted", &accepted.into())])]);
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        invoke(&self.0, "end", &[]);
    }
}
