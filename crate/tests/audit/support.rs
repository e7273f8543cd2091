use serde_json::{Value, json};
use streamgauge::audit::{Answer, Examination, Observed, Sample, Trial};
use streamgauge::{GaugeRecord, report::record_from_json};

pub const TOKENS: u32 = 2000;

/// What the page does in a frame: its script and its layout in milliseconds, and its number of updates.
pub type Frame = (f64, f64, f64);

/// An answer of 150 tokens a second on a page whose frames cost `frame(share of the answer)`, sampled as the command does.
pub fn answer(frame: impl Fn(f64) -> Frame) -> Answer {
    let (mut total, mut ms, mut due) = (Sample::default(), 0.0, 0.0);
    let mut samples = vec![total];
    while total.tokens < f64::from(TOKENS) {
        let (script, layout, updates) = frame(total.tokens / f64::from(TOKENS));
        ms += (script + layout).max(16.7);
        total = Sample {
            tokens: (ms * 0.15).min(f64::from(TOKENS)),
            frames: total.frames + 1.0,
            updates: total.updates + updates,
            cpu_ms: total.cpu_ms + script + layout,
            script_ms: total.script_ms + script,
            layout_ms: total.layout_ms + layout,
        };
        if ms >= due {
            samples.push(total);
            due = ms + 250.0;
        }
    }
    Answer { records: vec![record(json!({}))], tokens: TOKENS, history_tokens: 0, samples }
}

pub fn record(mut fields: Value) -> GaugeRecord {
    let base = json!({
        "schema": 1, "id": "a", "started_at": "2026-01-02T03:04:05Z", "outcome": "complete", "end_ms": 900,
        "visibility": "seen", "answer_chars": 100, "input_delay_ms": 10, "first_visible_ms": 300,
    });
    for (name, value) in base.as_object().unwrap() {
        fields.as_object_mut().unwrap().entry(name).or_insert(value.clone());
    }
    record_from_json(&fields.to_string()).unwrap()
}

pub fn with_finding(mut answer: Answer, kind: &str, cost_ms: f64) -> Answer {
    let finding = json!({ "kind": kind, "where": "page", "basis": "measured", "cost_ms": cost_ms, "evidence": "Seen.", "advice": "Fix." });
    answer.records[0].findings.push(serde_json::from_value(finding).unwrap());
    answer
}

pub fn check(name: &str, trial: Trial, answers: Vec<Answer>) -> Observed {
    Observed { name: name.into(), title: name.into(), trial, answers, ..Observed::default() }
}

pub fn workload(frame: impl Fn(f64) -> Frame) -> Observed {
    check("table", Trial::Workload, vec![answer(frame)])
}

/// Four answers, after a conversation of up to 48,000 tokens, of which `frame` takes the share.
pub fn history(frame: impl Fn(f64) -> Frame) -> Observed {
    let at = |step: u32| Answer { history_tokens: step * 16_000, ..answer(|_| frame(f64::from(step) / 3.0)) };
    check("history", Trial::History, (0..4).map(at).collect())
}

pub fn kinds(observed: &[Observed]) -> Vec<String> {
    Examination::of(observed).findings.into_iter().map(|finding| finding.kind).collect()
}

/// Numbers from 0 to 1, the same for the same seed.
pub fn dice(seed: u64) -> impl Fn() -> f64 {
    let state = std::cell::Cell::new(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1);
    move || {
        state.set(state.get().wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1));
        (state.get() >> 11) as f64 / (1u64 << 53) as f64
    }
}
