//! What a report says of a whole log, before it is spelled as a page or for a terminal.

use super::assessment::cause;
use super::text::{count, duration, rate};
use super::trend::{self, Day};
use super::{Assessment, Sent, Tone, Wait};
use crate::record::{GaugeRecord, Place};
use crate::report::fields::Field;
use crate::report::percentile::{median, percentile, sorted};
use crate::report::request::{Request, samples};
use crate::report::{Error, FindingTotal, Group, Metric, Run, costliest_findings};

/// A fault in fewer of the answers than this is listed, but does not colour the verdict.
const COMMON_SHARE: f64 = 0.05;

/// A log in one verdict, one typical answer and the findings that cost most. All groups are taken together.
pub struct Overview {
    pub(in crate::report) groups: Vec<Group>,
    pub(in crate::report) requests: usize,
    /// `perceived_ms`, or `first_visible_ms` if most requests have no known action.
    pub(super) metric: Metric,
    /// Its values, sorted.
    waits: Vec<f64>,
    pub(in crate::report) figures: Vec<Figure>,
    pub(in crate::report) costs: Vec<FindingTotal>,
    pub(super) days: Vec<Day>,
    /// In the order they started: all the requests, or a sample of a large log.
    pub(super) sample: Vec<GaugeRecord>,
}

pub(in crate::report) struct Figure {
    pub name: &'static str,
    pub value: String,
    pub note: String,
}

impl Overview {
    /// The run must have been told to [`Run::keep_sample`] before it took in records.
    pub fn of(run: &Run) -> Result<Self, Error> {
        let kept =
            run.sample.as_ref().ok_or_else(|| Error::new("an overview needs Run::keep_sample".to_owned()))?;
        let groups = run.summarize()?;
        let mut requests: Vec<&Request> =
            run.groups()?.into_iter().flat_map(|group| group.requests).collect();
        requests.sort_by(|a, b| a.start_ms.unwrap_or(0.0).total_cmp(&b.start_ms.unwrap_or(0.0)));

        let [from_action, from_request] = [Field::PERCEIVED, Field::FIRST_VISIBLE].map(Metric);
        let (whole, partial) = (samples(&requests, from_action), samples(&requests, from_request));
        let (metric, waits) =
            if whole.len() * 2 >= partial.len() { (from_action, whole) } else { (from_request, partial) };
        Ok(Self {
            requests: requests.len(),
            figures: figures(&requests, &waits),
            days: trend::days(&requests, metric),
            costs: costliest_findings(&groups),
            sample: kept.among(&requests),
            groups,
            metric,
            waits,
        })
    }

    /// As [`Run::summarize`] gives them.
    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    /// One real answer, so that its stages add up: the one nearest the median.
    pub(in crate::report) fn typical(&self) -> Option<(&GaugeRecord, Wait)> {
        let from_action = self.metric.0 == Field::PERCEIVED;
        let finished = self.sample.iter().filter(|record| Assessment::of(record).tone != Tone::Bad);
        let wait =
            |record: &GaugeRecord| if from_action { record.perceived() } else { record.first_visible_ms };
        let middle = median(&self.waits)?;
        let distances = finished.filter_map(|record| Some(((wait(record)? - middle).abs(), record)));
        let (_, record) = distances.min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some((record, Wait::of(record, &Sent::default())))
    }

    /// The verdict on all the answers together.
    pub fn assessment(&self) -> Assessment {
        let is_common = |part: usize, whole: usize| part as f64 >= whole as f64 * COMMON_SHARE && part > 0;
        let failures: usize = self.groups.iter().map(|group| group.failures).sum();
        let mut sentence = match (median(&self.waits), self.requests) {
            (Some(ms), _) => format!("Readers wait {} for the first text", duration(ms)),
            (None, 0) => "There are no requests".to_owned(),
            (None, _) => "No whole answer was seen on screen".to_owned(),
        };
        let each: Vec<_> = self.sample.iter().map(Assessment::of).collect();
        let alike = |one: &Assessment| each.iter().filter(|other| other.word == one.word).count();
        let worst = each
            .iter()
            .filter(|one| is_common(alike(one), each.len()))
            .max_by_key(|one| (one.tone, alike(one)));
        let (mut tone, mut word) = worst.map_or((Tone::Plain, "not seen"), |one| (one.tone, one.word));

        if let Some(cost) = self.costs.iter().find(|cost| is_common(cost.requests, self.requests)) {
            let (kind, place) = (&cost.kind, &place_of(cost));
            sentence += &format!(", and in {} {}", self.share(cost.requests, "answers"), cause(kind, place));
            if tone < Tone::Bad {
                (tone, word) = (Tone::Warn, super::assessment::word_for(place));
            }
        } else if !self.waits.is_empty() {
            sentence += match word {
                "smooth" if self.costs.is_empty() && each.iter().all(|one| one.tone == Tone::Good) => {
                    ", and nothing holds the answers back"
                }
                "smooth" => ", and nearly all answers flow freely",
                "complete" => "; no fault was found, though the stream says too little to rule out buffering",
                "cut short" => ", and answers are cut short at the token limit",
                "filtered" => ", and the provider refuses or filters answers",
                "no answer" => ", and some prompts get no answer",
                "not seen" => ", though some answers were not found on screen",
                _ => "",
            };
        }
        if failures > 0 {
            sentence += &format!("; {} failed", self.share(failures, "requests"));
        }
        if is_common(failures, self.requests) {
            (tone, word) = (Tone::Bad, "failing");
        } else if self.groups.iter().flat_map(|group| &group.budgets).any(|budget| !budget.met) {
            (tone, word) = (Tone::Bad, "target missed");
        }
        Assessment { tone, word, sentence: sentence + "." }
    }

    /// Such as "5 of 5 answers, costing 600 ms on average".
    pub(in crate::report) fn extent(&self, cost: &FindingTotal) -> String {
        let answers = self.share(cost.requests, "answers");
        match cost.total_cost_ms {
            Some(ms) => format!("{answers}, costing {} on average", duration(ms / cost.requests as f64)),
            None => answers,
        }
    }

    fn share(&self, part: usize, noun: &str) -> String {
        format!("{} of {} {noun}", count(part as f64), count(self.requests as f64))
    }
}

pub(in crate::report) fn place_of(cost: &FindingTotal) -> Place {
    cost.place.clone().unwrap_or_else(|| "app".into())
}

/// Medians. What no request has is left out.
fn figures(requests: &[&Request], waits: &[f64]) -> Vec<Figure> {
    /// With fewer, p95 is little more than the slowest.
    const ENOUGH_FOR_P95: usize = 100;
    let typical = |name| median(&samples(requests, Metric::named(name)?));
    let at = |percent| percentile(waits, percent).map(duration).unwrap_or_default();
    let spread = match waits.len() {
        1 => "one answer".to_owned(),
        ..ENOUGH_FOR_P95 => format!("{} to {} in {} answers", at(0.0), at(100.0), waits.len()),
        _ => format!("p75 {}, p95 {}", at(75.0), at(95.0)),
    };
    let last_visible = Metric::named("last_visible_ms");
    let whole = requests
        .iter()
        .filter(|request| request.is_complete() && !request.traits.resumed)
        .filter_map(|request| {
            Some(request.number(last_visible?.0)? + request.number(Field::INPUT_DELAY).unwrap_or(0.0))
        });
    let per_second = |tokens| format!("{} tokens/s", rate(tokens));
    let (arriving, showing) = (typical("decode_tps"), typical("visible_tps"));
    let pace = match (showing, arriving) {
        (Some(_), Some(tokens)) => format!("on screen; {} on the network", rate(tokens)),
        (Some(_), None) => "on screen".to_owned(),
        (None, _) => "on the network".to_owned(),
    };
    [
        ("First text", median(waits).map(duration), spread),
        ("Rate", showing.or(arriving).map(per_second), pace),
        (
            "Longest pause",
            typical("render.gap_max_ms").map(duration),
            "on screen, within an answer".to_owned(),
        ),
        ("Whole answer", median(&sorted(whole)).map(duration), "until its last text is on screen".to_owned()),
    ]
    .into_iter()
    .filter_map(|(name, value, note)| Some(Figure { name, value: value?, note }))
    .collect()
}
