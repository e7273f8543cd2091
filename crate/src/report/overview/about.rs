//! What a log does not say of itself. The command hands it over as JSON.

use serde::Deserialize;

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
    /// It ended before the first run, so a turn in the log is a warm-up that failed.
    pub in_warmup: bool,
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
