//! The wait for the first visible text, split by who caused it.

use crate::record::{Delivery, GaugeRecord, Place, Point};

/// When the server wrote the answer, on the browser's clock, for a record that is not final yet. A final one has
/// `timeline.sent` if its stream had timestamps.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sent {
    pub first_token_ms: Option<f64>,
    pub answer: Vec<Point>,
}

/// In the order that the reader waits through them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    BeforeRequest,
    Source,
    /// The stream says too little to tell the two apart.
    SourceAndPath,
    Reasoning,
    Path,
    AfterArrival,
    /// The text's arrival was not seen.
    Undivided,
}

impl Stage {
    pub fn name(self) -> &'static str {
        match self {
            Self::BeforeRequest => "Page, before the request",
            Self::Source => "Source",
            Self::SourceAndPath => "Source and path",
            Self::Reasoning => "Reasoning or tools",
            Self::Path => "Path",
            Self::AfterArrival => "Page, after arrival",
            Self::Undivided => "Source, path and page",
        }
    }

    /// What it is, for a reader who has not met the name.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::BeforeRequest => "until the prompt is sent",
            Self::Source => "backend, model and round trip",
            Self::SourceAndPath => "backend, model and network",
            Self::Reasoning => "output before the answer",
            Self::Path => "buffering on the way",
            Self::AfterArrival => "reading and rendering",
            Self::Undivided => "the arrival was not seen",
        }
    }
}

/// How a part's time stands to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Measured,
    AtMost,
    AtLeast,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Part {
    pub stage: Stage,
    pub ms: f64,
    pub bound: Bound,
}

impl Part {
    /// Such as "≤ 600 ms".
    pub fn figure(&self) -> String {
        let sign = match self.bound {
            Bound::Measured => "",
            Bound::AtMost => "≤ ",
            Bound::AtLeast => "≥ ",
        };
        format!("{sign}{}", super::text::duration(self.ms))
    }
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wait {
    /// The sum of the parts. None until answer text is on screen.
    pub total_ms: Option<f64>,
    /// It counts from the user's action. Otherwise none is known, and it counts from the request.
    pub from_action: bool,
    /// As far as the record goes.
    pub parts: Vec<Part>,
}

impl Wait {
    pub fn of(record: &GaugeRecord, sent: &Sent) -> Self {
        let written_ms = written_ms(record, sent);
        let shown = record.first_visible_ms;
        let until_shown = |ms: f64| ms.min(shown.unwrap_or(f64::INFINITY)).max(0.0);
        let arrived = record.first_answer_ms.or(record.first_token_ms.filter(|_| shown.is_none()));
        let arrived = arrived.map(until_shown);
        // A request that waits for a connection has not left the page.
        let queued = cost(record, "queued").map(|ms| ms.min(arrived.or(shown).unwrap_or(0.0)));
        let left = queued.unwrap_or(0.0);

        let mut parts = Vec::new();
        let mut add = |stage, ms, bound| parts.push(Part { stage, ms, bound });
        if record.input_delay_ms.is_some() || queued.is_some() {
            add(Stage::BeforeRequest, record.input_delay_ms.unwrap_or(0.0) + left, Bound::Measured);
        }
        if let Some(arrived) = arrived {
            let delay = Delay::of(record, written_ms, left, arrived);
            let written = arrived - delay.path.unwrap_or(0.0) - delay.page;
            let thinking =
                thinking_since(record, sent, arrived - written).map(|at| at.max(left).min(written));
            let source = if delay.path.is_some() { Stage::Source } else { Stage::SourceAndPath };
            // A buffer hides when the reasoning began, so some of the time before it may have been reasoning too.
            let start_is_hidden =
                thinking.is_some() && record.delivery == Delivery::Buffered && sent.first_token_ms.is_none();
            let source_bound =
                if start_is_hidden && written_ms.is_some() { Bound::AtMost } else { delay.source_bound };
            add(source, thinking.unwrap_or(written) - left, source_bound);
            if let Some(since) = thinking {
                add(
                    Stage::Reasoning,
                    written - since,
                    if start_is_hidden { Bound::AtLeast } else { Bound::Measured },
                );
            }
            if let Some(path) = delay.path {
                add(Stage::Path, path, delay.path_bound);
            }
            if let Some(shown) = shown {
                add(Stage::AfterArrival, shown - arrived + delay.page, delay.page_bound);
            }
        } else if let Some(shown) = shown {
            add(Stage::Undivided, shown - left, Bound::Measured);
        }
        Self {
            total_ms: shown.map(|ms| ms + record.input_delay_ms.unwrap_or(0.0)),
            from_action: record.input_delay_ms.is_some(),
            parts,
        }
    }

    pub fn title(&self) -> &'static str {
        if self.from_action { "Enter to first visible text" } else { "Request to first visible text" }
    }

    pub fn longest(&self) -> Option<&Part> {
        self.parts.iter().max_by(|a, b| a.ms.total_cmp(&b.ms))
    }
}

/// What came between the server's writing the first text and the page's reading it.
struct Delay {
    /// None if the path could not be judged.
    path: Option<f64>,
    page: f64,
    source_bound: Bound,
    path_bound: Bound,
    page_bound: Bound,
}

impl Delay {
    fn of(record: &GaugeRecord, written_ms: Option<f64>, left: f64, arrived: f64) -> Self {
        let buffer = (record.delivery == Delivery::Buffered).then(|| {
            // The cost of a timeout is the silence at the end.
            let on_path =
                record.findings.iter().filter(|f| f.place == Place::Path && f.kind != "idle-timeout");
            on_path.filter_map(|finding| finding.cost_ms).next().unwrap_or(f64::INFINITY)
        });
        let (blocked, kept) = (cost(record, "main-thread-blocked"), cost(record, "held-in-page"));
        let exact = Bound::Measured;

        if let Some(written) = written_ms {
            let delay = arrived - written.max(left).min(arrived);
            // With timestamps, diagnosis finds a path that held text back. Any other delay is a busy page's.
            let by_page = blocked.unwrap_or(0.0) + kept.unwrap_or(0.0);
            let path = buffer.map_or(0.0, |longest| (delay - by_page).min(longest).max(0.0));
            // A busy page can also hide a buffer, and the path is then not judged.
            let shared = record.delivery != Delivery::Smooth && by_page > 0.0;
            return Self {
                path: Some(path),
                page: delay - path,
                source_bound: exact,
                path_bound: if shared { Bound::AtLeast } else { exact },
                page_bound: if shared { Bound::AtMost } else { exact },
            };
        }
        // A finding's cost is its longest delay, which need not have been the first text's.
        let page = kept.unwrap_or(0.0).min(arrived - left);
        let path = buffer.map(|longest| longest.min(arrived - left - page));
        Self {
            path: path.or((record.delivery == Delivery::Smooth).then_some(0.0)),
            page,
            source_bound: match (buffer.or(kept), blocked) {
                (Some(_), _) => Bound::AtLeast,
                (None, Some(_)) => Bound::AtMost,
                (None, None) => exact,
            },
            path_bound: if buffer.is_some() { Bound::AtMost } else { exact },
            page_bound: if kept.is_some() { Bound::AtMost } else { exact },
        }
    }
}

/// When the server wrote the first answer text.
fn written_ms(record: &GaugeRecord, sent: &Sent) -> Option<f64> {
    let points = sent.answer.iter().chain(record.timeline.sent.iter().flatten());
    points.filter(|point| point.1 > 0).map(|point| point.0).next()
}

/// When the source began the reasoning or tool calls that came before its answer.
fn thinking_since(record: &GaugeRecord, sent: &Sent, delay: f64) -> Option<f64> {
    let first = record.first_reasoning_ms.into_iter().chain(record.first_tool_call_ms).reduce(f64::min)?;
    (first <= record.first_answer_ms?).then(|| sent.first_token_ms.unwrap_or(first - delay))
}

fn cost(record: &GaugeRecord, kind: &str) -> Option<f64> {
    record.findings.iter().find(|finding| finding.kind == kind)?.cost_ms.map(|ms| ms.max(0.0))
}
