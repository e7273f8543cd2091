use super::values::{get, object, text, to_js, to_record};
use crate::measurement::About;
use crate::record::{GaugeRecord, Labels};
use crate::wire::Reading;
use std::future::Future;
use wasm_bindgen::prelude::*;

/// What streamgauge knows of a request as it is made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RequestFacts {
    pub url: String,
    pub method: String,
    /// `None` unless the app passed a string.
    pub body: Option<String>,
}

impl RequestFacts {
    fn read(request: &JsValue) -> Self {
        let [url, method] = ["url", "method"].map(|name| text(request, name).unwrap_or_default());
        Self { url, method, body: text(request, "body") }
    }
}

/// An event of a response, for [`Options::decoder`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    pub name: Option<String>,
    pub data: String,
}

/// The options of [`install`](super::install). The default measures whatever is recognised as a model's stream.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    matches: Vec<JsValue>,
    ignores: Vec<JsValue>,
    labels: Labels,
    others: Vec<(&'static str, JsValue)>,
}

/// JavaScript owns the function, and frees it with the gauge.
fn function(run: impl FnMut(JsValue) -> JsValue + 'static) -> JsValue {
    Closure::<dyn FnMut(JsValue) -> JsValue>::new(run).into_js_value()
}

fn url_test(test: impl Fn(&str) -> bool + 'static) -> JsValue {
    function(move |url| test(&url.as_string().unwrap_or_default()).into())
}

impl Options {
    /// Measures each request whose URL passes the test, whatever it looks like.
    pub fn matching(mut self, test: impl Fn(&str) -> bool + 'static) -> Self {
        self.matches.push(url_test(test));
        self
    }

    /// Never touches a request whose URL passes the test.
    pub fn ignoring(mut self, test: impl Fn(&str) -> bool + 'static) -> Self {
        self.ignores.push(url_test(test));
        self
    }

    /// Supplies what only the app knows of a request. `None` leaves it unmeasured.
    pub fn describe(self, describe: impl Fn(&RequestFacts) -> Option<About> + 'static) -> Self {
        let describe = move |request| {
            describe(&RequestFacts::read(&request)).map_or(JsValue::FALSE, |about| to_js(&about))
        };
        self.with("describe", function(describe))
    }

    /// Makes a reader for one response in the app's own format. `None` defers to the built-in formats.
    pub fn decoder<R>(self, make: impl Fn(&RequestFacts) -> Option<R> + 'static) -> Self
    where
        R: FnMut(&Event) -> Reading + 'static,
    {
        let wrap = |mut reader: R| {
            function(move |event| {
                let data = get(&event, "data").as_string().unwrap_or_default();
                match reader(&Event { name: text(&event, "name"), data }) {
                    Reading::Delta(delta) => to_js(&delta),
                    Reading::Metadata => JsValue::NULL,
                    Reading::Pass => JsValue::UNDEFINED,
                }
            })
        };
        self.with(
            "decoder",
            function(move |request| make(&RequestFacts::read(&request)).map(wrap).unwrap_or_default()),
        )
    }

    /// A selector for where the answer appears, on pages where its text cannot be matched.
    pub fn answer_root(self, selector: &str) -> Self {
        self.with("answerRoot", selector.into())
    }

    /// Whether answers are also found from the screen when no known stream claims a submit. They are by default.
    pub fn from_screen(self, find: bool) -> Self {
        self.with("fromScreen", find.into())
    }

    /// A selector for the chat's text box. By default any box is taken for one once it has had a streamed answer.
    pub fn composer(self, selector: &str) -> Self {
        self.with("composer", selector.into())
    }

    /// Counts tokens after timing. If `count` gives `None`, the record has an estimate.
    pub fn tokenizer<F>(self, name: &str, count: impl Fn(String) -> F + 'static) -> Self
    where
        F: Future<Output = Option<u32>> + 'static,
    {
        let count = function(move |text| {
            let counting = count(text.as_string().unwrap_or_default());
            let counted =
                async { counting.await.map(JsValue::from).ok_or_else(|| "it gave no count".into()) };
            wasm_bindgen_futures::future_to_promise(counted).into()
        });
        self.with("tokenizer", object(&[("name", &name.into()), ("count", &count)]))
    }

    /// Adds a label to every record.
    pub fn label(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.labels.insert(name.into(), value.into());
        self
    }

    /// Puts prompt, reasoning, answer and an error's message in each record. Off by default.
    pub fn keep_text(self, keep: bool) -> Self {
        self.with("keepText", keep.into())
    }

    /// Gives the app's own name for the current route, as in `/chat/:id`, for a record's `page`.
    pub fn page(self, name: impl Fn() -> String + 'static) -> Self {
        self.with("page", function(move |_| name().into()))
    }

    /// Makes `prompt_hash` the same on every page. Without it, each page load has a random salt.
    pub fn salt(self, salt: &str) -> Self {
        self.with("salt", salt.into())
    }

    /// Leaves out of the log each record that fails the test. Listeners still get it.
    pub fn keep(self, test: impl Fn(&GaugeRecord) -> bool + 'static) -> Self {
        self.with("keep", function(move |record| to_record(&record).is_none_or(|it| test(&it)).into()))
    }

    /// The log's length, 1000 by default. The oldest records go first.
    pub fn max_records(self, count: u32) -> Self {
        self.with("maxRecords", count.into())
    }

    /// Keeps the page's capture in memory for [`Gauge::capture`](super::Gauge::capture). It holds the conversation.
    pub fn keep_capture(self, keep: bool) -> Self {
        self.with("keepCapture", keep.into())
    }

    /// Adds each turn's stages as `performance.measure` entries, for DevTools.
    pub fn user_timing(self, measure: bool) -> Self {
        self.with("userTiming", measure.into())
    }

    /// Keeps the log in IndexedDB. Off by default.
    pub fn persist(self, persist: bool) -> Self {
        self.with("persist", persist.into())
    }

    /// The share of page loads to measure, from 0 to 1.
    pub fn sample_rate(self, share: f64) -> Self {
        self.with("sampleRate", share.into())
    }

    /// False leaves each record's timeline empty.
    pub fn timeline(self, keep: bool) -> Self {
        self.with("timeline", keep.into())
    }

    /// Explains in the console why a request has no record or its answer was not found.
    pub fn debug(self, debug: bool) -> Self {
        self.with("debug", debug.into())
    }

    fn with(mut self, name: &'static str, value: JsValue) -> Self {
        self.others.push((name, value));
        self
    }

    pub(super) fn into_js(self) -> JsValue {
        let list = |tests: Vec<JsValue>| JsValue::from(js_sys::Array::from_iter(tests));
        let mut fields = self.others;
        fields.extend([
            ("match", list(self.matches)),
            ("ignore", list(self.ignores)),
            ("labels", to_js(&self.labels)),
        ]);
        object(&fields.iter().map(|(name, value)| (*name, value)).collect::<Vec<_>>())
    }
}
