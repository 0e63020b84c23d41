//! The items of a file, the tables that find them, and the reversible steps that change both.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::copy_on_write::{CowList, CowMap};
use super::imports::Imports;
use super::item::{Item, List, MADE_UP};
use super::siblings::Index;
use crate::document::json::Style;
use crate::tree::{NodeId, Text};

/// The file's outermost object.
pub const ROOT: Index = 0;

/// The most entries that are searched one by one.
const FEW_ENTRIES: usize = 16;

/// The smallest change to a store. Applying one gives the one that undoes it.
#[derive(Clone, Debug)]
pub enum Op {
    Text {
        item: Index,
        text: Arc<str>,
        start: u32,
    },
    Component {
        item: Index,
        component: Option<NodeId>,
    },
    /// Only for a node that is registered.
    Reusable {
        item: Index,
        reusable: bool,
    },
    HasChildren {
        item: Index,
        has_children: bool,
    },
    /// Only for an item that is detached.
    Key {
        item: Index,
        key: Option<Text>,
    },
    Attach {
        item: Index,
        parent: Index,
        position: usize,
    },
    Detach {
        item: Index,
    },
    /// Enters the nodes of a subtree in the tables, or takes them out.
    Register {
        item: Index,
        known: bool,
    },
}

/// A clone takes constant time.
#[derive(Clone, Debug)]
pub struct Store {
    pub style: Style,
    /// The member in which the format keeps an instance's overrides.
    overrides_key: &'static str,
    pub items: CowList<Item>,
    ids: CowMap<Index>,
    node_count: usize,
    /// The instances that point at each id.
    uses: CowMap<HashSet<Index>>,
    reusable: Arc<BTreeSet<Index>>,
    /// How many more nodes instances can surely add within the limit. An insert that fits needs no count of the
    /// whole file.
    pub headroom: usize,
    pub imports: Arc<Imports>,
}

impl std::ops::Index<Index> for Store {
    type Output = Item;

    #[inline]
    fn index(&self, index: Index) -> &Item {
        &self.items[index as usize]
    }
}

impl std::ops::IndexMut<Index> for Store {
    fn index_mut(&mut self, index: Index) -> &mut Item {
        &mut self.items[index as usize]
    }
}

impl Store {
    /// Builds the tables. Also gives the nodes whose id is missing or taken, which cannot be found until they are
    /// [named](Self::name).
    pub fn new(items: Vec<Item>, style: Style, overrides_key: &'static str) -> (Self, Vec<Index>) {
        let mut ids = HashMap::with_capacity_and_hasher(items.len(), Default::default());
        let mut uses: HashMap<NodeId, HashSet<Index>> = HashMap::default();
        let (mut reusable, mut unnamed, mut crowded) = (BTreeSet::new(), Vec::new(), Vec::new());
        for (item, index) in items.iter().zip(0..) {
            if let Some(component) = &item.component {
                uses.entry(component.clone()).or_default().insert(index);
            }
            reusable.extend(item.reusable.then_some(index));
            crowded.extend((item.entries.len() > FEW_ENTRIES).then_some(index));
            let has_no_id = item.id.strip_prefix(MADE_UP) == Some("");
            if item.is_node() && (has_no_id || *ids.entry(item.id.clone()).or_insert(index) != index) {
                unnamed.push(index);
            }
        }
        let mut store = Self {
            style,
            overrides_key,
            node_count: ids.len(),
            items: items.into(),
            ids: ids.into(),
            uses: uses.into(),
            reusable: Arc::new(reusable),
            headroom: 0,
            imports: Arc::default(),
        };
        crowded.into_iter().for_each(|holder| store.index_entries(holder));
        (store, unnamed)
    }

    /// Gives an id, which must be free, to a node that has none.
    pub fn name(&mut self, node: Index, id: NodeId) {
        self.ids.update(&id, |_| Some(node));
        self.node_count += 1;
        self[node].id = id;
    }

    /// Makes reads fast again once no clone is left.
    pub fn merge(&mut self) {
        self.items.merge();
        self.ids.merge();
        self.uses.merge();
    }

    /// How many nodes the file itself and its libraries hold.
    pub fn node_count(&self) -> usize {
        self.node_count
    }

    /// The instances that point at this id, unless there are none.
    pub fn instances_of(&self, id: &str) -> Option<&HashSet<Index>> {
        self.uses.get(id).filter(|_| !id.is_empty())
    }

    /// Whether the node is marked as reusable, or has instances.
    pub fn is_component(&self, node: Index) -> bool {
        self[node].reusable || self.instances_of(&self[node].id).is_some()
    }

    pub fn components(&self) -> BTreeSet<Index> {
        self.uses.keys().filter_map(|id| self.find(id)).chain(self.reusable.iter().copied()).collect()
    }

    #[inline]
    pub fn find(&self, id: &str) -> Option<Index> {
        self.ids.get(id).copied()
    }

    pub fn add(&mut self, item: Item) -> Index {
        self.items.push(item);
        (self.items.len() - 1) as Index
    }

    /// The item and all inside it, in the order of the file.
    pub fn subtree(&self, top: Index) -> impl Iterator<Item = Index> {
        let mut stack = vec![top];
        std::iter::from_fn(move || {
            let item = stack.pop()?;
            stack.extend(self[item].inside().rev());
            Some(item)
        })
    }

    /// Whether it is the outermost object of the file or of a library.
    pub fn is_root(&self, item: Index) -> bool {
        self[item].parent == item
    }

    /// The item and each that holds it, up to its root.
    pub fn ancestry(&self, item: Index) -> impl Iterator<Item = Index> {
        std::iter::successors(Some(item), |&item| Some(self[item].parent).filter(|&parent| parent != item))
    }

    /// The line break and indentation of the item's braces, or of a value that is `deeper` levels inside them.
    pub fn line(&self, item: Index, deeper: usize) -> String {
        self.style.line(2 * (self.ancestry(item).count() - 1) + deeper)
    }

    pub fn list_key(&self, list: List) -> &'static str {
        if list == List::Children { "children" } else { self.overrides_key }
    }

    /// Puts an item that is in no list at `position` in its list of `parent`.
    pub fn link(&mut self, item: Index, parent: Index, position: usize) {
        let (home, key) = (self[item].home(), self[item].key.clone());
        self[item].parent = parent;
        let holder = &mut self[parent];
        holder.list_mut(home).insert(position, item);
        match (key, &mut holder.entries_by_key) {
            (Some(key), Some(by_key)) => by_key.entry(key).or_default().push(item),
            _ if holder.entries.len() > FEW_ENTRIES && home == List::Entries => self.index_entries(parent),
            _ => {}
        }
    }

    /// Takes an item out of its list, and gives the position that it had.
    fn unlink(&mut self, item: Index) -> usize {
        let (parent, home, key) = (self[item].parent, self[item].home(), self[item].key.clone());
        let holder = &mut self[parent];
        if let Some(twins) = key.and_then(|key| holder.entries_by_key.as_mut()?.get_mut(&key)) {
            twins.retain(|twin| *twin != item);
        }
        holder.list_mut(home).remove(item).expect("an item is in its parent")
    }

    pub fn holds_entry(&self, holder: Index, entry: Index) -> bool {
        match (&self[holder].entries_by_key, &self[entry].key) {
            (Some(by_key), Some(key)) => by_key.get(key).is_some_and(|twins| twins.contains(&entry)),
            _ => self[holder].entries.iter().any(|held| held == entry),
        }
    }

    pub(super) fn index_entries(&mut self, holder: Index) {
        let mut by_key: HashMap<Text, smallvec::SmallVec<_>> = HashMap::default();
        for entry in self[holder].entries.iter() {
            by_key.entry(self[entry].key.clone().unwrap_or_default()).or_default().push(entry);
        }
        self[holder].entries_by_key = Some(Box::new(by_key));
    }

    pub fn apply(&mut self, op: Op) -> Op {
        use std::mem::replace;
        match op {
            Op::Text { item, text, start } => {
                let held = &mut self[item];
                Op::Text { item, text: replace(&mut held.text, text), start: replace(&mut held.start, start) }
            }
            Op::Component { item, component } => {
                self.note_use(item, false);
                let component = replace(&mut self[item].component, component);
                self.note_use(item, true);
                Op::Component { item, component }
            }
            Op::Reusable { item, reusable } => {
                self.register(item, false);
                let reusable = replace(&mut self[item].reusable, reusable);
                self.register(item, true);
                Op::Reusable { item, reusable }
            }
            Op::HasChildren { item, has_children } => {
                Op::HasChildren { item, has_children: replace(&mut self[item].has_children, has_children) }
            }
            Op::Key { item, key } => Op::Key { item, key: replace(&mut self[item].key, key) },
            Op::Attach { item, parent, position } => {
                self.link(item, parent, position);
                Op::Detach { item }
            }
            Op::Detach { item } => {
                Op::Attach { item, parent: self[item].parent, position: self.unlink(item) }
            }
            Op::Register { item, known } => {
                for inner in self.subtree(item).filter(|&inner| self[inner].is_node()).collect::<Vec<_>>() {
                    self.register(inner, known);
                }
                Op::Register { item, known: !known }
            }
        }
    }

    /// Applies `ops` from last to first. Passing the result to this method undoes that.
    pub fn reverse(&mut self, ops: Vec<Op>) -> Vec<Op> {
        if !ops.is_empty() {
            // Removed instances may come back.
            self.headroom = 0;
        }
        ops.into_iter().rev().map(|op| self.apply(op)).collect()
    }

    /// Enters the node in the tables, or takes it out.
    fn register(&mut self, node: Index, known: bool) {
        self.ids.update(&self.items[node as usize].id, |_| known.then_some(node));
        self.node_count = if known { self.node_count + 1 } else { self.node_count - 1 };
        if self[node].reusable {
            let reusable = Arc::make_mut(&mut self.reusable);
            _ = if known { reusable.insert(node) } else { reusable.remove(&node) };
        }
        self.note_use(node, known);
    }

    fn note_use(&mut self, instance: Index, is_used: bool) {
        let Some(component) = &self.items[instance as usize].component else { return };
        self.uses.update(component, |instances| {
            let mut instances = instances.unwrap_or_default();
            _ = if is_used { instances.insert(instance) } else { instances.remove(&instance) };
            Some(instances).filter(|instances| !instances.is_empty())
        });
    }

    /// Lets go of the text of a subtree that was removed and can no longer come back.
    pub fn free(&mut self, top: Index) {
        for item in self.subtree(top).collect::<Vec<_>>() {
            self[item] = Item::default();
        }
    }

    /// Gives the file's text piece by piece, each with its item and its offset in that item's text.
    pub fn write(&self, index: Index, out: &mut impl FnMut(Index, usize, &str)) {
        let item = &self[index];
        let mut written = 0;
        let mut left = usize::from(!item.children.is_empty()) + usize::from(!item.entries.is_empty());
        let mut members = item.json().members();
        while left > 0
            && let Some(member) = members.next()
        {
            let list =
                [List::Children, List::Entries].into_iter().find(|&list| member.key == self.list_key(list));
            let Some(list) = list.map(|list| item.list(list)).filter(|list| !list.is_empty()) else {
                continue;
            };
            let hole = item.start as usize + member.value_start + 1;
            out(index, written, &item.text[written..hole]);
            for (position, inner) in list.iter().enumerate() {
                if position > 0 {
                    out(index, usize::MAX, ",");
                }
                self.write(inner, out);
            }
            (written, left) = (hole, left - 1);
        }
        out(index, written, &item.text[written..]);
    }

    pub fn to_text(&self) -> String {
        let mut text = String::with_capacity(self.subtree(ROOT).map(|item| self[item].text.len() + 1).sum());
        self.write(ROOT, &mut |_, _, piece| text.push_str(piece));
        text
    }
}
