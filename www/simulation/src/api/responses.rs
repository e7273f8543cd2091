//! OpenAI's Responses.

use super::request::{Request, conversation, items};
use super::{Envelope, Writer, append, named_event};
use crate::MODEL;
use crate::script::{Call, Ending, Part};
use serde_json::{Value, json};

pub fn read(json: &Value) -> Result<Request, String> {
    let mut request = Request::new(json, &["max_output_tokens"])?;
    request.hear(&"system".into(), &json["instructions"])?;
    if json["input"].is_string() {
        request.hear(&"user".into(), &json["input"])?;
    } else {
        for item in conversation(json, "input")? {
            match item["type"].as_str() {
                Some("function_call_output") => request.hear_result(&item["call_id"]),
                None | Some("message") => request.hear(&item["role"], &item["content"])?,
                Some(_) => {}
            }
        }
    }
    let functions = items(&json["tools"]).filter(|tool| tool["type"] == "function");
    let tools = functions.map(|tool| (&tool["name"], &tool["parameters"]));
    request.offer(tools, json["tool_choice"].as_str(), json["tool_choice"]["name"].as_str());
    request.shape_answer(&json["text"]["format"], &json["text"]["format"]["schema"]);
    Ok(request)
}

/// How an item that holds text is spelled. Each has one part.
struct TextItem {
    item: &'static str,
    id_prefix: &'static str,
    /// The item's list of parts. Events give a place in it under this name and `_index`.
    list: &'static str,
    part: &'static str,
    part_events: &'static str,
    text_events: &'static str,
}

const ANSWER: TextItem = TextItem {
    item: "message",
    id_prefix: "msg",
    list: "content",
    part: "output_text",
    part_events: "content_part",
    text_events: "output_text",
};
const REASONING: TextItem = TextItem {
    item: "reasoning",
    id_prefix: "rs",
    list: "summary",
    part: "summary_text",
    part_events: "reasoning_summary_part",
    text_events: "reasoning_summary_text",
};

pub struct Response<'a> {
    envelope: &'a Envelope,
    /// The items that are done.
    output: Vec<Value>,
    open: Option<(&'static TextItem, Value)>,
    status: &'static str,
    usage: Value,
    error: Value,
    unsent: Vec<String>,
    sequence_number: usize,
}

impl<'a> Response<'a> {
    pub fn new(envelope: &'a Envelope) -> Self {
        Self {
            envelope,
            output: Vec::new(),
            open: None,
            status: "in_progress",
            usage: Value::Null,
            error: Value::Null,
            unsent: Vec::new(),
            sequence_number: 0,
        }
    }

    fn send(&mut self, name: &str, mut event: Value) {
        event["type"] = format!("response.{name}").into();
        event["sequence_number"] = self.sequence_number.into();
        self.sequence_number += 1;
        self.unsent.push(named_event(&event));
    }

    fn send_state(&mut self, name: &str) {
        self.send(name, json!({ "response": self.whole() }));
    }

    fn send_item(&mut self, stage: &str, item: &Value) {
        self.send(
            &format!("output_item.{stage}"),
            json!({ "output_index": self.output.len(), "item": item }),
        );
    }

    fn send_within(&mut self, kind: &TextItem, name: &str, mut event: Value) {
        event["item_id"] = self.item_id(kind.id_prefix).into();
        event["output_index"] = self.output.len().into();
        event[format!("{}_index", kind.list)] = 0.into();
        self.send(name, event);
    }

    fn item_id(&self, prefix: &str) -> String {
        format!("{prefix}_{}", self.envelope.id)
    }

    fn open_item(&mut self, kind: &TextItem) -> Value {
        self.close_item("completed");
        let id = self.item_id(kind.id_prefix);
        let mut item = json!({ "id": id, "type": kind.item, "status": "in_progress", kind.list: [] });
        let mut part = json!({ "type": kind.part, "text": "" });
        if kind.item == ANSWER.item {
            item["role"] = "assistant".into();
            part["annotations"] = json!([]);
        }
        self.send_item("added", &item);
        self.send_within(kind, &format!("{}.added", kind.part_events), json!({ "part": part }));
        item[kind.list] = json!([part]);
        item
    }

    fn close_item(&mut self, status: &str) {
        let Some((kind, mut item)) = self.open.take() else { return };
        let part = &item[kind.list][0];
        let text = json!({ "text": part["text"], "logprobs": [] });
        self.send_within(kind, &format!("{}.done", kind.text_events), text);
        self.send_within(kind, &format!("{}.done", kind.part_events), json!({ "part": part }));
        item["status"] = status.into();
        self.send_item("done", &item);
        self.output.push(item);
    }

    fn text(&mut self, kind: &'static TextItem, token: &str) {
        let open = self.open.take_if(|(open, _)| open.item == kind.item);
        let mut item = open.map_or_else(|| self.open_item(kind), |(_, item)| item);
        append(&mut item[kind.list][0]["text"], token);
        self.open = Some((kind, item));
        self.send_within(
            kind,
            &format!("{}.delta", kind.text_events),
            json!({ "delta": token, "logprobs": [] }),
        );
    }

    fn call(&mut self, Call { id: call_id, name, arguments }: Call) {
        self.close_item("completed");
        let (id, index) = (self.item_id("fc"), self.output.len());
        let item = |status: &str, arguments: &str| {
            json!({
                "id": id, "type": "function_call", "status": status,
                "call_id": call_id, "name": name, "arguments": arguments,
            })
        };
        self.send_item("added", &item("in_progress", ""));
        let delta = json!({ "item_id": id, "output_index": index, "delta": arguments });
        self.send("function_call_arguments.delta", delta);
        let done = json!({ "item_id": id, "output_index": index, "name": name, "arguments": arguments });
        self.send("function_call_arguments.done", done);
        let item = item("completed", &arguments);
        self.send_item("done", &item);
        self.output.push(item);
    }
}

impl Writer for Response<'_> {
    fn events(&mut self, part: Part) -> Vec<String> {
        match part {
            Part::Opening => {
                self.send_state("created");
                self.send_state("in_progress");
            }
            Part::Reasoning(token) => self.text(&REASONING, &token),
            Part::Answer(token) => self.text(&ANSWER, &token),
            Part::Call(call) => self.call(call),
            Part::Error(message) => {
                (self.status, self.error) = ("failed", json!({ "code": "server_error", "message": message }));
                self.send_state("failed");
            }
            Part::Finish(ending, usage) => {
                self.status = if ending == Ending::TokenLimit { "incomplete" } else { "completed" };
                self.close_item(self.status);
                self.usage = json!({
                    "input_tokens": self.envelope.input_tokens,
                    "input_tokens_details": { "cached_tokens": 0 },
                    "output_tokens": usage.output,
                    "output_tokens_details": { "reasoning_tokens": usage.reasoning },
                    "total_tokens": self.envelope.input_tokens + usage.output,
                });
                self.send_state(self.status);
            }
        }
        std::mem::take(&mut self.unsent)
    }

    fn whole(&self) -> Value {
        let incomplete = (self.status == "incomplete").then(|| json!({ "reason": "max_output_tokens" }));
        json!({
            "id": self.item_id("resp"),
            "object": "response",
            "created_at": self.envelope.created,
            "model": MODEL,
            "status": self.status,
            "error": self.error,
            "incomplete_details": incomplete,
            "output": self.output,
            "parallel_tool_calls": true,
            "tool_choice": "auto",
            "tools": [],
            "usage": self.usage,
        })
    }
}
