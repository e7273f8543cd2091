//! Reads OpenAI chat events, Ollama's JSON lines and the socket's messages, as the app.
//! The kit reads the same bytes on its own.

use serde_json::Value;
use streamgauge::record::Point;
use streamgauge::report::Sent;
use streamgauge_simulation::error_in;
use streamgauge_simulation::socket::Message;

#[derive(Default)]
pub struct Events {
    unfinished: Vec<u8>,
    content: String,
    reasoning: String,
    pub calling_tool: bool,
    finished: bool,
    /// Nothing more is to come, even if the connection stays open.
    pub is_over: bool,
    finish_reason: Option<String>,
    refused: bool,
    error: Option<String>,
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
            if data == "[DONE]" {
                self.end();
            }
            if let Ok(event) = serde_json::from_str(data) {
                self.event(&event, now);
            }
        }
    }

    pub fn hear(&mut self, message: &str) {
        let Some(message) = Message::parse(message) else { return };
        self.calling_tool = message == Message::Tool;
        match message {
            Message::Think(text) => self.reasoning += text,
            Message::Say(text) => self.content += text,
            Message::Tool => {}
            Message::Fail(why) => self.error = Some(why.to_owned()),
            Message::Done => self.end(),
        }
    }

    /// Why the answer failed, once there is no more of it.
    pub fn failure(&self) -> Option<String> {
        let cut = (!self.finished).then(|| "The stream closed before the answer was complete.".into());
        self.error.clone().or(cut)
    }

    /// Why an answer that did not fail is still not the one that was asked for.
    pub fn remark(&self) -> Option<String> {
        Some(match self.finish_reason.as_deref() {
            Some("length") => "The answer was cut short at the token limit (length).".into(),
            Some("content_filter") => {
                "The provider’s content filter ended the answer (content_filter).".into()
            }
            _ if self.refused => "The model refused to answer.".into(),
            _ if self.calling_tool && self.finished => {
                "The model asked for a tool, and this chat has none.".into()
            }
            None | Some("stop") => return None,
            Some(reason) => format!("The model ended the answer with the reason “{reason}”."),
        })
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

    fn end(&mut self) {
        (self.finished, self.is_over) = (true, true);
    }

    fn event(&mut self, event: &Value, now: f64) {
        let choice = &event["choices"][0];
        let delta = if choice.is_null() { &event["message"] } else { &choice["delta"] };
        let refusal = delta["refusal"].as_str().filter(|refusal| !refusal.is_empty());
        let content = refusal.or(delta["content"].as_str()).unwrap_or_default();
        let reasoning =
            ["reasoning_content", "reasoning", "thinking"].iter().find_map(|name| delta[name].as_str());
        let calls_tool = delta["tool_calls"][0].is_object();
        self.content += content;
        self.reasoning += reasoning.unwrap_or_default();
        self.calling_tool = calls_tool || (self.calling_tool && content.is_empty());
        self.refused |= refusal.is_some();
        let reason = choice["finish_reason"].as_str().or(event["done_reason"].as_str());
        if let Some(reason) = reason.filter(|reason| !reason.is_empty()) {
            (self.finished, self.finish_reason) = (true, Some(reason.to_owned()));
        }
        self.error = self.error.take().or_else(|| error_in(event));
        if event["done"] == true || self.error.is_some() {
            self.end();
        }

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
