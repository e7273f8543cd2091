use crate::record::Labels;
use serde::Serialize;

/// What the app knows of a request and the kit cannot.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct About {
    /// Stands in the record in place of the URL.
    pub endpoint: Option<String>,
    /// Used unless the response names one.
    pub model: Option<String>,
    pub prompt: Option<String>,
    /// Added to the gauge's own.
    #[cfg_attr(feature = "typescript", ts(optional, type = "Record<string, string>"))]
    pub labels: Option<Labels>,
    /// A side request, such as a title.
    pub background: Option<bool>,
    /// A replay of an answer under way.
    pub resumed: Option<bool>,
}

impl About {
    /// Fills what this one leaves open from another.
    #[must_use]
    pub fn or(self, other: Self) -> Self {
        Self {
            endpoint: self.endpoint.or(other.endpoint),
            model: self.model.or(other.model),
            prompt: self.prompt.or(other.prompt),
            labels: self.labels.or(other.labels),
            background: self.background.or(other.background),
            resumed: self.resumed.or(other.resumed),
        }
    }
}
