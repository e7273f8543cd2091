//! The upstream's key, and its removal from whatever the upstream echoes.

use axum::http::HeaderValue;
use serde_json::Value;
use streamgauge_simulation::error_in;

/// Providers echo a key cut short, masked or escaped, so any run of it this long is removed.
const TELLING_RUN: usize = 8;

#[derive(Clone, Default)]
pub struct Secret(String);

impl Secret {
    /// OpenAI's usual variable is read only for OpenAI's own host, so that no other server is sent that key.
    pub fn from_environment(host: &str) -> Self {
        let read = |name| std::env::var(name).ok().filter(|key| !key.trim().is_empty());
        let key = read("STREAMGAUGE_API_KEY")
            .or_else(|| read("OPENAI_API_KEY").filter(|_| host == "api.openai.com"));
        Self(key.unwrap_or_default().trim().to_owned())
    }

    pub fn authorization(&self) -> Result<Option<HeaderValue>, String> {
        if self.0.is_empty() {
            return Ok(None);
        }
        let mut value = HeaderValue::from_str(&format!("Bearer {}", self.0))
            .map_err(|_| "the API key holds a character that a header cannot carry.")?;
        value.set_sensitive(true);
        Ok(Some(value))
    }

    pub fn remove_from(&self, text: &str) -> String {
        let (key, bytes) = (self.0.as_bytes(), text.as_bytes());
        let run = key.len().min(TELLING_RUN);
        if run == 0 {
            return text.to_owned();
        }
        let mut clean = String::with_capacity(text.len());
        let mut hidden_until = None;
        for (index, character) in text.char_indices() {
            if key.windows(run).any(|piece| bytes[index..].starts_with(piece)) {
                if hidden_until.is_none_or(|end| index > end) {
                    clean.push_str("[key]");
                }
                hidden_until = Some(index + run);
            } else if hidden_until.is_none_or(|end| index >= end) {
                clean.push(character);
            }
        }
        clean
    }

    /// A model does not know the key, so its words pass as they are, even those of a key like `sk-no-key-required`.
    pub fn remove_from_event(&self, line: &str) -> String {
        let event: Value =
            serde_json::from_str(line.strip_prefix("data:").unwrap_or(line)).unwrap_or_default();
        // A short key is a placeholder such as `x`, which would match all over an ordinary event.
        let is_telling = self.0.len() >= TELLING_RUN;
        match event.pointer("/choices/0/delta").or(event.get("message")).filter(|said| said.is_object()) {
            _ if error_in(&event).is_some() => self.remove_from(line),
            Some(said) if is_telling && !said.to_string().contains(&self.0) => line.replace(&self.0, "[key]"),
            None if is_telling => self.remove_from(line),
            _ => line.to_owned(),
        }
    }
}
