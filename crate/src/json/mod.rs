//! A JSON tree for reading events of unknown shape. Unlike `serde_json::Value` it borrows its strings, builds
//! no maps and has a size limit. Whatever is absent or of another type reads as empty.

mod surrogates;

pub use surrogates::Surrogates;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde::{Serialize, Serializer};
use std::borrow::Cow;
use std::cell::Cell;
use std::ops::Index;

/// Bounds the tree, which can be many times larger than its text. The largest real event, the last line of
/// Ollama's `generate`, has a value for each token of context.
const MAX_VALUES: u32 = 1 << 20;

/// For the crate's own types, which cannot fail to serialize.
pub fn to_string(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

#[derive(Debug, PartialEq)]
pub enum Json<'a> {
    Null,
    Bool(bool),
    Number(f64),
    String(Cow<'a, str>),
    Array(Vec<Json<'a>>),
    Object(Vec<(Cow<'a, str>, Json<'a>)>),
}

impl<'a> Json<'a> {
    /// `None` if the text is malformed, too large, or nested past serde_json's limit of 128.
    pub fn parse(text: &'a str) -> Option<Self> {
        let mut parser = serde_json::Deserializer::from_str(text);
        let json = Builder { room: &Cell::new(MAX_VALUES) }.deserialize(&mut parser).ok()?;
        parser.end().ok().map(|()| json)
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn text(&self) -> &str {
        self.as_str().unwrap_or("")
    }

    /// The string, unless it is empty.
    pub fn word(&self) -> Option<&str> {
        self.as_str().filter(|text| !text.is_empty())
    }

    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }

    pub fn items(&self) -> &[Self] {
        match self {
            Self::Array(items) => items,
            _ => &[],
        }
    }

    pub fn fields(&self) -> &[(Cow<'a, str>, Self)] {
        match self {
            Self::Object(fields) => fields,
            _ => &[],
        }
    }

    pub fn exists(&self) -> bool {
        !matches!(self, Self::Null)
    }

    pub fn is_true(&self) -> bool {
        matches!(self, Self::Bool(true))
    }

    pub fn is_array(&self) -> bool {
        matches!(self, Self::Array(_))
    }

    pub fn is_object(&self) -> bool {
        matches!(self, Self::Object(_))
    }

    /// The value of the first of these keys that has one.
    pub fn any(&self, keys: &[&str]) -> &Self {
        keys.iter().map(|&key| &self[key]).find(|value| value.exists()).unwrap_or(&Json::Null)
    }

    /// A string as it is and anything else as JSON: tool arguments come both ways.
    pub fn spelled(&self) -> Cow<'_, str> {
        match self {
            Self::Null | Self::String(_) => self.text().into(),
            _ => to_string(self).into(),
        }
    }
}

impl Index<&str> for Json<'_> {
    type Output = Self;

    fn index(&self, key: &str) -> &Self {
        self.fields().iter().find(|(name, _)| name == key).map_or(&Json::Null, |(_, value)| value)
    }
}

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Bool(value) => serializer.serialize_bool(*value),
            Self::Number(whole) if f64::from(*whole as u32) == *whole => {
                serializer.serialize_u32(*whole as u32)
            }
            Self::Number(number) => serializer.serialize_f64(*number),
            Self::String(text) => serializer.serialize_str(text),
            Self::Array(items) => serializer.collect_seq(items),
            Self::Object(fields) => serializer.collect_map(fields.iter().map(|(key, value)| (key, value))),
        }
    }
}

#[derive(Clone, Copy)]
struct Builder<'room> {
    room: &'room Cell<u32>,
}

impl<'a> DeserializeSeed<'a> for Builder<'_> {
    type Value = Json<'a>;

    fn deserialize<D: Deserializer<'a>>(self, parser: D) -> Result<Json<'a>, D::Error> {
        self.room.set(self.room.get().checked_sub(1).ok_or_else(|| D::Error::custom("too many values"))?);
        parser.deserialize_any(self)
    }
}

impl<'a> Visitor<'a> for Builder<'_> {
    type Value = Json<'a>;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Json<'a>, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Json<'a>, E> {
        Ok(Json::Bool(value))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Json<'a>, E> {
        Ok(Json::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Json<'a>, E> {
        Ok(Json::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Json<'a>, E> {
        Ok(Json::Number(number))
    }

    fn visit_borrowed_str<E>(self, text: &'a str) -> Result<Json<'a>, E> {
        Ok(Json::String(text.into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Json<'a>, E> {
        Ok(Json::String(text.to_owned().into()))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut array: A) -> Result<Json<'a>, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = array.next_element_seed(self)? {
            items.push(item);
        }
        Ok(Json::Array(items))
    }

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<Json<'a>, A::Error> {
        let mut fields = Vec::new();
        while let Some(Json::String(key)) = object.next_key_seed(self)? {
            fields.push((key, object.next_value_seed(self)?));
        }
        Ok(Json::Object(fields))
    }
}
