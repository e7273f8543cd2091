//! Records in the Trace Event format, which Perfetto and the browser's DevTools open.

use super::{Error, time};
use crate::metrics::STALL_MS;
use crate::record::{Cadence, GaugeRecord, Point};
use serde::Serialize;
use serde_json::{Value, json};

/// Each request is a process with two threads, the network and the screen, and a counter of the characters
/// that each had. Zero is the earliest request's start.
pub fn to_trace(records: &[GaugeRecord]) -> Result<Value, Error> {
    let (mut writer, mut json) = (TraceWriter::default(), String::new());
    for (index, record) in records.iter().enumerate() {
        writer.expect(record).map_err(|error| error.in_record(index))?;
    }
    for record in records {
        json += &writer.add(record)?;
    }
    Ok(serde_json::from_str(&(json + &writer.finish()))?)
}

const OPENING: &str = r#"{"traceEvents":["#;

/// As [`to_trace`], piece by piece, for a log too large to hold. The pieces, joined, are the JSON.
/// The clock starts at the earliest request, so every record is shown to `expect` before the first is added.
#[derive(Default)]
pub struct TraceWriter {
    zero: Option<f64>,
    expected: usize,
    added: usize,
}

impl TraceWriter {
    pub fn expect(&mut self, record: &GaugeRecord) -> Result<(), Error> {
        let start = time::parse(&record.started_at)?;
        self.zero = Some(self.zero.map_or(start, |zero| zero.min(start)));
        self.expected += 1;
        Ok(())
    }

    pub fn add(&mut self, record: &GaugeRecord) -> Result<String, Error> {
        let offset_ms = time::parse(&record.started_at)? - self.zero.unwrap_or(0.0);
        // Perfetto knows a thread by its id alone, so no two tracks share one.
        let (pid, tid) = (self.added + 1, self.expected + 2 * self.added + 1);
        let name = [record.model.as_deref().unwrap_or_default(), &record.endpoint].join(" ");
        let mut events = vec![metadata("process_name", pid, 0, name.trim())];
        network(record, &mut Track::new("Network", pid, tid, offset_ms, &mut events));
        screen(record, &mut Track::new("Screen", pid, tid + 1, offset_ms, &mut events));
        let list = serde_json::to_string(&events)?;
        self.added += 1;
        Ok([if pid == 1 { OPENING } else { "," }, &list[1..list.len() - 1]].concat())
    }

    pub fn finish(self) -> String {
        let other = json!({ "source": "streamgauge", "zero": self.zero.and_then(time::format) });
        let opening = if self.added == 0 { OPENING } else { "" };
        format!(r#"{opening}],"displayTimeUnit":"ms","otherData":{other}}}"#)
    }
}

fn network(record: &GaugeRecord, track: &mut Track) {
    let facts = json!({
        "id": record.id, "outcome": record.outcome, "status": record.status, "error": record.error,
        "labels": record.labels, "task": record.task, "delivery": record.delivery,
        "output_tokens": record.output_tokens, "token_source": record.token_source,
        "decode_tps": record.decode_tps, "perceived_ms": record.perceived(), "trace": record.trace,
        "server_timing": record.server_timing,
    });
    let end = Some(record.end_ms);
    track.slice("request", Some(0.0), end, facts);
    track.slice(
        "waiting for the first token",
        Some(0.0),
        record.first_token_ms.or(record.first_answer_ms),
        json!({}),
    );
    let reasoning_end = record.first_answer_ms.or(record.first_tool_call_ms).or(end);
    track.slice("reasoning", record.first_reasoning_ms, reasoning_end, json!({}));
    track.slice(
        "answer arriving",
        record.first_answer_ms,
        record.last_answer_ms,
        json!({ "cadence": record.arrival }),
    );
    track.progress("characters received", &record.timeline.arrival, record.arrival.as_ref());
    track.instant("headers", record.headers_ms, json!({}));
    track.instant("first byte", record.first_byte_ms, json!({}));
    track.instant("first tool call", record.first_tool_call_ms, json!({}));
    for finding in &record.findings {
        track.instant(&finding.kind, end, json!(finding));
    }
}

fn screen(record: &GaugeRecord, track: &mut Track) {
    let facts = json!({
        "cadence": record.render, "render_lag_ms": record.render_lag_ms, "visible_tps": record.visible_tps,
    });
    let wait = json!({ "perceived_ms": record.perceived(), "input_delay_ms": record.input_delay_ms });
    track.slice("waiting for the first text", Some(0.0), record.first_visible_ms, wait);
    track.slice("answer appearing", record.first_visible_ms, record.last_visible_ms, facts);
    track.progress("characters on screen", &record.timeline.visible, record.render.as_ref());
    track.instant("first sentence", record.first_sentence_ms, json!({}));
    if record.first_visible_ms.is_none() {
        track.instant(&format!("not measured: {}", record.visibility), Some(0.0), json!({}));
    }
}

#[derive(Default, Serialize)]
struct Event {
    /// The phase: what kind of event it is.
    ph: &'static str,
    cat: &'static str,
    name: String,
    ts: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    dur: Option<u64>,
    /// The scope of an instant.
    #[serde(skip_serializing_if = "Option::is_none")]
    s: Option<&'static str>,
    pid: usize,
    tid: usize,
    args: Value,
}

fn metadata(what: &str, pid: usize, tid: usize, name: &str) -> Event {
    let args = json!({ "name": name });
    Event { ph: "M", cat: "__metadata", name: what.to_owned(), pid, tid, args, ..Event::default() }
}

struct Track<'a> {
    pid: usize,
    tid: usize,
    offset_ms: f64,
    events: &'a mut Vec<Event>,
}

impl<'a> Track<'a> {
    fn new(name: &str, pid: usize, tid: usize, offset_ms: f64, events: &'a mut Vec<Event>) -> Self {
        events.push(metadata("thread_name", pid, tid, name));
        Self { pid, tid, offset_ms, events }
    }

    fn microseconds(&self, ms: f64) -> u64 {
        ((self.offset_ms + ms) * 1000.0).round() as u64
    }

    fn event(&self, ph: &'static str, name: &str, ms: f64, args: Value) -> Event {
        let (ts, pid, tid) = (self.microseconds(ms), self.pid, self.tid);
        Event { ph, cat: "streamgauge", name: name.to_owned(), ts, pid, tid, args, ..Event::default() }
    }

    /// What was not measured is not drawn.
    fn slice(&mut self, name: &str, from: Option<f64>, to: Option<f64>, args: Value) {
        if let Some((from, to)) = from.zip(to).filter(|(from, to)| to >= from) {
            let dur = Some(self.microseconds(to) - self.microseconds(from));
            self.events.push(Event { dur, ..self.event("X", name, from, args) });
        }
    }

    fn instant(&mut self, name: &str, at: Option<f64>, args: Value) {
        if let Some(at) = at {
            self.events.push(Event { s: Some("t"), ..self.event("I", name, at, args) });
        }
    }

    fn progress(&mut self, name: &str, points: &[Point], cadence: Option<&Cadence>) {
        for &(ms, characters) in points {
            self.events.push(self.event("C", name, ms, json!({ "so far": characters })));
        }
        // Thinning and waits for tools also leave long gaps. They are known to be stalls only if the count agrees.
        let gaps: Vec<_> = points.windows(2).filter(|pair| pair[1].0 - pair[0].0 > STALL_MS).collect();
        if cadence.is_some_and(|cadence| cadence.stalls as usize == gaps.len()) {
            for gap in gaps {
                self.slice("stall", Some(gap[0].0), Some(gap[1].0), json!({}));
            }
        }
    }
}
