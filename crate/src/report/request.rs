//! What a summary keeps of one record: about 300 bytes, so that a million fit in memory.

use super::fields::{Field, Fields};
use super::metric::Metric;
use super::{Error, percentile, time};
use crate::export::columns::COLUMNS;
use crate::record::Outcome;
use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

/// Stands for an id or a hash where only sameness matters.
pub(super) type Fingerprint = u64;

pub(super) struct Request {
    pub id: Option<Fingerprint>,
    pub prompt: Option<Fingerprint>,
    pub task: Option<Fingerprint>,
    /// Since 1970.
    pub start_ms: Option<f64>,
    pub traits: Rc<Traits>,
    numbers: Numbers,
}

/// A record's words. Most records have the same ones, and share them.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Traits {
    pub ending: Ending,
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
    pub fn new(fields: &Fields, known_traits: &mut HashSet<Rc<Traits>>) -> Result<Self, Error> {
        let traits = Traits::of(fields);
        let traits = known_traits.get(&traits).cloned().unwrap_or_else(|| {
            let traits = Rc::new(traits);
            known_traits.insert(traits.clone());
            traits
        });
        let fingerprint = |field| {
            let mut hasher = DefaultHasher::new();
            fields.text(field)?.hash(&mut hasher);
            Some(hasher.finish())
        };
        Ok(Self {
            id: fingerprint(Field::ID),
            prompt: fingerprint(Field::PROMPT_HASH),
            task: fingerprint(Field::TASK_ID),
            start_ms: fields
                .text(Field::STARTED_AT)
                .filter(|text| !text.is_empty())
                .map(time::parse)
                .transpose()?,
            traits,
            numbers: Numbers::of(fields),
        })
    }

    pub fn number(&self, field: Field) -> Option<f64> {
        self.numbers.get(field)
    }

    /// Its start and end, since 1970.
    pub fn span(&self) -> Option<(f64, f64)> {
        Some((self.start_ms?, self.start_ms? + self.number(Field::END)?))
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
            resumed: fields.is_true(Field::RESUMED),
            sampled: fields.number(Field::SAMPLE_RATE).is_some_and(|rate| rate < 1.0),
            accepted: fields.is_true(Field::ACCEPTED),
            endpoint: word(Field::ENDPOINT),
            model: word(Field::MODEL),
            token_source: word(Field::TOKEN_SOURCE),
            answer_token_source: word(Field::ANSWER_TOKEN_SOURCE),
            visibility: word(Field::VISIBILITY),
            delivery: word(Field::DELIVERY),
            finding_kinds: fields.finding_kinds.clone(),
            setup_labels: fields.labels.iter().filter(|(key, _)| tells_setup(key)).cloned().collect(),
        }
    }
}

/// A metric's values, sorted. A failed request gives none, a stopped or resumed one gives none that grows
/// with the answer, and a task gives its time once, however many attempts it took.
pub(super) fn samples(requests: &[&Request], metric: Metric) -> Vec<f64> {
    let needs_whole_answer = metric.needs_whole_answer();
    let mut tasks = HashSet::new();
    percentile::sorted(requests.iter().filter_map(|request| {
        let value = request.number(metric.0)?;
        let counts = match request.traits.ending {
            _ if metric.0 == Field::USEFUL => tasks.insert(request.task),
            Ending::Complete => !(needs_whole_answer && request.traits.resumed),
            Ending::Aborted => !needs_whole_answer,
            Ending::Failed | Ending::Unknown => false,
        };
        counts.then_some(value)
    }))
}

/// The numbers that are not null, in the order of their fields.
struct Numbers {
    /// A bit for each field.
    present: u128,
    values: Values,
}

const _: () = assert!(COLUMNS.len() <= u128::BITS as usize);

enum Values {
    /// Half the size, and exact for figures as the kit rounds them.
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
