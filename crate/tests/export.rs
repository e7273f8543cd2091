//! The CSV as other programs see it. Its way back is tested in `report/`.

use serde_json::{Value, json};
use streamgauge::export::jsonl_to_csv;
use streamgauge::record::{Cadence, GaugeRecord, RenderLag, ServerTimings, TaskAttempt};

fn header(csv: &str) -> Vec<&str> {
    csv.lines().next().unwrap().split(',').collect()
}

/// The cell of a one-record log whose cells hold no comma.
fn cell(record: Value, column: &str) -> String {
    let csv = jsonl_to_csv(&record.to_string());
    let index = header(&csv).iter().position(|name| *name == column).expect(column);
    csv.lines().nth(1).unwrap().split(',').nth(index).unwrap().to_owned()
}

#[test]
fn the_header_is_the_same_for_an_empty_a_bare_and_a_full_record() {
    let full = GaugeRecord {
        task: Some(TaskAttempt { id: "t".into(), attempt: 1, useful_ms: None, accepted: None }),
        turn: Some(Default::default()),
        responsiveness: Some(Default::default()),
        stability: Some(Default::default()),
        server: Some(ServerTimings::default()),
        arrival: Some(Cadence::default()),
        render: Some(Cadence::default()),
        render_lag_ms: Some(RenderLag { p50: 1.0, p95: 2.0, max: 3.0 }),
        unavailable: [("decode_tps".into(), "one burst".into())].into(),
        ..GaugeRecord::default()
    };
    let empty = jsonl_to_csv("");
    assert_eq!(empty.lines().count(), 1);
    for record in [GaugeRecord::default(), full] {
        assert_eq!(header(&jsonl_to_csv(&serde_json::to_string(&record).unwrap())), header(&empty));
    }
}

#[test]
fn columns_follow_the_order_of_the_record() {
    let record = GaugeRecord { labels: [("a".into(), "b".into())].into(), ..GaugeRecord::default() };
    let json = serde_json::to_string(&record).unwrap();
    let csv = jsonl_to_csv(&json);
    let mut rest = json.as_str();
    for column in header(&csv) {
        let field = format!("\"{}\":", column.split('.').next().unwrap());
        rest = &rest[rest.find(&field).unwrap_or_else(|| panic!("{column} is out of order"))..];
    }
}

#[test]
fn text_that_a_spreadsheet_would_run_or_respell_is_marked() {
    for text in ["=1", "+1", "-x", "@a", " =1", "'", "", "007", "1.10", "1e5", "2026-01-02", "true", "NULL"] {
        assert_eq!(cell(json!({ "labels": { "a": text } }), "labels.a"), format!("'{text}"));
    }
    for text in ["42", "0", "gpt-4o", "2026-01-02T03:04:05.678Z", "a=1"] {
        assert_eq!(cell(json!({ "labels": { "a": text } }), "labels.a"), text);
    }
}

#[test]
fn null_is_empty_and_an_array_is_json() {
    assert_eq!(cell(json!({ "id": "a", "model": null }), "model"), "");
    assert_eq!(cell(json!({ "id": "a", "arrival": null }), "arrival.updates"), "");
    let csv = jsonl_to_csv(r#"{"timeline":{"arrival":[[1.5,2]]},"findings":[{"kind":"x"}]}"#);
    assert!(csv.ends_with("\n\"[[1.5,2]]\",,\"[{\"\"kind\"\":\"\"x\"\"}]\"\n"), "{csv}");
}

#[test]
fn unknown_fields_come_last() {
    let record = json!({ "gpu": { "watts": 300, "slot": "3" }, "=cmd": 1, "a.b": true });
    assert!(header(&jsonl_to_csv(&record.to_string())).ends_with(&[
        "'=cmd",
        "a\\.b",
        "gpu.slot",
        "gpu.watts"
    ]));
    assert_eq!(cell(record.clone(), "gpu.watts"), "300");
    assert_eq!(cell(record, "gpu.slot"), "'3");
}

#[test]
fn an_older_log_keeps_the_columns_that_it_had() {
    let [jsonl, csv] = [
        include_str!("../../tests/fixtures/logs/schema-1.jsonl"),
        include_str!("../../tests/fixtures/logs/schema-1.csv"),
    ];
    assert_eq!(header(&jsonl_to_csv(jsonl)), header(csv));
}

#[test]
fn javascript_upgrades_an_old_record_with_every_field_added_since() {
    let first = include_str!("../../tests/fixtures/logs/schema-1.jsonl").lines().next().unwrap();
    let first: Value = serde_json::from_str(first).unwrap();
    let now = serde_json::to_value(GaugeRecord::default()).unwrap();
    for name in now.as_object().unwrap().keys().filter(|name| first.get(name).is_none()) {
        assert!(
            include_str!("../js/host/upgrade.js").contains(&format!("'{name}'")),
            "ADDED_FIELDS lacks {name}"
        );
    }
}
