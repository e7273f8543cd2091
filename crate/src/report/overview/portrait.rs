//! One run at a glance: what readers met, why, and a few turns to draw.

use super::days::{self, Day, Move};
use super::sample::SampledTurn;
use super::{About, Picture, Readers};
use crate::record::{GaugeRecord, Place};
use crate::report::fields::Field;
use crate::report::percentile::{median, sorted};
use crate::report::request::{Request, sort_by_start, turns};
use crate::report::verdict::causes::Failure;
use crate::report::{Error, FindingTotal, Group, Run, costliest_findings, timeline};
use std::collections::BTreeMap;

pub struct Portrait {
    pub(in crate::report) title: String,
    pub(in crate::report) pictures: Vec<Picture>,
    pub(in crate::report) readers: Readers,
    /// Costliest first.
    pub(in crate::report) costs: Vec<FindingTotal>,
    /// Commonest first.
    pub(in crate::report) failures: Vec<FailureTotal>,
    pub(in crate::report) days: Vec<Day>,
    /// The worst day for failures and for each wait, where one stands out from the rest.
    pub(in crate::report) bad_days: Vec<Move>,
    /// In the order that they started: all the turns, or a sample of a large log.
    pub(in crate::report) sample: Vec<Vec<GaugeRecord>>,
    /// The index of the one nearest the median. It is a real turn, so its stages add up.
    typical: Option<usize>,
    /// The same among those with several requests or a preamble, by their wait for the answer proper.
    typical_with_steps: Option<usize>,
}

pub(in crate::report) struct FailureTotal {
    pub cause: Failure,
    pub turns: usize,
    /// The commonest `error` among them.
    pub error: Option<String>,
}

impl Portrait {
    /// To draw a turn, the run must [`Run::keep_sample`].
    pub fn of(run: &Run, title: &str, pictures: Vec<Picture>) -> Result<Self, Error> {
        let mut requests: Vec<_> = run.groups()?.into_iter().flat_map(|group| group.requests).collect();
        sort_by_start(&mut requests);
        Ok(Self::of_requests(run, &requests, &[], &About { pictures, ..About::titled(title) }))
    }

    pub(super) fn of_requests(run: &Run, requests: &[&Request], groups: &[Group], about: &About) -> Self {
        let turns = turns(requests);
        let readers = Readers::of(requests, &turns);
        let days = days::of(&turns, readers.wait);
        let sample = run.sample.as_ref().map(|sample| sample.among(&turns)).unwrap_or_default();
        let nearest = |median: Option<f64>, figure: &dyn Fn(&SampledTurn) -> Option<f64>| {
            let answered = sample.iter().enumerate().filter(|(_, turn)| !turn.last.fails_turn());
            let distances =
                answered.filter_map(|(index, turn)| Some((index, (figure(turn)? - median?).abs())));
            distances.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
        };
        let typical = nearest(readers.median_wait(), &|turn| turn.last.turn_figure(readers.wait.0));
        let with_steps = |turn: &SampledTurn| {
            turn.last.turn_figure(Field::TURN_ANSWER).filter(|_| !timeline::spans(&turn.records).is_empty())
        };
        let typical_with_steps = nearest(median(&sorted(sample.iter().filter_map(with_steps))), &with_steps);
        Self {
            title: about.title.clone(),
            pictures: about.pictures.clone(),
            costs: costliest_findings(groups),
            failures: failures(&turns),
            bad_days: days::worst(&days),
            sample: sample.into_iter().map(|turn| turn.records).collect(),
            typical,
            typical_with_steps,
            days,
            readers,
        }
    }

    pub(in crate::report) fn typical(&self) -> Option<&[GaugeRecord]> {
        Some(&self.sample[self.typical?])
    }

    pub(in crate::report) fn typical_with_steps(&self) -> &[GaugeRecord] {
        self.typical_with_steps.map_or(&[], |index| &self.sample[index])
    }
}

impl FindingTotal {
    /// An app's own finding may name no party.
    pub(in crate::report) fn party(&self) -> Place {
        self.place.clone().unwrap_or_else(|| "app".into())
    }
}

fn failures(turns: &[&Request]) -> Vec<FailureTotal> {
    let mut errors = BTreeMap::<Failure, BTreeMap<Option<&str>, usize>>::new();
    for turn in turns.iter().filter(|turn| turn.fails_turn()) {
        let status = turn.number(Field::STATUS).map(|status| status as u16);
        let findings = Vec::from_iter(turn.traits.finding_kinds.iter().map(String::as_str));
        let error = turn.traits.error.as_deref();
        let cause = errors.entry(Failure::of(turn.traits.conclusion, status, error, &findings)).or_default();
        *cause.entry(error).or_default() += 1;
    }
    let total = |(cause, errors): (Failure, BTreeMap<Option<&str>, usize>)| FailureTotal {
        cause,
        turns: errors.values().sum(),
        error: errors.iter().max_by_key(|(_, turns)| **turns).and_then(|(error, _)| error.map(str::to_owned)),
    };
    let mut totals: Vec<_> = errors.into_iter().map(total).collect();
    totals.sort_by_key(|total| std::cmp::Reverse(total.turns));
    totals
}
