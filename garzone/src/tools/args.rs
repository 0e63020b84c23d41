//! A call's arguments, read with errors that tell a model how to mend them.

use std::borrow::Cow;
use std::fmt;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, DeserializeOwned, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::call_error::{CallError, CallResult, malformed};
use super::raw_props::{Entries, Overrides, RawProps, digits, unquoted, without_place};
use super::read::quote::quoted;
use crate::tree::vocabulary::prop_kind;
use crate::tree::{Scalar, Text, host_id};

/// The largest arguments of one call, in bytes. What the items of `each` share counts for each of them.
const MAX_BYTES: usize = 16 << 20;
/// The most items of `each`.
const MAX_ITEMS: usize = 1_000;

/// The argument that holds several sets of the others.
pub(super) const EACH: &str = "each";

/// Other names for an argument, which count where the tool has no argument of that name.
const ALIASES: [(&str, &str); 5] =
    [("nodeId", "nodeIds"), ("id", "nodeIds"), ("ids", "nodeIds"), ("id", "nodeId"), ("parent", "parentId")];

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

/// The arguments of one call as JSON, with those that an item of `each` shares before its own. Null counts as absent.
#[derive(Clone)]
pub(super) struct Args<'a>(Vec<(&'static str, Cow<'a, str>)>);

/// The sets of arguments that one call gives, each with its place in the call.
pub(super) type Items<'a> = Vec<(String, CallResult<Args<'a>>)>;

impl<'a> Args<'a> {
    pub fn parse(json: &'a str, known: &[&'static str]) -> CallResult<Self> {
        check_size(json.len())?;
        Self::read(if json.trim().is_empty() { "{}" } else { json }, known, false)
    }

    /// Props may stand beside the arguments. In an item of `each`, or beside ids alone, all that is no argument is one.
    fn read(json: &'a str, known: &[&'static str], is_item: bool) -> CallResult<Self> {
        let Entries(entries) = match serde_json::from_str::<Entries<&RawValue>>(json) {
            Ok(entries) => entries,
            Err(error) if is_item => malformed!("It must be an object: {}.", without_place(&error)),
            Err(error) => malformed!(
                "The arguments must be one JSON object: {} at column {}.",
                without_place(&error),
                error.column()
            ),
        };
        let (mut args, mut props, mut unknown) = (Self(Vec::new()), Vec::new(), Vec::new());
        let is_flat =
            is_item || known.contains(&"nodeIds") && entries.iter().all(|(name, _)| name != "props");
        for (written, value) in entries {
            let is_prop = || known.contains(&"props") && (is_flat || prop_kind(&written).is_some());
            match argument_named(&written, known) {
                None if is_prop() => props.push(format!("{}:{value}", Value::from(written.as_str()))),
                _ if value.get() == "null" => {}
                None => unknown.push(written),
                Some(EACH) if is_item => malformed!("An item of each cannot have an each of its own."),
                Some(name) if args.raw(name).is_some() => malformed!("{name} is given twice. Give it once."),
                Some(name) => args.0.push((name, value.get().into())),
            }
        }
        if !unknown.is_empty() {
            let names: Vec<String> = unknown.iter().take(8).map(|name| quoted(name).to_string()).collect();
            let takes = if known.is_empty() { "none".into() } else { known.join(", ") };
            malformed!("There is no argument {}. This tool takes: {takes}.", names.join(" or "));
        }
        args.0.extend((!props.is_empty()).then(|| ("props", format!("{{{}}}", props.join(",")).into())));
        Ok(args)
    }

    /// The items of `each`, with the other arguments as their defaults, or else the arguments as they are.
    pub fn split(mut self, known: &[&'static str], required: &[&str]) -> CallResult<Result<Items<'a>, Self>> {
        let mut items = self.take_items(known)?;
        if items.is_empty() {
            return Ok(Err(self));
        }
        // Where every item replaces one of them, these arguments are no defaults but a call of their own.
        let bare = |json: &str| json.trim_matches(['[', ']', '"', ' ']).to_owned();
        let is_replaced = |name: &&str| {
            let own = self.raw(name).map(bare);
            let mut items = items.iter().flat_map(|(_, args)| args);
            items.all(|args| args.raw(name).is_some_and(|json| Some(bare(json)) != own))
        };
        let is_whole = required
            .iter()
            .all(|name| self.raw(name).is_some_and(|json| !matches!(json, "[]" | "{}" | r#""""#)));
        if is_whole && required.contains(&"subtree") && is_replaced(&"subtree") {
            malformed!("subtree is given beside each and in every item. Give it only in the items.");
        }
        let own = (is_whole && required.iter().any(is_replaced)).then(|| self.clone());
        self.0.retain(|(name, _)| own.is_none() || !matches!(*name, "props" | "overrides" | "as"));
        check_size(self.0.iter().map(|(_, json)| json.len()).sum::<usize>().saturating_mul(items.len()))?;
        for args in items.iter_mut().flat_map(|(_, args)| args) {
            args.0.splice(..0, self.0.iter().cloned());
        }
        Ok(Ok(own.map(|own| (String::new(), Ok(own))).into_iter().chain(items).collect()))
    }

    /// A list for `subtree` also makes items, and so does an object of props by id.
    fn take_items(&mut self, known: &[&'static str]) -> CallResult<Items<'a>> {
        let is_list =
            |name: &str| self.raw(name).is_some_and(|json| json.trim_start_matches('"').starts_with('['));
        let name = if self.raw(EACH).is_none() && is_list("subtree") { "subtree" } else { EACH };
        let Some(at) = self.0.iter().position(|(held, _)| *held == name) else { return Ok(Vec::new()) };
        let json = self.0.remove(at).1;
        let json = unquoted(&json).map_or(json, Cow::Owned);
        let wrong = |error| CallError::Malformed(format!("{name} is wrong: {}.", without_place(&error)));
        let owned = |name: &'static str, json: &str| (name, Cow::Owned(json.to_owned()));
        let items: Items<'a> =
            if json.starts_with('{') && known.contains(&"nodeIds") && known.contains(&"props") {
                let Entries::<&RawValue>(entries) = serde_json::from_str(&json).map_err(wrong)?;
                let item = |(id, props): (Text, &RawValue)| {
                    let args =
                        vec![owned("nodeIds", &Value::from(&*id).to_string()), owned("props", props.get())];
                    (format!("{name}[{}]", quoted(&id)), Ok(Self(args)))
                };
                entries.into_iter().take(MAX_ITEMS + 1).map(item).collect()
            } else {
                let list: Vec<&RawValue> =
                    if json.is_empty() { Vec::new() } else { serde_json::from_str(&json).map_err(wrong)? };
                let item = |(at, json): (usize, &RawValue)| {
                    let args = match name {
                        EACH => Args::read(json.get(), known, true)
                            .map(|args| Self(args.0.iter().map(|(name, json)| owned(name, json)).collect())),
                        _ => Ok(Self(vec![owned(name, json.get())])),
                    };
                    (format!("{name}[{at}]"), args)
                };
                list.into_iter().take(MAX_ITEMS + 1).enumerate().map(item).collect()
            };
        if items.len() > MAX_ITEMS {
            malformed!("{name} has over {MAX_ITEMS} items. Split the work into several calls.");
        }
        Ok(items)
    }

    /// Whether it may refer to a node by a name that `as` gave.
    pub fn uses_a_given_name(&self) -> bool {
        self.0.iter().any(|(_, json)| json.split("\"@").skip(1).any(|name| !name.starts_with("selection")))
    }

    fn raw(&self, name: &str) -> Option<&str> {
        self.0.iter().rfind(|(held, _)| *held == name).map(|(_, json)| &**json)
    }

    /// An argument of any shape.
    pub fn get<T: DeserializeOwned>(&self, name: &str) -> CallResult<Option<T>> {
        self.raw(name).map(|json| decode(name, json)).transpose()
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
        self.overlaid("props", RawProps::overlay)
    }

    pub fn overrides(&self) -> CallResult<Overrides> {
        self.overlaid("overrides", Overrides::overlay)
    }

    fn overlaid<T: DeserializeOwned + Default>(&self, name: &str, overlay: fn(&mut T, T)) -> CallResult<T> {
        let mut given = self.0.iter().filter(|(held, _)| *held == name).map(|(_, json)| decode(name, json));
        let mut all = given.next().transpose()?.unwrap_or_default();
        given.try_for_each(|above| above.map(|above| overlay(&mut all, above)))?;
        Ok(all)
    }

    /// Reads an argument that must be there, with one of the methods above.
    pub fn require<T>(&self, name: &str, read: fn(&Self, &str) -> CallResult<Option<T>>) -> CallResult<T> {
        read(self, name)?.ok_or_else(|| CallError::Malformed(format!("{name} is missing or empty.")))
    }
}

fn check_size(bytes: usize) -> CallResult<()> {
    if bytes > MAX_BYTES {
        malformed!("The arguments are over {} MB. Split the work into several calls.", MAX_BYTES >> 20);
    }
    Ok(())
}

/// The argument that a model means, also by `node_ids` or `id`.
fn argument_named(written: &str, known: &[&'static str]) -> Option<&'static str> {
    let letters = || written.bytes().filter(|byte| *byte != b'_').map(|byte| byte.to_ascii_lowercase());
    let is_written = |name: &str| letters().eq(name.bytes().map(|byte| byte.to_ascii_lowercase()));
    let by_alias = || ALIASES.iter().find(|(alias, name)| is_written(alias) && known.contains(name));
    known.iter().copied().find(|name| is_written(name)).or_else(|| Some(by_alias()?.1))
}

/// Reads JSON as `T`, also where it came inside a string, as one item for a list, or with [loose](retyped) members.
fn decode<T: DeserializeOwned>(name: &str, json: &str) -> CallResult<T> {
    let inner = unquoted(json);
    let nested = inner.as_deref().filter(|inner| inner.starts_with(['{', '[']));
    let read = |json: &str| serde_json::from_str::<T>(json);
    let error = match nested.map(read) {
        Some(Ok(value)) => return Ok(value),
        inside => match read(json) {
            Ok(value) => return Ok(value),
            Err(error) => inside.and_then(Result::err).unwrap_or(error),
        },
    };
    // Only a short one can be a number, a flag, a word or a search.
    let json = Some(nested.unwrap_or(json)).filter(|json| json.len() < 4 << 10);
    let loosely = |json: &str| {
        let value: Value = serde_json::from_str(json).ok()?;
        let spellings = [retyped::<T>(value.clone()), Some(Value::Array(vec![value]))];
        spellings.into_iter().flatten().find_map(|value| read(&value.to_string()).ok())
    };
    json.and_then(loosely)
        .ok_or_else(|| CallError::Malformed(format!("{name} is wrong: {}.", without_place(&error))))
}

/// The number or flag that a string holds, or the reverse. In an object, it is done to each member that `T` refuses.
fn retyped<T: DeserializeOwned>(value: Value) -> Option<Value> {
    match value {
        Value::String(text) => serde_json::from_str(&text.to_ascii_lowercase()).ok(),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string().into()),
        Value::Object(members) => {
            let member = |(key, value): (String, Value)| {
                let alone = Value::Object(Map::from_iter([(key.clone(), value.clone())]));
                let is_taken = value.is_object() || serde_json::from_str::<T>(&alone.to_string()).is_ok();
                Some((key, if is_taken { value } else { retyped::<T>(value)? }))
            };
            members.into_iter().map(member).collect::<Option<_>>().map(Value::Object)
        }
        Value::Null | Value::Array(_) => None,
    }
}
