//! A new node as a model wrote it.

use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::tools::args::{Args, as_text};
use crate::tools::call_error::CallResult;
use crate::tools::geometry::Axis;
use crate::tools::raw_props::{Entries, Overrides, RawProps, without_place};
use crate::tree::{Scalar, Text};

/// The props that CSS passes from a frame to the texts inside it.
const INHERITED: [&str; 8] = [
    "color",
    "fontFamily",
    "fontSize",
    "fontWeight",
    "fontStyle",
    "lineHeight",
    "letterSpacing",
    "textAlign",
];

#[derive(Default)]
pub(super) struct NewNode {
    /// Empty if none was given.
    pub kind: Text,
    pub props: RawProps,
    pub children: Vec<NewNode>,
    pub overrides: Overrides,
    /// Its `as`.
    pub name: Option<Text>,
    /// The members that could not be read. They are told with the call's other faults.
    pub faults: Vec<String>,
}

impl NewNode {
    /// One node from `props`, `children`, `overrides` and `as`.
    pub fn from_args(kind: Text, args: &Args<'_>) -> CallResult<Self> {
        let Children(children) = args.get("children")?.unwrap_or_default();
        let (props, overrides, name) = (args.props()?, args.overrides()?, args.text("as")?);
        Ok(Self { kind, props, children, overrides, name, faults: Vec::new() })
    }

    /// Gives its children what CSS would, for a format in which nothing cascades or stretches.
    pub fn pass_down(&mut self) {
        if self.kind != "frame" {
            return;
        }
        for key in INHERITED {
            let Some(value) = self.props.get(key).filter(|_| self.has_use_for(key)).cloned() else {
                continue;
            };
            self.props.0.retain(|(held, _)| held != key);
            let takers =
                self.children.iter_mut().filter(|child| child.has_use_for(key) && !child.props.has(key));
            takers.for_each(|child| child.props.0.push((key.into(), Some(value.clone()))));
        }
        if self.props.get("alignItems").and_then(Scalar::as_str) == Some("stretch") {
            self.props.0.retain(|(key, _)| key != "alignItems");
            let is_column = self.props.get("flexDirection").and_then(Scalar::as_str) == Some("column");
            let key = if is_column { Axis::X } else { Axis::Y }.size_key();
            let stretches = |child: &&mut Self| {
                child.kind != "icon"
                    && !child.props.has(key)
                    && child.props.get("position").and_then(Scalar::as_str) != Some("absolute")
            };
            for child in self.children.iter_mut().filter(stretches) {
                child.props.0.push((key.into(), Some("fill".into())));
            }
        }
    }

    fn has_use_for(&self, key: &str) -> bool {
        match self.kind.to_ascii_lowercase().as_str() {
            "text" => true,
            "icon" => key == "color",
            "frame" => self.children.iter().any(|child| child.has_use_for(key)),
            _ => false,
        }
    }

    /// Any member but `children`. One that a node does not have is taken for a prop.
    fn read_member(&mut self, key: Text, json: &RawValue) -> Result<(), String> {
        let wrong = |error: serde_json::Error| format!("{key}: {}", without_place(&error));
        let word = || Option::<Scalar>::deserialize(json).map(|word| word.map(as_text)).map_err(wrong);
        match key.as_str() {
            "type" => self.kind = word()?.unwrap_or_default(),
            "as" => self.name = word()?,
            "overrides" => self.overrides = Overrides::deserialize(json).map_err(wrong)?,
            "props" => {
                for (key, json) in Entries::<&RawValue>::deserialize(json).map_err(wrong)?.0 {
                    self.faults.extend(self.props.add(key, json).err().map(|why| why + "."));
                }
            }
            _ => self.props.add(key.clone(), json)?,
        }
        Ok(())
    }
}

impl<'de> Deserialize<'de> for NewNode {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct NodeVisitor;
        impl<'de> Visitor<'de> for NodeVisitor {
            type Value = NewNode;
            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a node: {type, props, children, overrides, as}")
            }
            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<NewNode, A::Error> {
                let (mut node, mut seen) = (NewNode::default(), Vec::new());
                while let Some(key) = map.next_key::<Text>()? {
                    if let Some(own) =
                        ["type", "children", "overrides", "as"].into_iter().find(|own| key == own)
                    {
                        if seen.contains(&own) {
                            return Err(de::Error::duplicate_field(own));
                        }
                        seen.push(own);
                    }
                    if key == "children" {
                        node.children = map.next_value::<Children>()?.0;
                    } else if let Err(why) = node.read_member(key, map.next_value()?) {
                        node.faults.push(why + ".");
                    }
                }
                Ok(node)
            }
        }
        deserializer.deserialize_map(NodeVisitor)
    }
}

/// A list of nodes, or one node.
#[derive(Default)]
struct Children(Vec<NewNode>);

impl<'de> Deserialize<'de> for Children {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct ChildrenVisitor;
        impl<'de> Visitor<'de> for ChildrenVisitor {
            type Value = Children;
            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a list of nodes")
            }
            fn visit_unit<E: de::Error>(self) -> Result<Children, E> {
                Ok(Children::default())
            }
            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Children, A::Error> {
                NewNode::deserialize(MapAccessDeserializer::new(map)).map(|node| Children(vec![node]))
            }
            fn visit_seq<A: SeqAccess<'de>>(self, mut nodes: A) -> Result<Children, A::Error> {
                std::iter::from_fn(|| nodes.next_element().transpose())
                    .collect::<Result<_, _>>()
                    .map(Children)
            }
        }
        deserializer.deserialize_any(ChildrenVisitor)
    }
}
