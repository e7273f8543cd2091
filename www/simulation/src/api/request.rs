//! What the simulated model needs to know of a request, in any API.

use crate::tokens;
use serde_json::Value;

#[derive(Clone, Debug)]
pub struct Tool {
    pub name: String,
    pub schema: Value,
}

#[derive(Debug, Default)]
pub struct Request {
    /// The system prompt.
    pub instructions: String,
    /// The last message that the user wrote.
    pub prompt: String,
    /// The call whose result has come since that message.
    pub answered_call: Option<String>,
    /// Those that the model may call.
    pub tools: Vec<Tool>,
    pub must_call: bool,
    /// The JSON Schema that the answer must follow. It is null where any JSON object will do.
    pub answer_schema: Option<Value>,
    pub stream: bool,
    pub with_usage: bool,
    pub max_tokens: Option<usize>,
    pub input_tokens: usize,
}

impl Request {
    /// Reads what all three APIs spell alike. `limits` are the API's names for the most tokens to write.
    pub(super) fn new(json: &Value, limits: &[&str]) -> Result<Self, String> {
        let stream = match &json["stream"] {
            Value::Null => false,
            given => given.as_bool().ok_or("`stream` must be true or false.")?,
        };
        let limit = |name: &&str| {
            let count = json[name].as_u64().filter(|&count| count > 0);
            let count = count.map(|count| usize::try_from(count).unwrap_or(usize::MAX));
            count.ok_or_else(|| format!("`{name}` must be a whole number above 0."))
        };
        let max_tokens = limits.iter().find(|name| !json[name].is_null()).map(limit).transpose()?;
        Ok(Self { stream, max_tokens, ..Self::default() })
    }

    /// Takes the conversation's messages, in order.
    pub(super) fn hear(&mut self, role: &Value, content: &Value) -> Result<(), String> {
        let text = text_of(content);
        self.input_tokens += tokens::split(&text).len();
        match role.as_str() {
            Some("system" | "developer") => self.instructions += &(text + "\n"),
            Some("user") => (self.prompt, self.answered_call) = (text, None),
            Some("assistant" | "tool" | "function") => {}
            _ => return Err(format!("A message's `role` cannot be {role}.")),
        }
        Ok(())
    }

    pub(super) fn hear_result(&mut self, call_id: &Value) {
        self.answered_call = Some(call_id.as_str().unwrap_or_default().into());
    }

    /// `tools` are pairs of a name and a schema.
    pub(super) fn offer<'a>(
        &mut self,
        tools: impl Iterator<Item = (&'a Value, &'a Value)>,
        choice: Option<&str>,
        chosen_name: Option<&str>,
    ) {
        self.tools = tools
            .filter_map(|(name, schema)| Some(Tool { name: name.as_str()?.into(), schema: schema.clone() }))
            .filter(|tool| choice != Some("none") && chosen_name.is_none_or(|name| name == tool.name))
            .collect();
        self.must_call = chosen_name.is_some() || matches!(choice, Some("required" | "any"));
    }

    pub(super) fn shape_answer(&mut self, format: &Value, schema: &Value) {
        let is_json = matches!(format["type"].as_str(), Some("json_object" | "json_schema"));
        self.answer_schema = is_json.then(|| schema.clone());
    }
}

/// Empty for anything but an array.
pub(super) fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

pub(super) fn conversation<'a>(json: &'a Value, name: &str) -> Result<&'a [Value], String> {
    let messages = json[name].as_array().filter(|messages| !messages.is_empty());
    Ok(messages.ok_or_else(|| format!("`{name}` must be an array of at least one message."))?)
}

/// A message's content is a string, or parts of which some are text.
fn text_of(content: &Value) -> String {
    let parts = items(content).filter_map(|part| part["text"].as_str());
    content.as_str().into_iter().chain(parts).collect::<Vec<_>>().join("\n\n")
}
