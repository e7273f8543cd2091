//! Judges the path to each endpoint from all its records. One short answer cannot prove a buffer; many can.

use super::Group;
use super::fields::Field;
use super::percentile::{median, sorted};
use super::request::{Ending, Request};
use crate::diagnosis::{BUFFER_KINDS, HELD_IN_PAGE};
use serde::Serialize;
use std::collections::BTreeMap;

/// Fewer requests than this may all have been judged wrongly, or be one reader's.
const MIN_REQUESTS: usize = 3;
/// Among many that flow, a very fast model can make three look buffered.
const MIN_AMONG_SMOOTH: usize = 4;
/// A source may write an answer of up to this many characters in one piece.
const ONE_PIECE_CHARS: f64 = 240.0;
/// A stray buffered request is put down to chance only beside this many that flow.
const SMOOTH_FOR_A_STRAY: usize = 9;
/// Lost packets and fast models make about one healthy stream in 200 look buffered, and some models many more.
const FALSE_ALARM_SHARE: f64 = 0.02;
/// Standard deviations that chance reaches less than once in a thousand times.
const BEYOND_CHANCE: f64 = 3.3;
/// Text that came within a few frames came at once.
const AT_ONCE_MS: f64 = 50.0;
/// The share of the answers that must have come at once for their lengths to be compared with their waits.
const NEARLY_ALL: f64 = 0.8;
/// No provider takes this much longer to start for the sake of a longer answer.
const MIN_WAIT_PER_CHAR_MS: f64 = 0.5;
/// Every pair of answers is compared, so a large log gives only this many.
const MOST_COMPARED: usize = 200;

/// Whose answers a buffer holds. A record does not say who the reader was, so this goes by the share of requests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum BufferedFor {
    /// The buffer is on the site's own path.
    EveryReader,
    /// More than chance explains, while most flow: their own network, or one of several servers.
    SomeReaders,
    Nobody,
    Unknown,
}

/// The path between one endpoint's backend and its readers, judged from its streamed requests in every group.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct PathVerdict {
    pub endpoint: String,
    pub buffered_for: BufferedFor,
    /// The commonest kind of buffer, where there is one.
    pub kind: Option<String>,
    pub requests: usize,
    /// The requests whose own `delivery` says so.
    pub buffered: usize,
    pub smooth: usize,
    pub evidence: String,
}

impl PathVerdict {
    /// The verdict and its evidence, for a reader.
    pub fn sentences(&self) -> String {
        let kind = self.kind.as_deref().unwrap_or("of no known kind");
        let verdict = match self.buffered_for {
            BufferedFor::EveryReader => {
                format!(
                    "Buffered for every reader ({kind}), so it is in your own infrastructure, unless all these \
                     requests came from one network. The command \"streamgauge path\" finds the hop."
                )
            }
            BufferedFor::SomeReaders => format!(
                "Buffered for some readers only ({kind}): suspect their network or antivirus, or one of several servers. \
                 It could also be a buffer that only long answers fill."
            ),
            BufferedFor::Nobody if self.buffered > 0 => {
                "It flows: lost packets or a fast model explain the few.".to_owned()
            }
            BufferedFor::Nobody => "It flows.".to_owned(),
            BufferedFor::Unknown => {
                "Not judged: more requests, or timestamps from the server, would settle it.".to_owned()
            }
        };
        format!("{verdict} {}", self.evidence)
    }

    /// One for each endpoint of these groups.
    pub fn of_groups(groups: &[Group]) -> Vec<&Self> {
        let all = groups.iter().flat_map(|group| &group.paths).map(|path| (&path.endpoint, path));
        all.collect::<BTreeMap<_, _>>().into_values().collect()
    }
}

pub(super) fn by_endpoint<'a>(requests: impl Iterator<Item = &'a Request>) -> BTreeMap<&'a str, PathVerdict> {
    let mut endpoints = BTreeMap::<&str, Vec<&Request>>::new();
    let has_streamed = |request: &&Request| {
        let is_refused =
            request.traits.ending == Ending::Failed && request.number(Field::ANSWER_CHARS) == Some(0.0);
        request.traits.streamed && !request.traits.resumed && !is_refused
    };
    for request in requests.filter(has_streamed) {
        if let Some(endpoint) =
            request.traits.endpoint.as_deref().filter(|_| request.traits.delivery.is_some())
        {
            endpoints.entry(endpoint).or_default().push(request);
        }
    }
    endpoints.into_iter().map(|(endpoint, requests)| (endpoint, judge(endpoint, &requests))).collect()
}

fn judge(endpoint: &str, requests: &[&Request]) -> PathVerdict {
    let count = |word| requests.iter().filter(|it| it.traits.delivery.as_deref() == Some(word)).count();
    let (buffered, smooth) = (count("buffered"), count("smooth"));
    let by_chance = (buffered + smooth) as f64 * FALSE_ALARM_SHARE;
    let is_suspect =
        buffered >= MIN_REQUESTS && buffered as f64 > by_chance + BEYOND_CHANCE * by_chance.sqrt();
    let is_real = is_suspect
        && (buffered >= smooth || buffered >= MIN_AMONG_SMOOTH)
        && !holds_only_short_answers(requests);
    let mut kind = commonest_kind(requests).filter(|_| is_real);
    let mut evidence = format!("Of {} streamed, {buffered} buffered and {smooth} smooth.", requests.len());

    let buffered_for = if is_real && buffered >= smooth {
        BufferedFor::EveryReader
    } else if let Some(ms) = wait_per_char_ms(requests) {
        kind = Some("whole-body");
        evidence += &format!(
            " Nearly every answer came at once, and {:.0} ms later for each 100 characters in it, so it was held \
             until its end. A backend that awaits the whole reply would look the same.",
            ms * 100.0
        );
        BufferedFor::EveryReader
    } else if is_real {
        BufferedFor::SomeReaders
    } else if !is_suspect && smooth >= MIN_REQUESTS && smooth >= buffered * SMOOTH_FOR_A_STRAY {
        BufferedFor::Nobody
    } else {
        BufferedFor::Unknown
    };
    let (endpoint, kind) = (endpoint.to_owned(), kind.map(str::to_owned));
    PathVerdict { endpoint, buffered_for, kind, requests: requests.len(), buffered, smooth, evidence }
}

fn has(request: &Request, kind: &str) -> bool {
    request.traits.finding_kinds.iter().any(|found| found == kind)
}

/// A buffer would hold the longer answers too, at least in part.
fn holds_only_short_answers(requests: &[&Request]) -> bool {
    let chars = |request: &&Request| request.number(Field::ANSWER_CHARS);
    let usual = median(&sorted(requests.iter().filter_map(chars))).unwrap_or(0.0);
    let mut held = requests.iter().filter(|request| request.traits.delivery.as_deref() == Some("buffered"));
    held.all(|request| {
        has(request, "whole-body") && chars(request).is_some_and(|own| own < usual.min(ONE_PIECE_CHARS))
    })
}

fn commonest_kind(requests: &[&Request]) -> Option<&'static str> {
    let counted =
        BUFFER_KINDS.map(|kind| (requests.iter().filter(|request| has(request, kind)).count(), kind));
    counted.into_iter().filter(|(count, _)| *count > 0).max().map(|(_, kind)| kind)
}

/// A model starts no later for a longer answer, but an answer that is held until its end comes later. This is the
/// median slope of the wait on the length (Theil and Sen's), where Kendall's test shows that it is no chance.
fn wait_per_char_ms(requests: &[&Request]) -> Option<f64> {
    let answers = requests.iter().filter(|request| request.is_complete()).filter_map(|request| {
        let (first, last) = (request.number(Field::FIRST_TOKEN)?, request.number(Field::LAST_ANSWER)?);
        let is_explained = [HELD_IN_PAGE, "coarse-deltas"].iter().any(|kind| has(request, kind));
        Some(
            (last - first <= AT_ONCE_MS && !is_explained)
                .then_some((request.number(Field::ANSWER_CHARS)?, first)),
        )
    });
    let answers: Vec<_> = answers.collect();
    let at_once: Vec<_> = answers.iter().flatten().collect();
    if (at_once.len() as f64) < answers.len() as f64 * NEARLY_ALL {
        return None;
    }
    let compared: Vec<_> = at_once.iter().step_by(at_once.len().div_ceil(MOST_COMPARED).max(1)).collect();
    let pairs = compared.iter().enumerate().flat_map(|(at, a)| compared[..at].iter().map(move |b| (a, b)));
    let slopes = pairs.filter(|(a, b)| a.0 != b.0).map(|(a, b)| (a.1 - b.1) / (a.0 - b.0));
    let slopes = sorted(slopes);
    let rising: f64 = slopes.iter().map(|&slope| if slope > 0.0 { 1.0 } else { -1.0 }).sum();
    let n = compared.len() as f64;
    let deviation = (n * (n - 1.0) * (2.0 * n + 5.0) / 18.0).sqrt();
    median(&slopes).filter(|&ms| rising > BEYOND_CHANCE * deviation && ms >= MIN_WAIT_PER_CHAR_MS)
}
