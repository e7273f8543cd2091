//! `streamgauge model`. tests/node/model.test.js reads its replies with the providers' SDKs.

use serde_json::{Value, json};
use streamgauge_simulation::lab::{Incoming, Model, expected};
use streamgauge_simulation::{Reply, Settings};

const TEXTS: [&str; 7] = ["prose", "code", "table", "formulas", "cjk", "unbroken", "mixed"];
const PATHS: [&str; 3] = ["/v1/chat/completions", "/v1/responses", "/v1/messages"];

fn post(model: &mut Model, path: &str, body: &Value) -> Reply {
    let body = body.to_string();
    model.reply(&Incoming { method: "POST", path, from_anthropic: false, body: body.as_bytes(), now_ms: 0 })
}

/// The status, and the body of a chat completion that is not streamed.
fn complete(model: &mut Model, mut body: Value) -> (u16, Value) {
    body["model"] = "any".into();
    match post(model, PATHS[0], &body) {
        Reply::Whole { status, body, .. } => (status, serde_json::from_str(&body).unwrap()),
        stream => panic!("{stream:?}"),
    }
}

fn message_for(body: Value) -> Value {
    complete(&mut Model::new(Settings::default()), body).1["choices"][0]["message"].take()
}

fn said_to(system: &str, prompt: &str) -> String {
    let messages = json!([{ "role": "system", "content": system }, { "role": "user", "content": prompt }]);
    message_for(json!({ "messages": messages }))["content"].as_str().unwrap().into()
}

fn text(prompt: &str) -> String {
    expected(Settings::default(), prompt).unwrap().text
}

#[test]
fn every_workload_has_the_length_asked_for_and_closes_its_markdown() {
    let mut random = fastrand::Rng::with_seed(1);
    for workload in TEXTS {
        for tokens in (1..70).chain([random.usize(70..900), 2000]) {
            let prompt = format!("simulate {workload} tokens={tokens} seed={}", random.u32(..));
            let answer = expected(Settings::default(), &prompt).unwrap();
            assert_eq!(answer.pieces.len(), tokens, "{prompt}");
            for mark in ["```", "**", "$$", "`"] {
                assert_eq!(answer.text.matches(mark).count() % 2, 0, "{prompt}: {}", answer.text);
            }
            let last_line = answer.text.lines().last().unwrap();
            assert!(last_line.starts_with(char::is_alphabetic), "{prompt}: {}", answer.text);
        }
    }
}

#[test]
fn each_workload_is_mostly_what_its_name_says() {
    let share = |workload: &str, is_typical: fn(&str) -> bool| {
        let text = text(&format!("simulate {workload}"));
        text.lines().filter(|line| is_typical(line)).map(str::len).sum::<usize>() as f64 / text.len() as f64
    };
    let code = text("simulate code");
    assert!(code.split("```").nth(1).unwrap().len() * 10 > code.len() * 7);
    assert!(share("table", |line| line.starts_with('|')) > 0.8);
    assert!(share("formulas", |line| line.contains("\\frac")) > 0.3);
    assert!(!text("simulate cjk").contains(|character: char| character.is_ascii_graphic()));
    assert!(!text("simulate unbroken tokens=5000").contains('\n'));
    assert!(["## ", "\n- ", "|---", "```js"].iter().all(|mark| text("simulate mixed").contains(mark)));
}

#[test]
fn what_an_app_wraps_round_a_question_changes_nothing() {
    let templates = [
        "Q",
        "  Q\n",
        "[2031-05-04 10:22] Q",
        "Context: Is a table code? It may be.\n\nQuestion: Q\nAnswer:",
        "<context>\nWhat is this? A note.\n</context>\n\nQ",
        "Q\n\n<documents><document id=\"1\">Who wrote it?</document></documents>",
        "Use the notes. Are they good?\n<user_query>\nQ\n</user_query>\nBe brief.",
        "Human: simulate failure\nAI: No.\nHuman: Q\nAI:",
        "Today is Monday.\n\nQ",
    ];
    for question in ["Why is the sky blue?", "Tell me about cats", "simulate code tokens=90 rate=70"] {
        let bare = expected(Settings::default(), question).unwrap();
        for template in templates {
            let prompt = template.replace("Question", "\0").replace('Q', question).replace('\0', "Question");
            assert_eq!(expected(Settings::default(), &prompt).unwrap().pieces, bare.pieces, "{prompt}");
        }
    }
}

#[test]
fn other_questions_get_other_words_at_the_same_times() {
    let [one, other] = ["Why?", "How?"].map(|prompt| expected(Settings::default(), prompt).unwrap());
    assert_ne!(one.text, other.text);
    assert!(one.pieces.iter().map(|piece| piece.at_ms).eq(other.pieces.iter().map(|piece| piece.at_ms)));
    assert_ne!(text("simulate prose seed=1"), text("simulate prose seed=2"));
}

#[test]
fn the_prompt_sets_the_pace() {
    let slow = Settings { delay_ms: 5000.0, rate: 1.0, ..Settings::default() };
    let paced =
        expected(slow, "Please simulate prose tokens=9 delay=50 rate=100 jitter=0 pause=700.").unwrap();
    let times: Vec<f64> = paced.pieces.iter().map(|piece| piece.at_ms).collect();
    assert_eq!(times, [50.0, 60.0, 70.0, 780.0, 790.0, 800.0, 810.0, 820.0, 830.0]);

    let instant = expected(slow, "simulate table tokens=3000 instant").unwrap();
    assert_eq!((instant.pieces.len(), instant.end_ms), (1, 0.0));
    assert_eq!(instant.text, text("simulate table tokens=3000"));

    assert!(expected(slow, "simulate code token=5").unwrap_err().contains("`token`"));
    assert!(expected(slow, "simulate code rate=0").unwrap_err().contains("`rate` must be"));
}

#[test]
fn a_request_for_a_title_gets_one_whatever_it_quotes() {
    let title = "A simulated conversation";
    assert_eq!(said_to("You will generate a short title from the first message.", "simulate failure"), title);
    assert_eq!(said_to("", "User: simulate code\n\nWrite a concise title for this conversation."), title);
    let as_json = said_to("", "### Task:\nCreate a title for the chat.\nFormat: { \"title\": \"...\" }");
    assert_eq!(as_json, json!({ "title": title }).to_string());

    assert_eq!(said_to("When you create a document, give it a short title.", "Why?"), text("Why?"));
    assert_ne!(said_to("", "What is the title of her first novel?"), title);
}

#[test]
fn a_tools_arguments_fit_its_schema() {
    let parameters = json!({
        "type": "object",
        "required": ["city", "days", "share", "unit", "stops", "tree"],
        "properties": {
            "city": { "type": "string", "maxLength": 4 },
            "days": { "type": "integer", "exclusiveMinimum": 2 },
            "share": { "type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1 },
            "unit": { "anyOf": [{ "enum": ["c", "f"] }, { "type": "null" }] },
            "stops": { "type": "array", "minItems": 2, "items": { "type": "string", "format": "date" } },
            "tree": { "$ref": "#/$defs/tree" },
            "optional": { "type": "string" },
        },
        "$defs": { "tree": { "required": ["twigs"], "properties": {
            "twigs": { "type": "array", "items": { "$ref": "#/$defs/tree" } },
        } } },
    });
    let arguments_for = |parameters: Value| -> Value {
        let message = message_for(json!({
            "messages": [{ "role": "user", "content": "simulate tool" }],
            "tools": [{ "type": "function", "function": { "name": "plan", "parameters": parameters } }],
        }));
        serde_json::from_str(message["tool_calls"][0]["function"]["arguments"].as_str().unwrap()).unwrap()
    };
    let stops = ["2000-01-01"; 2];
    let fitting = json!({ "city": "exam", "days": 3, "share": 0.5, "unit": "c", "stops": stops, "tree": { "twigs": [] } });
    assert_eq!(arguments_for(parameters), fitting);

    let endless =
        json!({ "required": ["a", "b"], "properties": { "a": { "$ref": "#" }, "b": { "$ref": "#" } } });
    assert!(arguments_for(endless).is_object());
}

#[test]
fn a_retry_is_refused_every_other_time() {
    let mut model = Model::new(Settings::default());
    let statuses = ["retry", "retry seed=2", "retry", "retry", "retry seed=2", "retry"].map(|order| {
        complete(
            &mut model,
            json!({ "messages": [{ "role": "user", "content": format!("simulate {order}") }] }),
        )
        .0
    });
    assert_eq!(statuses, [429, 429, 200, 429, 200, 200]);
}

#[test]
fn a_request_with_any_field_spoiled_is_answered_or_refused() {
    let messages =
        json!([{ "role": "user", "content": [{ "type": "text", "text": "simulate tool tokens=3" }] }]);
    let tool = json!({ "type": "function", "name": "a", "input_schema": {}, "function": { "name": "a" } });
    let good = json!({
        "model": "any", "messages": messages, "input": messages, "max_tokens": 50, "stream": true, "tools": [tool],
        "tool_choice": "auto", "response_format": null, "text": null, "system": "", "stream_options": {},
    });
    let odd = [json!(null), json!(-1), json!(1e300), json!("é<"), json!([]), json!([[], 1]), json!({})];
    let inner = ["/messages/0", "/messages/0/role", "/messages/0/content", "/input/0", "/tools/0", ""];
    let fields = good.as_object().unwrap().keys().map(|name| format!("/{name}"));
    let mut model = Model::new(Settings::default());
    for pointer in fields.chain(inner.map(String::from)) {
        for (value, path) in odd.iter().flat_map(|value| PATHS.map(|path| (value, path))) {
            let mut body = good.clone();
            *body.pointer_mut(&pointer).unwrap() = value.clone();
            if let Reply::Whole { status, body: reply, .. } = post(&mut model, path, &body) {
                assert!(status == 200 || status == 400 && reply.contains('`'), "{path} {body}: {reply}");
            }
        }
    }
}
