//! What a summary keeps of one record: about 300 bytes, so that a million fit in memory.

mod numbers;
mod traits;
mod turn;

pub(super) use traits::{Ending, KnownTraits, Traits};
pub(super) use turn::{link_turns, turns};

use super::fields::{Field, Fields};
use super::metric::Metric;
use super::{Distribution, percentile, time};
use crate::record::SaltSource;
use numbers::Numbers;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

/// Stands for an id or a hash where only sameness matters.
pub(super) type Fingerprint = std::num::NonZeroU64;

pub(super) struct Request {
    pub id: Option<Fingerprint>,
    pub prompt: Option<Fingerprint>,
    pub has_random_salt: bool,
    pub task: Option<Fingerprint>,
    /// NaN if the record has none. An `Option` would take eight more bytes.
    start_ms: f64,
    pub traits: Rc<Traits>,
    /// In the order of `traits.finding_kinds`.
    pub finding_costs: Box<[Option<f64>]>,
    /// None if the record has no `turn`, as in an older log. It is then a turn of one request.
    step: Option<Box<turn::Step>>,
    numbers: Numbers,
}

impl Request {
    pub fn new(fields: &Fields, start_ms: Option<f64>, known_traits: &mut KnownTraits) -> Self {
        let fingerprint = |field| {
            let mut hasher = DefaultHasher::new();
            fields.text(field).filter(|text| !text.is_empty())?.hash(&mut hasher);
            Fingerprint::new(hasher.finish() | 1)
        };
        let has_random_salt = fields.text(Field::SALT_SOURCE) == Some(SaltSource::Random.as_str());
        Self {
            id: fingerprint(Field::ID),
            // A random salt makes every page's hashes differ, so they say nothing of whether the prompts do.
            prompt: fingerprint(Field::PROMPT_HASH).filter(|_| !has_random_salt),
            has_random_salt,
            task: fingerprint(Field::TASK_ID),
            start_ms: start_ms.unwrap_or(f64::NAN),
            traits: known_traits.of(fields),
            finding_costs: fields.findings.iter().map(|finding| finding.cost_ms).collect(),
            step: fingerprint(Field::TURN_ID).map(|turn| Box::new(turn::Step::new(turn))),
            numbers: Numbers::of(fields),
        }
    }

    /// As the record has it.
    pub fn number(&self, field: Field) -> Option<f64> {
        self.numbers.get(field)
    }

    /// Since 1970.
    pub fn start_ms(&self) -> Option<f64> {
        Some(self.start_ms).filter(|ms| !ms.is_nan())
    }

    /// Its start and end, since 1970.
    pub fn span(&self) -> Option<(f64, f64)> {
        Some((self.start_ms()?, self.start_ms()? + self.number(Field::END)?))
    }

    /// The UTC day of its start.
    pub fn day(&self) -> Option<i64> {
        self.start_ms().map(time::day)
    }

    pub fn is_complete(&self) -> bool {
        self.traits.ending == Ending::Complete
    }
}

pub(super) fn sort_by_start(requests: &mut [&Request]) {
    requests.sort_by(|a, b| a.start_ms().unwrap_or(0.0).total_cmp(&b.start_ms().unwrap_or(0.0)));
}

/// A metric's values, sorted. A task gives its time once, however many attempts it took.
pub(super) fn samples(requests: &[&Request], metric: Metric) -> Vec<f64> {
    let mut tasks = HashSet::new();
    let values = values(requests, metric)
        .filter(|(request, _)| metric.0 != Field::USEFUL || tasks.insert(request.task));
    percentile::sorted(values.map(|(_, value)| value))
}

/// The distribution of each of these metrics that any request has.
///
/// Going through a million requests once for each metric mostly waits for memory. So a few metrics at a time share
/// each stretch of requests while it is in the processor's cache.
pub(super) fn distributions(requests: &[&Request], metrics: &[Metric]) -> BTreeMap<String, Distribution> {
    const METRICS_AT_ONCE: usize = 5;
    const REQUESTS_AT_ONCE: usize = 512;
    let mut distributions = BTreeMap::new();
    let mut columns = [(); METRICS_AT_ONCE].map(|()| Vec::with_capacity(requests.len()));
    for metrics in metrics.chunks(METRICS_AT_ONCE) {
        for stretch in requests.chunks(REQUESTS_AT_ONCE) {
            for (column, metric) in columns.iter_mut().zip(metrics) {
                column.extend(values(stretch, *metric).map(|(_, value)| value));
            }
        }
        for (column, metric) in columns.iter_mut().zip(metrics) {
            if metric.0 == Field::USEFUL && !column.is_empty() {
                *column = samples(requests, *metric);
            }
            column.sort_unstable_by(f64::total_cmp);
            distributions.extend(Distribution::of(column).map(|figure| (metric.name().to_owned(), figure)));
            column.clear();
        }
    }
    distributions
}

/// The requests that count towards a metric, with their values. A failed request gives none, and a stopped or
/// resumed one gives none that grows with the answer. A figure about readers comes from each turn's last request.
pub(super) fn values<'a>(
    requests: &[&'a Request],
    metric: Metric,
) -> impl Iterator<Item = (&'a Request, f64)> {
    let (needs_whole_answer, is_about_readers) = (metric.needs_whole_answer(), metric.is_about_readers());
    requests.iter().filter_map(move |&request| {
        let value = if is_about_readers { request.turn_figure(metric.0) } else { request.number(metric.0) }?;
        let counts = match request.traits.ending {
            _ if metric.0 == Field::USEFUL => true,
            _ if is_about_readers && request.fails_turn() => false,
            Ending::Complete => !(needs_whole_answer && request.traits.resumed),
            Ending::Aborted => !needs_whole_answer,
            Ending::Failed | Ending::Unknown => false,
        };
        counts.then_some((request, value))
    })
}

/// Leaves out each record that was sent again, of requests in the order that they started. A copy has the id, the
/// start and the figures of the first, so records that only share an id are all kept.
pub(super) fn without_copies<'a>(requests: &[&'a Request]) -> Vec<&'a Request> {
    let mut kept = Vec::with_capacity(requests.len());
    for together in requests.chunk_by(|a, b| a.start_ms() == b.start_ms()) {
        let mut first_with_id = HashMap::new();
        kept.extend(together.iter().copied().filter(|&request| {
            let Some(id) = request.id.filter(|_| together.len() > 1) else { return true };
            let first = *first_with_id.entry(id).or_insert(request);
            std::ptr::eq(first, request) || first.numbers != request.numbers || first.traits != request.traits
        }));
    }
    kept
}
