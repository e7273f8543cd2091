//! Meanings. That other programs accept these files is tested with those programs, in tests/node.

use crate::sample;
use serde_json::{Value, json};
use streamgauge::report::to_trace;

#[test]
fn a_trace_draws_only_what_was_measured() {
    let mut records = sample();
    let slices = |records: &[_], name: &str| -> Vec<Value> {
        let trace = to_trace(records).unwrap();
        let named = trace["traceEvents"].as_array().unwrap().iter().filter(|event| event["name"] == name);
        named.map(|event| json!([event["ts"], event["dur"]])).collect()
    };
    assert_eq!(slices(&records, "stall"), [json!([31_300_400, 1_000_000]), json!([31_316_900, 1_000_000])]);
    assert_eq!(slices(&records[3..5], "answer appearing"), [json!([1_316_900, 1_000_000])]);
    assert_eq!(slices(&records[4..5], "not measured: hidden-tab").len(), 1);
    // A gap that only thinning made.
    records[0].timeline.arrival.drain(1..4);
    assert_eq!(slices(&records[..1], "stall"), [Value::Null; 0]);
}

#[test]
fn no_records_give_empty_lists() {
    assert_eq!(to_trace(&[]).unwrap()["traceEvents"], json!([]));
}
