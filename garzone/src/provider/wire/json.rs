//! Reading events without copying, and writing a body into one buffer.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;

/// The most calls, or blocks of any kind, in one turn.
pub const MAX_PARTS: usize = 4_096;

/// A string that borrows from the event unless it has escapes. Null reads as empty.
#[derive(Default)]
pub struct JsonStr<'a>(Cow<'a, str>);

impl JsonStr<'_> {
    /// A copy, unless it is empty.
    pub fn some(&self) -> Option<String> {
        (!self.is_empty()).then(|| self.0.to_string())
    }

    /// The string with its quotes, where it stands in `event`. `None` if it had escapes, or was null.
    pub fn quoted_in<'e>(&self, event: &'e str) -> Option<&'e str> {
        let start = self.as_ptr().addr().checked_sub(event.as_ptr().addr() + 1)?;
        event.get(start..start + self.len() + 2)
    }
}

impl<'a> From<&'a str> for JsonStr<'a> {
    fn from(text: &'a str) -> Self {
        Self(text.into())
    }
}

impl Deref for JsonStr<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for JsonStr<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(transparent)]
        struct Borrowed<'a>(#[serde(borrow)] Cow<'a, str>);

        Ok(Self(Option::<Borrowed<'_>>::deserialize(deserializer)?.map(|text| text.0).unwrap_or_default()))
    }
}

/// The text of a JSON string; `None` for any other value.
pub fn unquote(raw: &RawValue) -> serde_json::Result<Option<JsonStr<'_>>> {
    match raw.get().strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        None => Ok(None),
        Some(plain) if !plain.contains('\\') => Ok(Some(plain.into())),
        Some(_) => serde_json::from_str(raw.get()).map(Some),
    }
}

/// A string's text, or any other value as JSON: servers send a call's arguments in both ways.
pub fn text(raw: Option<&RawValue>) -> serde_json::Result<JsonStr<'_>> {
    let Some(raw) = raw else { return Ok(JsonStr::default()) };
    Ok(unquote(raw)?.unwrap_or(raw.get().into()))
}

/// The text as a JSON object, if it is one.
pub fn object(text: &str) -> Option<&RawValue> {
    serde_json::from_str::<&RawValue>(text).ok().filter(|raw| raw.get().starts_with('{'))
}

/// An array of bounded length, which allocates only past one item. Null reads as empty.
pub struct List<T> {
    pub first: Option<T>,
    rest: Vec<T>,
}

impl<T> List<T> {
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.first.iter().chain(&self.rest)
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self { first: None, rest: Vec::new() }
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Items<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Items<T> {
            type Value = List<T>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an array")
            }

            fn visit_unit<E>(self) -> Result<List<T>, E> {
                Ok(List::default())
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<List<T>, A::Error> {
                let mut list = List { first: items.next_element()?, rest: Vec::new() };
                while let Some(item) = items.next_element()? {
                    list.rest.push(item);
                    if list.rest.len() >= MAX_PARTS {
                        return Err(A::Error::custom(format_args!("an array of over {MAX_PARTS} items")));
                    }
                }
                Ok(list)
            }
        }

        deserializer.deserialize_any(Items(PhantomData))
    }
}

/// A JSON object that is being written.
pub struct Body(Vec<u8>);

impl Body {
    /// Reopens the object `fields`, with room for about `size` bytes more.
    pub fn new(fields: &str, size: usize) -> Self {
        let mut bytes = Vec::with_capacity(fields.len() + size + size / 4);
        bytes.extend_from_slice(&fields.as_bytes()[..fields.len() - 1]);
        Self(bytes)
    }

    pub fn field(&mut self, name: &'static str, value: &impl Serialize) {
        if self.0.len() > 1 {
            self.0.push(b',');
        }
        for piece in ["\"", name, "\":"] {
            self.0.extend_from_slice(piece.as_bytes());
        }
        self.write(value);
    }

    /// Adds to the last field, which must be a list that has items.
    pub fn push_item(&mut self, item: &impl Serialize) {
        self.0.pop();
        self.0.push(b',');
        self.write(item);
        self.0.push(b']');
    }

    fn write(&mut self, value: &impl Serialize) {
        serde_json::to_writer(&mut self.0, value).expect("request types are plain data, and a Vec takes any");
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// A copy with room for `size` bytes more.
    pub fn with_room(&self, size: usize) -> Self {
        let mut bytes = Vec::with_capacity(self.0.len() + size + 1);
        bytes.extend_from_slice(&self.0);
        Self(bytes)
    }

    /// A field that is left out when it has no items.
    pub fn list<T: Serialize>(&mut self, name: &'static str, items: impl IntoIterator<Item = T>) {
        let items: Vec<T> = items.into_iter().collect();
        if !items.is_empty() {
            self.field(name, &items);
        }
    }

    /// Adds the fields of another.
    pub fn extend(&mut self, other: &Self) {
        if self.0.len() > 1 && other.0.len() > 1 {
            self.0.push(b',');
        }
        self.0.extend_from_slice(&other.0[1..]);
    }

    pub fn close(mut self) -> Vec<u8> {
        self.0.push(b'}');
        self.0
    }
}
