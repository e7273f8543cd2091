//! Cohere's chat API, version 2.

use super::{Event, Reader, Reply};
use crate::json::Json;
use crate::record::Format;
use crate::wire::usage::count;
use crate::wire::{Kind, Usage, error};

pub struct Cohere;

impl Reader for Cohere {
    fn format(&self) -> Format {
        Format::Cohere
    }

    fn read(&mut self, event: &Event, reply: &mut Reply) -> bool {
        let json = event.json;
        let delta = &json["delta"];
        match event.kind() {
            "message-start" if delta.is_object() => {
                reply.next_call();
                reply.open();
            }
            "content-start" | "content-delta" | "tool-plan-delta" | "tool-call-start" | "tool-call-delta"
                if delta["message"].is_object() =>
            {
                read_message(&delta["message"], reply);
            }
            "content-end" | "tool-call-end" | "citation-start" | "citation-end" => {}
            "message-end" => read_end(delta, reply),
            "" if json["finish_reason"].exists()
                && json["message"]["role"].exists()
                && json["usage"]["tokens"].exists() =>
            {
                read_message(&json["message"], reply);
                read_end(json, reply);
            }
            _ => return false,
        }
        reply.id(json["id"].word());
        true
    }
}

fn read_message(message: &Json, reply: &mut Reply) {
    reply.reasoning(message["tool_plan"].text());
    for part in one_or_many(&message["content"]) {
        reply.reasoning(part["thinking"].text());
        reply.answer(part["text"].text());
    }
    for call in one_or_many(&message["tool_calls"]) {
        if let Some(name) = call["function"]["name"].word() {
            reply.tool_call(name);
        }
        reply.output(Kind::ToolCall, call["function"]["arguments"].text());
    }
}

/// A delta has an object where a whole reply has a list.
fn one_or_many<'a>(json: &'a Json<'a>) -> &'a [Json<'a>] {
    if json.is_array() { json.items() } else { std::slice::from_ref(json) }
}

fn read_end(end: &Json, reply: &mut Reply) {
    // `billed_units` leaves out the prompt template and the tokens of markup, which were generated too.
    let usage = &end["usage"];
    reply.usage(Usage { cached: count(&usage["cached_tokens"]), ..Usage::read(&usage["tokens"]) });
    reply.finish_reason(end["finish_reason"].word());
    match (end["error"].word(), end["finish_reason"].text()) {
        (Some(message), _) => reply.fail(message),
        (None, "ERROR" | "TIMEOUT") => reply.fail(error::UNEXPLAINED),
        _ => reply.complete(),
    }
}
