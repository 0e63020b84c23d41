//! JSON that keeps the order of its keys and borrows its strings.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::{Serialize, Serializer};

use crate::error::{Error, Result};

/// The most levels of objects and arrays.
const MAX_DEPTH: usize = 100;

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub(super) enum Json<'a> {
    Null,
    Bool(bool),
    Number(f64),
    String(Cow<'a, str>),
    Array(Vec<Json<'a>>),
    Object(#[serde(serialize_with = "as_map")] Vec<Entry<'a>>),
}

pub(super) type Entry<'a> = (Cow<'a, str>, Json<'a>);

fn as_map<S: Serializer>(entries: &[Entry<'_>], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(entries.iter().map(|(key, value)| (key, value)))
}

impl<'a> Json<'a> {
    /// Reads JSON, or JSON5 with its comments and trailing commas.
    pub(super) fn parse(text: &'a str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}');
        // JSON5 holds all of JSON, but its parser is several times slower.
        (serde_json::from_str(text).or_else(|_| json5::from_str(text)))
            .map_err(|cause| Error::invalid_input(format!("cannot be read as JSON: {cause}")))
    }

    /// The member of this name; `Null` if there is none.
    pub(super) fn at(&self, key: &str) -> &Self {
        self.get(key).unwrap_or(&Json::Null)
    }

    pub(super) fn get(&self, key: &str) -> Option<&Self> {
        self.entries().iter().rfind(|(name, _)| name == key).map(|(_, value)| value)
    }

    pub(super) fn entries(&self) -> &[Entry<'a>] {
        if let Self::Object(entries) = self { entries } else { &[] }
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = &str> + Clone {
        self.entries().iter().map(|(key, _)| &**key)
    }

    pub(super) fn items(&self) -> &[Self] {
        if let Self::Array(items) = self { items } else { &[] }
    }

    pub(super) fn str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    /// A number, even one in quotes.
    pub(super) fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { self.str()?.trim().parse().ok() }
    }

    /// A copy that borrows nothing.
    pub(super) fn detached(&self) -> Json<'static> {
        let own = |text: &str| Cow::Owned(text.to_owned());
        match self {
            Self::Null => Json::Null,
            Self::Bool(flag) => Json::Bool(*flag),
            Self::Number(number) => Json::Number(*number),
            Self::String(text) => Json::String(own(text)),
            Self::Array(items) => Json::Array(items.iter().map(Self::detached).collect()),
            Self::Object(entries) => {
                Json::Object(entries.iter().map(|(key, value)| (own(key), value.detached())).collect())
            }
        }
    }

    pub(super) fn is_object(&self) -> bool {
        matches!(self, Self::Object(_))
    }

    /// Whether it is `true`, or a text that gives a reason.
    pub(super) fn is_set(&self) -> bool {
        matches!(self, Self::Bool(true) | Self::String(_))
    }

    /// A small part as one of our own types.
    pub(super) fn to<T: DeserializeOwned>(&self) -> Result<T, String> {
        serde_json::to_value(self).and_then(serde_json::from_value).map_err(|cause| cause.to_string())
    }
}

impl<'de> de::Deserialize<'de> for Json<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        AtDepth(0).deserialize(deserializer)
    }
}

#[derive(Clone, Copy)]
struct AtDepth(usize);

impl AtDepth {
    fn deeper<E: de::Error>(self) -> Result<Self, E> {
        if self.0 == MAX_DEPTH {
            return Err(E::custom(format_args!("it is nested more than {MAX_DEPTH} levels deep")));
        }
        Ok(Self(self.0 + 1))
    }
}

impl<'de> DeserializeSeed<'de> for AtDepth {
    type Value = Json<'de>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Json<'de>, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for AtDepth {
    type Value = Json<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Json<'de>, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Json<'de>, E> {
        Ok(Json::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Json<'de>, E> {
        Ok(Json::Number(value as f64))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Json<'de>, E> {
        Ok(Json::Number(value as f64))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Json<'de>, E> {
        Ok(Json::Number(value))
    }

    fn visit_borrowed_str<E>(self, value: &'de str) -> Result<Json<'de>, E> {
        Ok(Json::String(value.into()))
    }

    fn visit_str<E>(self, value: &str) -> Result<Json<'de>, E> {
        Ok(Json::String(value.to_owned().into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Json<'de>, A::Error> {
        let (inner, mut items) = (self.deeper()?, Vec::new());
        while let Some(item) = access.next_element_seed(inner)? {
            items.push(item);
        }
        Ok(Json::Array(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Json<'de>, A::Error> {
        let (inner, mut entries) = (self.deeper()?, Vec::new());
        while let Some(key) = access.next_key_seed(inner)? {
            let Json::String(key) = key else { return Err(de::Error::custom("a key is not text")) };
            entries.push((key, access.next_value_seed(inner)?));
        }
        Ok(Json::Object(entries))
    }
}
