//! Records in the Trace Event format, which Perfetto and the browser's DevTools open.

use super::{Error, time};
use crate::metrics::STALL_MS;
use crate::record::{Cadence, GaugeRecord, Point};
use serde_json::{Value, json};

/// Each request is a process with two threads, the network and the screen, and a counter of the characters
/// that each had. Zero is the earliest request's start.
pub fn to_trace(records: &[GaugeRecord]) -> Result<Value, Error> {
    let start = |(index, record): (usize, &GaugeRecord)| {
        time::parse(&record.started_at).map_err(|e| e.in_record(index))
    };
    let starts = records.iter().enumerate().map(start).collect::<Result<Vec<_>, _>>()?;
    let zero = starts.iter().copied().reduce(f64::min);
    let mut events = Vec::new();
    for (index, (record, start)) in records.iter().zip(&starts).enumerate() {
        let (pid, offset_ms) = (index + 1, start - zero.unwrap_or(0.0));
        let name = [record.model.as_deref().unwrap_or_default(), &record.endpoint].join(" ");
        events.push(metadata("process_name", pid, 0, name.trim()));
        // Perfetto knows a thread by its id alone, so no two tracks share one.
        let tid = records.len() + 2 * index + 1;
        network(record, &mut Track::new("Network", pid, tid, offset_ms, &mut events));
        screen(record, &mut Track::new("Screen", pid, tid + 1, offset_ms, &mut events));
    }
    let other = json!({ "source": "streamgauge", "zero": zero.and_then(time::format) });
    Ok(json!({ "traceEvents": events, "displayTimeUnit": "ms", "otherData": other }))
}

fn network(record: &GaugeRecord, track: &mut Track) {
    let facts = json!({
        "id": record.id, "outcome": record.outcome, "status": record.status, "error": record.error,
        "labels": record.labels, "task": record.task, "delivery": record.delivery,
        "output_tokens": record.output_tokens, "token_source": record.token_source,
        "decode_tps": record.decode_tps,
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
    track.slice("waiting for the first text", Some(0.0), record.first_visible_ms, json!({}));
    track.slice("answer appearing", record.first_visible_ms, record.last_visible_ms, facts);
    track.progress("characters on screen", &record.timeline.visible, record.render.as_ref());
    track.instant("first sentence", record.first_sentence_ms, json!({}));
    if record.first_visible_ms.is_none() {
        track.instant(&format!("not measured: {}", record.visibility), Some(0.0), json!({}));
    }
}

fn metadata(what: &str, pid: usize, tid: usize, name: &str) -> Value {
    let args = json!({ "name": name });
    json!({ "ph": "M", "cat": "__metadata", "name": what, "ts": 0, "pid": pid, "tid": tid, "args": args })
}

struct Track<'a> {
    pid: usize,
    tid: usize,
    offset_ms: f64,
    events: &'a mut Vec<Value>,
}

impl<'a> Track<'a> {
    fn new(name: &str, pid: usize, tid: usize, offset_ms: f64, events: &'a mut Vec<Value>) -> Self {
        events.push(metadata("thread_name", pid, tid, name));
        Self { pid, tid, offset_ms, events }
    }

    fn microseconds(&self, ms: f64) -> u64 {
        ((self.offset_ms + ms) * 1000.0).round() as u64
    }

    fn event(&self, phase: &str, name: &str, ms: f64, args: Value) -> Value {
        let (ts, pid, tid) = (self.microseconds(ms), self.pid, self.tid);
        json!({
            "ph": phase, "cat": "streamgauge", "name": name, "ts": ts, "pid": pid, "tid": tid, "args": args,
        })
    }

    /// What was not measured is not drawn.
    fn slice(&mut self, name: &str, from: Option<f64>, to: Option<f64>, args: Value) {
        if let Some((from, to)) = from.zip(to).filter(|(from, to)| to >= from) {
            let mut event = self.event("X", name, from, args);
            event["dur"] = json!(self.microseconds(to) - self.microseconds(from));
            self.events.push(event);
        }
    }

    fn instant(&mut self, name: &str, at: Option<f64>, args: Value) {
        if let Some(at) = at {
            let mut event = self.event("I", name, at, args);
            event["s"] = json!("t");
            self.events.push(event);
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
