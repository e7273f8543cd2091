//! OpenAI's Responses API. Its `.done` events and its last one repeat the text, so only deltas are read.

use super::{Event, Reader, Reply, parts};
use crate::json::Json;
use crate::record::{Format, Outcome};
use crate::wire::{Kind, Usage, error};

pub struct OpenAiResponses;

impl Reader for OpenAiResponses {
    fn format(&self) -> Format {
        Format::OpenAiResponses
    }

    fn read(&mut self, event: &Event, reply: &mut Reply) -> bool {
        let json = event.json;
        if json["object"].text() == "response" {
            json["output"].items().iter().for_each(|item| read_whole_item(item, reply));
            read_response(json, reply);
            return true;
        }
        let Some(kind) = event.kind().strip_prefix("response.") else { return false };
        let delta = json["delta"].text();
        match kind {
            "output_text.delta" | "refusal.delta" => reply.answer(delta),
            "reasoning_text.delta" | "reasoning.delta" => reply.reasoning(delta),
            "reasoning_summary_text.delta" | "reasoning_summary.delta" => {
                reply.hides_output();
                reply.reasoning(delta);
            }
            "output_item.added" => _ = start_tool(&json["item"], reply),
            "function_call_arguments.delta" | "custom_tool_call_input.delta" => {
                reply.output(Kind::ToolCall, delta)
            }
            "mcp_call_arguments.delta" | "code_interpreter_call_code.delta" => {
                reply.output(Kind::ProviderTool, delta);
            }
            "created" => {
                reply.next_call();
                reply.open();
            }
            _ => {}
        }
        read_response(&json["response"], reply);
        match kind {
            "completed" | "incomplete" => reply.complete(),
            "failed" => reply.fail(error::UNEXPLAINED),
            _ => {}
        }
        true
    }
}

fn start_tool(item: &Json, reply: &mut Reply) -> Option<Kind> {
    let kind = match item["type"].text().strip_suffix("_call")? {
        "function" | "custom_tool" | "computer" | "local_shell" | "shell" | "apply_patch" => Kind::ToolCall,
        _ => Kind::ProviderTool,
    };
    reply.tool(kind, item["name"].text());
    Some(kind)
}

fn read_whole_item(item: &Json, reply: &mut Reply) {
    if let Some(kind) = start_tool(item, reply) {
        reply.output(kind, item.any(&["arguments", "input"]).text());
    }
    if !item["summary"].items().is_empty() {
        reply.hides_output();
    }
    parts::each(&item["summary"], Kind::Reasoning, &mut |kind, text| reply.output(kind, text));
    parts::each(&item["content"], Kind::Answer, &mut |kind, text| reply.output(kind, text));
}

fn read_response(response: &Json, reply: &mut Reply) {
    reply.id(response["id"].word());
    reply.model(response["model"].word());
    reply.usage(Usage::read(&response["usage"]));
    let status = response["status"].text();
    match status {
        "completed" | "incomplete" => reply.complete(),
        "cancelled" => reply.end(Outcome::Aborted),
        "failed" => reply.fail(error::message(&response["error"]).unwrap_or(error::UNEXPLAINED)),
        _ => return,
    }
    reply.finish_reason(response["incomplete_details"]["reason"].word().or(Some(status)));
}
