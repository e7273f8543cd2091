//! What a summary keeps of one record: about 300 bytes, so that a million fit in memory.

use super::fields::{Field, Fields};
use super::metric::Metric;
use super::{percentile, time};
use crate::export::columns::COLUMNS;
use crate::record::{Outcome, SaltSource};
use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

/// Stands for an id or a hash where only sameness matters.
pub(super) type Fingerprint = std::num::NonZeroU64;

pub(super) struct Request {
    pub id: Option<Fingerprint>,
    pub prompt: Option<Fingerprint>,
    pub has_random_salt: bool,
    pub task: Option<Fingerprint>,
    /// Since 1970.
    pub start_ms: Option<f64>,
    pub traits: Rc<Traits>,
    /// In the order of `traits.finding_kinds`.
    pub finding_costs: Box<[Option<f64>]>,
    numbers: Numbers,
}

/// A record's words. Most records have the same ones, and share them.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Traits {
    pub ending: Ending,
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
    pub finding_kinds: Vec<String>,
    /// Labels that tell of the cache's state or name the workload.
    pub setup_labels: Vec<(String, String)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Ending {
    Complete,
    Failed,
    Aborted,
    /// An outcome of a later release.
    Unknown,
}

impl Request {
    pub fn new(fields: &Fields, start_ms: Option<f64>, known_traits: &mut HashSet<Rc<Traits>>) -> Self {
        let traits = Traits::of(fields);
        let traits = known_traits.get(&traits).cloned().unwrap_or_else(|| {
            let traits = Rc::new(traits);
            known_traits.insert(traits.clone());
            traits
        });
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
            start_ms,
            traits,
            finding_costs: fields.findings.iter().map(|finding| finding.cost_ms).collect(),
            numbers: Numbers::of(fields),
        }
    }

    pub fn number(&self, field: Field) -> Option<f64> {
        self.numbers.get(field)
    }

    /// Its start and end, since 1970.
    pub fn span(&self) -> Option<(f64, f64)> {
        Some((self.start_ms?, self.start_ms? + self.number(Field::END)?))
    }

    /// The UTC day of its start.
    pub fn day(&self) -> Option<i64> {
        self.start_ms.map(time::day)
    }

    pub fn is_complete(&self) -> bool {
        self.traits.ending == Ending::Complete
    }
}

impl Traits {
    fn of(fields: &Fields) -> Self {
        let word = |field| fields.text(field).map(str::to_owned);
        let tells_setup = |key: &str| key == "workload" || key.contains("cache");
        Self {
            ending: match fields.text(Field::OUTCOME).map(Outcome::from) {
                Some(Outcome::Complete | Outcome::Settled) => Ending::Complete,
                Some(Outcome::Error | Outcome::Truncated) => Ending::Failed,
                Some(Outcome::Aborted) => Ending::Aborted,
                _ => Ending::Unknown,
            },
            streamed: fields.is_true(Field::STREAMED),
            resumed: fields.is_true(Field::RESUMED),
            sampled: fields.number(Field::SAMPLE_RATE).is_some_and(|rate| rate < 1.0),
            accepted: fields.is_true(Field::ACCEPTED),
            endpoint: word(Field::ENDPOINT),
            model: word(Field::MODEL),
            token_source: word(Field::TOKEN_SOURCE),
            answer_token_source: word(Field::ANSWER_TOKEN_SOURCE),
            visibility: word(Field::VISIBILITY),
            delivery: word(Field::DELIVERY),
            finding_kinds: fields.findings.iter().map(|finding| finding.kind.to_string()).collect(),
            setup_labels: fields.labels.iter().filter(|(key, _)| tells_setup(key)).cloned().collect(),
        }
    }
}

/// A metric's values, sorted. A task gives its time once, however many attempts it took.
pub(super) fn samples(requests: &[&Request], metric: Metric) -> Vec<f64> {
    let mut tasks = HashSet::new();
    let values = values(requests, metric)
        .filter(|(request, _)| metric.0 != Field::USEFUL || tasks.insert(request.task));
    percentile::sorted(values.map(|(_, value)| value))
}

/// The requests that count towards a metric, with their values. A failed request gives none, and a stopped or
/// resumed one gives none that grows with the answer.
pub(super) fn values<'a>(
    requests: &[&'a Request],
    metric: Metric,
) -> impl Iterator<Item = (&'a Request, f64)> {
    let needs_whole_answer = metric.needs_whole_answer();
    requests.iter().filter_map(move |&request| {
        let value = request.number(metric.0)?;
        let counts = match request.traits.ending {
            _ if metric.0 == Field::USEFUL => true,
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
    for together in requests.chunk_by(|a, b| a.start_ms == b.start_ms) {
        let mut first_with_id = HashMap::new();
        kept.extend(together.iter().copied().filter(|&request| {
            let Some(id) = request.id.filter(|_| together.len() > 1) else { return true };
            let first = *first_with_id.entry(id).or_insert(request);
            std::ptr::eq(first, request) || first.numbers != request.numbers || first.traits != request.traits
        }));
    }
    kept
}

/// The numbers that are not null, in the order of their fields.
#[derive(PartialEq)]
struct Numbers {
    /// A bit for each field.
    present: u128,
    values: Values,
}

const _: () = assert!(COLUMNS.len() <= u128::BITS as usize);

#[derive(PartialEq)]
enum Values {
    /// Half the size, and exact for figures as streamgauge rounds them.
    Thousandths(Box<[u32]>),
    Any(Box<[f64]>),
}

impl Numbers {
    fn of(fields: &Fields) -> Self {
        let mut present = 0;
        let mut values = Vec::with_capacity(COLUMNS.len());
        for index in 0..COLUMNS.len() {
            if let Some(value) = fields.number(Field(index)) {
                present |= 1 << index;
                values.push(value);
            }
        }
        let thousandths = |value: &f64| (value * 1000.0 + 0.5) as u32;
        let values = if values.iter().all(|value| f64::from(thousandths(value)) / 1000.0 == *value) {
            Values::Thousandths(values.iter().map(thousandths).collect())
        } else {
            Values::Any(values.as_slice().into())
        };
        Self { present, values }
    }

    fn get(&self, field: Field) -> Option<f64> {
        let bit = 1 << field.0;
        let index = (self.present & (bit - 1)).count_ones() as usize;
        (self.present & bit != 0).then(|| match &self.values {
            Values::Thousandths(values) => f64::from(values[index]) / 1000.0,
            Values::Any(values) => values[index],
        })
    }
}
