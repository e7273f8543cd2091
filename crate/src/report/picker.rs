//! Picks the fields that a summary needs out of a record's JSON, checks their types, and skips the rest.

use super::error::{Error, quoted};
use super::fields::{Field, Fields, Scalar};
use crate::export::columns::{COLUMNS, Kind, LABELS, TEXTS};
use crate::record::SCHEMA;
use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use std::borrow::Cow;
use std::fmt;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Value(Field),
    Object,
    Labels,
    Label(Option<Field>),
    Findings,
}

/// A field that is picked, or an object that holds some.
struct Node {
    key: String,
    /// With the keys above it. Empty for the record itself.
    path: String,
    role: Role,
    children: Vec<Node>,
}

impl Node {
    /// A name's dots join keys, but for those within a label's.
    fn split<'n>(&self, name: &'n str) -> (&'n str, Option<&'n str>) {
        match name.split_once('.') {
            Some((key, rest)) if self.role != Role::Labels => (key, Some(rest)),
            _ => (name, None),
        }
    }

    fn find(&self, name: &str) -> Option<&Self> {
        let (key, rest) = self.split(name);
        let child = self.children.iter().find(|child| child.key == key)?;
        rest.map_or(Some(child), |rest| child.find(rest))
    }

    fn insert(&mut self, name: &str, role: Role) {
        let (key, rest) = self.split(name);
        let index = self.children.iter().position(|child| child.key == key).unwrap_or_else(|| {
            let child = self.child(key, Role::Object);
            self.children.push(child);
            self.children.len() - 1
        });
        match rest {
            Some(rest) => self.children[index].insert(rest, role),
            None => self.children[index].role = role,
        }
    }

    fn child(&self, key: &str, role: Role) -> Self {
        let path = if self.path.is_empty() { key.to_owned() } else { [&self.path, ".", key].concat() };
        Self { key: key.to_owned(), path, role, children: Vec::new() }
    }
}

pub(super) struct Picker {
    record: Node,
    field_count: usize,
}

impl Picker {
    pub fn new() -> Self {
        let mut record =
            Node { key: String::new(), path: String::new(), role: Role::Object, children: Vec::new() };
        for (index, &(name, kind)) in COLUMNS.iter().enumerate() {
            match (name, kind) {
                (LABELS, _) => record.insert("labels", Role::Labels),
                ("findings", _) => record.insert(name, Role::Findings),
                (_, Kind::List | Kind::Object) => {}
                _ if name.starts_with(TEXTS) || name.starts_with("unavailable.") => {}
                _ => record.insert(name, Role::Value(Field(index))),
            }
        }
        Self { record, field_count: COLUMNS.len() }
    }

    /// Picks one more field, which may be a label or unknown to this release. None if it has no single value.
    pub fn include(&mut self, name: &str) -> Option<Field> {
        match self.record.find(name).map(|node| node.role) {
            Some(Role::Value(field) | Role::Label(Some(field))) => Some(field),
            Some(_) => None,
            None => {
                let field = Field(self.field_count);
                self.field_count += 1;
                let role =
                    if name.starts_with(LABELS) { Role::Label(Some(field)) } else { Role::Value(field) };
                self.record.insert(name, role);
                Some(field)
            }
        }
    }

    pub fn pick<'a>(&self, json: &'a str) -> Result<Fields<'a>, Error> {
        let values = std::iter::repeat_with(Scalar::default).take(self.field_count).collect();
        let mut fields = Fields { values, labels: Vec::new(), findings: Vec::new() };
        let mut reader = serde_json::Deserializer::from_str(json);
        Walk { node: &self.record, fields: &mut fields }.deserialize(&mut reader)?;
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

/// As `==`, which in Wasm calls a function that compares one byte at a time.
fn is_same(a: &str, b: &str) -> bool {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let ((words_a, rest_a), (words_b, rest_b)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
    a.len() == b.len()
        && words_a.iter().zip(words_b).all(|(a, b)| u32::from_ne_bytes(*a) == u32::from_ne_bytes(*b))
        && rest_a.iter().zip(rest_b).all(|(a, b)| a == b)
}

/// Visits the value that `node` stands for.
struct Walk<'w, 'a> {
    node: &'w Node,
    fields: &'w mut Fields<'a>,
}

impl<'a> Walk<'_, 'a> {
    fn keep<E: de::Error>(self, kind: Kind, value: Scalar<'a>) -> Result<(), E> {
        match self.node.role {
            Role::Value(field) if COLUMNS.get(field.0).is_none_or(|column| column.1 == kind) => {
                self.fields.values[field.0] = value;
            }
            Role::Label(field) => {
                let key = self.node.key.clone();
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
        let wanted = match self.node.role {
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
        let name =
            if self.node.path.is_empty() { "the record".into() } else { super::printable(&self.node.path) };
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

impl<'a> Visitor<'a> for Walk<'_, 'a> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a record")
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        if self.node.path.is_empty() { Err(self.mismatch("null")) } else { Ok(()) }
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
        if self.node.role != Role::Findings {
            return Err(self.mismatch("an array"));
        }
        while let Some(finding) = items.next_element()? {
            self.fields.findings.push(finding);
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'a>>(self, mut entries: A) -> Result<(), A::Error> {
        if !matches!(self.node.role, Role::Object | Role::Labels) {
            return Err(self.mismatch("an object"));
        }
        let Self { node, fields } = self;
        // Keys mostly come in the record's own order, which spares a search for each.
        let mut expected = 0;
        while let Some(Key(key)) = entries.next_key()? {
            let position = match node.children.get(expected) {
                Some(child) if is_same(&child.key, &key) => Some(expected),
                _ => node.children.iter().position(|child| is_same(&child.key, &key)),
            };
            expected = position.map_or(expected, |position| position + 1);
            // A table that was flattened has "render.fluidity" for a key.
            let flattened = || key.contains('.').then(|| node.find(&key)).flatten();
            match position.map(|position| &node.children[position]).or_else(flattened) {
                Some(node) => entries.next_value_seed(Walk { node, fields })?,
                None if node.role == Role::Labels => {
                    entries.next_value_seed(Walk { node: &node.child(&key, Role::Label(None)), fields })?;
                }
                None => drop(entries.next_value::<IgnoredAny>()?),
            }
        }
        Ok(())
    }
}
