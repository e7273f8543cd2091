//! OpenAI's chat and legacy completions, and the many servers that imitate them.

use super::tool_ids::ToolIds;
use super::{Event, Origin, Reader, Reply, parts};
use crate::json::Json;
use crate::record::Format;
use crate::wire::usage::{count, sum};
use crate::wire::{Kind, Usage, error};

#[derive(Default)]
pub struct OpenAiChat {
    tools: ToolIds,
    /// The id of the completion that last finished.
    finished: Option<String>,
}

impl Reader for OpenAiChat {
    fn format(&self) -> Format {
        Format::OpenAiChat
    }

    fn read(&mut self, event: &Event, reply: &mut Reply) -> bool {
        let chunk = event.json;
        let choices = chunk["choices"].items();
        let is_chunk = match choices.first() {
            Some(choice) => {
                choice.any(&["delta", "message", "finish_reason", "index"]).exists()
                    || choice["text"].exists() && chunk.any(&["model", "object"]).exists()
            }
            None => chunk["choices"].is_array() || chunk["object"].text() == "chat.completion.chunk",
        };
        if !is_chunk {
            return false;
        }
        reply.id(chunk["id"].word());
        reply.model(chunk["model"].word());
        for choice in choices {
            if choice["index"].number().unwrap_or(0.0) == 0.0 {
                self.read_choice(choice, event, reply);
            } else {
                reply.other_choice();
            }
        }
        read_usage(chunk, reply);
        if let Some(message) = error::declared(event) {
            reply.fail(message);
        }
        true
    }
}

impl OpenAiChat {
    fn read_choice(&mut self, choice: &Json, event: &Event, reply: &mut Reply) {
        let id = event.json["id"].text();
        // Perplexity sends the text so far as `message` beside each `delta`.
        let delta = if reply.outputs == 0 { choice.any(&["delta", "message"]) } else { &choice["delta"] };
        if delta["role"].exists() && self.finished.take_if(|finished| finished != id).is_some() {
            reply.next_call();
            // After a tool call the same answer goes on. After a full stop, this is another.
            reply.passages.breaks |=
                reply.facts.finish_reason.as_deref() == Some("stop") && reply.outputs > 0;
        }
        if let Some(model) = event.json["model"].word() {
            reply.speaker(model, id, false);
        }

        let reasoning = delta["reasoning_content"].word().or(delta["reasoning"].word());
        reply.reasoning(reasoning.unwrap_or(""));
        for detail in delta["reasoning_details"].items() {
            if detail["type"].text() != "reasoning.text" {
                reply.hides_output();
            }
            if reasoning.is_none() {
                reply.reasoning(detail.any(&["text", "summary"]).text());
            }
        }
        parts::each(&delta["content"], Kind::Answer, &mut |kind, text| reply.output(kind, text));
        reply.refusal(delta["refusal"].text());
        reply.answer(delta["audio"]["transcript"].text());
        if !delta.exists() {
            reply.answer(choice["text"].text());
        }
        for call in delta["tool_calls"].items() {
            self.read_call(call["id"].word(), call.any(&["function", "custom"]), reply);
        }
        self.read_call(None, &delta["function_call"], reply);

        let reason = choice["finish_reason"].word();
        reply.finish_reason(reason);
        if reason == Some("error") {
            reply.fail(
                error::message(&choice["error"]).or(error::declared(event)).unwrap_or(error::UNEXPLAINED),
            );
        } else if reason.is_some() || event.origin == Origin::Body && choice["message"].exists() {
            self.finished = Some(id.to_owned());
            reply.finish(reason);
        }
    }

    /// A call begins with its name. Some servers repeat that, with the id, on every piece.
    fn read_call(&mut self, id: Option<&str>, function: &Json, reply: &mut Reply) {
        match (id, function["name"].word()) {
            (Some(id), Some(name)) => _ = self.tools.start(id, Kind::ToolCall, name, reply),
            (None, Some(name)) => reply.tool_call(name),
            _ => {}
        }
        reply.output(Kind::ToolCall, &function.any(&["arguments", "input"]).spelled());
    }
}

fn read_usage(chunk: &Json, reply: &mut Reply) {
    let reported = if chunk["usage"].exists() { &chunk["usage"] } else { &chunk["x_groq"]["usage"] };
    let mut usage = Usage::read(reported);
    // xAI leaves reasoning out of the completion's count, as its total shows.
    let with_reasoning = sum(usage.output, usage.reasoning);
    if usage.output.is_some() && sum(usage.input, with_reasoning) == count(&reported["total_tokens"]) {
        usage.output = with_reasoning;
    }

    // Groq and Cerebras, in seconds.
    let times = if chunk["time_info"].exists() { &chunk["time_info"] } else { reported };
    let ms = |key| times[key].number().map(|seconds| seconds * 1000.0);
    reply.timings(None, ms("prompt_time"), ms("completion_time"), usage.output.map(f64::from));

    read_llama_cpp_timings(&chunk["timings"], reply);
    reply.usage(usage);
}

/// They hold the counts too, and may come with no `usage`.
pub fn read_llama_cpp_timings(timings: &Json, reply: &mut Reply) {
    let (cached, output) = (count(&timings["cache_n"]), count(&timings["predicted_n"]));
    reply.usage(Usage { input: sum(count(&timings["prompt_n"]), cached), cached, output, reasoning: None });
    let decode_ms = timings["predicted_ms"].number();
    // Its own rate, since releases differ on whether the first token falls in that time.
    let timed_tokens =
        timings["predicted_per_second"].number().zip(decode_ms).map(|(rate, ms)| rate * ms / 1000.0);
    reply.timings(None, timings["prompt_ms"].number(), decode_ms, timed_tokens.or(output.map(f64::from)));
}
