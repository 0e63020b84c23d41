//! Instances as the host will show them once this response's edits are applied.

use std::sync::Arc;

use foldhash::HashSet;

use super::reliance::Reliance;
use super::store::{Slot, WorkingCopy};
use crate::error::Result;
use crate::port::ToolPort;
use crate::tools::fault::{Attempt, malformed};
use crate::tools::read::quote::quoted;
use crate::tree::vocabulary::PLACEMENT;
use crate::tree::{MAX_DEPTH, NodeId, NodeRecord, Scalar};

impl<P: ToolPort + ?Sized> WorkingCopy<P> {
    /// For `instance/child`, the instance. A host's own ids may hold slashes too.
    pub fn owner(&mut self, slot: Slot) -> Result<Option<Slot>> {
        let node = self.snapshot(slot);
        let Some((instance, _)) = node.id.split_once('/') else { return Ok(None) };
        Ok(self.find(instance)?.filter(|&instance| self.node(instance).kind == "instance"))
    }

    /// The node in a component that this one takes its props from.
    pub fn source(&mut self, slot: Slot) -> Result<Option<Slot>> {
        let node = self.snapshot(slot);
        let source = match self.owner(slot)? {
            Some(_) => node.id.split_once('/').map(|(_, source)| source),
            None if node.kind == "instance" => node.props.text("component"),
            None => None,
        };
        source.map_or(Ok(None), |source| self.find(source))
    }

    /// The node that gives this one its value for `key`, unless that is overridden.
    fn source_of(&mut self, slot: Slot, key: &str) -> Result<Option<Slot>> {
        if PLACEMENT.contains(&key) && self.owner(slot)?.is_none() { Ok(None) } else { self.source(slot) }
    }

    /// The value that the node takes from its component once `key` is unset.
    pub(super) fn inheritance(&mut self, slot: Slot, key: &str) -> Result<Option<Scalar>> {
        let Some(source) = self.source_of(slot, key)? else { return Ok(None) };
        Ok(self.effective(source)?.props.get(key).cloned())
    }

    /// Whether this is the child of an instance, and this response has taken its source out of the component.
    pub fn is_orphaned(&mut self, slot: Slot) -> Result<bool> {
        if self.state.edits.is_empty() || self.owner(slot)?.is_none() {
            return Ok(false);
        }
        let node = self.snapshot(slot);
        let mut path = node.id.as_str();
        while let Some((instance, source)) = path.split_once('/') {
            let head = source.split_once('/').map_or(source, |(head, _)| head);
            if self.was_removed(source) || self.was_removed(head) || self.has_left(head, instance)? {
                return Ok(true);
            }
            path = source;
        }
        Ok(false)
    }

    /// Whether this response has moved the node `id` out of the component of `instance`.
    fn has_left(&mut self, id: &str, instance: &str) -> Result<bool> {
        if !self.state.has_moves {
            return Ok(false);
        }
        let (Some(slot), Some(instance)) = (self.find(id)?, self.find(instance)?) else { return Ok(false) };
        let (component, lineage) = (self.source(instance)?, self.lineage(slot)?);
        let was_moved =
            |&slot: &Slot| self.base(slot).is_none_or(|base| base.parent != self.node(slot).parent);
        Ok(lineage.iter().any(was_moved) && component.is_some_and(|component| !lineage.contains(&component)))
    }

    /// Fails if instances of `components` at or inside `holder` would make a component hold itself.
    pub fn refuse_cycle(&mut self, mut components: Vec<NodeId>, holder: Slot) -> Attempt<()> {
        let lineage = self.lineage(holder)?;
        let mut seen = HashSet::default();
        while let Some(id) = components.pop() {
            let Some(component) = self.find(&id)?.filter(|&component| seen.insert(component)) else {
                continue;
            };
            if lineage.contains(&component) {
                malformed!("An instance of {} cannot go inside that component.", quoted(&id));
            }
            components.extend(self.components_in(&[component], usize::MAX)?);
        }
        Ok(())
    }

    /// What the instances in the subtrees at `roots` point at, down to `max_depth`.
    pub fn components_in(&mut self, roots: &[Slot], max_depth: usize) -> Result<Vec<NodeId>> {
        let slots = self.subtrees(roots, max_depth)?;
        Ok(slots.iter().filter_map(|&slot| self.node(slot).props.text("component")).map(Into::into).collect())
    }

    /// Whether a write of this response may show through in the node.
    pub(super) fn may_inherit_writes(&self, node: &NodeRecord) -> bool {
        !self.state.written_keys.is_empty() && !node.inherited.is_empty()
    }

    /// The node, with what this response has written to its component showing through.
    pub fn effective(&mut self, slot: Slot) -> Result<Arc<NodeRecord>> {
        let mut node = self.snapshot(slot);
        if !self.may_inherit_writes(&node) {
            return Ok(node);
        }
        for key in self.state.written_keys.iter().cloned().collect::<Vec<_>>() {
            if let Some(value) = self.written_upstream(slot, &key)? {
                let node = Arc::make_mut(&mut node);
                node.props.set(&key, value);
                if !node.inherited.contains(&key) {
                    node.inherited.push(key);
                }
            }
        }
        Ok(node)
    }

    /// The value that the node inherits for `key`, if this response changed it at the source.
    fn written_upstream(&mut self, mut slot: Slot, key: &str) -> Result<Option<Option<Scalar>>> {
        for _ in 0..MAX_DEPTH {
            let node = self.node(slot);
            if node.props.get(key).is_some() && !node.inherited.iter().any(|held| held == key) {
                break;
            }
            let Some(source) = self.source_of(slot, key)? else { break };
            let value = self.node(source).props.get(key);
            if self.base(source).is_none_or(|base| base.props.get(key) != value) {
                return Ok(Some(value.cloned()));
            }
            slot = source;
        }
        Ok(None)
    }

    /// Makes an instance whose `component` was just set show that component, and nothing of the one before.
    pub(super) fn repoint(&mut self, instance: Slot) -> Result<()> {
        for part in self.subtrees(&[instance], usize::MAX)?.into_iter().skip(1) {
            self.mark_removed(part);
        }
        self.node_mut(instance).children.clear();
        let Some(component) = self.source(instance)? else { return Ok(()) };
        let model = self.effective(component)?;
        let NodeRecord { props, inherited, .. } = self.node_mut(instance);
        for key in inherited {
            props.set(key, model.props.get(key).cloned());
        }
        self.expand(instance, component, false)
    }

    /// Gives `instance` the children of `model`: its component, or the instance that it is a copy of.
    pub(super) fn expand(&mut self, instance: Slot, model: Slot, is_copy: bool) -> Result<()> {
        self.rely(model, Reliance::Exists);
        let (instance_id, model_id) = (self.node(instance).id.clone(), self.node(model).id.clone());
        let own_prefix = format!("{model_id}/");
        let rename = |id: &NodeId| match id {
            id if *id == model_id => instance_id.clone(),
            id => format!("{instance_id}/{}", id.strip_prefix(&own_prefix).unwrap_or(id)).into(),
        };
        // The host clones the nodes that an instance holds itself, under ids that only the commit tells.
        let has_id = |id: &&NodeId| !is_copy || id.starts_with(&own_prefix);
        for part in self.subtrees(&[model], usize::MAX)?.into_iter().skip(1) {
            if !has_id(&&self.node(part).id) {
                continue;
            }
            let mut record = Arc::unwrap_or_clone(self.effective(part)?);
            record.id = rename(&record.id);
            record.parent = record.parent.as_ref().map(rename);
            record.children = record.children.iter().filter(has_id).map(rename).collect();
            if !is_copy {
                record.inherited = record.props.iter().map(|(key, _)| key.into()).collect();
            }
            self.add(record)?;
        }
        let model = self.snapshot(model);
        let instance = self.node_mut(instance);
        instance.children = model.children.iter().filter(has_id).map(rename).collect();
        if is_copy {
            instance.inherited.clone_from(&model.inherited);
        }
        Ok(())
    }
}
