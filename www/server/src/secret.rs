//! The upstream's key, and its removal from whatever the upstream echoes.

use axum::http::HeaderValue;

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

    /// A short key is a placeholder such as `x`, which would match all over an ordinary event.
    pub fn remove_from_event(&self, line: &str) -> String {
        if self.0.len() >= TELLING_RUN || line.contains("\"error\"") {
            self.remove_from(line)
        } else {
            line.to_owned()
        }
    }
}
