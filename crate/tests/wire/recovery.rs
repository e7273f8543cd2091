//! Errors that a run gets over, endings that are no failure, and streams that carry more than one response.

use crate::support::{Heard, LINES, SSE, decode, event};
use serde_json::{Value, json};
use streamgauge::Outcome::{self, Aborted, Complete, Error};

fn heard(payloads: &[&Value]) -> Heard {
    decode(SSE, payloads.iter().map(event).collect::<String>())
}

fn ending(payloads: &[&Value]) -> Option<Outcome> {
    let facts = heard(payloads).facts;
    assert_eq!(facts.error.is_some(), facts.ending == Some(Error));
    facts.ending
}

#[test]
fn an_error_that_answer_text_follows_is_no_failure() {
    let node = |kind, content| json!({ "type": kind, "content": content, "metadata": { "nodeId": "a" } });
    let (begin, item, end, error) =
        (node("begin", ""), node("item", "Hi"), node("end", ""), node("error", "Busy"));
    assert_eq!(ending(&[&begin, &error, &begin, &item, &end]), Some(Complete));
    assert_eq!(ending(&[&begin, &item, &error, &end]), Some(Error));
    assert_eq!(heard(&[&begin, &error]).facts.error.as_deref(), Some("Busy"));

    let says = |partial| {
        let content = json!({ "role": "model", "parts": [{ "text": "Hi" }] });
        json!({ "author": "a", "invocationId": "1", "content": content, "partial": partial })
    };
    let fails = |code| json!({ "author": "a", "invocationId": "1", "errorCode": code });
    let (partial, last, error) = (says(true), says(false), fails("UNAVAILABLE"));
    assert_eq!(ending(&[&error, &partial, &last]), Some(Complete));
    assert_eq!(ending(&[&partial, &error, &last]), Some(Complete));
    assert_eq!(ending(&[&partial, &last, &error]), Some(Error));
    assert_eq!(ending(&[&partial, &fails("INVOCATION_ABORTED")]), Some(Aborted));
}

#[test]
fn a_realtime_response_outlives_an_error_and_its_transcript_is_read() {
    let state = |kind, status, details: Value| {
        let response =
            json!({ "object": "realtime.response", "id": "r", "status": status, "status_details": details });
        json!({ "type": kind, "response": response })
    };
    let created = state("response.created", "in_progress", Value::Null);
    let done = |status, details| state("response.done", status, details);
    let error = json!({ "type": "error", "error": { "message": "Unknown parameter" } });
    for kind in
        ["response.output_audio_transcript.delta", "response.audio_transcript.delta", "response.text.delta"]
    {
        let text = json!({ "type": kind, "response_id": "r", "delta": "Hi" });
        let events = [&created, &text, &error, &text, &error, &done("completed", Value::Null)];
        assert_eq!((heard(&events).answer().as_str(), ending(&events)), ("HiHi", Some(Complete)));
        assert_eq!(ending(&[&created, &text, &error]), Some(Error));
        assert_eq!(ending(&[&created, &text, &error, &done("cancelled", Value::Null)]), Some(Aborted));
    }
    let failed = done("failed", json!({ "error": { "message": "Out of quota" } }));
    assert_eq!(heard(&[&created, &failed]).facts.error.as_deref(), Some("Out of quota"));
}

#[test]
fn an_interaction_fails_or_is_cancelled() {
    let text = json!({ "event_type": "step.delta", "index": 0, "delta": { "type": "text", "text": "Hi" } });
    let update = |status| json!({ "event_type": "interaction.status_update", "status": status });
    let error = json!({ "event_type": "error", "error": { "code": "internal", "message": "Oops" } });
    assert_eq!(ending(&[&text, &error]), Some(Error));
    assert_eq!(ending(&[&text, &update("failed")]), Some(Error));
    assert_eq!(ending(&[&text, &update("cancelled")]), Some(Aborted));
    assert_eq!(ending(&[&text, &update("in_progress")]), None);
}

#[test]
fn a_refusal_is_named_as_one() {
    let part = json!({ "type": "message", "content": [{ "type": "refusal", "refusal": "No" }] });
    for events in [
        vec![
            json!({ "choices": [{ "delta": { "refusal": "No" } }] }),
            json!({ "choices": [{ "finish_reason": "stop" }] }),
        ],
        vec![
            json!({ "type": "response.refusal.delta", "delta": "No" }),
            json!({ "type": "response.completed", "response": { "status": "completed" } }),
        ],
        vec![json!({ "object": "response", "status": "completed", "output": [part] })],
    ] {
        let heard = heard(&events.iter().collect::<Vec<_>>());
        assert_eq!((heard.answer().as_str(), heard.facts.finish_reason.as_deref()), ("No", Some("refusal")));
    }
}

#[test]
fn responses_side_by_side_end_with_the_last_and_add_their_usage() {
    let state = |lane, status| {
        let kind = if status == "in_progress" { "created" } else { status };
        let usage = (status != "in_progress").then(|| json!({ "output_tokens": 5 }));
        let response = json!({ "id": lane, "status": status, "usage": usage });
        json!({ "type": format!("response.{kind}"), "stream_id": lane, "response": response })
    };
    let (a, b) = (state("a", "in_progress"), state("b", "in_progress"));
    assert_eq!(ending(&[&a, &b, &state("a", "completed")]), None);
    assert_eq!(ending(&[&a, &b, &state("b", "failed"), &state("a", "completed")]), Some(Complete));
    let facts = heard(&[&a, &b, &state("a", "completed"), &state("b", "completed")]).facts;
    assert_eq!(
        (facts.ending, facts.usage.output, facts.id.as_deref()),
        (Some(Complete), Some(10), Some("a"))
    );
}

#[test]
fn react_rows_and_base64_are_no_text() {
    let rows =
        "0:{\"a\":\"$@1\",\"f\":\"\"}\n1:{\"curr\":\"Hi\",\"next\":\"$@2\"}\n2:{\"diff\":[0,\" you\"]}\n";
    let blobs = ["CgVIZWxsbw==", "GAEq", "EgZ0aGVyZS4x", "[DONE]"].map(event).concat();
    for (content_type, body) in [
        ("text/x-component", "2:I[1,[],\"\"]\n0:\"$L2\"\n"),
        ("text/x-component", rows),
        (LINES, rows),
        (LINES, "0:\"$@1\"\n2:[\"$\",\"p\",null,{}]\n"),
        (SSE, &blobs),
        (SSE, &[&*"EgZ0aGVyZS4x".repeat(3), "<stream_end>"].map(event).concat()),
        (SSE, &blobs.replace("data: C", "event: delta\ndata: C")),
    ] {
        let heard = decode(content_type, body);
        assert_eq!((heard.answer().as_str(), heard.facts.format), ("", None), "{body}");
    }
    assert_eq!(decode(SSE, ["LinkedIn", " is big"].map(event).concat()).answer(), "LinkedIn is big");
    assert_eq!(decode(LINES, "0:\"$5\"\n0:\" each\"\n").answer(), "$5 each");
}
