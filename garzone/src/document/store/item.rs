//! One object of the file: its bytes, with the nodes inside it cut out.

use std::sync::Arc;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::siblings::{Index, Siblings};
use crate::document::json::Json;
use crate::tree::{NodeId, Text};

/// Separates the suffix of an id that was made up for a node whose own is missing or taken.
pub const MADE_UP: char = '~';

/// The two places where an item holds others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum List {
    Children,
    /// An instance's overrides.
    Entries,
}

/// A node, or one entry of an instance's overrides. An entry that replaces a child is both.
#[derive(Clone, Debug, Default)]
pub struct Item {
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
    /// The entries under each key, once there are too many to search one by one.
    pub entries_by_key: Option<Box<HashMap<Text, SmallVec<[Index; 1]>>>>,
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

/// The text and start of an item whose subtree goes from `old_line` to `line`.
pub fn on_line(item: &Item, old_line: &str, line: &str, is_top: bool) -> (Arc<str>, u32) {
    // JSON strings hold no line breaks, so only layout can match.
    let shift = |text: &str| if old_line.is_empty() { text.to_owned() } else { text.replace(old_line, line) };
    let (before, object) = item.text.split_at(item.start as usize);
    let before = if is_top { [line, before.trim_ascii_start()].concat() } else { shift(before) };
    ([before.as_str(), &shift(object)].concat().into(), before.len() as u32)
}
