//! `streamgauge model`: a model to point an app's backend at. The prompt chooses what it writes, and how fast.

mod expected;
mod order;
mod question;
mod schema;
mod text;
mod words;

pub use expected::{Expected, expected};

use crate::api::{self, Api, Envelope, Reply, Request};
use crate::script::{Call, Content, PREAMBLE, Script};
use crate::{MODEL, Settings, tokens};
use order::{Order, Workload};
use serde_json::{Value, json};
use std::collections::VecDeque;

/// Anthropic's own limit, and room for several million tokens.
pub const MAX_BODY_BYTES: usize = 32 << 20;
/// How many open tool calls, and how many refused questions, are remembered.
const REMEMBERED: usize = 1000;
const TITLE: &str = "A simulated conversation";

/// An HTTP request.
pub struct Incoming<'a> {
    pub method: &'a str,
    /// Without its query.
    pub path: &'a str,
    /// It has an `anthropic-version` header. The two providers list their models at the same path.
    pub from_anthropic: bool,
    /// It may be cut off anywhere past `MAX_BODY_BYTES`.
    pub body: &'a [u8],
    /// Milliseconds since 1970.
    pub now_ms: u64,
}

pub struct Model {
    defaults: Settings,
    replies: u64,
    /// What was asked when each tool was called. With `previous_response_id`, the result comes without the question.
    calls: VecDeque<(String, Order)>,
    /// The `retry` orders whose first attempt has been refused.
    refused: VecDeque<Order>,
}

impl Model {
    pub fn new(defaults: Settings) -> Self {
        Self { defaults, replies: 0, calls: VecDeque::new(), refused: VecDeque::new() }
    }

    pub fn reply(&mut self, incoming: &Incoming) -> Reply {
        let Incoming { method, path, .. } = *incoming;
        let api = match path {
            "/v1/responses" => Api::Responses,
            _ if path.starts_with("/v1/messages") => Api::Messages,
            "/v1/chat/completions" => Api::Chat,
            _ if incoming.from_anthropic => Api::Messages,
            _ => Api::Chat,
        };
        if incoming.body.len() > MAX_BODY_BYTES {
            return api.refuse(0.0, 413, &format!("The body is over {} MiB.", MAX_BODY_BYTES >> 20));
        }
        let found = |json: Value| Reply::Whole { at_ms: 0.0, status: 200, body: json.to_string() };
        let reply = match (method, path) {
            ("POST", "/v1/chat/completions" | "/v1/responses" | "/v1/messages") => self.answer(api, incoming),
            ("POST", "/v1/messages/count_tokens") => {
                api.read(incoming.body).map(|request| found(json!({ "input_tokens": request.input_tokens })))
            }
            ("GET", "/v1/models") => Ok(found(model_list(api))),
            ("GET", _) if path.starts_with("/v1/models/") => Ok(found(model_list(api)["data"][0].take())),
            _ => {
                let message = format!(
                    "The simulated model has no {method} {path}. It has POST /v1/chat/completions, \
                     /v1/responses and /v1/messages, and GET /v1/models."
                );
                Ok(api.refuse(0.0, 404, &message))
            }
        };
        reply.unwrap_or_else(|message| api.refuse(0.0, 400, &message))
    }

    fn answer(&mut self, api: Api, incoming: &Incoming) -> Result<Reply, String> {
        let request = api.read(incoming.body)?;
        if api == Api::Messages && request.max_tokens.is_none() {
            return Err("`max_tokens` is required.".into());
        }
        self.replies += 1;
        // Apps keep messages by their id, so none may come twice, even after a restart.
        let id = format!("{:x}{:06x}", incoming.now_ms, self.replies);

        let mut content = Content { limit: request.max_tokens, ..Content::default() };
        let wants_title = question::asks_for_title(&request);
        let order = if wants_title { Order::plain(self.defaults, "") } else { self.order_of(&request)? };
        if let Some((status, message)) = self.refusal(&order) {
            return Ok(api.refuse(order.settings.delay_ms, status, message));
        }

        let wants_call = request.must_call || order.workload == Workload::Tool;
        let tool = request.tools.first().filter(|_| wants_call && request.answered_call.is_none());
        let phrase = if wants_title { TITLE } else { "example" };
        content.answer = if let Some(tool) = tool {
            let arguments = schema::object_for(&tool.schema, phrase).to_string();
            let call = Call { id: format!("call_{id}"), name: tool.name.clone(), arguments };
            remember(&mut self.calls, (call.id.clone(), order));
            content.call = Some(call);
            tokens::owned(if request.must_call { "" } else { PREAMBLE })
        } else if let Some(schema) = request.answer_schema.as_ref().filter(|schema| schema.is_object()) {
            tokens::owned(&schema::object_for(schema, phrase).to_string())
        } else if wants_title {
            let shows_json =
                [&request.instructions, &request.prompt].iter().any(|text| text.contains("\"title\""));
            let as_json = shows_json || request.answer_schema.is_some();
            tokens::owned(&if as_json { json!({ "title": TITLE }).to_string() } else { TITLE.into() })
        } else if request.answer_schema.is_some() {
            tokens::owned(&json!({ "answer": text::write(&order).concat() }).to_string())
        } else {
            text::write(&order)
        };

        let Request { input_tokens, with_usage, stream, .. } = request;
        let envelope = Envelope { id, created: incoming.now_ms / 1000, input_tokens, with_usage };
        let script = script(&order, content);
        Ok(if stream { api.stream(script, &envelope) } else { api.whole(script, &envelope) })
    }

    fn order_of(&self, request: &Request) -> Result<Order, String> {
        let earlier = self.calls.iter().find(|(id, _)| request.answered_call.as_ref() == Some(id));
        earlier.map_or_else(|| Order::read(self.defaults, &request.prompt), |&(_, order)| Ok(order))
    }

    fn refusal(&mut self, order: &Order) -> Option<(u16, &'static str)> {
        match order.workload {
            Workload::Failure => return Some((500, api::OVERLOADED)),
            Workload::RateLimit => {}
            Workload::Retry => {
                if let Some(index) = self.refused.iter().position(|refused| refused == order) {
                    self.refused.remove(index);
                    return None;
                }
                remember(&mut self.refused, *order);
            }
            _ => return None,
        }
        Some((429, api::TOO_MANY_REQUESTS))
    }
}

fn script(order: &Order, content: Content) -> Script {
    let script = Script::new(&order.settings, content);
    if order.instant { script.at_once() } else { script }
}

fn remember<T>(recent: &mut VecDeque<T>, item: T) {
    recent.push_front(item);
    recent.truncate(REMEMBERED);
}

fn model_list(api: Api) -> Value {
    if api == Api::Messages {
        let model = json!({
            "id": MODEL, "type": "model", "display_name": "Simulated", "created_at": "1970-01-01T00:00:00Z",
        });
        return json!({ "data": [model], "has_more": false, "first_id": MODEL, "last_id": MODEL });
    }
    json!({ "object": "list", "data": [{ "id": MODEL, "object": "model", "created": 0, "owned_by": "streamgauge" }] })
}
