//! The four ways that a tree changes.

use serde::{Deserialize, Serialize};

use super::{Node, NodeId, Scalar, Text};

/// One step of a change. Each is relative to the tree as the steps before it left it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "op", rename_all = "lowercase")]
pub enum Edit {
    /// Sets or unsets a prop. On `instance/child` it is one entry of the instance's overrides.
    Set {
        /// The node.
        id: NodeId,
        /// The prop.
        key: Text,
        /// `None` unsets.
        value: Option<Scalar>,
        /// What it held before.
        was: Option<Scalar>,
    },
    /// Adds a subtree.
    Insert {
        /// The node that gains a child.
        parent: NodeId,
        /// The new child's position.
        index: usize,
        /// The subtree.
        node: Node,
    },
    /// Moves a node with its descendants.
    Move {
        /// The node.
        id: NodeId,
        /// Its new parent.
        parent: NodeId,
        /// Its position, counted after it has left its old place.
        index: usize,
    },
    /// Removes a node with its descendants.
    Remove {
        /// The node.
        id: NodeId,
    },
}

impl Edit {
    /// The node that is set, inserted, moved or removed.
    pub fn target(&self) -> &NodeId {
        match self {
            Self::Set { id, .. } | Self::Move { id, .. } | Self::Remove { id } => id,
            Self::Insert { node, .. } => &node.id,
        }
    }
}

/// How many edits a person would count. Setting several sides or corners of one node in a row is one.
#[cfg(any(feature = "cli", feature = "mcp"))]
pub(crate) fn count_edits(edits: &[Edit]) -> usize {
    use super::vocabulary::shorthand_of;
    let is_same_prop = |a: &Edit, b: &Edit| match (a, b) {
        (Edit::Set { id, key, .. }, Edit::Set { id: next_id, key: next_key, .. }) => {
            id == next_id
                && key != next_key
                && shorthand_of(key).is_some()
                && shorthand_of(key) == shorthand_of(next_key)
        }
        _ => false,
    };
    edits.chunk_by(is_same_prop).count()
}

/// Visits the key and the value of each prop that the edits set or insert.
pub(crate) fn for_each_value<'e>(edits: &'e [Edit], mut visit: impl FnMut(&'e str, &'e Scalar)) {
    for edit in edits {
        match edit {
            Edit::Set { key, value: Some(value), .. } => visit(key, value),
            Edit::Insert { node, .. } => {
                node.walk().flat_map(|node| node.props.iter()).for_each(|(key, value)| visit(key, value));
            }
            _ => {}
        }
    }
}
