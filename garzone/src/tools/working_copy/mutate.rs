//! The four edits: each is applied to the draft or the copy, offered to the host's veto, and recorded with what it
//! relies on.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::conflicts::Precondition;
use super::questions::veto_line;
use super::store::{Slot, State, WorkingCopy};
use crate::error::{Error, Result};
use crate::port::ToolPort;
use crate::tools::call_error::{CallResult, malformed};
use crate::tools::read::quote::quoted;
use crate::tree::{Edit, Node, NodeId, NodeRecord, Scalar};

impl<P: ToolPort + ?Sized> WorkingCopy<P> {
    /// Asks about an edit that is already applied, in a form that the host can judge.
    fn ask_host_about(&mut self, slot: Slot, edit: &Edit) -> CallResult<()> {
        if !self.is_new(slot) {
            return self.ask_host(edit);
        }
        self.ask_host_about_new(slot, Vec::new())
    }

    /// Shows the host a node that it does not have yet, as an insert of that node with only `children` inside.
    pub fn ask_host_about_new(&mut self, slot: Slot, children: Vec<Node>) -> CallResult<()> {
        let NodeRecord { id, kind, props, parent, .. } = Arc::unwrap_or_clone(self.effective(slot)?);
        // An instance takes no children, so a part is shown beside it.
        let instance = id.split_once('/').and_then(|(instance, _)| self.loaded(instance));
        let parent = instance.map_or(parent, |instance| self.node(instance).parent.clone());
        let node = Node { id, kind, props, children, copy_of: self.state.origins.get(&slot).cloned() };
        self.ask_host(&Edit::Insert { parent: parent.unwrap_or_default(), index: 0, node })
    }

    /// Records edits once `ask` has passed each. A draft takes them first; without one they are already simulated.
    pub(super) fn record(
        &mut self,
        edits: impl IntoIterator<Item = Edit>,
        note: impl FnOnce(&mut Self),
        mut ask: impl FnMut(&mut Self, usize, &Edit) -> CallResult<()>,
    ) -> CallResult<()> {
        let first = self.state.edits.len();
        self.state.edits.extend(edits);
        let State { draft, edits, refused, .. } = &mut self.state;
        refused.clear();
        if let Some(Err(veto)) = draft.as_mut().map(|draft| draft.apply(&edits[first..])) {
            // The call may go on to find its other faults.
            *refused = edits.split_off(first);
            malformed!("{}", veto_line(refused.get(veto.edit).unwrap_or(&refused[0]), &veto.reason));
        }
        note(self);
        // `ask` needs the copy, and the copy needs to know that it has edits.
        (first..self.state.edits.len()).try_for_each(|at| {
            let edit = std::mem::replace(&mut self.state.edits[at], Edit::Remove { id: NodeId::default() });
            let answer = ask(self, at - first, &edit);
            self.state.edits[at] = edit;
            answer
        })
    }

    /// Sets a prop whose value has passed the guard. `was` is its effective value.
    pub fn set(
        &mut self,
        slot: Slot,
        key: &str,
        value: Option<Scalar>,
        was: Option<Scalar>,
    ) -> CallResult<()> {
        let repoints = key == "component";
        if repoints {
            self.refuse_cycle(value.iter().filter_map(Scalar::as_str).map(Into::into).collect(), slot)?;
        }
        if self.draft().is_none() {
            self.simulate_set(slot, key, value.clone())?;
        }
        self.require(slot, Precondition::Prop(key.into()));
        let edit = Edit::Set { id: self.node(slot).id.clone(), key: key.into(), value, was };
        let note = |copy: &mut Self| match copy.draft() {
            Some(_) if repoints => copy.note_repoint(),
            Some(_) => copy.note_restyle(slot),
            None if repoints => copy.note_reshape(),
            None => {}
        };
        self.record([edit], note, |copy, _, edit| copy.ask_host_about(slot, edit))
    }

    fn simulate_set(&mut self, slot: Slot, key: &str, value: Option<Scalar>) -> CallResult<()> {
        if self.state.unnamed.contains(&slot) {
            let id = quoted(&self.node(slot).id);
            malformed!("{id} gets its id only when the copy is saved, so it cannot be changed before that.");
        }
        if key == "component" {
            for part in self.subtrees(&[slot], usize::MAX)?.into_iter().skip(1) {
                self.mark_removed(part);
            }
        }
        let inherited = if value.is_none() { self.inheritance(slot, key)? } else { None };
        let node = self.node_mut(slot);
        node.inherited.retain(|held| held != key);
        node.inherited.extend(inherited.is_some().then(|| key.into()));
        node.props.set(key, inherited.or(value));
        if !self.state.written_keys.contains(key) {
            self.state.written_keys.insert(key.into());
        }
        if key == "component" {
            let before = self.snapshot(slot);
            self.repoint(slot)?;
            // The instance may be a component itself, or lie in one.
            let keys = [before, self.snapshot(slot)].map(|node| node.inherited.clone());
            self.state.written_keys.extend(keys.into_iter().flatten());
        }
        Ok(())
    }

    pub(super) fn require_place(&mut self, parent: Slot) -> Result<()> {
        self.require(parent, Precondition::Children);
        for ancestor in self.lineage(parent)? {
            self.require(ancestor, Precondition::Parent);
        }
        Ok(())
    }

    pub fn insert(&mut self, parent: Slot, index: usize, node: Node) -> CallResult<()> {
        let components = node.walk().filter_map(|node| node.props.text("component"));
        self.refuse_cycle(components.map(Into::into).collect(), parent)?;
        self.require_place(parent)?;
        self.state.new_ids.extend(node.walk().map(|node| node.id.clone()));
        let parent_id = self.node(parent).id.clone();
        if self.draft().is_none() {
            let mut instances = Vec::new();
            self.add_subtree(&parent_id, &node, &mut instances)?;
            for instance in instances {
                match self.state.origins.get(&instance).and_then(|origin| self.loaded(origin)) {
                    Some(origin) => self.copy_parts(instance, origin)?,
                    None => self.repoint(instance)?,
                }
            }
            self.node_mut(parent).children.insert(index, node.id.clone());
            self.state.reshaped.insert(parent);
        }
        let edit = Edit::Insert { parent: parent_id, index, node };
        self.record([edit], Self::note_reshape, |copy, _, edit| copy.ask_host(edit))
    }

    fn add_subtree(&mut self, parent: &NodeId, node: &Node, instances: &mut Vec<Slot>) -> Result<()> {
        if !self.is_free(&node.id) {
            return Err(Error::port(format!("new_id gave {:?}, which is in use", node.id)));
        }
        let bounds = node.copy_of.as_ref().and_then(|source| self.node(self.loaded(source)?).bounds);
        let slot = self.add(NodeRecord { bounds, ..node.record(Some(parent.clone())) })?;
        if let Some(origin) = &node.copy_of {
            self.state.origins.insert(slot, origin.clone());
        }
        if node.kind == "instance" {
            instances.push(slot);
        }
        node.children.iter().try_for_each(|child| self.add_subtree(&node.id, child, instances))
    }

    /// Moves nodes, each given with its parent, to just before `before` in `parent`, or to its end.
    ///
    /// None may be `before`, or hold `parent` or another of them.
    pub fn relocate(&mut self, nodes: &[(Slot, Slot)], parent: Slot, before: Option<Slot>) -> CallResult<()> {
        let then = self.snapshot(parent);
        let end = before.map_or(Ok(then.children.len()), |sibling| self.index_in(parent, sibling))?;
        let ids: Vec<NodeId> = nodes.iter().map(|&(slot, _)| self.node(slot).id.clone()).collect();
        let moving: HashSet<&NodeId> = ids.iter().collect();
        let ahead: HashSet<&NodeId> = then.children[..end].iter().filter(|id| moving.contains(id)).collect();
        if then.children[..end].ends_with(&ids) {
            return Ok(());
        }
        self.require_place(parent)?;
        nodes.iter().for_each(|&(slot, _)| self.require(slot, Precondition::Parent));
        if self.draft().is_none() {
            self.detach(nodes)?;
            let start = end - ahead.len();
            self.node_mut(parent).children.splice(start..start, ids.iter().cloned());
            self.state.reshaped.insert(parent);
            for &(slot, _) in nodes {
                self.node_mut(slot).parent = Some(then.id.clone());
                self.state.moved.insert(slot);
            }
        }
        // Each edit counts the siblings that have yet to leave.
        let mut siblings_ahead = end;
        let edits = ids.iter().map(|id| {
            siblings_ahead += usize::from(!ahead.contains(id));
            Edit::Move { id: id.clone(), parent: then.id.clone(), index: siblings_ahead - 1 }
        });
        self.record(edits, Self::note_reshape, |copy, at, edit| copy.ask_host_about(nodes[at].0, edit))
    }

    /// Removes nodes, each given with its parent. None may lie inside another.
    pub fn remove(&mut self, nodes: &[(Slot, Slot)]) -> CallResult<()> {
        let roots: Vec<Slot> = nodes.iter().map(|(slot, _)| *slot).collect();
        let leaving = self.subtrees(&roots, usize::MAX)?;
        roots.iter().for_each(|&slot| self.require(slot, Precondition::Parent));
        leaving.iter().for_each(|&slot| self.require(slot, Precondition::Content));
        if self.draft().is_none() {
            leaving.into_iter().for_each(|slot| self.mark_removed(slot));
            self.detach(nodes)?;
        }
        let edits: Vec<_> =
            roots.iter().map(|&slot| Edit::Remove { id: self.node(slot).id.clone() }).collect();
        let ask = |copy: &mut Self, at: usize, edit: &Edit| {
            if copy.is_new(roots[at]) { Ok(()) } else { copy.ask_host(edit) }
        };
        self.record(edits, Self::note_reshape, ask)
    }

    /// Takes nodes out of their parents' children, in one pass over each parent.
    fn detach(&mut self, nodes: &[(Slot, Slot)]) -> Result<()> {
        let mut leaving: HashMap<Slot, HashMap<NodeId, Slot>> = HashMap::default();
        for &(slot, parent) in nodes {
            leaving.entry(parent).or_default().insert(self.node(slot).id.clone(), slot);
        }
        for (parent, mut slots) in leaving {
            self.state.reshaped.insert(parent);
            self.node_mut(parent).children.retain(|child| slots.remove(child).is_none());
            if let Some(&unlisted) = slots.values().min() {
                return Err(self.unlisted(unlisted, parent));
            }
        }
        Ok(())
    }
}
