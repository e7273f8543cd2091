//! Picks the fields that a summary needs out of a record's JSON, checks their types, and skips the rest.

use super::error::{Error, quoted};
use crate::export::columns::{COLUMNS, Kind, LABELS, TEXTS};
use crate::record::{SCHEMA, perceived};
use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;

/// An index into `COLUMNS`, or past them for a field that a `Picker` was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Field(pub usize);

/// A known field. In a constant, a wrong name fails the build.
const fn known(name: &str) -> Field {
    let mut index = 0;
    while !COLUMNS[index].0.as_bytes().eq_ignore_ascii_case(name.as_bytes()) {
        index += 1;
    }
    Field(index)
}

impl Field {
    pub const SCHEMA: Self = known("schema");
    pub const ID: Self = known("id");
    pub const STARTED_AT: Self = known("started_at");
    pub const ENDPOINT: Self = known("endpoint");
    pub const MODEL: Self = known("model");
    pub const PROMPT_HASH: Self = known("prompt_hash");
    pub const BACKGROUND: Self = known("background");
    pub const RESUMED: Self = known("resumed");
    pub const SAMPLE_RATE: Self = known("sample_rate");
    pub const OUTCOME: Self = known("outcome");
    pub const CONCURRENT: Self = known("concurrent");
    pub const TASK_ID: Self = known("task.id");
    pub const ATTEMPT: Self = known("task.attempt");
    pub const USEFUL: Self = known("task.useful_ms");
    pub const ACCEPTED: Self = known("task.accepted");
    pub const PERCEIVED: Self = known("perceived_ms");
    pub const INPUT_DELAY: Self = known("input_delay_ms");
    pub const FIRST_VISIBLE: Self = known("first_visible_ms");
    pub const FIRST_TOKEN: Self = known("first_token_ms");
    pub const FIRST_REASONING: Self = known("first_reasoning_ms");
    pub const END: Self = known("end_ms");
    pub const VISIBILITY: Self = known("visibility");
    pub const INPUT_TOKENS: Self = known("input_tokens");
    pub const CACHED_TOKENS: Self = known("cached_tokens");
    pub const OUTPUT_TOKENS: Self = known("output_tokens");
    pub const REASONING_TOKENS: Self = known("reasoning_tokens");
    pub const TOKEN_SOURCE: Self = known("token_source");
    pub const ANSWER_TOKEN_SOURCE: Self = known("answer_token_source");
    pub const ANSWER_CHARS: Self = known("answer_chars");
    pub const DELIVERY: Self = known("delivery");
}

/// Without these a line is no record. Any other field may be absent, as in a log of an earlier release.
const REQUIRED: [Field; 5] = [Field::SCHEMA, Field::ID, Field::STARTED_AT, Field::OUTCOME, Field::END];

#[derive(Clone, Debug, Default)]
enum Scalar<'a> {
    #[default]
    Null,
    Flag(bool),
    Number(f64),
    Text(Cow<'a, str>),
}

impl Scalar<'_> {
    fn spelled(&self) -> Option<String> {
        match self {
            Self::Null => None,
            Self::Flag(flag) => Some(flag.to_string()),
            Self::Number(number) => Some(number.to_string()),
            Self::Text(text) => Some(text.to_string()),
        }
    }
}

/// What was picked out of one record.
pub(super) struct Fields<'a> {
    values: Vec<Scalar<'a>>,
    pub labels: Vec<(String, String)>,
    pub finding_kinds: Vec<String>,
}

impl Fields<'_> {
    pub fn number(&self, field: Field) -> Option<f64> {
        if let Scalar::Number(number) = self.values[field.0] { Some(number) } else { None }
    }

    pub fn text(&self, field: Field) -> Option<&str> {
        if let Scalar::Text(text) = &self.values[field.0] { Some(text) } else { None }
    }

    pub fn is_true(&self, field: Field) -> bool {
        matches!(self.values[field.0], Scalar::Flag(true))
    }

    /// Any value as text, as a group's key has it.
    pub fn spelled(&self, field: Field) -> Option<String> {
        self.values[field.0].spelled()
    }

    /// An older log has only its parts.
    fn work_out_perceived(&mut self) {
        let sum = perceived(self.number(Field::INPUT_DELAY), self.number(Field::FIRST_VISIBLE));
        if let Some(ms) = self.number(Field::PERCEIVED).or(sum) {
            self.values[Field::PERCEIVED.0] = Scalar::Number(ms);
        }
    }

    pub fn require(&self, field: Field) -> Result<(), Error> {
        match self.values[field.0] {
            Scalar::Null => {
                Err(Error::new(format!("not a streamgauge record: it has no {}", COLUMNS[field.0].0)))
            }
            _ => Ok(()),
        }
    }

    pub fn require_whole_record(&self) -> Result<(), Error> {
        REQUIRED.into_iter().try_for_each(|field| self.require(field))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Value(Field),
    Object,
    Labels,
    Label(Option<Field>),
    Findings,
}

pub(super) struct Picker {
    roles: HashMap<String, Role>,
    field_count: usize,
}

impl Picker {
    pub fn new() -> Self {
        let mut picker = Self { roles: HashMap::new(), field_count: COLUMNS.len() };
        for (index, &(name, kind)) in COLUMNS.iter().enumerate() {
            if !matches!(kind, Kind::List | Kind::Object)
                && ![LABELS, TEXTS, "unavailable."].iter().any(|p| name.starts_with(p))
            {
                picker.add(name, Role::Value(Field(index)));
            }
        }
        picker.roles.extend([("labels".into(), Role::Labels), ("findings".into(), Role::Findings)]);
        picker
    }

    /// Picks one more field, which may be a label or unknown to this release. None if it has no single value.
    pub fn include(&mut self, name: &str) -> Option<Field> {
        match self.roles.get(name) {
            Some(Role::Value(field) | Role::Label(Some(field))) => Some(*field),
            Some(_) => None,
            None => {
                let field = Field(self.field_count);
                self.field_count += 1;
                let role =
                    if name.starts_with(LABELS) { Role::Label(Some(field)) } else { Role::Value(field) };
                self.add(name, role);
                Some(field)
            }
        }
    }

    fn add(&mut self, name: &str, role: Role) {
        for (dot, _) in name.match_indices('.').filter(|_| !name.starts_with(LABELS)) {
            self.roles.entry(name[..dot].to_owned()).or_insert(Role::Object);
        }
        self.roles.insert(name.to_owned(), role);
    }

    pub fn pick<'a>(&self, json: &'a str) -> Result<Fields<'a>, Error> {
        let values = vec![Scalar::Null; self.field_count];
        let mut fields = Fields { values, labels: Vec::new(), finding_kinds: Vec::new() };
        let mut reader = serde_json::Deserializer::from_str(json);
        Walk { picker: self, role: Role::Object, path: &mut String::new(), fields: &mut fields }
            .deserialize(&mut reader)?;
        reader.end()?;
        fields.work_out_perceived();
        match fields.number(Field::SCHEMA) {
            Some(schema) if schema != f64::from(SCHEMA) => Err(Error::new(format!(
                "the record has schema {schema}, and this release of streamgauge reads schema {SCHEMA}"
            ))),
            _ => Ok(fields),
        }
    }
}

/// Visits the value at `path`, which is empty for the record itself.
struct Walk<'w, 'a> {
    picker: &'w Picker,
    role: Role,
    path: &'w mut String,
    fields: &'w mut Fields<'a>,
}

impl<'a> Walk<'_, 'a> {
    fn keep<E: de::Error>(self, kind: Kind, value: Scalar<'a>) -> Result<(), E> {
        match self.role {
            Role::Value(field) if COLUMNS.get(field.0).is_none_or(|column| column.1 == kind) => {
                self.fields.values[field.0] = value;
            }
            Role::Label(field) => {
                let key = self.path[LABELS.len()..].to_owned();
                self.fields.labels.push((key, value.spelled().unwrap_or_default()));
                if let Some(field) = field {
                    self.fields.values[field.0] = value;
                }
            }
            _ => {
                let spelled = value.spelled().unwrap_or_default();
                let found =
                    if kind == Kind::Text { format!("the text {}", quoted(&spelled)) } else { spelled };
                return Err(self.mismatch(&found));
            }
        }
        Ok(())
    }

    fn mismatch<E: de::Error>(&self, found: &str) -> E {
        let wanted = match self.role {
            Role::Object | Role::Labels => "an object",
            Role::Findings => "an array",
            Role::Label(_) => "text",
            Role::Value(field) => match COLUMNS.get(field.0) {
                Some((_, Kind::Number)) => "a number",
                Some((_, Kind::Flag)) => "true or false",
                Some(_) => "text",
                None => "a single value",
            },
        };
        let name = if self.path.is_empty() { "the record".into() } else { super::printable(self.path) };
        E::custom(format!("{name} is {found}, not {wanted}"))
    }
}

impl<'a> DeserializeSeed<'a> for Walk<'_, 'a> {
    type Value = ();

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

#[derive(Deserialize)]
#[serde(expecting = "a finding")]
struct FindingKind {
    kind: String,
}

impl<'a> Visitor<'a> for Walk<'_, 'a> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a record")
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        if self.path.is_empty() { Err(self.mismatch("null")) } else { Ok(()) }
    }

    fn visit_bool<E: de::Error>(self, flag: bool) -> Result<(), E> {
        self.keep(Kind::Flag, Scalar::Flag(flag))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<(), E> {
        self.visit_f64(number as f64)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<(), E> {
        self.visit_f64(number as f64)
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<(), E> {
        self.keep(Kind::Number, Scalar::Number(number))
    }

    fn visit_borrowed_str<E: de::Error>(self, text: &'a str) -> Result<(), E> {
        self.keep(Kind::Text, Scalar::Text(text.into()))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        self.keep(Kind::Text, Scalar::Text(text.to_owned().into()))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut items: A) -> Result<(), A::Error> {
        if self.role != Role::Findings {
            return Err(self.mismatch("an array"));
        }
        while let Some(FindingKind { kind }) = items.next_element()? {
            self.fields.finding_kinds.push(kind);
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'a>>(self, mut entries: A) -> Result<(), A::Error> {
        if !matches!(self.role, Role::Object | Role::Labels) {
            return Err(self.mismatch("an object"));
        }
        let Self { picker, role, path, fields } = self;
        if !path.is_empty() {
            path.push('.');
        }
        let prefix = path.len();
        while let Some(Key(key)) = entries.next_key()? {
            path.truncate(prefix);
            path.push_str(&key);
            match picker
                .roles
                .get(path.as_str())
                .copied()
                .or((role == Role::Labels).then_some(Role::Label(None)))
            {
                Some(role) => entries.next_value_seed(Walk { picker, role, path, fields })?,
                None => drop(entries.next_value::<IgnoredAny>()?),
            }
        }
        Ok(())
    }
}
