use crate::page::*;
use serde_json::json;
use streamgauge::Outcome;
use streamgauge::capture::{Event, Request};

#[test]
fn a_failure_is_logged_if_the_request_asked_a_model_or_went_to_a_chat_route() {
    let unread = |url| Request { body: None, ..post(url, "") };
    for (request, is_logged) in [
        (post("/api/embed/42/stream-chat", ASK), true),
        (post("/api/embed/42/stream-chat", r#"{"message":"Why?","sessionId":"s"}"#), true),
        (Request { url: "https://embed.a.test/v1/answers".into(), ..post("", ASK) }, true),
        (unread("/api/chat"), true),
        (unread("/api/likes"), false),
        (post("/api/chat/settings", r#"{"theme":"dark"}"#), false),
        (post("/v1/embeddings", r#"{"model":"m","input":"Why?"}"#), false),
        (post("/v1/messages/count_tokens", ASK), false),
    ] {
        let mut page = Page::new();
        page.fetch(request.clone(), 500, "application/json", &[r#"{"error":"No"}"#]);
        let failed = page.send(request.clone());
        page.on(failed, Event::Failed("Failed to fetch".into()));
        let outcomes = Vec::from_iter(page.end().into_iter().map(|record| record.outcome));
        assert_eq!(outcomes, vec![Outcome::Error; if is_logged { 2 } else { 0 }], "{}", request.url);
    }
}

#[test]
fn what_a_post_streams_is_not_always_an_answer() {
    let said = |text| sse(json!({"by": "someone", "text": text}));
    let chat = [said("Are you there?"), said("Yes, just back."), said("Lunch at one?")];
    let backlog = chat.concat();
    let short = ["Lunch?", "ok", "See you there"].map(|text| sse(json!({"user": "someone", "text": text})));
    for (media_type, chunks) in [
        ("text/plain", vec!["id,name,note\n1,Ada,\"Yes, twi", "ce\"\n2,Bo,no\n3,C", "y,no\n"]),
        ("text/plain", vec!["id\tname\n1\tAda\n2\tB", "o\n3\tCy\n"]),
        ("text/plain", vec!["Fetching the sources\n", "Compiling\n", "Linking the program\n"]),
        (EVENTS, chat.iter().map(String::as_str).collect()),
        (EVENTS, vec![&backlog]),
        (EVENTS, short.iter().map(String::as_str).collect()),
        (EVENTS, vec![&short[2]]),
        ("text/html", vec!["<p>Two ", "fragments</p>"]),
        ("application/json", vec![r#"{"id":1,"text":"A comment"}"#]),
    ] {
        let mut page = Page::new();
        page.fetch(post("/data", "{}"), 200, media_type, &chunks);
        assert_eq!(page.end(), [], "{chunks:?}");
    }
}

#[test]
fn prose_is_one_though_it_has_commas_and_lines() {
    let mut page = Page::new();
    page.fetch(
        post("/data", "{}"),
        200,
        "text/plain",
        &["Well, yes.\nAnd", " then, no.\nSo,", " perhaps.\n"],
    );
    assert_eq!(page.end().len(), 1);
}

#[test]
fn a_bot_that_signs_its_tokens_gives_one() {
    let tokens =
        ["High", " tide", " is", " at", " six", "."].map(|text| sse(json!({"sender": "bot", "text": text})));
    let mut page = Page::new();
    page.fetch(post("/data", "{}"), 200, EVENTS, &tokens.each_ref().map(String::as_str));
    assert_eq!(page.end().len(), 1);
}

#[test]
fn a_long_export_is_let_go_early() {
    let rows = format!("{}\n", json!({"id": 1, "text": "A row of an export."})).repeat(2000);
    for (request, media_type, most_chunks) in
        [(get("/export"), "application/x-ndjson", 1), (post("/export", "{}"), "text/plain", 8)]
    {
        let mut page = Page::new();
        let id = page.send(request);
        page.head(id, 200, media_type);
        (0..most_chunks).for_each(|_| page.chunk(id, &rows));
        assert!(page.let_go.contains(&id));
        assert_eq!(page.end(), []);
    }
}

#[test]
fn trace_context_and_server_timing_come_from_headers() {
    const TRACE: &str = "4bf92f3577b34da6a3ce929d0e0e4736";
    let parent = |span: &str| format!("00-{TRACE}-{}-01", span.repeat(16));
    let timing =
        format!(r#"db;desc="a, b;dur=1";dur=53.2, cache, traceparent;desc="{}", db;dur=9"#, parent("b"));
    for (sent, span) in [(parent("a"), "a"), (parent("0"), "b"), ("nonsense".into(), "b")] {
        let mut page = Page::new();
        let id = page.send(Request { headers: vec![("traceparent".into(), sent)], ..post("/chat", ASK) });
        page.on(
            id,
            Event::Head(
                200,
                vec![("content-type".into(), EVENTS.into()), ("server-timing".into(), timing.clone())],
            ),
        );
        page.stream(id, 3);
        let record = page.end().remove(0);
        assert_eq!(
            record.trace.map(|trace| (trace.trace_id, trace.span_id)),
            Some((TRACE.into(), span.repeat(16)))
        );
        assert_eq!(record.server_timing, Some([("db".to_owned(), 53.2)].into()));
    }
}
