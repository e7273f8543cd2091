//! An answer that was cut short is not complete, whatever marker follows it.

use crate::support::{SSE, chat, decode, event};
use serde_json::{Value, json};
use streamgauge::Outcome::{self, Aborted, Complete, Error, Truncated};

#[track_caller]
fn assert_ends(body: String, expected: Outcome) {
    let heard = decode(SSE, &body);
    assert_eq!(
        (heard.answer().as_str(), heard.facts.ending.unwrap_or(Truncated)),
        ("Hi", expected),
        "{body}"
    );
}

fn events(payloads: &[Value]) -> String {
    payloads.iter().map(event).collect()
}

#[test]
fn done_does_not_stand_in_for_an_ending_that_is_owed() {
    let text = [
        json!({ "type": "text-start", "id": "t" }),
        json!({ "type": "text-delta", "id": "t", "delta": "Hi" }),
    ];
    let closed = events(&text) + &event(json!({ "type": "text-end", "id": "t" }));
    for (opening, rest) in [
        (json!({ "type": "start" }), closed.clone()),
        (
            json!({ "type": "response.created" }),
            event(json!({ "type": "response.output_text.delta", "delta": "Hi" })),
        ),
        (
            json!({ "type": "message_start", "message": {} }),
            event(json!({ "type": "content_block_delta", "delta": { "text": "Hi" } })),
        ),
        (json!({ "type": "RUN_STARTED" }), event(json!({ "type": "TEXT_MESSAGE_CHUNK", "delta": "Hi" }))),
        (json!({ "messageStart": {} }), event(json!({ "contentBlockDelta": { "delta": { "text": "Hi" } } }))),
    ] {
        assert_ends(event(opening) + &rest + &event("[DONE]"), Truncated);
        // A backend that sends only the text owes no more than that.
        assert_ends(rest + &event("[DONE]"), Complete);
    }
    assert_ends(events(&text) + &event("[DONE]"), Truncated);
    assert_ends(events(&[json!({ "type": "start" }), json!({ "token": "Hi" })]) + &event("[DONE]"), Complete);
}

#[test]
fn an_ending_says_how_it_went() {
    let done = event("[DONE]");
    for (word, outcome) in [
        ("stop", Complete),
        ("interrupted", Truncated),
        ("cancelled", Aborted),
        ("timeout", Error),
        ("error", Error),
    ] {
        for payloads in [
            [
                json!({ "type": "text-delta", "delta": "Hi" }),
                json!({ "type": "finish", "finishReason": word }),
            ],
            [
                json!({ "type": "TEXT_MESSAGE_CHUNK", "delta": "Hi" }),
                json!({ "type": "RUN_FINISHED", "outcome": { "type": word } }),
            ],
            [json!({ "token": "Hi" }), json!({ "type": "done", "status": word })],
            [
                json!({ "event_type": "step.delta", "index": 0, "delta": { "type": "text", "text": "Hi" } }),
                json!({ "event_type": "interaction.completed", "interaction": { "status": word } }),
            ],
        ] {
            assert_ends(events(&payloads) + &done, outcome.clone());
        }
        assert_ends(chat("Hi") + &event(json!({ "choices": [{ "finish_reason": word }] })) + &done, outcome);
    }
    assert_ends(
        events(&[json!({ "event": "token", "data": "Hi" }), json!({ "event": "abort", "data": "[DONE]" })]),
        Aborted,
    );
}

#[test]
fn a_langgraph_run_ends_with_its_status() {
    let text =
        format!("event: messages\n{}", event(json!([{ "type": "ai", "id": "1", "content": "Hi" }, {}])));
    for (status, outcome) in
        [("success", Complete), ("timeout", Error), ("error", Error), ("interrupted", Aborted)]
    {
        assert_ends(format!("{text}event: end\n{}", event(json!({ "status": status }))), outcome);
    }
}

#[test]
fn a_gradio_job_fails_or_is_cancelled() {
    let history = json!([{ "role": "user", "content": "Hello" }, { "role": "assistant", "content": "Hi" }]);
    let text = json!({ "msg": "process_generating", "event_id": "1", "output": { "data": [history] } });
    for (job, success, outcome) in [("1", false, Error), ("1", true, Aborted), ("2", true, Truncated)] {
        let end = json!({ "msg": "process_completed", "event_id": job, "output": {}, "success": success });
        assert_ends(events(&[text.clone(), end]), outcome);
    }
}
