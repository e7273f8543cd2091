//! One file for each format. To add one, write its `Reader` and list it in `readers`.

mod adk;
mod ag_ui;
mod ai_sdk;
mod ai_sdk_v4;
mod anthropic;
mod assistant_ui;
mod bedrock;
mod chat_state;
mod cohere;
mod gemini;
mod gemini_interactions;
mod gradio;
mod homemade;
mod langgraph;
mod langgraph_events;
mod mastra;
mod n8n;
mod ollama;
mod open_texts;
mod openai_chat;
mod openai_responses;
mod parts;
mod tgi;
mod tool_ids;

pub use homemade::{Label, is_heartbeat};
pub use openai_responses::stream_id;

use super::Facts;
use super::framing::Origin;
use super::reply::Reply;
use crate::json::Json;
use crate::record::Format;

/// In the order in which they are asked.
pub fn readers() -> Vec<Box<dyn Reader>> {
    vec![
        Box::<openai_chat::OpenAiChat>::default(),
        Box::<openai_responses::OpenAiResponses>::default(),
        Box::<anthropic::Anthropic>::default(),
        Box::<adk::Adk>::default(),
        Box::new(gemini::Gemini),
        Box::new(gemini_interactions::GeminiInteractions),
        Box::new(ollama::Ollama),
        Box::new(cohere::Cohere),
        Box::<bedrock::Bedrock>::default(),
        Box::new(tgi::Tgi),
        Box::<mastra::Mastra>::default(),
        Box::<ai_sdk::AiSdk>::default(),
        Box::<ai_sdk_v4::AiSdkV4>::default(),
        Box::<ag_ui::AgUi>::default(),
        Box::<langgraph::LangGraph>::default(),
        Box::<langgraph_events::LangGraphEvents>::default(),
        Box::<assistant_ui::AssistantUi>::default(),
        Box::<gradio::Gradio>::default(),
        Box::<n8n::N8n>::default(),
        Box::<homemade::Keyed>::default(),
        Box::<homemade::Bare>::default(),
    ]
}

pub struct Event<'a> {
    /// Empty if it has none, or the default one.
    pub name: &'a str,
    pub data: &'a str,
    /// Null if the data is not JSON.
    pub json: &'a Json<'a>,
    pub origin: Origin,
}

impl Event<'_> {
    /// The payload's `type`.
    fn kind(&self) -> &str {
        self.json["type"].text()
    }
}

/// Reads the events of one response. `[DONE]` and the usual shapes of error are read for it.
pub trait Reader {
    fn format(&self) -> Format;

    /// Tells the reply what the event says. False if the event is not of this format.
    fn read(&mut self, event: &Event, reply: &mut Reply) -> bool;

    /// Whether an event that `read` declined is this format's way to wait, and no sign of a foreign stream.
    fn awaits_answer(&self, _event: &Event) -> bool {
        false
    }

    /// Whether a clean close with no end marker is a whole answer.
    fn complete_at_close(&self, _facts: &Facts) -> bool {
        false
    }

    /// Gives up any text that it holds back.
    fn release(&mut self, _reply: &mut Reply) {}
}
