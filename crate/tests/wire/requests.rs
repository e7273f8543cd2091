use serde_json::{Value, json};
use streamgauge::request::Asked;

fn read(url: &str, body: &Value) -> Asked {
    Asked::read(url, Some(&body.to_string()))
}

#[test]
fn each_shape_gives_its_prompt() {
    let user = |content: Value| json!([{ "role": "user", "content": content }]);
    let both = json!([{ "role": "system", "content": "Be brief" }, { "role": "user", "content": "Why?" }]);
    let parts = json!([{ "type": "image_url", "image_url": { "url": "data:," } }, { "type": "text", "text": "Why?" }]);
    for body in [
        json!({ "messages": both }),
        json!({ "messages": user(parts.clone()), "system": [{ "type": "text", "text": "Be brief" }] }),
        json!({ "model": "m", "input": "Why?", "instructions": "Be brief" }),
        json!({ "input": user(parts.clone()), "instructions": "Be brief" }),
        json!({ "contents": [{ "role": "user", "parts": parts }], "systemInstruction": { "parts": [{ "text": "Be brief" }] } }),
        json!({ "model": "m", "prompt": "Why?", "system": "Be brief" }),
        json!({ "messages": [{ "role": "user", "content": "Why?", "parts": parts }], "system": "Be brief" }),
        json!({ "assistant_id": "a", "input": { "messages": both } }),
    ] {
        let asked = read("/chat", &body);
        assert_eq!((asked.prompt.as_deref(), asked.model_call), (Some("Be brief\nWhy?"), true), "{body}");
    }
}

#[test]
fn a_chat_app_may_send_only_the_new_message() {
    for body in [
        json!({ "text": "Why?", "sender": "User", "model": "m", "conversationId": null }),
        json!({ "inputs": "Why?", "id": "7", "is_retry": false }),
        json!({ "id": "7", "message": { "role": "user", "parts": [{ "type": "text", "text": "Why?" }] } }),
    ] {
        let asked = read("/chat", &body);
        assert_eq!((asked.prompt.as_deref(), asked.model.as_deref()), (Some("Why?"), body["model"].as_str()));
    }
    assert!(read("/chat", &json!({ "text": "Why?", "model": "m" })).model_call);
}

#[test]
fn the_model_may_be_in_the_path() {
    for (url, model) in [
        ("https://example.com/v1beta/models/g-2.5:streamGenerateContent?alt=sse&key=a/b", Some("g-2.5")),
        ("https://example.com/model/us.nova-v1%3A0/converse-stream", Some("us.nova-v1:0")),
        ("https://example.com/models/42", None),
        ("https://example.com/model/42/edit", None),
    ] {
        let asked = read(url, &json!({}));
        assert_eq!((asked.model.as_deref(), asked.model_call), (model, model.is_some()));
    }
}

#[test]
fn other_requests_are_no_model_calls() {
    for (url, body) in [
        ("/v1/embeddings", json!({ "model": "m", "input": "Why?" })),
        ("/v1/images/generations", json!({ "model": "m", "prompt": "A cat" })),
        ("/comments", json!({ "text": "Nice" })),
        ("/graphql", json!({ "query": "{ me }" })),
        ("/cars", json!({ "model": "Estate" })),
    ] {
        assert!(!read(url, &body).model_call, "{url}");
    }
    assert_eq!(Asked::read("/chat", Some("text=Why")), Asked::default());
    assert_eq!(Asked::read("", None), Asked::default());
}
