//! A record's words. Most records have the same ones, and share them.

use crate::record::{Outcome, Visibility};
use crate::report::fields::{Field, Fields};
use crate::report::verdict::Conclusion;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

/// The labels that apps name a release with, likeliest first.
const RELEASE_LABELS: [&str; 4] = ["release", "version", "build", "commit"];

#[derive(PartialEq)]
pub(in crate::report) struct Traits {
    pub ending: Ending,
    pub conclusion: Conclusion,
    pub streamed: bool,
    pub resumed: bool,
    pub sampled: bool,
    pub accepted: bool,
    pub endpoint: Option<String>,
    pub model: Option<String>,
    pub token_source: Option<String>,
    pub answer_token_source: Option<String>,
    pub visibility: Option<String>,
    pub delivery: Option<String>,
    pub page: Option<String>,
    pub browser: Option<String>,
    pub error: Option<String>,
    pub release: Option<String>,
    pub finding_kinds: Vec<String>,
    /// Labels that tell of the cache's state or name the workload.
    pub setup_labels: Vec<(String, String)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::report) enum Ending {
    Complete,
    Failed,
    Aborted,
    /// An outcome of a later release.
    Unknown,
}

/// By a hash of their words, so that a record like an earlier one allocates nothing.
#[derive(Default)]
pub(in crate::report) struct KnownTraits(HashMap<u64, Rc<Traits>>);

impl KnownTraits {
    pub(super) fn of(&mut self, fields: &Fields) -> Rc<Traits> {
        let outcome = Outcome::from(fields.text(Field::OUTCOME).unwrap_or_default());
        let ending = match outcome {
            Outcome::Complete | Outcome::Settled => Ending::Complete,
            Outcome::Error | Outcome::Truncated => Ending::Failed,
            Outcome::Aborted => Ending::Aborted,
            _ => Ending::Unknown,
        };
        let conclusion = Conclusion::of(
            &outcome,
            fields.text(Field::FINISH_REASON),
            fields.text(Field::VISIBILITY) == Some(Visibility::NoAnswer.as_str())
                && fields.number(Field::ANSWER_CHARS) == Some(0.0),
            fields.number(Field::TOOL_CALLS) > Some(0.0),
        );
        let flags = [
            fields.is_true(Field::STREAMED),
            fields.is_true(Field::RESUMED),
            fields.number(Field::SAMPLE_RATE).is_some_and(|rate| rate < 1.0),
            fields.is_true(Field::ACCEPTED),
        ];
        let label = |name: &str| fields.labels.iter().find(|(key, _)| key == name).map(|(_, value)| &**value);
        let words = [
            fields.text(Field::ENDPOINT),
            fields.text(Field::MODEL),
            fields.text(Field::TOKEN_SOURCE),
            fields.text(Field::ANSWER_TOKEN_SOURCE),
            fields.text(Field::VISIBILITY),
            fields.text(Field::DELIVERY),
            fields.text(Field::PAGE),
            fields.text(Field::BROWSER),
            fields.text(Field::ERROR),
            RELEASE_LABELS.into_iter().find_map(label),
        ];
        let kinds = || fields.findings.iter().map(|finding| &*finding.kind);
        let setup_labels =
            || fields.labels.iter().filter(|(key, _)| key == "workload" || key.contains("cache"));

        let mut hasher = DefaultHasher::new();
        (ending, conclusion, flags, words, fields.findings.len()).hash(&mut hasher);
        kinds().for_each(|kind| kind.hash(&mut hasher));
        setup_labels().for_each(|label| label.hash(&mut hasher));
        let traits = self.0.entry(hasher.finish()).or_insert_with(|| {
            let [streamed, resumed, sampled, accepted] = flags;
            let [
                endpoint,
                model,
                token_source,
                answer_token_source,
                visibility,
                delivery,
                page,
                browser,
                error,
                release,
            ] = words.map(|word| word.map(str::to_owned));
            Rc::new(Traits {
                ending,
                conclusion,
                streamed,
                resumed,
                sampled,
                accepted,
                endpoint,
                model,
                token_source,
                answer_token_source,
                visibility,
                delivery,
                page,
                browser,
                error,
                release,
                finding_kinds: kinds().map(str::to_owned).collect(),
                setup_labels: setup_labels().cloned().collect(),
            })
        });
        traits.clone()
    }
}
