//! The document on one side of a change, and where its layers stand.

// Only the command shows every detail.
#![cfg_attr(not(feature = "cli"), allow(dead_code))]

use foldhash::HashMap;

use crate::document::Document;
use crate::tree::{NodeId, NodeRecord};

/// A node as people know it.
#[derive(Clone, Default)]
pub struct Layer {
    pub id: NodeId,
    /// Its name, or else its text or its type.
    pub title: String,
    /// Whether the title is its text.
    pub is_text: bool,
}

impl Layer {
    pub fn of(node: &NodeRecord) -> Self {
        let (name, text) = (node.props.text("name"), node.props.text("text"));
        let title = name.or(text).unwrap_or(&node.kind).into();
        Self { id: node.id.clone(), title, is_text: name.is_none() && text.is_some() }
    }
}

/// Where a layer stands among the `count` children of its parent.
pub struct ChildPosition {
    pub parent: Layer,
    pub index: usize,
    pub count: usize,
    pub(super) previous: Option<NodeId>,
}

/// The instance that a part belongs to, or else the node itself.
pub(super) fn owner(id: &str) -> &str {
    id.split_once('/').map_or(id, |(instance, _)| instance)
}

struct Parent {
    node: NodeRecord,
    index_of: HashMap<NodeId, usize>,
}

pub(super) struct Snapshot<'a> {
    pub document: &'a Document,
    /// Each is read once: a read lists all its children, and each of them may have changed.
    parents: HashMap<NodeId, Option<Parent>>,
}

impl<'a> Snapshot<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self { document, parents: HashMap::default() }
    }

    pub fn node(&self, id: &str) -> Option<NodeRecord> {
        self.document.node(id)
    }

    pub fn states(&self, id: &str) -> bool {
        self.document.states(id)
    }

    fn as_parent(&mut self, id: &str) -> Option<&Parent> {
        let read = |id: &NodeId| {
            let node = self.document.node(id)?;
            Some(Parent { index_of: node.children.iter().cloned().zip(0..).collect(), node })
        };
        self.parents.entry(id.into()).or_insert_with_key(read).as_ref()
    }

    /// For a node that may be asked for many times.
    pub fn layer(&mut self, id: &str) -> Option<Layer> {
        self.as_parent(id).map(|parent| Layer::of(&parent.node))
    }

    pub fn position(&mut self, node: &NodeRecord) -> Option<ChildPosition> {
        let Parent { node: parent, index_of } = self.as_parent(node.parent.as_ref()?)?;
        // What an outdated override holds belongs to its instance, which does not list it.
        let index = index_of.get(&node.id).copied().unwrap_or(parent.children.len());
        let previous = parent.children[..index].last().cloned();
        Some(ChildPosition { parent: Layer::of(parent), index, count: parent.children.len(), previous })
    }

    /// This node and those above it, up to the root. Empty if there is no such node.
    pub fn lineage(&mut self, id: &str) -> Vec<NodeId> {
        let (mut lineage, mut next) = (Vec::new(), Some(NodeId::from(id)));
        while let Some(Parent { node, .. }) = next.and_then(|id| self.as_parent(&id)) {
            lineage.push(node.id.clone());
            next = node.parent.clone();
        }
        lineage
    }

    pub fn is_inside(&mut self, node: &NodeRecord, ancestor: &NodeId) -> bool {
        node.parent.as_ref().is_some_and(|parent| self.lineage(parent).contains(ancestor))
    }
}
