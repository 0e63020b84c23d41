//! What a change takes for granted about the host's tree, and the check that it still holds.

use std::sync::Arc;

use crate::error::{Error, ErrorKind, Result};
use crate::port::{PartIds, ToolPort};
use crate::tree::vocabulary::{PLACEMENT, affects_size};
use crate::tree::{NodeId, NodeRecord, Text};

/// One thing about a node that an edit relies on. Each implies that the node exists.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::tools) enum Precondition {
    Exists,
    Prop(Text),
    Parent,
    Children,
    /// The props that say where it is, and the `x` and `y` of its bounds.
    Place,
    /// The props that its size may follow from, and the size of its bounds.
    Size,
    /// All its props and its children.
    Content,
}

impl Precondition {
    /// What changed, if this no longer holds.
    fn broken(&self, then: &NodeRecord, now: &NodeRecord) -> Option<String> {
        let differs = |counts: &dyn Fn(&str) -> bool| {
            let mut keys = then.props.iter().chain(now.props.iter()).map(|(key, _)| key);
            keys.any(|key| counts(key) && then.props.get(key) != now.props.get(key))
        };
        let place = |node: &NodeRecord| node.bounds.map(|bounds| (bounds.x, bounds.y));
        let size = |node: &NodeRecord| node.bounds.map(|bounds| (bounds.width, bounds.height));
        match self {
            _ if then.kind != now.kind => Some("its type changed".into()),
            Self::Prop(key) if then.props.get(key) != now.props.get(key) => {
                Some(format!("its {key} changed"))
            }
            Self::Parent if then.parent != now.parent => Some("it was moved".into()),
            Self::Place if place(then) != place(now) || differs(&|key| PLACEMENT.contains(&key)) => {
                Some("its place changed".into())
            }
            Self::Size if size(then) != size(now) || differs(&affects_size) => {
                Some("its size may have changed".into())
            }
            Self::Children | Self::Content if then.children != now.children => {
                Some("its children changed".into())
            }
            Self::Content if then.props != now.props => Some("its props changed".into()),
            _ => None,
        }
    }
}

/// All that a change relies on.
#[derive(Clone, Debug, Default)]
pub(in crate::tools) struct ReadSet {
    /// Nodes as they were read, each once.
    pub(super) nodes: Vec<(Arc<NodeRecord>, Vec<Precondition>)>,
    /// Ids of new nodes, which must still be free.
    pub(super) new_ids: Vec<NodeId>,
    /// Whether the host's draft took the edits.
    pub(super) is_drafted: bool,
    pub(super) parts: PartIds,
}

impl ReadSet {
    /// Re-reads the nodes, and fails with a conflict at the first difference that matters.
    pub fn verify(&self, port: &mut dyn ToolPort) -> Result<()> {
        let held = self.nodes.iter().map(|(record, _)| &record.id);
        let ids: Vec<NodeId> = held.chain(&self.new_ids).cloned().collect();
        let fresh = self.parts.clone().read(port, &ids)?;
        for ((then, preconditions), now) in self.nodes.iter().zip(&fresh) {
            let Some(now) = now else { return Err(conflict(&then.id, "it was removed")) };
            if let Some(difference) =
                preconditions.iter().find_map(|precondition| precondition.broken(then, now))
            {
                return Err(conflict(&then.id, &difference));
            }
        }
        match fresh[self.nodes.len()..].iter().flatten().next() {
            Some(taken) => Err(conflict(&taken.id, "its id, which was meant for a new node, is now in use")),
            None => Ok(()),
        }
    }

    /// The error for a commit that failed. What a draft took, its document refuses only if it has changed since.
    pub fn explain(&self, failure: Error) -> Error {
        if !self.is_drafted || failure.kind() != ErrorKind::InvalidInput {
            return failure;
        }
        let cause = failure.message();
        let message = format!("the document changed meanwhile ({cause}), so nothing was applied; ask again");
        Error::new(ErrorKind::Conflict, message)
    }
}

pub(super) fn conflict(id: &str, difference: &str) -> Error {
    let message = format!("node {id:?} changed meanwhile ({difference}), so nothing was applied; ask again");
    Error::new(ErrorKind::Conflict, message)
}
