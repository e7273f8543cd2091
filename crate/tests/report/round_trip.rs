//! A record written as CSV and read again is the same record.

use crate::SAMPLE_JSONL;
use fastrand::Rng;
use serde_json::{Map, Value, json};
use streamgauge::export::jsonl_to_csv;
use streamgauge::record::{Responsiveness, Turn};
use streamgauge::report::log_to_jsonl;

const PIECES: [&str; 32] = [
    "",
    "007",
    "42",
    "1.10",
    "1,5",
    "true",
    "TRUE",
    "null",
    "=1",
    "+",
    "-",
    "@",
    "'",
    "\"",
    ",",
    ";",
    "\t",
    "\n",
    "\r",
    "\r\n",
    " ",
    "\u{a0}",
    ".",
    "\\",
    "a.b",
    "[1]",
    "{}",
    "青",
    "\u{1b}[2J",
    "e5",
    "x",
    "😀",
];

fn text(rng: &mut Rng) -> String {
    (0..rng.usize(1..4)).map(|_| *rng.choice(&PIECES).unwrap()).collect()
}

fn any_value(rng: &mut Rng, depth: u8) -> Value {
    match rng.u8(..if depth == 0 { 5 } else { 7 }) {
        0 => Value::Null,
        1 => json!(rng.bool()),
        2 => json!(rng.i32(..)),
        3 => json!(f64::from(rng.i32(..)) / 1e6),
        4 => json!(text(rng)),
        5 => (0..rng.u8(..3)).map(|_| any_value(rng, depth - 1)).collect(),
        _ => Value::Object((0..rng.u8(..3)).map(|_| (text(rng), any_value(rng, depth - 1))).collect()),
    }
}

/// JSON has one kind of number: 250 and 250.0 are the same.
fn by_value(value: &Value) -> Value {
    match value {
        Value::Number(number) => json!(number.as_f64()),
        Value::Array(items) => items.iter().map(by_value).collect(),
        Value::Object(fields) => fields.iter().map(|(name, field)| (name.clone(), by_value(field))).collect(),
        other => other.clone(),
    }
}

fn assert_round_trip(records: &[Value]) {
    let csv = jsonl_to_csv(&records.iter().map(|record| format!("{record}\n")).collect::<String>());
    let jsonl = log_to_jsonl(&csv).unwrap_or_else(|error| panic!("{error} in {csv}"));
    let read: Vec<Value> = jsonl.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(read.len(), records.len());
    for (read, written) in read.iter().zip(records) {
        for name in read.as_object().unwrap().keys().chain(written.as_object().unwrap().keys()) {
            assert_eq!(read.get(name).map(by_value), written.get(name).map(by_value), "{name:?}");
        }
    }
}

fn samples() -> Vec<Value> {
    SAMPLE_JSONL.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn null_empty_and_absent_stay_apart() {
    let mut records = samples();
    records[0]["model"] = json!("");
    records[1]["model"] = Value::Null;
    records[2]["model"] = json!("null");
    records[3]["server"] =
        json!({ "load_ms": null, "prefill_ms": null, "decode_ms": null, "decode_tps": null });
    records[4]["text"] = json!({ "prompt": null, "reasoning": "", "answer": "" });
    records[5]["later"] = Value::Null;
    assert_round_trip(&records);
}

#[test]
fn the_added_fields_come_back() {
    let mut records = samples();
    for record in &mut records {
        let added = json!({
            "page": "/chat/:id", "trace": null, "found_by": "screen", "perceived_ms": 812.5, "server_timing": {},
            "version": "0.1.0", "browser": "Firefox 140", "salt_source": "random", "dom_nodes": 412, "turn": null,
            "responsiveness": Responsiveness::default(), "stability": { "scroll_pulls": 2, "markup_ms": null },
        });
        record.as_object_mut().unwrap().extend(added.as_object().unwrap().clone());
    }
    records[0]["trace"] = json!({ "trace_id": "0".repeat(31) + "7", "span_id": "12345678e1234567" });
    records[1]["trace"] = json!({ "trace_id": "4b".repeat(16), "span_id": "7a".repeat(8), "sampled": false });
    records[1]["server_timing"] = json!({ "db.read": 12.5, "=x": 0 });
    records[2]["server_timing"] = Value::Null;
    records[2]["responsiveness"] = Value::Null;
    records[2]["turn"] =
        json!(Turn { id: "007".into(), step: 2, answer_ms: Some(9000.5), ..Turn::default() });
    records[3]["timeline"]["sent"] = json!([[10.5, 4], [30, 9]]);
    assert_round_trip(&records);
}

#[test]
fn any_text_label_and_unknown_field_comes_back() {
    let rng = &mut Rng::with_seed(3);
    for _ in 0..150 {
        let mut records = samples();
        for record in &mut records {
            let labels: Map<_, _> = (0..rng.u8(..4)).map(|_| (text(rng), json!(text(rng)))).collect();
            record["labels"] = labels.into();
            record["error"] = json!(text(rng));
            record["later"] = any_value(rng, 2);
            record[text(rng)] = any_value(rng, 1);
            if record["arrival"].is_object() {
                record["arrival"]["jitter"] = any_value(rng, 1);
            }
        }
        assert_round_trip(&records);
    }
}
