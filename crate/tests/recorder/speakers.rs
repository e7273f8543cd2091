//! Streams in which more is said than the answer.

use crate::page::*;
use serde_json::json;
use streamgauge::GaugeRecord;
use streamgauge::capture::Event;
use streamgauge::record::Visibility;

fn says(event: &str, node: &str, text: &str, times: usize) -> Vec<String> {
    let chunk = json!({"type": "AIMessageChunk", "id": node, "content": text});
    let metadata = json!({"langgraph_node": node, "ls_model_name": format!("{node}-model")});
    vec![format!("event: {event}\n{}", sse(json!([chunk, metadata]))); times]
}

/// The chunks come 20 ms apart, the first at 40 ms.
fn record_of(mut page: Page, chunks: &[String]) -> GaugeRecord {
    let id = page.open(post("/chat", ASK));
    chunks.iter().for_each(|chunk| page.chunk(id, chunk));
    page.on(id, Event::Closed);
    let [record] = page.end().try_into().unwrap();
    record
}

fn hiding(unshown: &'static [usize]) -> Page {
    let mut page = Page::new();
    page.unshown = unshown;
    page
}

fn answer(record: &GaugeRecord) -> &str {
    record.text.as_ref().unwrap().answer.trim()
}

#[test]
fn a_router_that_is_not_shown_is_no_part_of_the_answer_though_it_says_more() {
    let chunks = [says("messages", "router", "route ", 50), says("messages", "agent", "word ", 40)].concat();
    let record = record_of(hiding(&[0]), &chunks);
    assert_eq!(answer(&record), "word ".repeat(40).trim());
    assert_eq!((record.first_token_ms, record.first_answer_ms), (Some(40.0), Some(1040.0)));
    assert_eq!((&record.visibility, record.first_visible_ms), (&Visibility::Seen, Some(1040.0 + PAINT_MS)));
    assert_eq!(record.model.as_deref(), Some("agent-model"));
    assert_eq!((record.itl_ms, record.findings.len()), (None, 0));
}

#[test]
fn speakers_who_are_shown_in_turn_make_one_answer() {
    let chunks = [says("messages", "planner", "plan ", 5), says("messages", "agent", "word ", 5)].concat();
    let record = record_of(Page::new(), &chunks);
    assert_eq!(answer(&record), ("plan ".repeat(5) + &"word ".repeat(5)).trim());
    assert_eq!((record.first_visible_ms, record.last_visible_ms), (Some(50.0), Some(230.0)));
}

#[test]
fn two_who_speak_at_once_do_not_add_up() {
    let turn = [says("messages", "left", "word ", 1), says("messages", "right", "other ", 1)].concat();
    let record = record_of(Page::new(), &vec![turn; 40].concat());
    assert_eq!(answer(&record), "word ".repeat(40).trim());
    assert!((record.visible_wps.unwrap() - 25.0).abs() < 1.0, "{:?}", record.visible_wps);
}

#[test]
fn where_nothing_is_seen_a_subagent_is_still_not_the_answer() {
    let chunks = [says("messages|tools:1", "searcher", "found ", 30), says("messages", "agent", "word ", 5)];
    let record = record_of(hiding(&[0, 1]), &chunks.concat());
    assert_eq!((answer(&record), &record.visibility), ("word ".repeat(5).trim(), &Visibility::NotFound));
}

#[test]
fn a_step_that_is_taken_back_leaves_no_text() {
    let part = |kind: &str| sse(json!({"type": kind, "id": "t"}));
    let text = |delta: &str| sse(json!({"type": "text-delta", "id": "t", "delta": delta}));
    let first =
        [part("start"), part("start-step"), part("text-start"), text("Tides fol"), part("reset-step")];
    let second =
        [part("text-start"), text("Tides follow"), text(" the Moon."), part("text-end"), part("finish")];
    let record = record_of(Page::new(), &[first, second].concat());
    assert_eq!((answer(&record), record.answer_chars), ("Tides follow the Moon.", 22));
}
