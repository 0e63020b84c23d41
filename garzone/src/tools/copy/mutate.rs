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
        self.ask_host_about_new(slot, Vec::new())
    }

    /// Shows the host a node that it does not have yet, as an insert of that node with only `children` inside.
    pub fn ask_host_about_new(&mut self, slot: Slot, children: Vec<Node>) -> Attempt<()> {
        let NodeRecord { id, kind, props, parent, .. } = self.node(slot).clone();
        let node = Node { id, kind, props, children, copy_of: self.state.origins.get(&slot).cloned() };
        self.ask_host(&Edit::Insert { parent: parent.unwrap_or_default(), index: 0, node })
    }

    /// Sets a prop whose value has passed the guard. `was` is its effective value.
    pub fn set(&mut self, slot: Slot, key: &str, value: Option<Scalar>, was: Option<Scalar>) -> Attempt<()> {
        if key == "component" {
            self.refuse_cycle(value.iter().filter_map(Scalar::as_str).map(Into::into).collect(), slot)?;
        }
        let inherited = if value.is_none() { self.inheritance(slot, key)? } else { None };
        let node = self.node_mut(slot);
        node.inherited.retain(|held| held != key);
        if inherited.is_some() {
            node.inherited.push(key.into());
        }
        node.props.set(key, inherited.or_else(|| value.clone()));
        let edit = Edit::Set { id: node.id.clone(), key: key.into(), value, was };
        self.ask_host_about(slot, &edit)?;
        self.rely(slot, Reliance::Prop(key.into()));
        if !self.state.written_keys.contains(key) {
            self.state.written_keys.insert(key.into());
        }
        self.state.edits.push(edit);
        if key == "component" {
            self.repoint(slot)?;
        }
        Ok(())
    }

    fn rely_on_place(&mut self, parent: Slot) -> Result<()> {
        self.rely(parent, Reliance::Children);
        for ancestor in self.lineage(parent)? {
            self.rely(ancestor, Reliance::Parent);
        }
        Ok(())
    }

    pub fn insert(&mut self, parent: Slot, index: usize, node: Node) -> Attempt<Slot> {
        let components = node.walk().filter_map(|node| node.props.text("component"));
        self.refuse_cycle(components.map(Into::into).collect(), parent)?;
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
                None => self.repoint(instance)?,
            }
        }
        self.node_mut(parent).children.insert(index, id);
        Ok(slot)
    }

    fn add_subtree(&mut self, parent: &NodeId, node: &Node, instances: &mut Vec<Slot>) -> Result<Slot> {
        if !self.is_free(&node.id) {
            return Err(Error::port(format!("new_id gave {:?}, which is in use", node.id)));
        }
        let slot = self.add(node.record(Some(parent.clone())))?;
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

    /// Moves nodes, each given with its parent, to just before `before` in `parent`, or to its end.
    ///
    /// None may be `before`, or hold `parent` or another of them.
    pub fn relocate(&mut self, nodes: &[(Slot, Slot)], parent: Slot, before: Option<Slot>) -> Attempt<()> {
        let then = self.snapshot(parent);
        let end = before.map_or(Ok(then.children.len()), |sibling| self.index_in(parent, sibling))?;
        let ids: Vec<NodeId> = nodes.iter().map(|&(slot, _)| self.node(slot).id.clone()).collect();
        let moving: HashSet<&NodeId> = ids.iter().collect();
        let ahead: HashSet<&NodeId> = then.children[..end].iter().filter(|id| moving.contains(id)).collect();
        if then.children[..end].ends_with(&ids) {
            return Ok(());
        }
        self.detach(nodes)?;
        let start = end - ahead.len();
        self.node_mut(parent).children.splice(start..start, ids.iter().cloned());
        self.state.has_moves = true;
        self.rely_on_place(parent)?;

        // Each edit counts the siblings that have yet to leave.
        let mut siblings_ahead = end;
        for (&(slot, _), id) in nodes.iter().zip(&ids) {
            siblings_ahead += usize::from(!ahead.contains(id));
            self.node_mut(slot).parent = Some(then.id.clone());
            let edit = Edit::Move { id: id.clone(), parent: then.id.clone(), index: siblings_ahead - 1 };
            self.ask_host_about(slot, &edit)?;
            self.rely(slot, Reliance::Parent);
            self.state.edits.push(edit);
        }
        Ok(())
    }

    /// Removes nodes, each given with its parent. None may lie inside another.
    pub fn remove(&mut self, nodes: &[(Slot, Slot)]) -> Attempt<()> {
        for &(slot, _) in nodes {
            let edit = Edit::Remove { id: self.node(slot).id.clone() };
            if !self.is_new(slot) {
                self.ask_host(&edit)?;
            }
            self.rely(slot, Reliance::Parent);
            self.state.edits.push(edit);
        }
        let roots: Vec<Slot> = nodes.iter().map(|(slot, _)| *slot).collect();
        for slot in self.subtrees(&roots, usize::MAX)? {
            self.rely(slot, Reliance::Content);
            self.mark_removed(slot);
        }
        Ok(self.detach(nodes)?)
    }

    /// Takes nodes out of their parents' children, in one pass over each parent.
    fn detach(&mut self, nodes: &[(Slot, Slot)]) -> Result<()> {
        let mut leaving: HashMap<Slot, HashMap<NodeId, Slot>> = HashMap::default();
        for &(slot, parent) in nodes {
            leaving.entry(parent).or_default().insert(self.node(slot).id.clone(), slot);
        }
        for (parent, mut slots) in leaving {
            self.node_mut(parent).children.retain(|child| slots.remove(child).is_none());
            if let Some(&unlisted) = slots.values().min() {
                return Err(self.unlisted(unlisted, parent));
            }
        }
        Ok(())
    }
}
