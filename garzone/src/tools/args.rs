//! A call's arguments, read with errors that tell a model how to mend them.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, DeserializeOwned, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::call_error::{CallError, CallResult, malformed};
use super::read::quote::quoted;
use crate::tree::vocabulary::{PropKind, prop_kind};
use crate::tree::{Scalar, Text, host_id};

/// The largest arguments of one call, in bytes.
const MAX_BYTES: usize = 16 << 20;

/// A JSON object's entries, in the order that they were written.
#[derive(Debug)]
pub(super) struct Entries<V>(pub Vec<(Text, V)>);

impl<V> Default for Entries<V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, V: Deserialize<'de>> Deserialize<'de> for Entries<V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct EntriesVisitor<V>(PhantomData<V>);
        impl<'de, V: Deserialize<'de>> Visitor<'de> for EntriesVisitor<V> {
            type Value = Entries<V>;
            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an object")
            }
            fn visit_unit<E: de::Error>(self) -> Result<Self::Value, E> {
                Ok(Entries::default())
            }
            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Entries)
            }
        }
        deserializer.deserialize_any(EntriesVisitor(PhantomData))
    }
}

/// Props as a model wrote them: unchecked, and null to unset.
#[derive(Debug, Default)]
pub(super) struct RawProps(pub Vec<(Text, Option<Scalar>)>);

impl<'de> Deserialize<'de> for RawProps {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Entries::<&RawValue>(entries) = Entries::deserialize(deserializer)?;
        let read = |(key, json): (Text, &RawValue)| {
            let value = match digits(json.get()).filter(|_| prop_kind(&key) == Some(PropKind::Content)) {
                Some(digits) => Some(digits.into()),
                None => Deserialize::deserialize(json).map_err(|error| {
                    de::Error::custom(format_args!("{}: {}", quoted(&key), without_place(&error)))
                })?,
            };
            Ok((key, value))
        };
        entries.into_iter().map(read).collect::<Result<_, _>>().map(Self)
    }
}

/// A JSON number as it was written. As a float, the price `19.90` or a 64-bit id would become another.
fn digits(json: &str) -> Option<Text> {
    json.starts_with(|c: char| c.is_ascii_digit() || c == '-').then(|| json.into())
}

/// One id or a list of them. Hosts with integer ids get them back as numbers from some models.
struct Ids(Vec<Text>);

impl<'de> Deserialize<'de> for Ids {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct IdsVisitor;
        impl<'de> Visitor<'de> for IdsVisitor {
            type Value = Ids;
            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a list of ids")
            }
            fn visit_str<E: de::Error>(self, id: &str) -> Result<Ids, E> {
                Ok(Ids(vec![id.into()]))
            }
            fn visit_u64<E: de::Error>(self, id: u64) -> Result<Ids, E> {
                self.visit_str(&id.to_string())
            }
            fn visit_seq<A: SeqAccess<'de>>(self, ids: A) -> Result<Ids, A::Error> {
                host_id::many(SeqAccessDeserializer::new(ids)).map(Ids)
            }
        }
        deserializer.deserialize_any(IdsVisitor)
    }
}

pub(super) fn as_text(value: Scalar) -> Text {
    match value {
        Scalar::Text(text) => text,
        other => other.to_string().into(),
    }
}

/// The arguments of one call. Null counts as absent.
pub(super) struct Args<'a>(Vec<(Text, &'a RawValue)>);

impl<'a> Args<'a> {
    pub fn parse(json: &'a str, known: &[&str]) -> CallResult<Self> {
        if json.len() > MAX_BYTES {
            malformed!("The arguments are over {} MB. Split the work into several calls.", MAX_BYTES >> 20);
        }
        let json = if json.trim().is_empty() { "{}" } else { json };
        let Entries(mut entries) = match serde_json::from_str::<Entries<&RawValue>>(json) {
            Ok(entries) => entries,
            Err(error) => malformed!("The arguments must be one JSON object: {}.", clipped(&error)),
        };
        entries.retain(|(_, value)| value.get() != "null");
        for (at, (name, _)) in entries.iter().enumerate() {
            if !known.contains(&name.as_str()) {
                let takes = if known.is_empty() { "none".into() } else { known.join(", ") };
                malformed!("There is no argument {}. This tool takes: {takes}.", quoted(name));
            }
            if entries[..at].iter().any(|(earlier, _)| earlier == name) {
                malformed!("{name} is given twice. Make one call for each.");
            }
        }
        Ok(Self(entries))
    }

    fn raw(&self, name: &str) -> Option<&'a str> {
        self.0.iter().find(|(held, _)| held == name).map(|(_, value)| value.get())
    }

    /// An argument of any shape. Some servers deliver an object or a list as a string of JSON.
    pub fn get<T: DeserializeOwned>(&self, name: &str) -> CallResult<Option<T>> {
        let Some(json) = self.raw(name) else { return Ok(None) };
        if (json.starts_with("\"{") || json.starts_with("\"["))
            && let Ok(inner) = serde_json::from_str::<String>(json)
            && let Ok(value) = serde_json::from_str(&inner)
        {
            return Ok(Some(value));
        }
        serde_json::from_str(json)
            .map(Some)
            .map_err(|error| CallError::Malformed(format!("{name} is wrong: {}.", clipped(&error))))
    }

    /// A word or an id. Models fill optional ones with `""`, which counts as absent.
    pub fn text(&self, name: &str) -> CallResult<Option<Text>> {
        if let Some(digits) = self.raw(name).and_then(digits) {
            return Ok(Some(digits));
        }
        Ok(self.get::<Scalar>(name)?.map(as_text).filter(|text| !text.is_empty()))
    }

    pub fn ids(&self, name: &str) -> CallResult<Option<Vec<Text>>> {
        Ok(self.get::<Ids>(name)?.map(|ids| ids.0).filter(|ids| !ids.is_empty()))
    }

    pub fn props(&self) -> CallResult<RawProps> {
        Ok(self.get("props")?.unwrap_or_default())
    }

    /// Reads an argument that must be there, with one of the methods above.
    pub fn require<T>(&self, name: &str, read: fn(&Self, &str) -> CallResult<Option<T>>) -> CallResult<T> {
        read(self, name)?.ok_or_else(|| CallError::Malformed(format!("{name} is missing or empty.")))
    }
}

/// A line and a column inside one value would only mislead.
fn without_place(error: &serde_json::Error) -> String {
    let said = error.to_string();
    said.rsplit_once(" at line ").map_or(&*said, |(what, _)| what).into()
}

/// serde quotes the offending value, which may be as long as the call.
fn clipped(error: &serde_json::Error) -> String {
    error.to_string().chars().take(300).collect()
}
