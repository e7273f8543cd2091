//! Under default settings, nothing that a server or a router echoes of a prompt enters a record.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use fastrand::Rng;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use streamgauge::GaugeRecord;
use streamgauge::measurement::{Context, Measurement, Request, Settings, Stop};
use streamgauge::privacy::{Conversation, named_endpoint, route};
use streamgauge::record::SaltSource;

const URL: &str = "https://a.test/api/chat";
const EVENTS: &str = "text/event-stream";
const JSON: &str = "application/json";

#[derive(Clone)]
struct Exchange {
    url: String,
    request: Value,
    status: u16,
    headers: Vec<(&'static str, String)>,
    response: String,
    stop: Stop,
}

impl Exchange {
    fn new(prompt: &str, status: u16, media_type: &str, response: impl ToString) -> Self {
        Self {
            url: URL.into(),
            request: json!({ "messages": [{ "role": "user", "content": prompt }] }),
            status,
            headers: vec![("content-type", media_type.into())],
            response: response.to_string(),
            stop: Stop::Closed,
        }
    }

    fn record(&self, settings: &Settings) -> GaugeRecord {
        let request = Request { url: self.url.clone(), posted: true, matched: true, ..Request::default() };
        let mut measurement = Measurement::new(request, None);
        measurement.read_request(Some(&self.request.to_string()));
        let header =
            |name: &str| self.headers.iter().find(|header| header.0 == name).map(|header| header.1.clone());
        measurement.headers(10.0, self.status, &header);
        measurement.read(20.0, self.response.as_bytes());
        measurement.stop(30.0, self.stop.clone());
        measurement.record(settings, &Context::default()).0
    }
}

fn sse(event: Value) -> String {
    format!("data: {event}\n\n")
}

/// Made-up words, so that finding one in a record is no accident.
fn secret_words(rng: &mut Rng) -> Vec<String> {
    let alphabets = ["bdfgjkqvwxz", "aeiouzxq", "zxqéüñ", "жщфцюя", "病院秘密診断"];
    let alphabet: Vec<char> = rng.choice(alphabets).unwrap().chars().collect();
    let count = rng.usize(1..9);
    (0..count).map(|_| (0..rng.usize(8..12)).map(|_| *rng.choice(&alphabet).unwrap()).collect()).collect()
}

/// The words as servers and routers write them.
fn encodings(words: &[String]) -> Vec<String> {
    let text = words.join(" ");
    let mut all = ["-", "_", "+", ".", ""].map(|joint| words.join(joint)).to_vec();
    all.extend([
        text.to_uppercase(),
        utf8_percent_encode(&text, NON_ALPHANUMERIC).to_string(),
        STANDARD.encode(&text),
        URL_SAFE_NO_PAD.encode(&text),
        text.bytes().map(|byte| format!("{byte:02x}")).collect(),
        text,
    ]);
    all
}

fn places(prompt: &str, echo: &str) -> Vec<Exchange> {
    let answer = |id: &str, model: &str, reason: &str| {
        let choice = json!({ "index": 0, "delta": { "content": "Yes" }, "finish_reason": reason });
        Exchange::new(prompt, 200, EVENTS, sse(json!({ "id": id, "model": model, "choices": [choice] })))
    };
    let plain = answer("", "", "stop");
    let error = json!({ "error": { "message": format!("Cannot use {echo}"), "code": echo, "type": echo } });
    let mut all = vec![
        Exchange::new(prompt, 400, JSON, &error),
        Exchange::new(prompt, 200, EVENTS, sse(error)),
        Exchange::new(prompt, 422, JSON, json!({ "detail": [{ "msg": echo, "type": echo }] })),
        Exchange::new(prompt, 500, "text/plain", echo),
        Exchange::new(prompt, 200, EVENTS, format!("event: error\ndata: {echo}\n\n")),
        Exchange::new(prompt, 200, EVENTS, sse(json!({ "type": "error", "errorText": echo }))),
        Exchange { stop: Stop::Failed(echo.into()), ..Exchange::new(prompt, 200, EVENTS, "") },
        answer(&format!("req_{echo}"), "m", "stop"),
        answer("a", echo, "stop"),
        answer("a", "m", echo),
    ];
    for name in ["x-request-id", "server", "via", "x-powered-by"] {
        all.push(Exchange {
            headers: [&plain.headers[..], &[(name, echo.into())]].concat(),
            ..plain.clone()
        });
    }
    for path in ["/@", "/api/@", "/ask/@", "/c/@-x7Qp", "/v1/models/@:generate", "/chat?q=@", "/chat#@"] {
        all.push(Exchange { url: format!("https://a.test{}", path.replace('@', echo)), ..plain.clone() });
    }
    all
}

#[test]
fn no_echo_of_a_prompt_enters_a_record() {
    let rng = &mut Rng::with_seed(22);
    for _ in 0..25 {
        let words = secret_words(rng);
        let from = rng.usize(..words.len().saturating_sub(1).max(1));
        let prompt = words.join(" ") + *rng.choice(&["", "?", " :)"]).unwrap();
        for echo in [&words[..], &words[from..words.len().min(from + 2)]].into_iter().flat_map(encodings) {
            for exchange in places(&prompt, &echo) {
                let record = serde_json::to_string(&exchange.record(&Settings::default())).unwrap();
                let start: String = echo.chars().take(8).collect();
                assert!(!record.contains(&start), "{echo:?} of {prompt:?} is in {record}");
                assert!(
                    !words.iter().any(|word| record.to_lowercase().contains(word)),
                    "{prompt:?} is in {record}"
                );
            }
        }
    }
}

#[test]
fn an_error_has_the_status_and_the_providers_code() {
    let message = "Basic YWRhOnB3 of ada@example.test is refused";
    for (status, body, error) in [
        (
            429,
            json!({ "error": { "message": message, "type": "tokens", "code": "rate_limit_exceeded" } }),
            "HTTP 429 (rate_limit_exceeded)",
        ),
        (
            400,
            json!({ "error": { "message": message, "type": "invalid_request_error", "code": null } }),
            "HTTP 400 (invalid_request_error)",
        ),
        (
            429,
            json!([{ "error": { "code": 429, "message": message, "status": "RESOURCE_EXHAUSTED" } }]),
            "HTTP 429 (RESOURCE_EXHAUSTED)",
        ),
        (400, json!({ "code": "ValidationException", "message": message }), "HTTP 400 (ValidationException)"),
        (401, json!({ "error": { "message": message, "code": 401 } }), "HTTP 401"),
        (403, json!({ "error": { "message": message, "code": "ada_lovelace" } }), "HTTP 403"),
        (404, json!({ "detail": message }), "HTTP 404"),
        (
            200,
            json!({ "type": "error", "error": { "type": "overloaded_error", "message": message } }),
            "The stream reported an error (overloaded_error)",
        ),
        (200, json!({ "error": { "code": 502, "message": message } }), "The stream reported an error (502)"),
    ] {
        let exchange = Exchange::new("Hello", status, JSON, body);
        assert_eq!(exchange.record(&Settings::default()).error.unwrap(), error);
        let kept = exchange.record(&Settings { keep_text: true, ..Settings::default() }).error.unwrap();
        assert_eq!(kept, format!("{error}: Basic [removed] of ada@example.test is refused"));
    }
}

#[test]
fn ordinary_names_and_ids_are_kept() {
    let choice = json!({ "index": 0, "delta": { "content": "Yes" }, "finish_reason": "tool_calls" });
    let (id, model) = ("chatcmpl-9xKq2LmZ7", "anthropic/claude-sonnet-4.5");
    let event = sse(json!({ "id": id, "model": model, "choices": [choice] }));
    for prompt in ["chat", "Are you Claude Sonnet? Do you make tool calls in this chat API?"] {
        let record = Exchange::new(prompt, 200, EVENTS, &event).record(&Settings::default());
        let names = [record.request_id, record.model, record.finish_reason];
        assert_eq!(names.map(Option::unwrap), [id, model, "tool_calls"]);
    }
}

#[test]
fn a_path_keeps_only_route_words() {
    let conversation = Conversation::new(["Is herpes curable, Dr. Müller?\nbilling settings"]);
    for (path, kept) in [
        ("/ask/Is%20it%20safe", "/ask/:id"),
        ("/c/tax-advice-for-ada-x7Qp", "/c/:id"),
        ("/u/ada.lovelace/chat", "/u/:id/chat"),
        ("/u/ada/chat", "/u/:id/chat"),
        ("/patients/ada/notes", "/patients/:id/notes"),
        ("/call/+15550100", "/call/:id"),
        ("/ada-lovelace", "/:id"),
        ("/@ada", "/:id"),
        ("/herpes", "/:id"),
        ("/muller", "/:id"),
        ("/divorce?q=divorce", "/:id"),
        ("/search/billing-settings", "/search/:id"),
        ("/c/3f2b8c1e-9d4a-4e7b-a1c5-0f6e2d8b7a90/stream", "/c/:id/stream"),
        ("/threads/42/runs;jsessionid=1", "/threads/:id/:id"),
        ("/models/a1b2c3d4e5", "/models/:id"),
        ("/share/ada%40example.test", "/share/:id"),
    ] {
        assert_eq!(route(path, &conversation), kept);
        assert_eq!(route(kept, &conversation), kept);
    }
    for path in [
        "/",
        "/v1/chat/completions",
        "/en-GB/support/chat/",
        "/api/v2/sendMessageToMyBot/",
        "/api/proofread",
        "/_next/index.html",
        "/v1beta/models/gemini-2.5-flash:streamGenerateContent",
        "/openai/deployments/gpt-4o-mini-2024-07-18/chat/completions",
        "/model/anthropic.claude-3-5-sonnet-20240620-v1%3A0/converse-stream",
    ] {
        assert_eq!(route(path, &conversation), path);
    }
}

#[test]
fn an_address_loses_its_login_and_query_and_a_name_stays() {
    for (given, kept) in [
        ("https://me:secret@a.test:8443/v1/chat?key=k#top", "https://a.test:8443/v1/chat"),
        ("data:text/event-stream,data: the answer", "data:"),
        ("/chat/42", "/chat/:id"),
        ("My local model", "My local model"),
    ] {
        assert_eq!(named_endpoint(given, &Conversation::default()), kept);
    }
}

#[test]
fn the_hash_is_of_what_the_user_and_the_app_wrote_and_needs_a_salt() {
    let salted = Settings { salt: Some(("pepper".into(), SaltSource::App)), ..Settings::default() };
    let hash_of = |middle: Value, last: &str, settings: &Settings| {
        let request =
            json!({ "system": "Be brief", "messages": [{ "role": "user", "content": "Hi" }, middle, last] });
        Exchange { request, ..Exchange::new("", 200, EVENTS, "") }.record(settings).prompt_hash
    };
    let expected = Some(streamgauge::privacy::hash("pepper", "Be brief\nHi\nWhy?"));
    for reply in [
        json!({ "role": "assistant", "content": "Hello" }),
        json!({ "role": "model", "parts": [{ "text": "Good day" }] }),
        json!({ "type": "ai", "content": "Hey" }),
        json!({ "role": "user", "content": [{ "type": "tool_result", "content": "12:03" }] }),
    ] {
        assert_eq!(hash_of(reply.clone(), "Why?", &salted), expected);
        assert_ne!(hash_of(reply.clone(), "How?", &salted), expected);
        assert_eq!(hash_of(reply, "Why?", &Settings::default()), None);
    }
}
