//! The four edits: each is offered to the host's veto, applied to the copy, and recorded with what it relies on.

use foldhash::{HashMap, HashSet};

use super::reliance::Reliance;
use super::store::{Slot, WorkingCopy};
use crate::error::{Error, Result};
use crate::port::ToolPort;
use crate::tools::fault::{Attempt, malformed};
use crate::tools::read::quote::{quoted, quoted_up_to};
use crate::tree::{Edit, Node, NodeId, NodeRecord, Scalar};

impl<P: ToolPort + ?Sized> WorkingCopy<P> {
    fn ask_host(&mut self, edit: &Edit) -> Attempt<()> {
        self.cancel.check()?;
        match self.port.check_edit(edit)? {
            Some(why) => malformed!(
                "The editor refuses this on {}: {}",
                quoted(edit.target()),
                quoted_up_to(&why, 600)
            ),
            None => Ok(()),
        }
    }

    /// Asks about an edit that is already applied to the copy, in a form that the host can judge.
    fn ask_host_about(&mut self, slot: Slot, edit: &Edit) -> Attempt<()> {
        if !self.is_new(slot) {
            return self.ask_host(edit);
        }
        let NodeRecord { id, kind, props, parent, .. } = self.node(slot).clone();
        let node =
            Node { id, kind, props, children: Vec::new(), copy_of: self.state.origins.get(&slot).cloned() };
        self.ask_host(&Edit::Insert { parent: parent.unwrap_or_default(), index: 0, node })
    }

    /// Sets a prop whose value has passed the guard. `was` is its effective value.
    pub fn set(&mut self, slot: Slot, key: &str, value: Option<Scalar>, was: Option<Scalar>) -> Attempt<()> {
        let node = self.node_mut(slot);
        node.props.set(key, value.clone());
        node.inherited.retain(|held| held != key);
        let edit = Edit::Set { id: node.id.clone(), key: key.into(), value, was };
        self.ask_host_about(slot, &edit)?;
        self.rely(slot, Reliance::Prop(key.into()));
        if !self.state.written_keys.contains(key) {
            self.state.written_keys.insert(key.into());
        }
        self.state.edits.push(edit);
        if key == "component" {
            for part in self.subtrees(&[slot], usize::MAX)?.into_iter().skip(1) {
                self.mark_removed(part);
            }
            self.node_mut(slot).children.clear();
            self.expand_from_component(slot)?;
        }
        Ok(())
    }

    fn expand_from_component(&mut self, instance: Slot) -> Result<()> {
        self.source(instance)?.map_or(Ok(()), |component| self.expand(instance, component, false))
    }

    fn rely_on_place(&mut self, parent: Slot) -> Result<()> {
        self.rely(parent, Reliance::Children);
        for ancestor in self.lineage(parent)? {
            self.rely(ancestor, Reliance::Parent);
        }
        Ok(())
    }

    pub fn insert(&mut self, parent: Slot, index: usize, node: Node) -> Attempt<Slot> {
        let parent_id = self.node(parent).id.clone();
        let mut instances = Vec::new();
        let slot = self.add_subtree(&parent_id, &node, &mut instances)?;
        let id = node.id.clone();
        let edit = Edit::Insert { parent: parent_id, index, node };
        self.ask_host(&edit)?;
        self.rely_on_place(parent)?;
        self.state.edits.push(edit);
        for instance in instances {
            match self.state.origins.get(&instance).and_then(|origin| self.loaded(origin)) {
                Some(origin) => self.expand(instance, origin, true)?,
                None => self.expand_from_component(instance)?,
            }
        }
        self.node_mut(parent).children.insert(index, id);
        Ok(slot)
    }

    fn add_subtree(&mut self, parent: &NodeId, node: &Node, instances: &mut Vec<Slot>) -> Result<Slot> {
        if !self.is_free(&node.id) {
            return Err(Error::port(format!("new_id gave {:?}, which is in use", node.id)));
        }
        let slot = self.add(NodeRecord {
            id: node.id.clone(),
            kind: node.kind.clone(),
            props: node.props.clone(),
            parent: Some(parent.clone()),
            children: node.children.iter().map(|child| child.id.clone()).collect(),
            ..NodeRecord::default()
        })?;
        self.state.new_ids.push(node.id.clone());
        if let Some(origin) = &node.copy_of {
            self.state.origins.insert(slot, origin.clone());
        }
        if node.kind == "instance" {
            instances.push(slot);
        }
        for child in &node.children {
            self.add_subtree(&node.id, child, instances)?;
        }
        Ok(slot)
    }

    /// Moves a node from `old_parent` to just before `before` in `parent`, or to its end.
    pub fn relocate(
        &mut self,
        slot: Slot,
        old_parent: Slot,
        parent: Slot,
        before: Option<Slot>,
    ) -> Attempt<()> {
        let old_index = self.index_in(old_parent, slot)?;
        let id = self.node_mut(old_parent).children.remove(old_index);
        let index = match before {
            Some(sibling) => self.index_in(parent, sibling)?,
            None => self.node(parent).children.len(),
        };
        self.node_mut(parent).children.insert(index, id.clone());
        if (parent, index) == (old_parent, old_index) {
            return Ok(());
        }
        let parent_id = self.node(parent).id.clone();
        self.node_mut(slot).parent = Some(parent_id.clone());
        let edit = Edit::Move { id, parent: parent_id, index };
        self.ask_host_about(slot, &edit)?;
        self.rely(slot, Reliance::Parent);
        self.rely_on_place(parent)?;
        self.state.edits.push(edit);
        Ok(())
    }

    /// Removes nodes, each given with its parent. None may lie inside another.
    pub fn remove(&mut self, nodes: &[(Slot, Slot)]) -> Attempt<()> {
        let mut leaving: HashMap<Slot, HashSet<NodeId>> = HashMap::default();
        for &(slot, parent) in nodes {
            let edit = Edit::Remove { id: self.node(slot).id.clone() };
            if !self.is_new(slot) {
                self.ask_host(&edit)?;
            }
            self.rely(slot, Reliance::Parent);
            leaving.entry(parent).or_default().insert(edit.target().clone());
            self.state.edits.push(edit);
        }
        let roots: Vec<Slot> = nodes.iter().map(|(slot, _)| *slot).collect();
        for slot in self.subtrees(&roots, usize::MAX)? {
            self.rely(slot, Reliance::Content);
            self.mark_removed(slot);
        }
        for (parent, ids) in leaving {
            self.node_mut(parent).children.retain(|child| !ids.contains(child));
        }
        Ok(())
    }
}
