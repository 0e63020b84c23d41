//! A file as a tree of its own text: each node keeps its bytes, with the nodes inside it cut out.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;

use super::instances::Layers;
use super::json::{Json, Style};
use super::pen::{self, Bindings};
use super::siblings::Siblings;
use super::{Format, native};
use crate::tree::{NodeId, NodeRecord, Text};

/// An item's place in the arena.
pub(super) type Index = u32;

/// The file's outermost object.
pub(super) const ROOT: Index = 0;

/// Separates the suffix of an id that was made up for a node whose own is missing or taken.
pub(super) const MADE_UP: char = '~';

/// The two places where an item holds others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum List {
    Children,
    /// An instance's overrides.
    Entries,
}

/// A node, or one entry of an instance's overrides. An entry that replaces a child is both.
#[derive(Clone, Debug, Default)]
pub(super) struct Item {
    /// The white space and key before the object, then the object with its lists emptied.
    pub text: Arc<str>,
    /// Where the object starts in `text`.
    pub start: u32,
    pub parent: Index,
    /// Empty unless it is a node.
    pub id: NodeId,
    /// An entry's key.
    pub key: Option<Text>,
    /// What an instance points at.
    pub component: Option<NodeId>,
    pub reusable: bool,
    /// Whether it may set a theme, which spares most nodes the search.
    pub has_theme: bool,
    /// Whether it has a list of children, which in an instance or an entry replaces the component's.
    pub has_children: bool,
    pub children: Siblings,
    pub entries: Siblings,
}

impl Item {
    pub fn json(&self) -> Json<'_> {
        Json(&self.text[self.start as usize..])
    }

    pub fn is_node(&self) -> bool {
        !self.id.is_empty()
    }

    pub fn list(&self, list: List) -> &Siblings {
        if list == List::Children { &self.children } else { &self.entries }
    }

    pub fn list_mut(&mut self, list: List) -> &mut Siblings {
        if list == List::Children { &mut self.children } else { &mut self.entries }
    }

    /// The list of its parent's that it belongs in.
    pub fn home(&self) -> List {
        if self.key.is_some() { List::Entries } else { List::Children }
    }

    /// Every item directly inside it.
    pub fn inside(&self) -> impl DoubleEndedIterator<Item = Index> {
        self.entries.iter().chain(self.children.iter())
    }
}

/// The smallest change to a store. Applying one gives the one that undoes it.
#[derive(Clone, Debug)]
pub(super) enum Op {
    Text {
        item: Index,
        text: Arc<str>,
        start: u32,
    },
    Component {
        item: Index,
        component: Option<NodeId>,
    },
    Attach {
        item: Index,
        parent: Index,
        position: usize,
    },
    Detach {
        item: Index,
    },
    /// Makes the ids in a subtree known, or forgets them.
    Register {
        item: Index,
        known: bool,
    },
}

#[derive(Clone, Debug)]
pub(super) struct Store {
    pub format: Format,
    pub style: Style,
    pub items: Vec<Item>,
    pub ids: HashMap<NodeId, Index>,
    /// How many instances point at each id.
    pub uses: HashMap<NodeId, usize>,
    pub reusable: BTreeSet<Index>,
}

impl std::ops::Index<Index> for Store {
    type Output = Item;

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

    /// The item and each that holds it, up to the root.
    pub fn ancestry(&self, item: Index) -> impl Iterator<Item = Index> {
        std::iter::successors(Some(item), |&item| (item != ROOT).then(|| self[item].parent))
    }

    /// The line of the item's braces, or with `deeper` of a value that many levels inside.
    pub fn line(&self, item: Index, deeper: usize) -> String {
        self.style.line(2 * (self.ancestry(item).count() - 1) + deeper)
    }

    pub fn list_key(&self, list: List) -> &'static str {
        match (list, self.format) {
            (List::Children, _) => "children",
            (List::Entries, Format::Pen) => "descendants",
            (List::Entries, Format::Garzone) => "overrides",
        }
    }

    /// A node's type and props.
    pub fn read(&self, layers: &Layers, bindings: &Bindings) -> NodeRecord {
        match self.format {
            Format::Garzone => native::read(self, layers),
            Format::Pen => pen::read(self, layers, bindings),
        }
    }

    pub fn apply(&mut self, op: Op) -> Op {
        use std::mem::replace;
        match op {
            Op::Text { item, text, start } => Op::Text {
                item,
                text: replace(&mut self[item].text, text),
                start: replace(&mut self[item].start, start),
            },
            Op::Component { item, component } => {
                self.count(item, false);
                let component = replace(&mut self[item].component, component);
                self.count(item, true);
                Op::Component { item, component }
            }
            Op::Attach { item, parent, position } => {
                let home = self[item].home();
                self[item].parent = parent;
                self[parent].list_mut(home).insert(position, item);
                Op::Detach { item }
            }
            Op::Detach { item } => {
                let (parent, home) = (self[item].parent, self[item].home());
                let position = self[parent].list_mut(home).remove(item).expect("an item is in its parent");
                Op::Attach { item, parent, position }
            }
            Op::Register { item, known } => {
                for inner in self.subtree(item).collect::<Vec<_>>() {
                    let id = self[inner].id.clone();
                    if !known {
                        self.ids.remove(&id);
                    } else if !id.is_empty() {
                        self.ids.insert(id, inner);
                    }
                    self.count(inner, known);
                }
                Op::Register { item, known: !known }
            }
        }
    }

    /// Applies `ops` last first, and gives what reverses that in the same way.
    pub fn reverse(&mut self, ops: Vec<Op>) -> Vec<Op> {
        ops.into_iter().rev().map(|op| self.apply(op)).collect()
    }

    /// Enters the item in the tables of components and their uses, or takes it out.
    pub fn count(&mut self, index: Index, present: bool) {
        let item = &self.items[index as usize];
        if item.reusable && present {
            self.reusable.insert(index);
        } else if item.reusable {
            self.reusable.remove(&index);
        }
        if let Some(component) = &item.component {
            let uses = self.uses.entry(component.clone()).or_default();
            *uses = if present { *uses + 1 } else { *uses - 1 };
            if *uses == 0 {
                self.uses.remove(component);
            }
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

/// The text and start of an item whose subtree goes from `old_line` to `line`.
pub(super) fn on_line(item: &Item, old_line: &str, line: &str, is_top: bool) -> (Arc<str>, u32) {
    // JSON strings hold no line breaks, so only layout can match.
    let shift = |text: &str| if old_line.is_empty() { text.to_owned() } else { text.replace(old_line, line) };
    let (before, object) = item.text.split_at(item.start as usize);
    let before = if is_top { [line, before.trim_ascii_start()].concat() } else { shift(before) };
    ([before.as_str(), &shift(object)].concat().into(), before.len() as u32)
}
