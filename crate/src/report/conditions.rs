//! What a report says beside its figures, so that a reader can judge them.

use super::fields::Field;
use super::metric::Metric;
use super::percentile::{median, sorted};
use super::request::{Ending, Fingerprint, Request, Traits, samples};
use super::time;
use crate::record::Labels;
use serde::Serialize;
use std::collections::BTreeMap;

const BOUNDARIES: &str = "Times count from the request; perceived_ms and turn.* start earlier, at the user's \
    action. Network times end when the page reads the bytes, screen times when the text is painted. Failed requests \
    are left out of the figures, and aborted ones out of those that grow with the answer. Figures about readers \
    count turns: a turn is one question, with all the requests that answer it.";

/// Requests, by a word that they had.
pub(super) type Tally = BTreeMap<String, usize>;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Conditions {
    pub workload: Workload,
    /// Of the records' `concurrent`.
    pub concurrency: Option<Concurrency>,
    /// Requests by the source of `output_tokens`.
    pub token_sources: BTreeMap<String, usize>,
    /// Requests by the source of `answer_tokens`, which the decode and visible rates count.
    pub answer_token_sources: BTreeMap<String, usize>,
    /// The first request's start.
    pub from: Option<String>,
    /// The last response's end.
    pub to: Option<String>,
    /// Where the clocks start and stop, in words.
    pub boundaries: String,
    /// Requests by `visibility`. Only those seen have screen times.
    pub visibility: BTreeMap<String, usize>,
    pub delivery: BTreeMap<String, usize>,
    /// Requests by the kinds of their findings.
    pub findings: BTreeMap<String, usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Workload {
    pub endpoints: BTreeMap<String, usize>,
    pub models: BTreeMap<String, usize>,
    /// The labels that every request has.
    pub labels: BTreeMap<String, String>,
    /// How many different prompts.
    pub prompts: usize,
    /// Requests without a `prompt_hash`.
    pub unknown_prompts: usize,
    /// The median, as are the next three.
    pub input_tokens: Option<f64>,
    pub output_tokens: Option<f64>,
    pub reasoning_tokens: Option<f64>,
    pub answer_chars: Option<f64>,
    /// The share of input tokens that came from the provider's cache.
    pub cached_share: Option<f64>,
    /// The share of completed requests that reasoned.
    pub reasoning_share: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Concurrency {
    pub min: f64,
    pub p50: f64,
    pub max: f64,
}

impl Conditions {
    pub(super) fn of(requests: &[&Request], labels: Labels) -> Self {
        let open = sorted(requests.iter().filter_map(|request| request.number(Field::CONCURRENT)));
        let window = window(requests);
        Self {
            workload: Workload::of(requests, labels),
            concurrency: median(&open).map(|p50| Concurrency {
                min: open[0],
                p50,
                max: open[open.len() - 1],
            }),
            token_sources: tally(requests, |traits| traits.token_source.as_slice()),
            answer_token_sources: tally(requests, |traits| traits.answer_token_source.as_slice()),
            from: window.and_then(|(from, _)| time::format(from)),
            to: window.and_then(|(_, to)| time::format(to)),
            boundaries: BOUNDARIES.to_owned(),
            visibility: tally(requests, |traits| traits.visibility.as_slice()),
            delivery: tally(requests, |traits| traits.delivery.as_slice()),
            findings: tally(requests, |traits| &traits.finding_kinds),
        }
    }
}

impl Workload {
    fn of(requests: &[&Request], labels: Labels) -> Self {
        let typical = |field| median(&samples(requests, Metric(field)));
        let sum = |field| requests.iter().filter_map(|request| request.number(field)).reduce(|a, b| a + b);
        let reasoned = |request: &Request| {
            request.number(Field::FIRST_REASONING).is_some()
                || request.number(Field::REASONING_TOKENS).is_some_and(|tokens| tokens > 0.0)
        };
        let completed = count(requests, Ending::Complete);
        let reasoners = requests.iter().filter(|request| request.is_complete() && reasoned(request)).count();
        Self {
            endpoints: tally(requests, |traits| traits.endpoint.as_slice()),
            models: tally(requests, |traits| traits.model.as_slice()),
            labels,
            prompts: distinct(requests.iter().filter_map(|request| request.prompt)),
            unknown_prompts: requests.iter().filter(|request| request.prompt.is_none()).count(),
            input_tokens: typical(Field::INPUT_TOKENS),
            output_tokens: typical(Field::OUTPUT_TOKENS),
            reasoning_tokens: typical(Field::REASONING_TOKENS),
            answer_chars: typical(Field::ANSWER_CHARS),
            cached_share: (sum(Field::CACHED_TOKENS).zip(sum(Field::INPUT_TOKENS)))
                .and_then(|(cached, input)| (input > 0.0).then(|| cached / input)),
            reasoning_share: share(reasoners, completed),
        }
    }
}

/// What else a reader of the figures should know.
pub(super) fn notes(requests: &[&Request], copies: usize, conditions: &Conditions) -> Vec<String> {
    let ids = || requests.iter().filter_map(|request| request.id);
    let repeats = ids().count() - distinct(ids());
    let unknown = count(requests, Ending::Unknown);
    let mut notes = Vec::new();
    if copies > 0 {
        notes.push(format!("Copies of a record with the same id: {copies}. Each record is counted once."));
    }
    if repeats > 0 {
        notes.push(format!(
            "Records that differ but repeat another's id: {repeats}. They are counted as separate requests."
        ));
    }
    if unknown > 0 {
        notes.push(format!(
            "Requests with an outcome that this release does not know: {unknown}. They give no figures."
        ));
    }
    if conditions.token_sources.len() > 1 || conditions.answer_token_sources.len() > 1 {
        notes.push("Tokens were counted in more than one way, and the rates mix them.".to_owned());
    }
    if requests.iter().any(|request| request.traits.sampled) {
        notes.push(
            "Requests were sampled: concurrency, throughput and cost cover only those measured.".to_owned(),
        );
    }
    notes
}

/// From the first request's start to the last response's end.
pub(super) fn window(requests: &[&Request]) -> Option<(f64, f64)> {
    requests.iter().filter_map(|request| request.span()).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

pub(super) fn count(requests: &[&Request], ending: Ending) -> usize {
    requests.iter().filter(|request| request.traits.ending == ending).count()
}

pub(super) fn count_turns(requests: &[&Request]) -> usize {
    requests.iter().filter(|request| request.ends_turn()).count()
}

pub(super) fn failed_turns(requests: &[&Request]) -> usize {
    requests.iter().filter(|request| request.fails_turn()).count()
}

/// The share of turns that have a screen time.
pub(super) fn measured(requests: &[&Request]) -> Option<f64> {
    share(requests.iter().filter(|request| request.showed_text()).count(), count_turns(requests))
}

/// A record that was sampled at one in ten stands for ten requests.
pub(super) fn estimated_requests(requests: &[&Request]) -> f64 {
    let rate =
        |request: &Request| request.number(Field::SAMPLE_RATE).filter(|rate| *rate > 0.0 && *rate < 1.0);
    requests.iter().fold(0.0, |sum, request| sum + 1.0 / rate(request).unwrap_or(1.0)).round()
}

pub(super) fn share(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

fn distinct(values: impl Iterator<Item = Fingerprint>) -> usize {
    let mut values: Vec<_> = values.collect();
    values.sort_unstable();
    values.dedup();
    values.len()
}

fn tally(requests: &[&Request], words: fn(&Traits) -> &[String]) -> Tally {
    let mut tally = BTreeMap::<&str, usize>::new();
    for words in requests.iter().map(|request| words(&request.traits)) {
        for (index, word) in words.iter().enumerate() {
            *tally.entry(word).or_default() += usize::from(!words[..index].contains(word));
        }
    }
    tally.into_iter().map(|(word, requests)| (word.to_owned(), requests)).collect()
}
