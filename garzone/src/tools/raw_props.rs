//! Props and overrides as a model wrote them.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::read::quote::quoted;
use crate::tree::vocabulary::{PropKind, covers, longhands, prop_kind};
use crate::tree::{Scalar, Text};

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

/// Props that are not checked yet, with null to unset.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct RawProps(pub Vec<(Text, Option<Scalar>)>);

impl RawProps {
    pub fn get(&self, key: &str) -> Option<&Scalar> {
        self.0.iter().find(|(held, _)| held == key)?.1.as_ref()
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.iter().any(|(held, _)| held == key)
    }

    /// Adds props that take the place of those under the same keys, and of their longhands.
    pub fn overlay(&mut self, above: Self) {
        let keys: foldhash::HashSet<&Text> = above.0.iter().map(|(key, _)| key).collect();
        let shorthands: Vec<_> = keys.iter().filter(|key| longhands(key).is_some()).collect();
        self.0.retain(|(key, _)| !keys.contains(key) && !shorthands.iter().any(|above| covers(above, key)));
        self.0.extend(above.0);
    }

    /// Adds one member of a JSON object. One that only groups props, as `style` does, is opened.
    pub fn add(&mut self, key: Text, json: &RawValue) -> Result<(), String> {
        if !matches!(key.as_str(), "style" | "css" | "props") || !json.get().starts_with('{') {
            return self.add_value(key, json);
        }
        let Entries::<&RawValue>(inner) =
            Deserialize::deserialize(json).map_err(|error| without_place(&error))?;
        inner.into_iter().try_for_each(|(key, json)| self.add_value(key, json))
    }

    fn add_value(&mut self, key: Text, json: &RawValue) -> Result<(), String> {
        let is_content = || prop_kind(&key) == Some(PropKind::Content);
        let value = match digits(json.get()).filter(|_| is_content()) {
            Some(digits) => Ok(Some(digits.into())),
            None if json.get().starts_with('[') && longhands(&key).is_some() => {
                Vec::deserialize(json).map(|sides: Vec<Scalar>| Some(spaced(&sides)))
            }
            // The schemas declare props as strings, so some models can write null in no other way.
            None if json.get() == r#""null""# && !is_content() => Ok(None),
            None => Deserialize::deserialize(json),
        };
        let value = value.map_err(|error| format!("{}: {}", quoted(&key), without_place(&error)))?;
        self.0.push((key, value));
        Ok(())
    }
}

/// `[8, 16]` as CSS writes it.
fn spaced(sides: &[Scalar]) -> Scalar {
    let side = |side: &Scalar| side.as_px().map_or_else(|| side.clone(), Scalar::px).to_string();
    sides.iter().map(side).collect::<Vec<_>>().join(" ").into()
}

impl<'de> Deserialize<'de> for RawProps {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Entries::<&RawValue>(entries) = Entries::deserialize(deserializer)?;
        let mut props = Self(Vec::with_capacity(entries.len()));
        entries.into_iter().try_for_each(|(key, json)| props.add(key, json)).map_err(de::Error::custom)?;
        Ok(props)
    }
}

/// Props for the layers of a copy or an instance, by their ids or names.
#[derive(Debug, Default)]
pub(super) struct Overrides(pub Vec<(Text, RawProps)>);

impl Overrides {
    /// The key for the copy or the instance itself.
    pub const SELF: &str = "self";

    /// Where a call has the props of a layer.
    pub fn place(layer: &str) -> String {
        format!("overrides[{}]", quoted(layer))
    }

    /// Adds overrides that take the place of those for the same layer and prop.
    pub fn overlay(&mut self, above: Self) {
        let below: foldhash::HashMap<Text, usize> =
            self.0.iter().enumerate().map(|(at, (layer, _))| (layer.clone(), at)).collect();
        for (layer, props) in above.0 {
            match below.get(&layer) {
                Some(&at) => self.0[at].1.overlay(props),
                None => self.0.push((layer, props)),
            }
        }
    }
}

impl<'de> Deserialize<'de> for Overrides {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Entries::<&RawValue>(entries) = Entries::deserialize(deserializer)?;
        let read = |(layer, json): (Text, &RawValue)| {
            let props =
                layer_props(json).map_err(|why| de::Error::custom(format!("{}: {why}", quoted(&layer))))?;
            Ok((layer, props))
        };
        entries.into_iter().map(read).collect::<Result<_, _>>().map(Self)
    }
}

/// An object of props, or the layer's text alone.
pub(super) fn layer_props(json: &RawValue) -> Result<RawProps, String> {
    let read = |json: &str| serde_json::from_str(json).map_err(|error| without_place(&error));
    match json.get() {
        text if text.starts_with("\"{\\\"") => read(&unquoted(text).unwrap_or_default()),
        text if text.starts_with('"') || digits(text).is_some() => {
            let mut props = RawProps::default();
            props.add("text".into(), json).map(|()| props)
        }
        text => read(text),
    }
}

/// A JSON number as it was written. As a float, the price `19.90` or a 64-bit id would become another.
pub(super) fn digits(json: &str) -> Option<Text> {
    json.starts_with(|c: char| c.is_ascii_digit() || c == '-').then(|| json.into())
}

/// What a JSON string holds. Some clients and servers deliver every argument as one.
pub(super) fn unquoted(json: &str) -> Option<String> {
    json.starts_with('"').then(|| serde_json::from_str(json).ok())?
}

/// A line and a column inside one value would only mislead. serde quotes the offending value, which may be long.
pub(super) fn without_place(error: &serde_json::Error) -> String {
    let said = error.to_string();
    let what = said.rsplit_once(" at line ").map_or(&*said, |(what, _)| what);
    what.chars().take(300).map(|c| if c.is_control() { ' ' } else { c }).collect()
}
