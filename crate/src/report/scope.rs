use super::error::{Error, quoted};
use super::{Options, time};
use serde::Deserialize;
use serde_json::{Map, Value};

/// A tenth may fail or go unseen before a percentile says more about the rest than about the group.
const DEFAULT_MIN_MEASURED: f64 = 0.9;

/// Which time a [`Run`](super::Run) covers, and how much of it a target must rest on. It goes with [`Options`].
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Scope {
    /// Keeps the requests that started at or after this UTC date or ISO 8601 time.
    pub since: Option<String>,
    /// Keeps those that started before this one.
    pub until: Option<String>,
    /// The share of a group's turns that must have a figure, for a target on it to be met. Default 0.9.
    pub min_measured: Option<f64>,
}

impl Scope {
    pub fn since(mut self, date: impl Into<String>) -> Self {
        self.since = Some(date.into());
        self
    }

    pub fn until(mut self, date: impl Into<String>) -> Self {
        self.until = Some(date.into());
        self
    }

    pub fn min_measured(mut self, share: f64) -> Self {
        self.min_measured = Some(share);
        self
    }

    /// JavaScript has one object for both.
    pub(super) fn with_options_from_json(json: &str) -> Result<(Self, Options), Error> {
        let mut options: Value = serde_json::from_str(json)?;
        let take = |name: &str| options.as_object_mut()?.remove_entry(name);
        let own: Map<_, _> = ["since", "until", "minMeasured"].into_iter().filter_map(take).collect();
        let scope = serde_path_to_error::deserialize(Value::Object(own))
            .map_err(|error| Error::new(format!("options: {error}")))?;
        Ok((scope, Options::from_json(&options.to_string())?))
    }

    /// In milliseconds since 1970. None if it has neither end.
    pub(super) fn period(&self) -> Result<Option<std::ops::Range<f64>>, Error> {
        let read = |name: &str, date: &Option<String>| {
            let parse = |date: &str| {
                time::parse_date(date).ok_or_else(|| {
                    let example = "2026-01-31 or 2026-01-31T09:30Z";
                    Error::new(format!("{name} is {}, not a date such as {example}", quoted(date)))
                })
            };
            date.as_deref().map(parse).transpose()
        };
        match (read("since", &self.since)?, read("until", &self.until)?) {
            (None, None) => Ok(None),
            (Some(since), Some(until)) if since >= until => {
                Err(Error::new("since must be before until, which is itself left out"))
            }
            (since, until) => Ok(Some(since.unwrap_or(f64::MIN)..until.unwrap_or(f64::MAX))),
        }
    }

    /// As long as the period itself, or a week if that has no end. None without `since`.
    pub(super) fn period_before(&self) -> Result<Option<std::ops::Range<f64>>, Error> {
        Ok(self.period()?.filter(|_| self.since.is_some()).map(|period| {
            let length =
                if self.until.is_some() { period.end - period.start } else { 7.0 * time::MS_PER_DAY };
            period.start - length..period.start
        }))
    }

    /// Such as "Filtered: only records with model=small, from 2026-01-31." None if every record is kept.
    pub(super) fn selection(&self, options: &Options) -> Option<String> {
        let filters: Vec<_> =
            options.filters.iter().map(|(field, value)| format!("{field}={value}")).collect();
        let parts = [
            (!filters.is_empty()).then(|| format!("with {}", filters.join(" and "))),
            self.since.as_ref().map(|date| format!("from {date}")),
            self.until.as_ref().map(|date| format!("before {date}")),
        ];
        let parts: Vec<_> = parts.into_iter().flatten().collect();
        (!parts.is_empty()).then(|| format!("Filtered: only records {}.", parts.join(", ")))
    }

    pub(super) fn required_share(&self) -> Result<f64, Error> {
        Some(self.min_measured.unwrap_or(DEFAULT_MIN_MEASURED))
            .filter(|share| (0.0..=1.0).contains(share))
            .ok_or_else(|| Error::new("the share that must be measured is from 0 to 1, such as 0.9"))
    }
}
