//! Nodes fetched from the host on demand, and the journal that makes a call atomic.
//!
//! An edit can change records other than its own, such as the parts of every instance of a component. Rather than
//! find them all, the store keeps a clock. Each entry has the time when it was read, and each edit notes the time
//! of its kind of change. An entry that is older than a change which could affect it is brought up to date on its
//! next use.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::conflicts::{Precondition, ReadSet, conflict};
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::guard::Clarification;
use crate::port::{Draft, PartIds, ToolPort};
use crate::tokens::TokenEdit;
use crate::tree::{Edit, MAX_DEPTH, NodeId, NodeRecord, Text};

/// The most nodes that one response may read or make.
pub(super) const MAX_NODES: usize = 2_000_000;

pub(super) fn too_many_nodes() -> Error {
    Error::invalid_input(format!("a response may touch at most {MAX_NODES} nodes"))
}

/// A node's place in the working copy.
pub(in crate::tools) type Slot = usize;

/// A node as the host had it when the response first met it.
#[derive(Clone)]
enum Base {
    Host(Arc<NodeRecord>),
    /// The response made it.
    New,
    /// It was first read from a draft that already had edits. `read_bases` asks the draft for the original.
    Unread,
}

struct Entry {
    base: Base,
    now: Arc<NodeRecord>,
    removed: bool,
    /// When `now` was last known to be right.
    read_at: Time,
    /// The call that last saved this entry to the journal.
    saved_in: u32,
}

/// A counter that edits advance. It shows whether a record was read before an edit that may have changed it.
type Time = u64;

/// How much of each list stood when the current call began.
#[derive(Default)]
struct Checkpoint {
    call: u32,
    edits: usize,
    preconditions: usize,
    new_ids: usize,
}

/// Token edits, and the draft that has them applied, unless that is the draft in use.
type TokenVersion = (Vec<TokenEdit>, Option<Box<dyn Draft>>);

#[derive(Default)]
pub(super) struct State {
    entries: Vec<Entry>,
    slots: HashMap<NodeId, Slot>,
    pub edits: Vec<Edit>,
    /// The same edits with the host's ids, if the host gives the parts of instances ids of its own.
    pub host_edits: Option<Vec<Edit>>,
    pub parts: PartIds,
    /// What the host is to be asked about when the current call ends.
    pub unasked: Vec<Edit>,
    pub token_edits: Vec<TokenEdit>,
    pub token_revision: u64,
    /// The token edits from before the current call, if that call has changed them.
    pub replaced_tokens: Option<TokenVersion>,
    /// The edits that were offered last, if the draft has refused them.
    pub refused: Vec<Edit>,
    /// What the user would be told of the host's last veto.
    pub veto: Option<Clarification>,
    preconditions: Vec<(Slot, Precondition)>,
    pub new_ids: Vec<NodeId>,
    /// Every key that was set. Only for these must an instance check whether its component has a new value.
    pub written_keys: HashSet<Text>,
    /// The nodes whose children were changed. The parts that show them in instances must follow.
    pub reshaped: HashSet<Slot>,
    pub moved: HashSet<Slot>,
    /// Copies of nodes that an instance holds itself, as in a slot. The host chooses their ids at the commit.
    pub unnamed: HashSet<Slot>,
    /// The depth of recursion while parts are brought up to date, since one part may need another first.
    pub nesting: usize,
    /// The source of each duplicate.
    pub origins: HashMap<Slot, NodeId>,
    journal: Vec<(Slot, Arc<NodeRecord>, bool)>,
    checkpoint: Checkpoint,
    /// If the host has one, edits go to it and reads come from it. Else they are simulated on the entries.
    pub draft: Option<Box<dyn Draft>>,
    /// The revision of the last draft that the host gave, whether or not that draft was taken.
    last_revision: Option<u64>,
    clock: Time,
    /// A record that was read before this time may now have other children or another parent.
    reshaped_at: Time,
    /// The same, but only for instances and their parts. It advances when an instance gets another component.
    repointed_at: Time,
}

/// `port` is the last field, so that a reference to any working copy coerces to `WorkingCopy<dyn ToolPort>`.
pub(in crate::tools) struct WorkingCopy<P: ?Sized> {
    pub(super) state: State,
    pub cancel: Cancel,
    pub port: P,
}

/// Whether the node may be an instance or a part of one, and so change with a component.
pub(super) fn may_inherit(node: &NodeRecord) -> bool {
    node.kind == "instance" || node.id.contains('/')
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

    /// Its type and links. For its props, ask [`effective`](Self::effective).
    pub fn node(&self, slot: Slot) -> &NodeRecord {
        &self.state.entries[slot].now
    }

    /// A snapshot that stays as it is while the copy changes.
    pub fn snapshot(&self, slot: Slot) -> Arc<NodeRecord> {
        Arc::clone(&self.state.entries[slot].now)
    }

    pub(super) fn base(&self, slot: Slot) -> Option<&NodeRecord> {
        match &self.state.entries[slot].base {
            Base::Host(record) => Some(record),
            Base::New | Base::Unread => None,
        }
    }

    /// The parent that a node had when the response first met it, or else when it last read it.
    pub fn first_parent(&self, id: &str) -> Option<&NodeId> {
        let slot = self.slot_of(id)?;
        self.base(slot).unwrap_or(self.node(slot)).parent.as_ref()
    }

    /// Whether the host has yet to hear of this node.
    pub fn is_new(&mut self, slot: Slot) -> bool {
        self.read_bases([slot]);
        self.base(slot).is_none()
    }

    /// Asks the draft how the host has those of these nodes that were first met after an edit.
    fn read_bases(&mut self, slots: impl IntoIterator<Item = Slot>) {
        let State { draft: Some(draft), entries, .. } = &mut self.state else { return };
        let unread = slots.into_iter().filter(|&slot| matches!(entries[slot].base, Base::Unread));
        let (slots, ids): (Vec<_>, Vec<_>) = unread.map(|slot| (slot, entries[slot].now.id.clone())).unzip();
        if !ids.is_empty() {
            for (slot, record) in slots.into_iter().zip(draft.read_original(&ids)) {
                entries[slot].base = record.map_or(Base::New, |record| Base::Host(Arc::new(record)));
            }
        }
    }

    /// Takes a new draft if the document has changed, so that the response sees what the user did meanwhile.
    ///
    /// It keeps the old draft if the user changed a node that was read, or if the edits no longer apply. The commit
    /// then finds any conflict. On the new draft, a write that was based on the old value might look like no
    /// change, and the conflict would be missed.
    pub fn renew_draft(&mut self) -> Result<()> {
        // A change of component may also have removed a node that replaced a part, so all records count as
        // outdated.
        self.state.reshaped_at = self.state.reshaped_at.max(self.state.repointed_at);
        let Some(mut fresh) = self.port.draft()? else { return Ok(()) };
        if self.state.last_revision.replace(fresh.revision()) == Some(fresh.revision()) {
            return Ok(());
        }
        if !self.state.token_edits.is_empty() {
            let Ok(edited) = fresh.with_token_edits(&self.state.token_edits) else { return Ok(()) };
            fresh = edited.map_or(fresh, |(draft, _)| draft);
        }
        self.read_bases(0..self.len());
        let read = || (0..self.len()).filter_map(|slot| self.base(slot));
        let now = fresh.read_original(&read().map(|node| node.id.clone()).collect::<Vec<_>>());
        let is_as_read = |(then, now): (&NodeRecord, Option<NodeRecord>)| {
            now.is_some_and(|now| now.props == then.props && now.parent == then.parent)
        };
        let edits = &self.state.edits;
        if read().zip(now).all(is_as_read) && (edits.is_empty() || fresh.apply(edits).is_ok()) {
            fresh.keep();
            self.state.draft = Some(fresh);
            self.note_reshape();
        }
        Ok(())
    }

    pub fn draft(&self) -> Option<&dyn Draft> {
        self.state.draft.as_deref()
    }

    /// Takes these token edits and their draft, and gives those that they replace.
    pub(super) fn swap_tokens(
        &mut self,
        edits: Vec<TokenEdit>,
        draft: Option<Box<dyn Draft>>,
    ) -> TokenVersion {
        self.state.token_revision += 1;
        if draft.is_some() {
            self.note_reshape();
        }
        let draft = draft.and_then(|draft| self.state.draft.replace(draft));
        (std::mem::replace(&mut self.state.token_edits, edits), draft)
    }

    /// Outdates the parent and the children of every record.
    pub fn note_reshape(&mut self) {
        self.state.clock += 1;
        self.state.reshaped_at = self.state.clock;
    }

    /// Outdates only a draft's instances and parts. Outdating all would read a large parent again for each child.
    pub(super) fn note_repoint(&mut self) {
        self.state.clock += 1;
        self.state.repointed_at = self.state.clock;
    }

    /// Outdates one record of a draft, and the props of instances and their parts.
    pub(super) fn note_restyle(&mut self, slot: Slot) {
        self.state.clock += 1;
        self.state.entries[slot].read_at = 0;
    }

    /// Whether a record of a draft must be read again before its props are used.
    pub(super) fn has_outdated_props(&self, slot: Slot) -> bool {
        let Entry { now, read_at, .. } = &self.state.entries[slot];
        *read_at < if may_inherit(now) { self.state.clock } else { self.state.reshaped_at }
    }

    /// Whether the parts of instances must be checked against their components as they are met.
    pub(super) fn simulates_reshaping(&self) -> bool {
        self.state.draft.is_none() && self.state.reshaped_at > 0
    }

    /// Tells whether the node's parent and children may be outdated, and counts them as current from now on.
    pub(super) fn take_outdated(&mut self, slot: Slot) -> bool {
        std::mem::replace(&mut self.state.entries[slot].read_at, self.state.clock) < self.state.reshaped_at
    }

    /// The nodes that were read so far and are still there.
    pub fn known_nodes(&self) -> impl Iterator<Item = &NodeRecord> {
        self.state.entries.iter().filter(|entry| !entry.removed).map(|entry| &*entry.now)
    }

    /// Likewise, with those that were removed.
    pub fn met_nodes(&self) -> impl Iterator<Item = &NodeRecord> {
        self.state.entries.iter().map(|entry| &*entry.now)
    }

    /// A node that this response has met, even if it removed it.
    pub fn met(&self, id: &str) -> Option<&NodeRecord> {
        self.slot_of(id).map(|slot| self.node(slot))
    }

    /// Whether this response has met the id, even on a node that it removed.
    pub(super) fn knows(&self, id: &str) -> bool {
        self.state.slots.contains_key(id)
    }

    /// Whether a new node may take this id: one from a call that was rolled back is free again.
    pub(super) fn is_free(&self, id: &str) -> bool {
        self.state
            .slots
            .get(id)
            .is_none_or(|&slot| self.base(slot).is_none() && self.state.entries[slot].removed)
    }

    /// The slot of a node that this response has met, even if it removed it.
    pub(super) fn slot_of(&self, id: &str) -> Option<Slot> {
        self.state.slots.get(id).copied()
    }

    pub(super) fn loaded(&self, id: &str) -> Option<Slot> {
        self.state.slots.get(id).copied().filter(|&slot| !self.state.entries[slot].removed)
    }

    /// Fetches those of `ids` that are not here yet or may be outdated, in one call.
    pub fn load<'a>(&mut self, ids: impl IntoIterator<Item = &'a NodeId, IntoIter: Clone>) -> Result<()> {
        let ids = ids.into_iter();
        let missing: Vec<NodeId> = ids.clone().filter(|id| self.needs_reading(id)).cloned().collect();
        self.fetch(&missing)?;
        if self.simulates_reshaping() {
            ids.into_iter().try_for_each(|id| self.follow_component(id))?;
        }
        Ok(())
    }

    fn needs_reading(&self, id: &str) -> bool {
        let State { slots, entries, draft, reshaped_at, repointed_at, .. } = &self.state;
        let is_outdated = |Entry { now, read_at, .. }: &Entry| {
            read_at < reshaped_at || read_at < repointed_at && may_inherit(now)
        };
        slots.get(id).is_none_or(|&slot| draft.is_some() && is_outdated(&entries[slot]))
    }

    pub(super) fn fetch(&mut self, ids: &[NodeId]) -> Result<()> {
        if ids.is_empty() {
            return Ok(());
        }
        for (id, record) in ids.iter().zip(self.read(ids)?) {
            if let Some(record) = record {
                self.keep(record)?;
            } else if let Some(slot) = self.slot_of(id) {
                let entry = &mut self.state.entries[slot];
                (entry.removed, entry.read_at) = (true, self.state.clock);
            }
        }
        Ok(())
    }

    /// Reads from the draft, or else from the host, and keeps nothing.
    pub(super) fn read(&mut self, ids: &[NodeId]) -> Result<Vec<Option<NodeRecord>>> {
        self.cancel.poll()?;
        match &self.state.draft {
            Some(draft) => Ok(draft.read_nodes(ids)),
            None => self.state.parts.read(&mut self.port, ids),
        }
    }

    /// These nodes as the host had them when the response first met them.
    pub fn originals(&mut self, ids: &[NodeId]) -> Result<Vec<Option<NodeRecord>>> {
        if let Some(draft) = self.draft() {
            return Ok(draft.read_original(ids));
        }
        self.fetch(&ids.iter().filter(|id| !self.knows(id)).cloned().collect::<Vec<_>>())?;
        Ok(ids.iter().map(|id| self.base(self.slot_of(id)?).cloned()).collect())
    }

    /// Stores a record. One from a draft replaces the stored one. One from the host does not, since the stored one
    /// may have simulated edits.
    pub(super) fn keep(&mut self, record: NodeRecord) -> Result<Slot> {
        let has_draft = self.state.draft.is_some();
        let Some(slot) = self.slot_of(&record.id) else {
            let record = Arc::new(record);
            let is_original = !has_draft || self.state.edits.is_empty() && self.state.token_edits.is_empty();
            let base = if is_original { Base::Host(Arc::clone(&record)) } else { Base::Unread };
            // What the host gives knows nothing of the edits so far.
            return self.push(base, record, if has_draft { self.state.clock } else { 0 });
        };
        if has_draft {
            let entry = &mut self.state.entries[slot];
            (entry.now, entry.removed, entry.read_at) = (Arc::new(record), false, self.state.clock);
        }
        Ok(slot)
    }

    pub fn find(&mut self, id: &str) -> Result<Option<Slot>> {
        if self.needs_reading(id) {
            self.fetch(&[id.into()])?;
        }
        if self.simulates_reshaping() {
            self.follow_component(id)?;
        }
        Ok(self.loaded(id))
    }

    fn push(&mut self, base: Base, now: Arc<NodeRecord>, read_at: Time) -> Result<Slot> {
        let slot = self.state.entries.len();
        if slot >= MAX_NODES {
            return Err(too_many_nodes());
        }
        self.state.slots.insert(now.id.clone(), slot);
        self.state.entries.push(Entry {
            removed: matches!(base, Base::New),
            base,
            now,
            read_at,
            saved_in: 0,
        });
        Ok(slot)
    }

    /// Adds a node of this response's making, or replaces the one with its id.
    pub(super) fn add(&mut self, record: NodeRecord) -> Result<Slot> {
        let record = Arc::new(record);
        let slot = match self.state.slots.get(&record.id) {
            Some(&slot) => slot,
            None => self.push(Base::New, Arc::clone(&record), self.state.clock)?,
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

    pub fn require(&mut self, slot: Slot, precondition: Precondition) {
        if !matches!(self.state.entries[slot].base, Base::New) {
            self.state.preconditions.push((slot, precondition));
        }
    }

    pub fn begin_call(&mut self) {
        let state = &mut self.state;
        state.journal.clear();
        state.replaced_tokens = None;
        state.draft.iter_mut().for_each(|draft| draft.keep());
        state.checkpoint = Checkpoint {
            call: state.checkpoint.call + 1,
            edits: state.edits.len(),
            preconditions: state.preconditions.len(),
            new_ids: state.new_ids.len(),
        };
    }

    /// Undoes all since [`begin_call`](Self::begin_call).
    pub fn roll_back_call(&mut self) {
        if let Some((edits, draft)) = self.state.replaced_tokens.take() {
            self.swap_tokens(edits, draft);
        }
        if self.state.edits.len() > self.state.checkpoint.edits || !self.state.journal.is_empty() {
            if self.state.reshaped_at > 0 {
                self.note_reshape();
            }
            self.state.draft.iter_mut().for_each(|draft| draft.roll_back());
        }
        let state = &mut self.state;
        for (slot, now, removed) in state.journal.drain(..) {
            let entry = &mut state.entries[slot];
            (entry.now, entry.removed) = (now, removed);
            if removed {
                state.origins.remove(&slot);
                state.unnamed.remove(&slot);
            }
        }
        state.unasked.clear();
        state.edits.truncate(state.checkpoint.edits);
        state.preconditions.truncate(state.checkpoint.preconditions);
        state.new_ids.truncate(state.checkpoint.new_ids);
    }

    pub fn edits_of_call(&self) -> &[Edit] {
        &self.state.edits[self.state.checkpoint.edits..]
    }

    /// Takes back the edits of the current call, but keeps its preconditions, since the call goes on.
    pub fn restart_call(&mut self) {
        let relied_on = self.state.preconditions.split_off(self.state.checkpoint.preconditions);
        self.roll_back_call();
        self.begin_call();
        self.state.preconditions.extend(relied_on);
    }

    /// Whether the edits cancel out, so that there is nothing to commit.
    pub fn is_as_read(&self) -> bool {
        let Some(draft) = self.draft() else {
            return self.state.entries.iter().all(|entry| match &entry.base {
                Base::Host(base) => !entry.removed && (Arc::ptr_eq(base, &entry.now) || *base == entry.now),
                Base::New | Base::Unread => entry.removed,
            });
        };
        // The parts of an instance can change while its own record does not.
        let mut edits = self.state.edits.iter();
        let is_same = |ids: &[NodeId]| draft.read_nodes(ids) == draft.read_original(ids);
        edits.all(|edit| match edit {
            Edit::Set { key, .. } if key == "component" => false,
            Edit::Move { id, parent, .. } => is_same(&[id.clone(), parent.clone()]),
            _ => is_same(std::slice::from_ref(edit.target())),
        })
    }

    pub fn read_set(&mut self) -> ReadSet {
        let mut preconditions = std::mem::take(&mut self.state.preconditions);
        preconditions.sort_unstable();
        preconditions.dedup();
        self.read_bases(preconditions.chunk_by(|a, b| a.0 == b.0).map(|group| group[0].0));
        let nodes = preconditions.chunk_by(|a, b| a.0 == b.0).filter_map(|group| {
            let Base::Host(base) = &self.state.entries[group[0].0].base else { return None };
            Some((Arc::clone(base), group.iter().map(|(_, precondition)| precondition.clone()).collect()))
        });
        let (new_ids, is_drafted) = (self.state.new_ids.clone(), self.state.draft.is_some());
        let read_set =
            ReadSet { nodes: nodes.collect(), new_ids, is_drafted, parts: self.state.parts.clone() };
        self.state.preconditions = preconditions;
        read_set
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

    /// The error for records that contradict each other. It is a conflict if one of the `witnesses` has changed
    /// since it was read, and otherwise the port's fault. `claim` says what is wrong with the first witness.
    pub(super) fn contradiction(&mut self, witnesses: &[Slot], claim: String) -> Error {
        let read: Vec<_> = witnesses.iter().filter_map(|&slot| self.base(slot).cloned()).collect();
        let ids: Vec<NodeId> = read.iter().map(|record| record.id.clone()).collect();
        let fresh = match self.state.parts.read(&mut self.port, &ids) {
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
