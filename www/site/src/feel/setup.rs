//! The settings of a race, as they stand in the address.

use super::presets::PRESETS;
use super::sample::Sample;
use crate::route::values;
use std::ops::RangeInclusive;
use streamgauge_simulation::{Lane, Number};

pub const LANES: RangeInclusive<usize> = 2..=4;
pub const TOKENS: Number = Number::new("tokens", 10.0, 10_000.0);

#[derive(Clone, PartialEq)]
pub struct Setup {
    pub lanes: Vec<Lane>,
    pub tokens: usize,
    pub sample: Sample,
    /// The id of a record, which then takes the place of the lanes.
    pub replay: Option<String>,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            lanes: PRESETS[0].lanes.into(),
            tokens: PRESETS[0].tokens,
            sample: Sample::default(),
            replay: None,
        }
    }
}

impl Setup {
    pub fn from_query(query: &str) -> Result<Self, String> {
        let mut setup = Self { replay: values(query, "replay").pop(), ..Self::default() };
        let lanes = values(query, "lane");
        if LANES.contains(&lanes.len()) {
            setup.lanes =
                lanes.iter().map(|lane| Lane::parse(lane.split(',').map(Some))).collect::<Result<_, _>>()?;
        } else if !lanes.is_empty() {
            return Err(format!("A race has {} to {} lanes.", LANES.start(), LANES.end()));
        }
        if let Some(tokens) = values(query, TOKENS.name).pop() {
            setup.tokens = TOKENS.parse(&tokens)? as usize;
        }
        if let Some(name) = values(query, "text").pop() {
            setup.sample = Sample::parse(&name)?;
        }
        Ok(setup)
    }

    pub fn to_query(&self) -> String {
        if *self == Self::default() {
            return String::new();
        }
        let race = self.replay.as_deref().map(replay_query).unwrap_or_else(|| {
            let lane =
                |lane: &Lane| format!("lane={}&", lane.values().map(|value| value.to_string()).join(","));
            format!("{}tokens={}", self.lanes.iter().map(lane).collect::<String>(), self.tokens)
        });
        format!("{race}&text={}", self.sample.name())
    }
}

pub fn replay_query(id: &str) -> String {
    form_urlencoded::Serializer::new(String::new()).append_pair("replay", id).finish()
}
