//! A node's props: scalar values under camelCase keys.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Text;
use super::vocabulary::SHORTHANDS;

/// A prop's value.
#[derive(Clone, Debug, PartialEq)]
pub enum Scalar {
    /// Text, or a CSS value.
    Text(Text),
    /// A finite number. On a length it counts px.
    Number(f64),
    /// A flag.
    Bool(bool),
}

impl Scalar {
    /// The text, if it is one.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The px of `8`, `"8"` or `"8px"`.
    pub fn as_px(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Text(text) => {
                text.strip_suffix("px").unwrap_or(text).parse().ok().filter(|px: &f64| px.is_finite())
            }
            Self::Bool(_) => None,
        }
    }

    /// A length such as `"8px"`.
    pub fn px(px: f64) -> Self {
        // Adding zero turns -0 into 0.
        Self::Text(compact_str::format_compact!("{}px", px + 0.0))
    }
}

macro_rules! scalar_from {
    ($($source:ty => $variant:ident),+) => {$(
        impl From<$source> for Scalar {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )+};
}
scalar_from!(&str => Text, String => Text, Text => Text, f64 => Number, i32 => Number, bool => Bool);

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            Self::Number(number) => number.fmt(f),
            Self::Bool(flag) => flag.fmt(f),
        }
    }
}

impl Serialize for Scalar {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        const LARGEST_EXACT_INTEGER: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
        match *self {
            Self::Text(ref text) => serializer.serialize_str(text),
            Self::Number(n) if n.fract() == 0.0 && n.abs() <= LARGEST_EXACT_INTEGER => {
                serializer.serialize_i64(n as i64)
            }
            Self::Number(n) => serializer.serialize_f64(n),
            Self::Bool(flag) => serializer.serialize_bool(flag),
        }
    }
}

impl<'de> Deserialize<'de> for Scalar {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct ScalarVisitor;
        impl Visitor<'_> for ScalarVisitor {
            type Value = Scalar;
            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a string, number or boolean")
            }
            fn visit_str<E: de::Error>(self, text: &str) -> Result<Scalar, E> {
                Ok(text.into())
            }
            fn visit_f64<E: de::Error>(self, number: f64) -> Result<Scalar, E> {
                Ok(number.into())
            }
            fn visit_i64<E: de::Error>(self, number: i64) -> Result<Scalar, E> {
                self.visit_f64(number as f64)
            }
            fn visit_u64<E: de::Error>(self, number: u64) -> Result<Scalar, E> {
                self.visit_f64(number as f64)
            }
            fn visit_bool<E: de::Error>(self, flag: bool) -> Result<Scalar, E> {
                Ok(flag.into())
            }
        }
        deserializer.deserialize_any(ScalarVisitor)
    }
}

/// A node's props, in the order that they were first set. Equality ignores the order.
#[derive(Clone, Debug, Default)]
pub struct Props(Vec<(Text, Scalar)>);

impl Props {
    /// The most props that one node may have when read from JSON.
    pub const MAX: usize = 1024;

    /// No props.
    pub fn new() -> Self {
        Self::default()
    }

    /// Props from entries whose keys all differ.
    pub(crate) fn from_distinct(entries: Vec<(Text, Scalar)>) -> Self {
        Self(entries)
    }

    /// The value under `key`.
    pub fn get(&self, key: &str) -> Option<&Scalar> {
        self.0.iter().find(|(held, _)| held == key).map(|(_, value)| value)
    }

    /// The value under `key`, if it is text.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_str()
    }

    /// Sets `key`, or unsets it with `None`, and returns what it held.
    pub fn set(&mut self, key: &str, value: Option<Scalar>) -> Option<Scalar> {
        match (self.0.iter().position(|(held, _)| held == key), value) {
            (Some(at), Some(value)) => Some(std::mem::replace(&mut self.0[at].1, value)),
            (Some(at), None) => Some(self.0.remove(at).1),
            (None, value) => {
                self.0.extend(value.map(|value| (key.into(), value)));
                None
            }
        }
    }

    /// Each key and value.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Scalar)> + Clone {
        self.0.iter().map(|(key, value)| (key.as_str(), value))
    }

    /// The same props for people and models to read: each full set of longhands becomes its shorthand.
    pub fn folded(&self) -> Cow<'_, Self> {
        let mut props = Cow::Borrowed(self);
        for (shorthand, longhands) in SHORTHANDS {
            let Some(first) = props.0.iter().position(|(key, _)| key == longhands[0]) else { continue };
            let Some(mut sides) = longhands.iter().map(|key| self.get(key)).collect::<Option<Vec<_>>>()
            else {
                continue;
            };
            // CSS leaves out a side that repeats the one across from it.
            while sides.len() > 1 && sides[sides.len() - 1] == sides[sides.len().saturating_sub(3)] {
                sides.pop();
            }
            let as_length =
                |side: &&Scalar| side.as_px().map_or_else(|| side.to_string(), |px| format!("{px}px"));
            let value = sides.iter().map(as_length).collect::<Vec<_>>().join(" ");
            let entries = &mut props.to_mut().0;
            entries[first].1 = value.into();
            entries.retain(|(key, _)| key != shorthand && !longhands[1..].contains(&key.as_str()));
            entries
                .iter_mut()
                .filter(|(key, _)| key == longhands[0])
                .for_each(|(key, _)| *key = (*shorthand).into());
        }
        props
    }

    /// How many are set.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether none is set.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl PartialEq for Props {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
            || self.len() == other.len() && self.iter().all(|(key, value)| other.get(key) == Some(value))
    }
}

impl<K: AsRef<str>, V: Into<Scalar>> FromIterator<(K, V)> for Props {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut props = Self::new();
        for (key, value) in entries {
            props.set(key.as_ref(), Some(value.into()));
        }
        props
    }
}

impl Serialize for Props {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de> Deserialize<'de> for Props {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct PropsVisitor;
        impl<'de> Visitor<'de> for PropsVisitor {
            type Value = Props;
            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an object of props")
            }
            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Props, A::Error> {
                let mut props = Props::new();
                while let Some((key, value)) = map.next_entry::<Text, Option<Scalar>>()? {
                    props.set(&key, value);
                    if props.len() > Props::MAX {
                        return Err(de::Error::custom(format_args!("more than {} props", Props::MAX)));
                    }
                }
                Ok(props)
            }
        }
        deserializer.deserialize_map(PropsVisitor)
    }
}
