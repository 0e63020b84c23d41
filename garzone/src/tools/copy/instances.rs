//! Instances as the host will show them once this response's edits are applied.

use std::sync::Arc;

use super::reliance::Reliance;
use super::store::{Slot, WorkingCopy};
use crate::error::Result;
use crate::port::ToolPort;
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

    /// Whether this is the child of an instance, and its source was removed by this response.
    pub fn is_orphaned(&mut self, slot: Slot) -> Result<bool> {
        Ok(self.owner(slot)?.is_some() && self.node(slot).id.split('/').any(|step| self.was_removed(step)))
    }

    /// The node, with what this response has written to its component showing through.
    pub fn effective(&mut self, slot: Slot) -> Result<Arc<NodeRecord>> {
        let mut node = self.snapshot(slot);
        if self.state.written_keys.is_empty() || node.inherited.is_empty() {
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
            let Some(source) = self.source(slot)? else { break };
            let value = self.node(source).props.get(key);
            if self.base(source).is_none_or(|base| base.props.get(key) != value) {
                return Ok(Some(value.cloned()));
            }
            slot = source;
        }
        Ok(None)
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
        let parts = self.subtrees(&[model], usize::MAX)?;
        for &part in &parts[1..] {
            let mut record = Arc::unwrap_or_clone(self.effective(part)?);
            record.id = rename(&record.id);
            record.parent = record.parent.as_ref().map(rename);
            record.children = record.children.iter().map(rename).collect();
            if !is_copy {
                record.inherited = record.props.iter().map(|(key, _)| key.into()).collect();
            }
            self.add(record)?;
        }
        let model = self.snapshot(model);
        let instance = self.node_mut(instance);
        instance.children = model.children.iter().map(rename).collect();
        if is_copy {
            instance.inherited.clone_from(&model.inherited);
        }
        Ok(())
    }
}
