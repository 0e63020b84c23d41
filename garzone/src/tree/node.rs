//! A node in its two forms: with its descendants, and as one record of a host's tree.

use serde::{Deserialize, Serialize};

use super::{Props, Text, host_id};

/// A node's id. `instance/child` names one child of an instance.
pub type NodeId = Text;

/// The most levels that a tree may have.
pub const MAX_DEPTH: usize = 256;

/// A node with all its descendants.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Node {
    /// Unique in the document.
    pub id: NodeId,
    /// `frame`, `text`, `icon`, `image`, `instance`, or a type of the host's.
    #[serde(rename = "type")]
    pub kind: Text,
    /// All its props.
    #[serde(default)]
    pub props: Props,
    /// Its children. An inserted instance lists none: they come from its component.
    #[serde(default)]
    pub children: Vec<Node>,
    /// In a duplicate, the source: the host clones what Garzone never saw, then takes `props` and `children`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub copy_of: Option<NodeId>,
}

impl Node {
    /// This node and its descendants, in document order.
    pub fn walk(&self) -> impl Iterator<Item = &Node> {
        let mut stack = vec![self];
        std::iter::from_fn(move || {
            let node = stack.pop()?;
            stack.extend(node.children.iter().rev());
            Some(node)
        })
    }

    /// This node alone, as a host would report it.
    pub(crate) fn record(&self, parent: Option<NodeId>) -> NodeRecord {
        NodeRecord {
            id: self.id.clone(),
            kind: self.kind.clone(),
            props: self.props.clone(),
            parent,
            children: self.children.iter().map(|child| child.id.clone()).collect(),
            ..NodeRecord::default()
        }
    }
}

/// One node as a host reports it. In JSON its ids may be integers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NodeRecord {
    /// The id that was asked for.
    #[serde(deserialize_with = "host_id::one")]
    pub id: NodeId,
    /// `frame`, `text`, `icon`, `image`, `instance`, or a type of the host's.
    #[serde(rename = "type")]
    pub kind: Text,
    /// Its props; in an instance, the component's with the overrides applied.
    #[serde(default)]
    pub props: Props,
    /// `None` for the root.
    #[serde(default, deserialize_with = "host_id::optional")]
    pub parent: Option<NodeId>,
    /// In order. Those of an instance are `instance/child`.
    #[serde(default, deserialize_with = "host_id::many")]
    pub children: Vec<NodeId>,
    /// Where layout put it, if the host knows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bounds: Option<Bounds>,
    /// The keys of `props` whose values come from a component and are not overridden here.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inherited: Vec<Text>,
    /// For a part of an instance that has [an id of the host's own](crate::Description::own_part_ids): the node in the
    /// component that it stands for.
    #[serde(default, deserialize_with = "host_id::optional", skip_serializing_if = "Option::is_none")]
    pub source: Option<NodeId>,
}

/// A box in px, relative to the node's parent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    /// The left edge.
    pub x: f64,
    /// The top edge.
    pub y: f64,
    /// The width.
    pub width: f64,
    /// The height.
    pub height: f64,
}
