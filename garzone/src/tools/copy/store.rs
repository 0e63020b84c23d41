//! Nodes fetched from the host on demand, and the journal that makes a call atomic.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::reliance::{Basis, Reliance, conflict};
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::port::{ToolPort, read_checked};
use crate::tree::{Edit, MAX_DEPTH, NodeId, NodeRecord, Text};

/// The most nodes that one response may read or make.
pub(super) const MAX_NODES: usize = 2_000_000;

pub(super) fn too_many_nodes() -> Error {
    Error::invalid_input(format!("a response may touch at most {MAX_NODES} nodes"))
}

/// A node's place in the working copy.
pub(in crate::tools) type Slot = usize;

struct Entry {
    /// As the host gave it; `None` for a node that this response made.
    base: Option<Arc<NodeRecord>>,
    now: Arc<NodeRecord>,
    removed: bool,
    /// The call that last saved this entry to the journal.
    saved_in: u32,
}

/// How much of each list stood when the current call began.
#[derive(Default)]
struct Checkpoint {
    call: u32,
    edits: usize,
    reliances: usize,
    new_ids: usize,
}

#[derive(Default)]
pub(super) struct State {
    entries: Vec<Entry>,
    slots: HashMap<NodeId, Slot>,
    pub edits: Vec<Edit>,
    reliances: Vec<(Slot, Reliance)>,
    pub new_ids: Vec<NodeId>,
    /// Every key that was set, so that instances look upstream only for those.
    pub written_keys: HashSet<Text>,
    /// Whether any node was moved, so that instances look for parts that have left only then.
    pub has_moves: bool,
    /// The source of each duplicate.
    pub origins: HashMap<Slot, NodeId>,
    journal: Vec<(Slot, Arc<NodeRecord>, bool)>,
    checkpoint: Checkpoint,
}

/// The port comes last so that the tools can take any working copy as one of `dyn ToolPort`.
pub(in crate::tools) struct WorkingCopy<P: ?Sized> {
    pub(super) state: State,
    pub cancel: Cancel,
    pub port: P,
}

impl<P> WorkingCopy<P> {
    pub fn new(port: P, cancel: Cancel) -> Self {
        Self { state: State::default(), cancel, port }
    }
}

impl<P: ToolPort + ?Sized> WorkingCopy<P> {
    pub fn clear(&mut self) {
        self.state = State::default();
    }

    pub fn edits(&self) -> &[Edit] {
        &self.state.edits
    }

    /// How many nodes are here.
    pub(super) fn len(&self) -> usize {
        self.state.entries.len()
    }

    pub fn node(&self, slot: Slot) -> &NodeRecord {
        &self.state.entries[slot].now
    }

    /// A snapshot that stays as it is while the copy changes.
    pub fn snapshot(&self, slot: Slot) -> Arc<NodeRecord> {
        Arc::clone(&self.state.entries[slot].now)
    }

    pub(super) fn base(&self, slot: Slot) -> Option<&NodeRecord> {
        self.state.entries[slot].base.as_deref()
    }

    /// Whether the host has yet to hear of this node.
    pub fn is_new(&self, slot: Slot) -> bool {
        self.base(slot).is_none()
    }

    /// The nodes that were read so far and are still there.
    pub fn known_nodes(&self) -> impl Iterator<Item = &NodeRecord> {
        self.state.entries.iter().filter(|entry| !entry.removed).map(|entry| &*entry.now)
    }

    /// Whether this response has met the id, even on a node that it removed.
    pub(super) fn knows(&self, id: &str) -> bool {
        self.state.slots.contains_key(id)
    }

    /// Whether a new node may take this id: one from a call that was rolled back is free again.
    pub(super) fn is_free(&self, id: &str) -> bool {
        self.state.slots.get(id).is_none_or(|&slot| self.is_new(slot) && self.state.entries[slot].removed)
    }

    pub(super) fn was_removed(&self, id: &str) -> bool {
        self.knows(id) && self.loaded(id).is_none()
    }

    pub(super) fn loaded(&self, id: &str) -> Option<Slot> {
        self.state.slots.get(id).copied().filter(|&slot| !self.state.entries[slot].removed)
    }

    /// Fetches those of `ids` that are not here yet, in one call.
    pub fn load<'a>(&mut self, ids: impl IntoIterator<Item = &'a NodeId>) -> Result<()> {
        let missing: Vec<NodeId> = ids.into_iter().filter(|id| !self.knows(id)).cloned().collect();
        if missing.is_empty() {
            return Ok(());
        }
        self.cancel.poll()?;
        for record in read_checked(&mut self.port, &missing)?.into_iter().flatten() {
            self.keep(record)?;
        }
        Ok(())
    }

    /// Takes in a record from the host, unless an earlier one of that node is here.
    pub(super) fn keep(&mut self, record: NodeRecord) -> Result<Slot> {
        if let Some(&slot) = self.state.slots.get(&record.id) {
            return Ok(slot);
        }
        let record = Arc::new(record);
        self.push(Some(Arc::clone(&record)), record)
    }

    pub fn find(&mut self, id: &str) -> Result<Option<Slot>> {
        if !self.knows(id) {
            self.load([&NodeId::from(id)])?;
        }
        Ok(self.loaded(id))
    }

    fn push(&mut self, base: Option<Arc<NodeRecord>>, now: Arc<NodeRecord>) -> Result<Slot> {
        let slot = self.state.entries.len();
        if slot >= MAX_NODES {
            return Err(too_many_nodes());
        }
        self.state.slots.insert(now.id.clone(), slot);
        self.state.entries.push(Entry { removed: base.is_none(), base, now, saved_in: 0 });
        Ok(slot)
    }

    /// Adds a node of this response's making, or replaces the one with its id.
    pub(super) fn add(&mut self, record: NodeRecord) -> Result<Slot> {
        let record = Arc::new(record);
        let slot = match self.state.slots.get(&record.id) {
            Some(&slot) => slot,
            None => self.push(None, Arc::clone(&record))?,
        };
        let entry = self.save(slot);
        (entry.now, entry.removed) = (record, false);
        Ok(slot)
    }

    fn save(&mut self, slot: Slot) -> &mut Entry {
        let State { entries, journal, checkpoint, .. } = &mut self.state;
        let entry = &mut entries[slot];
        if entry.saved_in != checkpoint.call {
            entry.saved_in = checkpoint.call;
            journal.push((slot, Arc::clone(&entry.now), entry.removed));
        }
        entry
    }

    pub(super) fn node_mut(&mut self, slot: Slot) -> &mut NodeRecord {
        Arc::make_mut(&mut self.save(slot).now)
    }

    pub(super) fn mark_removed(&mut self, slot: Slot) {
        self.save(slot).removed = true;
    }

    pub fn rely(&mut self, slot: Slot, reliance: Reliance) {
        if !self.is_new(slot) {
            self.state.reliances.push((slot, reliance));
        }
    }

    pub fn begin_call(&mut self) {
        let state = &mut self.state;
        state.journal.clear();
        state.checkpoint = Checkpoint {
            call: state.checkpoint.call + 1,
            edits: state.edits.len(),
            reliances: state.reliances.len(),
            new_ids: state.new_ids.len(),
        };
    }

    /// Undoes all since [`begin_call`](Self::begin_call).
    pub fn roll_back_call(&mut self) {
        let state = &mut self.state;
        for (slot, now, removed) in state.journal.drain(..) {
            let entry = &mut state.entries[slot];
            (entry.now, entry.removed) = (now, removed);
            if removed {
                state.origins.remove(&slot);
            }
        }
        state.edits.truncate(state.checkpoint.edits);
        state.reliances.truncate(state.checkpoint.reliances);
        state.new_ids.truncate(state.checkpoint.new_ids);
    }

    /// Whether the edits cancel out, so that there is nothing to commit.
    pub fn is_as_read(&self) -> bool {
        self.state.entries.iter().all(|entry| match &entry.base {
            Some(base) => !entry.removed && (Arc::ptr_eq(base, &entry.now) || *base == entry.now),
            None => entry.removed,
        })
    }

    pub fn basis(&mut self) -> Basis {
        let state = &mut self.state;
        state.reliances.sort_unstable();
        state.reliances.dedup();
        let nodes = state.reliances.chunk_by(|a, b| a.0 == b.0).filter_map(|group| {
            let base = state.entries[group[0].0].base.clone()?;
            Some((base, group.iter().map(|(_, reliance)| reliance.clone()).collect()))
        });
        Basis { nodes: nodes.collect(), new_ids: state.new_ids.clone() }
    }

    pub fn parent(&mut self, slot: Slot) -> Result<Option<Slot>> {
        let Some(parent) = self.node(slot).parent.clone() else { return Ok(None) };
        match self.find(&parent)? {
            Some(parent) => Ok(Some(parent)),
            None => Err(self.contradiction(&[slot], format!("has the parent {parent:?}, which is missing"))),
        }
    }

    /// The node and its ancestors, nearest first.
    pub fn lineage(&mut self, slot: Slot) -> Result<Vec<Slot>> {
        let mut lineage = vec![slot];
        while let Some(parent) = self.parent(lineage[lineage.len() - 1])? {
            if lineage.len() > MAX_DEPTH {
                let claim = format!("is its own ancestor, or lies more than {MAX_DEPTH} levels deep");
                return Err(self.contradiction(&lineage, claim));
            }
            lineage.push(parent);
        }
        Ok(lineage)
    }

    /// The error for reads that do not fit together. The user may have edited between them; if none of the
    /// `witnesses` has changed, the port is at fault. `claim` is about the first.
    pub(super) fn contradiction(&mut self, witnesses: &[Slot], claim: String) -> Error {
        let read: Vec<_> =
            witnesses.iter().filter_map(|&slot| self.state.entries[slot].base.clone()).collect();
        let ids: Vec<NodeId> = read.iter().map(|record| record.id.clone()).collect();
        let fresh = match read_checked(&mut self.port, &ids) {
            Ok(fresh) => fresh,
            Err(error) => return error,
        };
        let moved =
            |then: &NodeRecord, now: &NodeRecord| then.parent != now.parent || then.children != now.children;
        match read.iter().zip(fresh).find(|(then, now)| now.as_ref().is_none_or(|now| moved(then, now))) {
            Some((then, _)) => conflict(&then.id, "the tree around it changed"),
            None => Error::port(format!("read_nodes: node {:?} {claim}", self.node(witnesses[0]).id)),
        }
    }
}
