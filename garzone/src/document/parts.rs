//! Reading many nodes at once: the instances of one component mostly have the same parts.

use foldhash::HashMap;

use super::Document;
use super::store::{Index, Store};
use crate::tree::{NodeId, NodeRecord};

/// A part as one instance shows it.
struct Sample {
    record: NodeRecord,
    /// The length of that instance's id, with which the ids in the record start.
    prefix: usize,
    is_overridden: bool,
}

impl Document {
    /// What [`node`](Self::node) gives for each id.
    pub(super) fn nodes(&self, ids: &[NodeId]) -> Vec<Option<NodeRecord>> {
        let mut samples = HashMap::default();
        ids.iter().map(|id| self.node_like(id, &mut samples)).collect()
    }

    /// `samples` are by component and source.
    fn node_like<'a>(
        &self,
        id: &'a NodeId,
        samples: &mut HashMap<(Index, &'a str), Sample>,
    ) -> Option<NodeRecord> {
        let store = &self.store;
        let Some((instance, source)) = store.split(id).filter(|&(instance, _)| store.keeps_shape(instance))
        else {
            return self.node(id);
        };
        let (key, prefix) = ((store.component_of(instance)?, source), &store[instance].id);
        let is_overridden = store.entry(instance, source).is_some();
        let Some(sample) = samples.get(&key).filter(|sample| is_overridden || !sample.is_overridden) else {
            let record = self.node(id)?;
            samples.insert(key, Sample { record: record.clone(), prefix: prefix.len(), is_overridden });
            return Some(record);
        };
        let NodeRecord { kind, props, inherited, parent, children, .. } = &sample.record;
        let content = if is_overridden {
            store.read(&store.layers(id), &self.tokens.bindings)
        } else {
            NodeRecord {
                kind: kind.clone(),
                props: props.clone(),
                inherited: inherited.clone(),
                ..NodeRecord::default()
            }
        };
        let here = |id: &NodeId| [prefix, &id[sample.prefix..]].into_iter().collect();
        let (parent, children) = (parent.as_ref().map(here), children.iter().map(here).collect());
        Some(NodeRecord { id: id.clone(), parent, children, ..content })
    }
}

impl Store {
    /// Whether an instance's overrides change only props, so that its parts are arranged as its component's are.
    fn keeps_shape(&self, instance: Index) -> bool {
        let only_restyles = |entry: Index| {
            !self[entry].is_node() && !self[entry].has_children && self[entry].entries.is_empty()
        };
        !self[instance].has_children && self[instance].entries.iter().all(only_restyles)
    }
}
