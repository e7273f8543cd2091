//! What one check of an audit observed, and the figures that follow from it.

use super::frames::{self, Growth, Point, Sample};
use super::profile::Profile;
use crate::GaugeRecord;
use serde::{Deserialize, Serialize};

/// What a check puts the page through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Trial {
    /// One long answer of some kind, in a new conversation.
    #[default]
    Workload,
    /// The same short answer, at several lengths of the conversation.
    History,
    Typing,
    Scrolling,
    Stop,
}

/// Why a check gave less than it should. Each holds a sentence.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    /// The page stopped responding, which is a finding.
    Froze(String),
    /// The app gave no answer, so the audit is incomplete.
    Failed(String),
    /// The app does not offer what the check tries, such as a Stop button.
    Skipped(String),
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Answer {
    pub records: Vec<GaugeRecord>,
    /// The length that the model was asked for.
    pub tokens: u32,
    /// The length of the conversation before it.
    pub history_tokens: u32,
    /// Empty if the audit did more than watch, as when it typed.
    pub samples: Vec<Sample>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Observed {
    /// As `--check` takes it.
    pub name: String,
    /// For a sentence, as in "a long table".
    pub title: String,
    pub trial: Trial,
    pub answers: Vec<Answer>,
    pub ending: Option<Ending>,
    pub profile: Option<Profile>,
}

/// A figure is the worst among the check's answers, and null if none of them has it.
#[derive(Clone, Debug, Serialize)]
pub struct Check {
    pub name: String,
    pub title: String,
    pub trial: Trial,
    pub ending: Option<Ending>,
    /// The cost of a frame against the length of the answer or, for the history, of the conversation.
    pub frame_costs: Vec<Point>,
    /// The cost of a frame in the last quarter of that length.
    pub frame_ms: Option<f64>,
    pub frozen_ms: Option<f64>,
    pub longest_frame_ms: Option<f64>,
    pub input_latency_ms: Option<f64>,
    pub stop_ms: Option<f64>,
    pub scroll_pulls: Option<f64>,
    pub markup_ms: Option<f64>,
    pub dom_nodes: Option<f64>,
    #[serde(skip)]
    pub(super) growth: Option<Growth>,
    /// Whether a record has a finding, even one that the audit puts down to another fault.
    #[serde(skip)]
    pub(crate) is_slow: bool,
}

impl Observed {
    pub fn records(&self) -> impl Iterator<Item = &GaugeRecord> {
        self.answers.iter().flat_map(|answer| &answer.records)
    }
}

impl Check {
    pub fn of(observed: &Observed) -> Self {
        let answers = observed.answers.iter();
        let (stretches, ends) = match observed.trial {
            Trial::History => {
                let stretches: Vec<_> = answers.filter_map(frames::whole_answer).collect();
                (stretches, 1)
            }
            _ => {
                let stretches: Vec<_> = answers.flat_map(frames::along_answer).collect();
                let quarter = (stretches.len() / 4).max(1);
                (stretches, quarter)
            }
        };
        let worst =
            |figure: fn(&GaugeRecord) -> Option<f64>| observed.records().filter_map(figure).reduce(f64::max);
        let mut check = Self {
            name: observed.name.clone(),
            title: observed.title.clone(),
            trial: observed.trial,
            ending: observed.ending.clone(),
            frame_costs: stretches.iter().map(frames::Stretch::point).collect(),
            frame_ms: stretches.rchunks(ends).next().map(|last| frames::Stretch::join(last).point().ms),
            frozen_ms: worst(|record| record.responsiveness.as_ref()?.frozen_ms),
            longest_frame_ms: worst(|record| record.responsiveness.as_ref()?.longest_frame_ms),
            input_latency_ms: worst(|record| record.responsiveness.as_ref()?.input_latency_ms),
            stop_ms: worst(|record| record.responsiveness.as_ref()?.stop_ms),
            scroll_pulls: worst(|record| record.stability.as_ref()?.scroll_pulls.map(f64::from)),
            markup_ms: worst(|record| record.stability.as_ref()?.markup_ms),
            dom_nodes: worst(|record| record.dom_nodes.map(f64::from)),
            growth: Growth::between_ends(&stretches, ends),
            is_slow: observed.records().any(|record| !record.findings.is_empty()),
        };
        check.ending = check.ending.take().or_else(|| Some(Ending::Skipped(check.why_untried()?.to_owned())));
        check
    }

    /// The audit acted, but the page did not take it as meant, so the check shows nothing.
    fn why_untried(&self) -> Option<&'static str> {
        match self.trial {
            Trial::Scrolling if self.scroll_pulls.is_none() => {
                Some("The wheel did not move the conversation.")
            }
            Trial::Stop if self.stop_ms.is_none() => {
                Some("No press of Stop was seen while the answer streamed.")
            }
            _ => None,
        }
    }

    pub fn failure(&self) -> Option<&String> {
        match &self.ending {
            Some(Ending::Failed(cause)) => Some(cause),
            _ => None,
        }
    }

    pub fn has_frozen(&self) -> bool {
        matches!(self.ending, Some(Ending::Froze(_)))
    }
}
