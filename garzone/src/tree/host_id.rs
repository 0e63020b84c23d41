//! Ids in a host's JSON, where an integer stands for its decimal text.

use std::fmt;

use compact_str::ToCompactString;
use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer};

use super::NodeId;

struct HostId(NodeId);

impl<'de> Deserialize<'de> for HostId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct TextOrInteger;
        impl Visitor<'_> for TextOrInteger {
            type Value = NodeId;
            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an id: a string or an integer")
            }
            fn visit_str<E: Error>(self, text: &str) -> Result<NodeId, E> {
                Ok(text.into())
            }
            fn visit_i64<E: Error>(self, number: i64) -> Result<NodeId, E> {
                Ok(number.to_compact_string())
            }
            fn visit_u64<E: Error>(self, number: u64) -> Result<NodeId, E> {
                Ok(number.to_compact_string())
            }
        }
        deserializer.deserialize_any(TextOrInteger).map(Self)
    }
}

pub(crate) fn one<'de, D: Deserializer<'de>>(deserializer: D) -> Result<NodeId, D::Error> {
    HostId::deserialize(deserializer).map(|id| id.0)
}

pub(crate) fn optional<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<NodeId>, D::Error> {
    Ok(Option::<HostId>::deserialize(deserializer)?.map(|id| id.0))
}

pub(crate) fn many<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<NodeId>, D::Error> {
    Ok(Vec::<HostId>::deserialize(deserializer)?.into_iter().map(|id| id.0).collect())
}

#[cfg(test)]
mod tests {
    use crate::tree::NodeRecord;

    #[test]
    fn an_integer_is_its_decimal_text_and_a_fraction_is_no_id() {
        let read = serde_json::from_str::<NodeRecord>;
        let record = read(r#"{"id": 7, "type": "frame", "parent": -1, "children": [8, "7/a"]}"#).unwrap();
        assert_eq!((record.id.as_str(), record.parent.as_deref()), ("7", Some("-1")));
        assert_eq!(record.children, ["8", "7/a"]);
        assert!(read(r#"{"id": 7.5, "type": "frame"}"#).is_err());
    }
}
