//! OpenAI's Responses API, and its Realtime API, whose events have the same names.
//! The `.done` events and the last one repeat the text, so only deltas are read.

use super::open_texts::OpenTexts;
use super::{Event, Reader, Reply, parts};
use crate::json::Json;
use crate::record::{Format, Outcome};
use crate::wire::{Kind, Usage, error};

#[derive(Default)]
pub struct OpenAiResponses {
    /// The responses under way. A socket can carry several at once.
    open: OpenTexts,
    is_realtime: bool,
}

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
        let response = &json["response"];
        self.is_realtime |= response["object"].text() == "realtime.response" || json["response_id"].exists();
        let realtime_id = json["response_id"].word().or(response["id"].word()).filter(|_| self.is_realtime);
        let lane = json["stream_id"].word().or(realtime_id).unwrap_or("");
        let speaker = self.open.speaker(lane);
        if event.kind() == "error" && !self.open.is_empty() {
            let message = error::message(json).unwrap_or(error::UNEXPLAINED);
            if self.is_realtime {
                // Most errors are about a message of the page's, and leave the response running.
                reply.setback = Some(message.into());
                return true;
            } else if !speaker.is_empty() {
                self.open.end(lane);
                return true;
            }
        }
        let Some(kind) = event.kind().strip_prefix("response.") else { return false };
        let delta = json["delta"].text();
        reply.speaker(speaker, lane, false);
        match kind {
            "output_text.delta" | "text.delta" => reply.answer(delta),
            "output_audio_transcript.delta" | "audio_transcript.delta" => {
                // Usage counts the audio's tokens too.
                reply.hides_output();
                reply.answer(delta);
            }
            "refusal.delta" => reply.refusal(delta),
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
                self.open.start(lane);
                reply.next_call();
                reply.open();
            }
            _ => {}
        }
        let ends = matches!(kind, "completed" | "incomplete" | "failed" | "done");
        if ends {
            self.open.end(lane);
            reply.end_message();
            reply.setback.take_if(|_| response["status"].text() != "failed");
        }
        // How the first response ends is how the answer ends. One that runs beside it adds only its usage.
        if speaker.is_empty() {
            read_response(response, reply);
        } else {
            reply.usage(Usage::read(&response["usage"]));
        }
        if kind == "failed" && speaker.is_empty() {
            reply.fail(error::UNEXPLAINED);
        } else if ends && self.open.is_empty() {
            reply.complete();
        } else if ends {
            reply.next_call();
        }
        true
    }
}

/// Which of a socket's responses a message belongs to, in either direction. Empty if it does not say.
pub fn stream_id(message: &str) -> String {
    let json =
        message.contains("\"stream_id\"").then(|| Json::parse(message)).flatten().unwrap_or(Json::Null);
    let kind = json["type"].text();
    if kind.starts_with("response.") || kind == "error" {
        json["stream_id"].text().into()
    } else {
        String::new()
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
    let refuses = item["content"].items().iter().any(|part| part["type"].text() == "refusal");
    parts::each(&item["content"], Kind::Answer, &mut |kind, text| match kind {
        Kind::Answer if refuses => reply.refusal(text),
        _ => reply.output(kind, text),
    });
}

fn read_response(response: &Json, reply: &mut Reply) {
    reply.id(response["id"].word());
    reply.model(response["model"].word());
    reply.usage(Usage::read(&response["usage"]));
    let status = response["status"].text();
    let details = response.any(&["incomplete_details", "status_details"]);
    match status {
        "completed" | "incomplete" => reply.complete(),
        "cancelled" => reply.end(Outcome::Aborted),
        "failed" => {
            let message = error::message(&response["error"]).or(error::message(&details["error"]));
            reply.fail(message.unwrap_or(error::UNEXPLAINED));
        }
        _ => return,
    }
    reply.finish_reason(details["reason"].word().or(Some(status)));
}
