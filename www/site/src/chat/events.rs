//! Reads OpenAI chat events and Ollama's JSON lines, as the app. The kit reads the same bytes on its own.

use crate::readout::Sent;
use serde_json::Value;
use streamgauge::record::Point;

#[derive(Default)]
pub struct Events {
    unfinished: Vec<u8>,
    content: String,
    reasoning: String,
    pub calling_tool: bool,
    pub finished: bool,
    pub error: Option<String>,
    /// On the server's clock, like the next two.
    stamp: Option<f64>,
    first_token: Option<f64>,
    written: Vec<Point>,
    /// From the server's clock to the page's: the least that any event took. The two need not agree.
    offset: Option<f64>,
}

impl Events {
    pub fn read(&mut self, bytes: &[u8], now: f64) {
        self.unfinished.extend_from_slice(bytes);
        let whole = self.unfinished.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
        let lines: Vec<u8> = self.unfinished.drain(..whole).collect();
        for line in String::from_utf8_lossy(&lines).lines() {
            if let Some(stamp) = line.strip_prefix(": t=") {
                self.stamp = stamp.parse().ok().filter(|ms: &f64| ms.is_finite());
            }
            let data = line.strip_prefix("data:").unwrap_or(line).trim();
            self.finished |= data == "[DONE]";
            if let Ok(event) = serde_json::from_str(data) {
                self.event(&event, now);
            }
        }
    }

    /// The reasoning and the answer. Some servers leave the first inside the second, between tags.
    pub fn texts(&self) -> (&str, &str) {
        let content = self.content.trim_start();
        match content.strip_prefix("<think>") {
            Some(rest) => rest.split_once("</think>").unwrap_or((rest, "")),
            None if "<think>".starts_with(content) && !self.finished => (&self.reasoning, ""),
            None => (&self.reasoning, &self.content),
        }
    }

    pub fn sent(&self) -> Sent {
        let here = |ms: f64| (ms + self.offset.unwrap_or(0.0)).max(0.0);
        Sent {
            first_token_ms: self.first_token.map(here),
            answer: self.written.iter().map(|&(ms, characters)| (here(ms), characters)).collect(),
        }
    }

    fn event(&mut self, event: &Value, now: f64) {
        let choice = &event["choices"][0];
        let delta = if choice.is_null() { &event["message"] } else { &choice["delta"] };
        let content = delta["content"].as_str().unwrap_or_default();
        let reasoning =
            ["reasoning_content", "reasoning", "thinking"].iter().find_map(|name| delta[name].as_str());
        let calls_tool = delta["tool_calls"][0].is_object();
        self.content += content;
        self.reasoning += reasoning.unwrap_or_default();
        self.calling_tool = calls_tool || (self.calling_tool && content.is_empty());
        self.finished |= choice["finish_reason"].is_string() || event["done"] == true;
        self.error = error_in(event).or(self.error.take());

        let created = event["created_at"].as_str().map(js_sys::Date::parse).filter(|ms| ms.is_finite());
        let Some(stamp) = created.or(self.stamp) else { return };
        self.offset = Some(self.offset.map_or(now - stamp, |least| least.min(now - stamp)));
        if calls_tool || !(self.content.is_empty() && self.reasoning.is_empty()) {
            self.first_token.get_or_insert(stamp);
        }
        let (_, answer) = self.texts();
        if !content.is_empty() && !answer.trim_start().is_empty() {
            self.written.push((stamp, answer.chars().count() as u32));
        }
    }
}

pub fn error_in(json: &Value) -> Option<String> {
    json["error"]["message"].as_str().or(json["error"].as_str()).map(str::to_owned)
}
