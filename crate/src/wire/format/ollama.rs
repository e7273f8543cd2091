//! Ollama's `/api/chat` and `/api/generate`.

use super::{Event, Reader, Reply};
use crate::record::Format;
use crate::wire::usage::count;
use crate::wire::{Kind, Usage};

pub struct Ollama;

impl Reader for Ollama {
    fn format(&self) -> Format {
        Format::Ollama
    }

    fn read(&mut self, event: &Event, reply: &mut Reply) -> bool {
        let line = event.json;
        let in_chat = line["message"].is_object();
        // Home-made streams have `done` and `response` too, but do not name the model on each line.
        let is_line = line["done"].exists()
            && (in_chat || line["model"].exists() && line.any(&["response", "created_at"]).exists());
        if !is_line {
            return false;
        }
        let message = if in_chat { &line["message"] } else { line };
        reply.model(line["model"].word());
        reply.sent = epoch_ms(line["created_at"].text());
        reply.reasoning(message["thinking"].text());
        reply.answer(message.any(&["content", "response"]).text());
        for call in message["tool_calls"].items() {
            reply.tool_call(call["function"]["name"].text());
            reply.output(Kind::ToolCall, &call["function"]["arguments"].spelled());
        }
        if line["done"].is_true() {
            let output = count(&line["eval_count"]);
            reply.usage(Usage { input: count(&line["prompt_eval_count"]), output, ..Usage::default() });
            let ms = |key| line[key].number().map(|nanoseconds| nanoseconds / 1e6);
            reply.timings(
                ms("load_duration"),
                ms("prompt_eval_duration"),
                ms("eval_duration"),
                output.map(f64::from),
            );
            reply.finish_reason(line["done_reason"].word());
            reply.complete();
        }
        true
    }
}

/// Reads an RFC 3339 time, such as `2026-03-01T09:30:00.123456-08:00`, keeping its fraction of a millisecond.
fn epoch_ms(time: &str) -> Option<f64> {
    let digits = |text: &str, from, to| text.get(from..to)?.parse::<u32>().ok().map(f64::from);
    let (year, month, day) = (digits(time, 0, 4)?, digits(time, 5, 7)?, digits(time, 8, 10)?);
    // Years are counted from March, which puts the leap day last.
    let (year, month) = if month > 2.0 { (year, month - 3.0) } else { (year - 1.0, month + 9.0) };
    let leap_days = (year / 4.0).floor() - (year / 100.0).floor() + (year / 400.0).floor();
    let days = 365.0 * year + leap_days + ((153.0 * month + 2.0) / 5.0).floor() + day - 719_469.0;

    let (fraction, zone) = time.get(19..)?.split_at(time.get(19..)?.find(['Z', '+', '-'])?);
    let ahead = match zone.as_bytes().first()? {
        b'Z' => 0.0,
        b'+' => digits(zone, 1, 3)? * 60.0 + digits(zone, 4, 6)?,
        _ => -(digits(zone, 1, 3)? * 60.0 + digits(zone, 4, 6)?),
    };
    let minutes = (days * 24.0 + digits(time, 11, 13)?) * 60.0 + digits(time, 14, 16)? - ahead;
    let fraction = fraction.bytes().skip(1).rfold(0.0, |sum, digit| (sum + f64::from(digit & 0xf)) / 10.0);
    Some((minutes * 60.0 + digits(time, 17, 19)?) * 1000.0 + fraction * 1000.0)
}
