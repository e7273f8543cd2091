use serde::Deserialize;
use std::collections::BTreeMap;

/// How to summarise. The default groups by endpoint, model, `streamed` and `load`, and leaves nothing out.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields, expecting = "an object of options")]
pub struct Options {
    /// Fields such as `model`, `day` or `labels.region`. `load` is `alone` or `loaded`, and those two are never pooled.
    pub group_by: Option<Vec<String>>,
    /// Keeps only the records whose fields have these values.
    #[serde(rename = "where")]
    pub filters: BTreeMap<String, String>,
    /// How many of each group's earliest turns to leave out.
    pub warmup: usize,
    /// Limits for each turn (`perceived_ms`) or for a group (`perceived_ms.p95`).
    /// Rates and fluidity are minimums, the rest maximums.
    pub targets: BTreeMap<String, f64>,
    /// By model.
    pub prices: BTreeMap<String, Price>,
}

/// Per million tokens.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a price: { input, output, cached? }")]
pub struct Price {
    pub input: f64,
    pub output: f64,
    /// Of cached input. Default: as other input.
    pub cached: Option<f64>,
}

impl Options {
    /// Reads options as JavaScript spells them.
    pub fn from_json(json: &str) -> Result<Self, super::Error> {
        serde_path_to_error::deserialize(serde_json::from_str::<serde_json::Value>(json)?)
            .map_err(|error| super::Error::new(format!("options: {error}")))
    }

    pub fn group_by(mut self, fields: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.group_by = Some(fields.into_iter().map(Into::into).collect());
        self
    }

    pub fn filter(mut self, field: impl Into<String>, value: impl Into<String>) -> Self {
        self.filters.insert(field.into(), value.into());
        self
    }

    pub fn warmup(mut self, requests: usize) -> Self {
        self.warmup = requests;
        self
    }

    pub fn target(mut self, name: impl Into<String>, limit: f64) -> Self {
        self.targets.insert(name.into(), limit);
        self
    }

    pub fn price(mut self, model: impl Into<String>, price: Price) -> Self {
        self.prices.insert(model.into(), price);
        self
    }
}
