//! Traces that were recorded in Chromium behind real software. `node tests/bench/proxies.js --record` renews them.

use serde::Deserialize;
use std::path::Path;
use streamgauge::diagnosis::diagnose;
use streamgauge::record::{Basis, Finding, Place};
use streamgauge::trace::{Hints, Trace};

#[derive(Deserialize)]
struct Fixture {
    expect: String,
    trace: Trace,
}

fn folder() -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/traces")
}

fn load(path: &Path) -> Fixture {
    serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

fn all() -> Vec<(String, Fixture)> {
    let paths = std::fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().path());
    let fixtures: Vec<_> = paths.map(|path| (path.display().to_string(), load(&path))).collect();
    assert!(fixtures.len() >= 30);
    fixtures
}

fn buffer(trace: &Trace) -> Option<Finding> {
    diagnose(trace).findings.into_iter().find(|finding| finding.place == Place::Path)
}

fn buffer_in(name: &str) -> Finding {
    buffer(&load(&folder().join(format!("{name}.json"))).trace).unwrap()
}

fn verdict(trace: &Trace) -> String {
    buffer(trace).map_or_else(|| diagnose(trace).delivery.to_string(), |finding| finding.kind)
}

#[test]
fn every_set_up_is_judged_rightly() {
    for (name, fixture) in all() {
        assert_eq!(verdict(&fixture.trace), fixture.expect, "{name}");
    }
}

#[test]
fn the_verdict_needs_no_header_that_another_origin_would_hide() {
    for (name, Fixture { expect, mut trace }) in all() {
        trace.hints = Hints { content_type: trace.hints.content_type, ..Hints::default() };
        trace.page.resource = None;
        assert_eq!(verdict(&trace), expect, "{name}");
    }
}

#[test]
fn sizes_and_periods_are_those_that_the_software_was_set_to() {
    assert_eq!(buffer_in("nginx").block_bytes, Some(4096));
    assert_eq!(buffer_in("nginx-16k").block_bytes, Some(16_384));
    assert!((200.0..240.0).contains(&buffer_in("haproxy").period_ms.unwrap()));
    assert_eq!(buffer_in("nginx").basis, Basis::Inferred);
    assert_eq!(buffer_in("nginx-stamped").basis, Basis::Measured);
}

#[test]
fn advice_is_for_the_software_that_the_response_names() {
    let (nginx, apache) = (buffer_in("nginx").advice, buffer_in("apache-fastcgi").advice);
    assert!(nginx.contains("proxy_buffering off") && !nginx.contains("Apache"), "{nginx}");
    assert!(apache.contains("flushpackets=on") && !apache.contains("nginx"), "{apache}");
    assert!(buffer_in("express-compression").advice.contains("res.flush()"));
}
