//! Gathers records into groups, one at a time.

use super::error::{Error, quoted};
use super::fields::{Field, Fields};
use super::findings::{AdviceVotes, Examples};
use super::log::{Records, Timelines};
use super::overview::{Sample, SamplePlace};
use super::picker::Picker;
use super::request::{KnownTraits, Request, link_turns, sort_by_start, without_copies};
use super::targets::Targets;
use super::text::count;
use super::{Options, Price, Scope, implausible, time};
use crate::export::columns::{COLUMNS, LABELS};
use crate::record::{GaugeRecord, Labels};
use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;

/// Not a field of the record: whether other requests were open beside it.
pub(super) const LOAD: &str = "load";

/// Nor is this, unless a collector added it: the UTC day of the request's start.
pub(super) const DAY: &str = "day";

/// Each group costs tens of kilobytes, and nobody reads this many.
const MAX_GROUPS: usize = 10_000;

const DEFAULT_GROUPING: [&str; 4] = ["endpoint", "model", "streamed", LOAD];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Load {
    Alone,
    Loaded,
}

impl Load {
    fn of(fields: &Fields) -> Self {
        if fields.number(Field::CONCURRENT).is_some_and(|open| open > 1.0) {
            Self::Loaded
        } else {
            Self::Alone
        }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Alone => "alone",
            Self::Loaded => "loaded",
        }
    }
}

/// A field that the options name.
struct Selector {
    name: String,
    /// None for the load.
    field: Option<Field>,
    /// Whether this release or any record has it. If not, it was mistyped.
    exists: bool,
}

impl Selector {
    fn new(name: &str, picker: &mut Picker) -> Result<Self, Error> {
        let not_single =
            || Error::new(format!("{} has no single value: name one of its fields", quoted(name)));
        let field = (name != LOAD).then(|| picker.include(name).ok_or_else(not_single)).transpose()?;
        let exists = [LOAD, DAY].contains(&name)
            || name.starts_with(LABELS)
            || COLUMNS.iter().any(|column| column.0 == name);
        Ok(Self { name: name.to_owned(), field, exists })
    }

    fn read(&mut self, fields: &Fields, start_ms: Option<f64>) -> Option<String> {
        let value =
            self.field.map_or_else(|| Some(Load::of(fields).as_str().into()), |field| fields.spelled(field));
        self.exists |= value.is_some();
        value.or_else(|| time::format_day(time::day(start_ms.filter(|_| self.name == DAY)?)))
    }
}

struct Bucket {
    requests: Vec<Request>,
    shared_labels: Labels,
    examples: Examples,
}

/// The requests of one group, in the order they started, without copies and the warm-up.
pub(super) struct Members<'a> {
    pub key: BTreeMap<String, Option<String>>,
    pub load: Load,
    pub requests: Vec<&'a Request>,
    pub warmup: usize,
    /// Records left out because they were sent again.
    pub copies: usize,
    pub shared_labels: &'a Labels,
    pub examples: &'a Examples,
    /// What was set aside in the whole run. Only the first group has it.
    pub set_aside: Vec<String>,
}

/// Takes in records one at a time and keeps only what it summarises, for logs too large to hold.
///
/// ```no_run
/// # use streamgauge::report::{Options, Run};
/// let mut run = Run::new(&Options::default())?;
/// run.read(std::fs::File::open("log.jsonl")?)?;
/// let groups = run.summarize()?;
/// # Ok::<(), streamgauge::report::Error>(())
/// ```
pub struct Run {
    picker: Picker,
    grouping: Vec<Selector>,
    filters: Vec<(Selector, String)>,
    period: Option<std::ops::Range<f64>>,
    warmup: usize,
    pub(super) targets: Targets,
    pub(super) prices: BTreeMap<String, Price>,
    buckets: BTreeMap<(Vec<Option<String>>, Load), Bucket>,
    traits: KnownTraits,
    pub(super) advice: AdviceVotes,
    records: usize,
    /// Records that were set aside for a figure that cannot be true.
    impossible: usize,
    pools_loads: bool,
    selection: Option<String>,
    /// The period that ends where `since` begins, and its requests, which an overview compares with.
    period_before: Option<std::ops::Range<f64>>,
    before: Vec<Request>,
    keeps_before: bool,
    pub(super) sample: Option<Sample>,
}

impl Run {
    /// Fails on options that name no metric, or that no record could meet.
    pub fn new(options: &Options) -> Result<Self, Error> {
        Self::with_scope(options, &Scope::default())
    }

    /// Reads the options and the scope from one object, as JavaScript spells them.
    pub fn from_json(json: &str) -> Result<Self, Error> {
        let (scope, options) = Scope::with_options_from_json(json)?;
        Self::with_scope(&options, &scope)
    }

    pub fn with_scope(options: &Options, scope: &Scope) -> Result<Self, Error> {
        for (model, price) in &options.prices {
            if ![price.input, price.output, price.cached.unwrap_or(0.0)].iter().all(|price| *price >= 0.0) {
                return Err(Error::new(format!("the prices of {} must be 0 or more", quoted(model))));
            }
        }
        let mut picker = Picker::new();
        let grouping = options.group_by.clone().unwrap_or_else(|| DEFAULT_GROUPING.map(String::from).into());
        let mut select = |name: &String| Selector::new(name, &mut picker);
        Ok(Self {
            grouping: grouping.iter().map(&mut select).collect::<Result<_, _>>()?,
            filters: (options.filters.iter().map(|(name, value)| Ok((select(name)?, value.clone()))))
                .collect::<Result<_, Error>>()?,
            picker,
            period: scope.period()?,
            warmup: options.warmup,
            targets: Targets::new(&options.targets, scope.required_share()?)?,
            prices: options.prices.clone(),
            buckets: BTreeMap::new(),
            traits: KnownTraits::default(),
            advice: AdviceVotes::default(),
            records: 0,
            impossible: 0,
            pools_loads: false,
            selection: scope.selection(options),
            period_before: scope.period_before()?,
            before: Vec::new(),
            keeps_before: false,
            sample: None,
        })
    }

    /// From now on also keeps a few whole records, which an [`Overview`](super::Overview) draws.
    pub fn keep_sample(&mut self) {
        self.sample.get_or_insert_default();
    }

    /// From now on also keeps the period before `since`, which an [`Overview`](super::Overview) compares with.
    pub fn keep_period_before(&mut self) {
        self.keeps_before = true;
    }

    /// From now on takes requests that ran alone and under load together. In a probe only the app's own requests
    /// overlap, and every run must be judged.
    pub fn pool_loads(&mut self) {
        self.pools_loads = true;
    }

    pub(crate) fn has_targets(&self) -> bool {
        !self.targets.is_empty()
    }

    pub(super) fn of(records: &[GaugeRecord], options: &Options) -> Result<Self, Error> {
        let mut run = Self::new(options)?;
        for (index, record) in records.iter().enumerate() {
            run.add(record).map_err(|error| error.in_record(index))?;
        }
        Ok(run)
    }

    /// Takes in a log in JSONL or CSV, gzipped or not, line by line.
    pub fn read(&mut self, file: impl Read) -> Result<(), Error> {
        self.read_unfinished(file)?.map_or(Ok(()), Err)
    }

    /// As [`Run::read`], but a last record that is cut short, as in a file being written, gives a warning.
    pub fn read_unfinished(&mut self, file: impl Read) -> Result<Option<Error>, Error> {
        let timelines = if self.sample.is_some() { Timelines::OnRequest } else { Timelines::MayDrop };
        let mut log = Records::of_file(file, timelines);
        loop {
            let mut take = |json: &str| {
                let fields = self.picker.pick(json)?;
                fields.require_whole_record()?;
                self.keep(&fields, json)
            };
            let Some(sampled) = log.next(&mut take).transpose()? else { break };
            if let (Some(place), Some(json), Some(sample)) = (sampled, log.whole_record(), &mut self.sample) {
                sample.replace(place, json);
            }
        }
        Ok(log.cut)
    }

    pub fn add(&mut self, record: &GaugeRecord) -> Result<(), Error> {
        // A record in memory has this release's layout, whatever its `schema` says.
        self.add_json(&serde_json::to_string(&GaugeRecord {
            schema: crate::record::SCHEMA,
            ..record.clone()
        })?)
    }

    /// Takes in one record, which may lack any field but `outcome` and have others to group by.
    pub fn add_json(&mut self, json: &str) -> Result<(), Error> {
        let fields = self.picker.pick(json)?;
        fields.require(Field::OUTCOME)?;
        self.keep(&fields, json).map(drop)
    }

    /// In a sentence, which records the options keep. None if they keep all.
    pub fn selection(&self) -> Option<String> {
        self.selection.clone()
    }

    /// How many records it was given, those left out included.
    pub fn records(&self) -> usize {
        self.records
    }

    /// Gives the record's place in the sample, if that took it.
    fn keep(&mut self, fields: &Fields, json: &str) -> Result<Option<SamplePlace>, Error> {
        let start_ms =
            fields.text(Field::STARTED_AT).filter(|text| !text.is_empty()).map(time::parse).transpose()?;
        self.records += 1;
        let key = self.grouping.iter_mut().map(|selector| selector.read(fields, start_ms)).collect();
        let in_period =
            self.period.as_ref().is_none_or(|period| start_ms.is_some_and(|at| period.contains(&at)));
        let mut wanted = !fields.is_true(Field::BACKGROUND);
        for (selector, value) in &mut self.filters {
            wanted &= selector.read(fields, start_ms).as_ref() == Some(value);
        }
        let is_before = self.keeps_before
            && self.period_before.as_ref().zip(start_ms).is_some_and(|(period, at)| period.contains(&at));
        if !(wanted && (in_period || is_before)) {
            return Ok(None);
        }
        if implausible::has_impossible_figure(fields) {
            self.impossible += usize::from(in_period);
            return Ok(None);
        }
        let request = Request::new(fields, start_ms, &mut self.traits);
        if is_before {
            self.before.push(request);
            return Ok(None);
        }
        let load = if self.pools_loads { Load::Alone } else { Load::of(fields) };
        let bucket = self.buckets.entry((key, load)).or_insert_with(|| Bucket {
            requests: Vec::new(),
            shared_labels: fields.labels.iter().cloned().collect(),
            examples: Examples::default(),
        });
        for finding in &fields.findings {
            bucket.examples.offer(finding, self.advice.count(finding), start_ms, self.warmup);
        }
        let sampled = self.sample.as_mut().and_then(|sample| sample.offer(&request, json));
        bucket.requests.push(request);
        bucket
            .shared_labels
            .retain(|key, value| fields.labels.iter().any(|own| (&own.0, &own.1) == (key, value)));
        if self.buckets.len() > MAX_GROUPS { Err(self.too_many_groups()) } else { Ok(sampled) }
    }

    fn too_many_groups(&self) -> Error {
        let values =
            |index: usize| self.buckets.keys().map(|(key, _)| &key[index]).collect::<BTreeSet<_>>().len();
        let widest = (0..self.grouping.len()).max_by_key(|&index| values(index)).unwrap_or_default();
        Error::new(format!(
            "there are more than the limit of {} groups, because {} has {} different values so far. Group by \
             other fields, or keep fewer records",
            count(MAX_GROUPS as f64),
            quoted(&self.grouping[widest].name),
            count(values(widest) as f64)
        ))
    }

    /// The requests of the period before `since`, in the order that they started.
    pub(super) fn requests_before(&self) -> Vec<&Request> {
        let mut requests: Vec<_> = self.before.iter().collect();
        sort_by_start(&mut requests);
        let requests = without_copies(&requests);
        link_turns(requests.iter().copied());
        requests
    }

    pub(super) fn groups(&self) -> Result<Vec<Members<'_>>, Error> {
        let mut selectors = self.grouping.iter().chain(self.filters.iter().map(|(selector, _)| selector));
        if let Some(unknown) = selectors.find(|selector| !selector.exists && self.records > 0) {
            let name = quoted(&unknown.name);
            return Err(Error::new(format!("no record has the field {name}; a label is named labels.NAME")));
        }
        let all = || self.buckets.values().flat_map(|bucket| &bucket.requests);
        let stray_days = implausible::stray_days(all().filter_map(Request::day));
        let is_stray = |request: &Request| request.day().is_some_and(|day| stray_days.contains(&day));
        let members = self.buckets.iter().filter_map(|((values, load), bucket)| {
            let names = self.grouping.iter().map(|selector| selector.name.clone());
            let mut key: BTreeMap<_, _> = names.zip(values.iter().cloned()).collect();
            if [Load::Alone, Load::Loaded]
                .iter()
                .all(|load| self.buckets.contains_key(&(values.clone(), *load)))
            {
                key.insert(LOAD.to_owned(), Some(load.as_str().to_owned()));
            }
            // A log is in the order that requests ended, and files may be given in any order.
            let mut dated: Vec<_> = bucket.requests.iter().filter(|request| !is_stray(request)).collect();
            sort_by_start(&mut dated);
            let requests = without_copies(&dated);
            (!dated.is_empty()).then(|| Members {
                key,
                load: *load,
                copies: dated.len() - requests.len(),
                requests,
                warmup: 0,
                shared_labels: &bucket.shared_labels,
                examples: &bucket.examples,
                set_aside: Vec::new(),
            })
        });
        let mut groups: Vec<_> = members.collect();
        link_turns(groups.iter().flat_map(|group| group.requests.iter().copied()));
        for group in &mut groups {
            group.leave_out_warmup(self.warmup);
        }
        let set_aside =
            implausible::notes(self.impossible, all().filter(|request| is_stray(request)).count());
        match groups.first_mut() {
            Some(first) => first.set_aside = set_aside,
            None if self.impossible > 0 => {
                return Err(Error::new(format!("no record is left. {}", set_aside[0])));
            }
            None => {}
        }
        Ok(groups)
    }
}

impl Members<'_> {
    /// Leaves out whole turns.
    fn leave_out_warmup(&mut self, turns: usize) {
        let ends = self.requests.iter().enumerate().filter(|(_, request)| request.ends_turn());
        self.warmup = ends.take(turns).last().map_or(0, |(index, _)| index + 1);
        self.requests.drain(..self.warmup);
    }
}
