use crate::page::*;
use serde_json::json;
use streamgauge::Outcome;
use streamgauge::capture::{Event, Request};
use streamgauge::record::Transport;

#[test]
fn one_connection_gives_a_record_for_each_answer_and_is_no_load_between_them() {
    let mut page = Page::new();
    let source = page.open(event_source("/events"));
    for _ in 0..3 {
        page.stream(source, 50);
        page.wait(300.0);
        page.chat(post("/other", ASK));
        page.chunk(source, ": ping\n\n");
        page.wait(3000.0);
    }
    let records = page.end();
    let shared: Vec<_> = records.iter().filter(|record| record.endpoint.ends_with("/events")).collect();
    assert_eq!((records.len(), shared.len()), (6, 3));
    assert!(records.iter().all(|record| record.concurrent == 1 && record.findings.is_empty()));
    for record in &shared {
        assert_eq!(
            (record.decode_tps, record.output_tokens, &record.outcome),
            (Some(50.0), Some(50), &Outcome::Complete)
        );
    }
    // Nothing was seen to ask for the later two, so there is no wait to give.
    assert_eq!(Vec::from_iter(shared.iter().map(|record| record.first_token_ms)), [Some(40.0), None, None]);
    assert_eq!((shared[1].first_visible_ms, shared[1].e2e_tps), (None, None));
}

#[test]
fn answers_that_follow_at_once_stay_apart() {
    let mut page = Page::new();
    let source = page.open(event_source("/events"));
    for tokens in [10, 20] {
        page.chunk(source, &sse(json!({"choices": [{"index": 0, "delta": {"role": "assistant"}}]})));
        page.stream(source, tokens);
    }
    assert_eq!(Vec::from_iter(page.end().iter().map(|record| record.output_tokens)), [Some(10), Some(20)]);
}

#[test]
fn the_post_that_asks_is_the_start_of_an_answer_on_an_open_connection() {
    let mut page = Page::new();
    let source = page.open(event_source("/events"));
    for _ in 0..2 {
        page.wait(9000.0);
        page.chunk(source, ": ping\n\n");
        page.fetch(post("/ask", r#"{"message":"Why?"}"#), 202, "application/json", &[]);
        page.fetch(post("/metrics", r#"{"clicks":1}"#), 204, "", &[]);
        page.chunk(source, ": ping\n\n");
        page.stream(source, 5);
    }
    let records = page.end();
    assert_eq!(records.len(), 2);
    for record in records {
        assert_eq!((record.endpoint.as_str(), record.first_token_ms), ("https://a.test/ask", Some(80.0)));
        assert_eq!((record.headers_ms, record.text.unwrap().prompt.as_deref()), (None, Some("Why?")));
    }
}

#[test]
fn what_follows_a_reconnection_has_a_record() {
    let mut page = Page::new();
    let source = page.open(event_source("/events"));
    page.chunk(source, &sse(delta("The first half")));
    page.on(source, Event::Interrupted);
    page.wait(3000.0);
    page.on(source, Event::Interrupted);
    page.head(source, 200, EVENTS);
    page.stream(source, 4);
    let records = page.end();
    let endings = Vec::from_iter(
        records.iter().map(|record| (record.outcome.clone(), record.resumed, record.answer_words)),
    );
    assert_eq!(endings, [(Outcome::Truncated, false, 3), (Outcome::Complete, true, 4)]);
}

#[test]
fn tool_rounds_on_one_connection_are_one_answer() {
    let mut page = Page::new();
    let source = page.open(event_source("/events"));
    let call =
        json!({"tool_calls": [{"index": 0, "id": "a", "function": {"name": "look", "arguments": "{}"}}]});
    page.chunk(
        source,
        &sse(json!({"choices": [{"index": 0, "delta": call, "finish_reason": "tool_calls"}]})),
    );
    page.wait(20_000.0);
    page.stream(source, 5);
    assert_eq!(
        Vec::from_iter(page.end().iter().map(|record| (record.tool_calls, record.answer_words))),
        [(1, 5)]
    );
}

#[test]
fn notifications_beside_a_chat_are_neither_an_answer_nor_a_load() {
    let mut page = Page::new();
    let notices = page.open(event_source("/notices"));
    let chat = page.open(post("/chat", ASK));
    page.chunk(notices, ": ping\n\n");
    page.chunk(notices, &sse(json!({"text": "Your export is ready"})));
    page.stream(chat, 5);
    page.on(chat, Event::Closed);
    page.on(notices, Event::Aborted);
    assert_eq!(
        Vec::from_iter(page.end().iter().map(|record| (record.concurrent, record.answer_words))),
        [(1, 5)]
    );
}

#[test]
fn responses_that_share_a_socket_have_a_record_each_from_their_own_request() {
    let on_socket =
        |method: &str| Request { transport: Transport::WebSocket, method: method.into(), ..get("/v1") };
    let mut page = Page::new();
    let socket = page.send(on_socket("GET"));
    for stream in ["a", "b"] {
        let body = json!({"type": "response.create", "stream_id": stream, "model": "m", "input": stream});
        let id = page.send(Request { body: Some(body.to_string()), ..on_socket("SEND") });
        page.on(id, Event::Closed);
        page.wait(100.0);
    }
    for (stream, kind, delta) in [
        ("b", "created", ""),
        ("a", "created", ""),
        ("a", "output_text.delta", "Tides "),
        ("b", "output_text.delta", "Waves "),
        ("a", "output_text.delta", "rise"),
        ("a", "completed", ""),
        ("b", "output_text.delta", "break"),
    ] {
        page.wait(10.0);
        let message = json!({"type": format!("response.{kind}"), "stream_id": stream, "delta": delta});
        page.on(socket, Event::Bytes(message.to_string().into()));
    }
    page.on(socket, Event::Closed);
    let mut records = page.end();
    records.sort_by(|a, b| a.started_at.cmp(&b.started_at));
    let told = records.into_iter().map(|it| (it.text.unwrap().answer, it.first_answer_ms, it.outcome));
    let expected = [("Tides rise", 230.0, Outcome::Complete), ("Waves break", 140.0, Outcome::Truncated)];
    assert_eq!(Vec::from_iter(told), expected.map(|(text, ms, outcome)| (text.into(), Some(ms), outcome)));
}
