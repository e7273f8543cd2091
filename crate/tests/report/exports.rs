//! Meanings. That other programs accept these files is tested with those programs, in tests/node.

use crate::sample;
use serde_json::{Value, json};
use streamgauge::record::TraceContext;
use streamgauge::report::{to_otlp, to_trace};

fn attribute<'a>(span: &'a Value, key: &str) -> Option<&'a Value> {
    span["attributes"].as_array().unwrap().iter().find(|pair| pair["key"] == key).map(|pair| &pair["value"])
}

#[test]
fn a_span_claims_only_what_was_measured() {
    let otlp = to_otlp(&sample()).unwrap();
    let spans = &otlp["resourceSpans"][0]["scopeSpans"][0]["spans"];
    let (plain, refused, retry, aborted, local) = (&spans[0], &spans[1], &spans[2], &spans[4], &spans[5]);
    assert_eq!(
        (&plain["startTimeUnixNano"], &plain["endTimeUnixNano"]),
        (&json!("1768469400125000000"), &json!("1768469401435000000"))
    );
    assert_eq!(
        attribute(plain, "gen_ai.response.time_to_first_chunk"),
        Some(&json!({ "doubleValue": 0.3004 }))
    );
    assert_eq!(attribute(plain, "gen_ai.usage.output_tokens"), Some(&json!({ "intValue": "50" })));
    assert_eq!(attribute(aborted, "gen_ai.usage.output_tokens"), None);
    assert_eq!(attribute(aborted, "streamgauge.first_visible_ms"), None);
    assert_eq!((&aborted["status"], &refused["status"]["code"]), (&json!({}), &json!(2)));
    assert_eq!(attribute(refused, "error.type"), Some(&json!({ "stringValue": "429" })));
    assert_eq!(attribute(local, "server.port"), Some(&json!({ "intValue": "11434" })));
    assert_eq!(refused["traceId"], retry["traceId"]);
    assert_ne!(refused["spanId"], retry["spanId"]);
    assert_ne!(plain["traceId"], retry["traceId"]);
    assert!(!otlp.to_string().contains("Rayleigh"));
}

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
fn the_first_chunk_is_the_first_output_and_a_trace_context_is_the_parent() {
    let mut records = sample();
    (records[0].first_byte_ms, records[0].first_token_ms) = (Some(120.0), Some(1530.0));
    let context =
        |trace_id: String| Some(TraceContext { trace_id, span_id: "b7ad6b7169203331".into(), sampled: None });
    (records[0].trace, records[2].trace) = (context("4b".repeat(16)), context("0".repeat(32)));
    let otlp = to_otlp(&records).unwrap();
    let spans = &otlp["resourceSpans"][0]["scopeSpans"][0]["spans"];
    let double = |key| attribute(&spans[0], key).unwrap()["doubleValue"].as_f64();
    assert_eq!(double("gen_ai.response.time_to_first_chunk"), Some(1.53));
    assert_eq!(double("streamgauge.perceived_ms"), Some(329.4));
    assert_eq!([&spans[0]["traceId"], &spans[0]["parentSpanId"]], [&"4b".repeat(16), "b7ad6b7169203331"]);
    assert_eq!(
        spans[0]["events"][0],
        json!({ "name": "streamgauge.user_action", "timeUnixNano": "1768469400112500000" })
    );
    assert_eq!(attribute(&spans[1], "gen_ai.response.time_to_first_chunk"), None);
    assert_eq!((spans[2].get("parentSpanId"), &spans[2]["traceId"]), (None, &spans[1]["traceId"]));
}

#[test]
fn no_records_give_empty_lists() {
    assert_eq!(to_otlp(&[]).unwrap()["resourceSpans"][0]["scopeSpans"][0]["spans"], json!([]));
    assert_eq!(to_trace(&[]).unwrap()["traceEvents"], json!([]));
}
