use crate::support::{JSON, LINES, PLAIN, SSE, chat, decode, event, hear, run};
use serde_json::json;
use streamgauge::record::{Format, Outcome};
use streamgauge::wire::{Decoder, Kind};

fn texts(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|text| event(json!({ "text": text }))).collect()
}

#[test]
fn text_is_found_under_each_usual_key() {
    for shape in [
        json!({ "token": "@" }),
        json!({ "delta": "@", "id": 7 }),
        json!({ "response": "@", "done": false }),
        json!({ "content": "@", "stop": false }),
        json!({ "event": "message", "answer": "@" }),
        json!({ "event": "token", "data": "@" }),
        json!({ "event_type": "text-generation", "text": "@" }),
        json!({ "type": "AIMessageChunk", "content": "@" }),
        json!({ "delta": { "content": "@" } }),
        json!({ "delta": { "content": [{ "type": "text", "text": { "value": "@" } }] } }),
        json!({ "message": { "role": "assistant", "content": "@" } }),
    ] {
        let heard = decode(SSE, ["Hi", " there"].map(|text| event(&shape).replace('@', text)).concat());
        assert_eq!(
            (heard.answer().as_str(), heard.facts.format),
            ("Hi there", Some(Format::Generic)),
            "{shape}"
        );
    }
}

#[test]
fn deltas_are_told_from_the_text_so_far() {
    for (events, answer) in [
        (&["*", "**", "Hi"][..], "***Hi"),
        (&["ha", "ha", "ha"], "hahaha"),
        (&["a"; 12], "aaaaaaaaaaaa"),
        (&["I", "I am"], "I am"),
        (&["月", "月", "月亮", "月亮圆", "月亮圆"], "月亮圆"),
        (&["A long start", "A long start."], "A long start."),
    ] {
        assert_eq!(hear(SSE, texts(events)).answer(), answer);
    }
    let moments: Vec<_> =
        hear(SSE, texts(&["I", "I a", "I am"])).pieces.iter().map(|piece| piece.at).collect();
    assert_eq!(moments, [0.0, 1.0, 2.0]);
}

#[test]
fn a_last_event_may_hold_a_delta_or_everything() {
    for (deltas, last) in [
        (&["One", " two"][..], json!({ "text": ".", "done": true })),
        (&["One", " two."], json!({ "text": "One two.", "done": true })),
        (&["One", " two."], json!({ "type": "finalAnswer", "text": "Reworded" })),
        (&["One"], json!({ "type": "finalAnswer", "text": "One two." })),
        (&[], json!({ "type": "finalAnswer", "text": "One two." })),
    ] {
        assert_eq!(decode(SSE, texts(deltas).concat() + &event(&last)).answer(), "One two.", "{last}");
    }
}

#[test]
fn an_agents_finished_messages_add_nothing() {
    let message =
        |kind, text| event(json!({ "type": "message", "content": { "type": kind, "content": text } }));
    let deltas = texts(&["Tides follow", " the Moon."]).concat();
    let body =
        [message("human", "Why?"), message("tool", "high"), deltas, message("ai", "Tides follow the Moon.")];
    assert_eq!(decode(SSE, body.concat()).answer(), "Tides follow the Moon.");
}

#[test]
fn a_finished_search_does_not_end_the_answer() {
    let body =
        [event(json!({ "text": "Hi" })), event(json!({ "type": "search", "done": true, "status": "done" }))];
    assert_eq!(run(Decoder::new(SSE, None), body, false).facts.ending, None);
}

#[test]
fn the_first_token_of_json_lines_is_not_held_back() {
    assert_eq!(Decoder::new(LINES, None).push(b"{\"token\":\"Hi\"}\n", 0.0).pieces.len(), 1);
}

#[test]
fn a_known_format_takes_over_from_a_preamble() {
    let heard = decode(SSE, event(json!({ "text": "So: " })) + &chat("Hi"));
    assert_eq!((heard.answer().as_str(), heard.facts.format), ("So: Hi", Some(Format::OpenAiChat)));
}

#[test]
fn heartbeats_do_not_use_up_the_patience() {
    let waiting = event(json!({ "type": "status", "status": "keepAlive" })).repeat(100);
    assert_eq!(decode(SSE, waiting + &chat("Hi")).answer(), "Hi");
}

#[test]
fn a_status_can_be_the_error_and_a_stop_can_precede_all_text() {
    let failed = decode(SSE, event(json!({ "type": "status", "status": "error", "message": "No quota" })));
    assert_eq!(failed.facts.error.as_deref(), Some("No quota"));
    assert_eq!(
        decode(SSE, event(json!({ "final": true, "aborted": true }))).facts.ending,
        Some(Outcome::Aborted)
    );
}

#[test]
fn a_replay_says_that_it_is_one() {
    let delta = |text| json!({ "event": "on_message_delta", "data": { "delta": { "content": [{ "type": "text", "text": text }] } } });
    let so_far = json!([{ "type": "think", "think": "Hm" }, { "type": "text", "text": "One" }]);
    let sync = json!({ "sync": true, "resumeState": { "aggregatedContent": so_far }, "pendingEvents": [delta(" two")] });
    let heard = decode(SSE, event(sync) + &event(delta(" three")));
    assert_eq!([heard.text(Kind::Reasoning), heard.answer()], ["Hm", "One two three"]);
    assert!(heard.facts.resumed);
    // Without a state to resume, the flag only brings the client's ids up to date.
    assert!(!decode(SSE, event(json!({ "sync": true })) + &event(delta("One"))).facts.resumed);
}

#[test]
fn other_streams_are_given_up_while_they_are_open() {
    let named = |name: &str, data: &str| format!("event: {name}\n{}", event(data));
    for (content_type, item, count) in [
        (
            SSE,
            event(json!({ "jsonrpc": "2.0", "result": { "content": [{ "type": "text", "text": "Hi" }] } })),
            1,
        ),
        (SSE, event(json!({ "type": "notification", "text": "Ann replied" })), 32),
        (SSE, event(json!({ "title": "Reply", "content": "Ann replied" })), 32),
        (SSE, event(json!({ "type": "new_message", "text": "Hi" })), 32),
        (SSE, event(json!({ "message": "Step 1" })), 32),
        (SSE, event(json!({ "question": "Tea?", "choices": [{ "text": "Yes" }] })), 32),
        (SSE, event(json!({ "type": "transcript.text.delta", "delta": "Hi" })), 32),
        (SSE, named("price", "up"), 32),
        (SSE, event("41.5"), 32),
        (SSE, event("2026-03-01T09:30:00Z"), 32),
        (LINES, "{\"cpu\":0.4}\n".to_owned(), 32),
        (LINES, "{\"level\":\"info\",\"text\":\"Started\"}\n".to_owned(), 32),
        ("audio/mpeg", "ID3".to_owned(), 1),
        ("text/html", "<!DOCTYPE html>".to_owned(), 1),
        (PLAIN, "\x01\x02".to_owned(), 1),
    ] {
        let mut decoder = Decoder::new(content_type, None);
        assert!(decoder.push(item.repeat(count).as_bytes(), 0.0).pieces.is_empty(), "{item}");
        assert!(decoder.facts().foreign, "{item}");
        let after = run(decoder, [chat("Hi")], true);
        assert_eq!((after.pieces, after.facts.format), (vec![], None));
    }
}

#[test]
fn ordinary_json_is_no_answer() {
    for body in [
        json!({ "token": "s3cret" }),
        json!({ "id": 1, "title": "Post", "content": "Hello" }),
        json!([{ "text": "Buy milk" }]),
        json!({ "streamId": "abc", "status": "started" }),
        json!({ "data": { "text": "Hello" } }),
        json!(true),
        json!("ok"),
    ] {
        let heard = decode(JSON, body.to_string());
        assert!(heard.facts.foreign && heard.facts.format.is_none() && heard.pieces.is_empty(), "{body}");
    }
    let job = ["start", "progress", "done"].map(|kind| event(json!({ "type": kind }))).concat();
    assert!(decode(SSE, job).facts.foreign);
}

#[test]
fn whole_texts_may_end_in_a_cursor_or_be_html() {
    let so_far = ["The tide", "The tide comes", "The tide comes in", "The tide comes in twice."];
    for shape in ["@▌", "<p>@</p>", "<div class=\"a\"><p>@<span>▌</span></p></div>"] {
        let body = so_far.map(|text| event(shape.replace('@', text))).concat();
        assert_eq!(decode(SSE, body).answer().replacen('▌', "", 1), so_far[3], "{shape}");
    }
    let spans = ["The ", "tide ", "&lt;3"].map(|text| event(format!("<span>{text}</span>"))).concat();
    assert_eq!(decode(SSE, spans).answer(), "The tide <3");
    assert_eq!(decode(SSE, ["<b>", "Hi", "</b>"].map(event).concat()).answer(), "<b>Hi</b>");
}

#[test]
fn a_stream_with_no_chat_in_it_gives_no_output() {
    let job = |msg: &str, data| {
        event(json!({ "msg": msg, "event_id": "1", "output": { "data": data }, "success": true }))
    };
    let chat =
        json!([[{ "role": "user", "content": "Hello" }, { "role": "assistant", "content": "Earlier" }]]);
    let lifecycle = |status| {
        event(
            json!({ "type": "event", "method": "lifecycle", "params": { "namespace": [], "data": { "event": status } } }),
        )
    };
    for body in [
        job("process_generating", json!(["Step 1"]))
            + &job("process_generating", json!([[["append", [], ", step 2"]]])),
        job("process_completed", chat),
        lifecycle("running") + &lifecycle("failed"),
    ] {
        let heard = decode(SSE, &body);
        assert_eq!((heard.pieces, heard.facts.format), (vec![], None), "{body}");
    }
}
