//! What a request says of itself.

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Asked {
    pub model: Option<String>,
    /// The text of the system prompt and every message, joined by LF.
    pub prompt: Option<String>,
    /// It plainly asks a model for an answer, so its failure belongs in the log.
    pub model_call: bool,
}

impl Asked {
    pub fn read(_url: &str, _body: Option<&str>) -> Self {
        Self::default()
    }
}
