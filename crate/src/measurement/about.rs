use crate::json::{Json, Surrogates};
use crate::record::Labels;
use serde::Serialize;

/// What the app knows of a request and streamgauge cannot.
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
    /// Reads the JSON form. A field of the wrong type counts as absent.
    pub fn from_json(json: &str) -> Self {
        let json = Surrogates::default().mend(json);
        let json = Json::parse(&json).unwrap_or(Json::Null);
        let string = |key| json[key].as_str().map(str::to_owned);
        let flag = |key| if let Json::Bool(value) = json[key] { Some(value) } else { None };
        Self {
            endpoint: string("endpoint"),
            model: string("model"),
            prompt: string("prompt"),
            labels: Some(labels(&json["labels"])).filter(|labels| !labels.is_empty()),
            background: flag("background"),
            resumed: flag("resumed"),
        }
    }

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

pub fn labels_from_json(json: &str) -> Labels {
    labels(&Json::parse(&Surrogates::default().mend(json)).unwrap_or(Json::Null))
}

/// A value that is no string is kept as its JSON.
fn labels(object: &Json) -> Labels {
    let mut labels = Labels::new();
    for (name, value) in object.fields() {
        labels.insert(
            name.as_ref().into(),
            value.as_str().map_or_else(|| crate::json::to_string(value), str::to_owned),
        );
    }
    labels
}
