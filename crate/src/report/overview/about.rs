//! What a log does not say of itself. The command hands it over as JSON.

use crate::record::Place;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct About {
    /// What was measured: an address, or the log's name.
    pub title: String,
    /// Names and values, such as the browser's version.
    pub conditions: Vec<(String, String)>,
    pub pictures: Vec<Picture>,
    /// What the baseline is called, and its pictures, if there is one.
    pub baseline_title: String,
    pub baseline_pictures: Vec<Picture>,
    /// How the probe that made the log ended. None for a log that was read from a file.
    pub ending: Option<Ending>,
    /// What was found beside the records, as by a profiler. One of a kind that the records have adds to theirs.
    pub findings: Vec<LabFinding>,
    pub plots: Vec<Plot>,
}

impl About {
    pub fn titled(title: &str) -> Self {
        Self { title: title.to_owned(), ..Self::default() }
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Ending {
    /// How many turns the log should have. None if a person asked the questions.
    pub runs: Option<usize>,
    /// Why it ended early.
    pub failure: Option<String>,
    /// A signal ended it early.
    pub interrupted: bool,
}

/// The screen at one moment of an answer.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Picture {
    /// Since the user's action.
    pub ms: f64,
    /// In base64.
    pub jpeg: String,
    /// `enter`, or `first` or `last` for the text.
    pub mark: Option<String>,
    /// It is shown only to keep in step with another build's pictures.
    pub spare: bool,
}

#[derive(Clone, Debug, Deserialize)]
#[non_exhaustive]
pub struct LabFinding {
    pub kind: String,
    #[serde(rename = "where")]
    pub place: Place,
    pub cost_ms: Option<f64>,
    #[serde(default)]
    pub evidence: String,
    #[serde(default)]
    pub advice: String,
    #[serde(default)]
    pub code: Vec<Code>,
}

/// A function or a library that a finding blames.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Code {
    pub name: String,
    pub file: Option<String>,
    pub line: Option<u32>,
    pub ms: f64,
}

/// A time in milliseconds against an amount, such as a frame's cost against the answer's length.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Plot {
    pub title: String,
    pub note: String,
    /// What the amount counts, such as "characters".
    pub x: String,
    /// What the time is.
    pub y: String,
    /// Each has a name, and pairs of an amount and a time.
    pub lines: Vec<(String, Vec<(f64, f64)>)>,
}

impl Code {
    /// Such as "src/Message.jsx:12".
    pub(in crate::report) fn location(&self) -> Option<String> {
        let file = self.file.as_ref()?;
        Some(self.line.map_or_else(|| file.clone(), |line| format!("{file}:{line}")))
    }
}
