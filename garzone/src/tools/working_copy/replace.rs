//! Edits that put one thing in the place of another: an instance for a copy, and nodes for what a slot shows.

use foldhash::HashMap;

use super::conflicts::Precondition;
use super::store::{Slot, State, WorkingCopy};
use crate::port::{Draft, ToolPort};
use crate::tools::call_error::CallResult;
use crate::tree::{Edit, Node, NodeId};

/// A node, and the instance with its id that is to take its place.
pub(in crate::tools) struct Replacement {
    pub slot: Slot,
    pub parent: Slot,
    pub index: usize,
    pub instance: Node,
}

impl<P: ToolPort + ?Sized> WorkingCopy<P> {
    /// The position of each node in its parent, in one pass over each parent.
    pub fn indexes(&mut self, nodes: &[(Slot, Slot)]) -> CallResult<Vec<usize>> {
        let mut known: HashMap<Slot, HashMap<NodeId, usize>> = HashMap::default();
        let index = |&(slot, parent): &(Slot, Slot)| {
            let children = || self.node(parent).children.iter().cloned().zip(0..).collect();
            let found = known.entry(parent).or_insert_with(children).get(&self.node(slot).id).copied();
            Ok(found.ok_or_else(|| self.unlisted(slot, parent))?)
        };
        nodes.iter().map(index).collect()
    }

    /// Removes each node and inserts its instance. None may lie inside another.
    pub fn replace(&mut self, replacements: Vec<Replacement>) -> CallResult<()> {
        let roots: Vec<Slot> = replacements.iter().map(|replacement| replacement.slot).collect();
        let leaving = self.subtrees(&roots, usize::MAX)?;
        leaving.iter().for_each(|&slot| self.require(slot, Precondition::Content));
        roots.iter().for_each(|&slot| self.require(slot, Precondition::Parent));
        let mut parents: Vec<Slot> = replacements.iter().map(|replacement| replacement.parent).collect();
        parents.dedup();
        parents.into_iter().try_for_each(|parent| self.require_place(parent))?;
        if self.draft().is_none() {
            leaving.into_iter().for_each(|slot| self.mark_removed(slot));
        }
        let mut edits = Vec::with_capacity(2 * roots.len());
        for Replacement { slot, parent, index, instance } in replacements {
            let parent = self.node(parent).id.clone();
            if self.draft().is_none() {
                self.state.origins.remove(&slot);
                self.add(instance.record(Some(parent.clone())))?;
                self.repoint(slot)?;
            }
            edits.push(Edit::Remove { id: instance.id.clone() });
            edits.push(Edit::Insert { parent, index, node: instance });
        }
        self.record(edits, Self::note_reshape, |copy, at, edit| match edit {
            Edit::Remove { .. } if copy.is_new(roots[at / 2]) => Ok(()),
            _ => copy.ask_host(edit),
        })
    }

    /// After a failed [`replace`](Self::replace): the nodes that the draft refuses, up
    /// to `most`, each with its reason. The call must then be rolled back.
    pub fn vetoes_by_pair(&mut self, most: usize) -> Vec<(NodeId, String)> {
        let State { draft: Some(draft), edits, refused, .. } = &mut self.state else { return Vec::new() };
        let is_plain = |draft: &dyn Draft, id: &NodeId| {
            draft
                .read_nodes(std::slice::from_ref(id))
                .pop()
                .flatten()
                .is_some_and(|node| node.kind != "instance")
        };
        let veto = |pair: &[Edit]| {
            let id = pair[0].target();
            let applied = is_plain(&**draft, id).then(|| draft.apply(pair))?;
            Some((id.clone(), applied.map(|()| edits.extend_from_slice(pair)).err()?.reason))
        };
        let vetoes = refused.chunks(2).filter_map(veto).take(most).collect();
        self.note_reshape();
        vetoes
    }

    /// Moves nodes of this response's making into a draft's slot, in place of the parts that it shows.
    pub fn fill_slot(&mut self, slot: Slot, nodes: &[NodeId]) -> CallResult<()> {
        self.require_place(slot)?;
        let parent = self.node(slot).id.clone();
        let edits = nodes.iter().zip(0..);
        let edits = edits.map(|(id, index)| Edit::Move { id: id.clone(), parent: parent.clone(), index });
        self.record(edits, Self::note_reshape, |copy, _, edit| copy.ask_host(edit))
    }
}
