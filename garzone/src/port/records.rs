//! A host's answer to `read_nodes` as JSON text.

use serde_json::Value;

use crate::error::{Error, Result};
use crate::tree::NodeRecord;

/// Reads a list of records, for a binding.
///
/// What an editor's own data can hold is let through: half of a surrogate pair reads as U+FFFD, and bounds with a
/// null, which is how JSON writers spell NaN, as no bounds.
///
/// # Errors
/// One that names the node, and the prop if it is at fault.
pub fn records_from_json(json: &str) -> Result<Vec<Option<NodeRecord>>> {
    serde_json::from_str(json).or_else(|_| {
        let records: Vec<Value> = serde_json::from_str(&without_lone_surrogates(json))
            .map_err(|cause| Error::port(format!("it must be a list of records: {cause}")))?;
        records.into_iter().enumerate().map(|(at, record)| record_from(at, record)).collect()
    })
}

fn record_from(at: usize, mut record: Value) -> Result<Option<NodeRecord>> {
    let node = record.get("id").map_or_else(|| format!("record {at}"), |id| format!("node {id}"));
    let mut props = record["props"].as_object().into_iter().flatten();
    if let Some((key, _)) = props.find(|(_, value)| value.is_array() || value.is_object()) {
        return Err(Error::port(format!("its prop {key:?} must be a string, number or boolean")).at(node));
    }
    if record["bounds"].as_object().is_some_and(|bounds| bounds.values().any(Value::is_null)) {
        record["bounds"] = Value::Null;
    }
    let members = record.as_object().cloned().unwrap_or_default();
    serde_json::from_value(record).map_err(|cause| {
        // The member at fault is the one that spoils a sound record.
        let is_wrong = |(key, value): &(String, Value)| {
            let mut sound = serde_json::json!({"id": "", "type": ""});
            sound[key] = value.clone();
            serde_json::from_value::<NodeRecord>(sound).is_err()
        };
        let error = Error::port(cause.to_string());
        members.into_iter().find(is_wrong).map_or(error.clone(), |(key, _)| error.at(key)).at(node)
    })
}

fn without_lone_surrogates(json: &str) -> String {
    let unit = |escape: &str| u16::from_str_radix(escape.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut out, mut rest) = (String::with_capacity(json.len()), json);
    while let Some(at) = rest.find('\\') {
        out += &rest[..at];
        rest = &rest[at..];
        let (length, is_lone) = match unit(rest) {
            Some(0xD800..0xDC00) if matches!(unit(&rest[6..]), Some(0xDC00..0xE000)) => (12, false),
            Some(0xD800..0xE000) => (6, true),
            _ => (if rest.starts_with("\\\\") { 2 } else { 1 }, false),
        };
        out += if is_lone { "\u{FFFD}" } else { &rest[..length] };
        rest = &rest[length..];
    }
    out + rest
}
