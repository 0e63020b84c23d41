//! A change as a designer reads it: layers by name, and the net effect on each.

use foldhash::{HashMap, HashSet};

use super::styled::{BOLD, CYAN, DIM, GREEN, RED, Styled, YELLOW, count, shortened};
use crate::{Catalog, Change, Document, Edit, Node, NodeId, NodeRecord, Props, Scalar};

/// How many layers are named for one and the same change.
const MOST_ALIKE: usize = 8;
const MOST_VALUE_CHARS: usize = 400;

/// What `change` did to `before` to make it `after`.
pub fn render(before: &Document, after: &Document, change: &Change) -> Styled {
    let mut diff = Diff {
        before,
        after,
        catalog: after.catalog(),
        sources: HashMap::default(),
        parts: HashMap::default(),
        old_parents: Parents::of(before),
        new_parents: Parents::of(after),
    };
    let (mut placed, mut set, mut moved) = (Vec::new(), Vec::new(), HashSet::default());
    for edit in &change.edits {
        match edit {
            Edit::Set { id, .. } => set.push(id),
            Edit::Insert { node, .. } => {
                diff.sources.extend(node.walk().filter_map(|node| Some((&node.id, node.copy_of.as_ref()?))));
                placed.extend(node.walk().map(|node| &node.id));
            }
            Edit::Move { id, .. } => {
                moved.insert(id);
                placed.push(id);
            }
            Edit::Remove { id } => placed.push(id),
        }
    }
    let set: Vec<_> = distinct(set).collect();
    for &id in &set {
        if let Some((instance, _)) = id.split_once('/') {
            diff.parts.entry(instance).or_default().push(id);
        }
    }
    let mut out = Styled::new();
    diff.changed(&mut out, set.into_iter());
    for id in distinct(placed) {
        match (before.node(id), after.node(id)) {
            (Some(old), None) => diff.removed(&mut out, &old),
            (None, Some(new)) => diff.added(&mut out, &new),
            (Some(old), Some(new)) if moved.contains(id) => diff.moved(&mut out, &old, &new),
            _ => {}
        }
    }
    out
}

/// A layer's name, or else its text or its type, and its id.
pub fn label(node: &NodeRecord) -> Styled {
    let text = || node.props.text("text").map(|text| format!("\"{}\"", shortened(text, 30)));
    let name = node.props.text("name").map(|name| shortened(name, 60)).or_else(text);
    let mut label = Styled::new();
    label.paint(BOLD, name.as_deref().unwrap_or(&node.kind)).paint(DIM, format_args!(" ({})", node.id));
    label
}

fn distinct(ids: Vec<&NodeId>) -> impl Iterator<Item = &NodeId> {
    let mut seen = HashSet::default();
    ids.into_iter().filter(move |id| seen.insert(*id))
}

struct Diff<'a> {
    before: &'a Document,
    after: &'a Document,
    catalog: Catalog,
    /// What each copy was made from.
    sources: HashMap<&'a NodeId, &'a NodeId>,
    /// The parts of each instance that were set.
    parts: HashMap<&'a str, Vec<&'a NodeId>>,
    old_parents: Parents<'a>,
    new_parents: Parents<'a>,
}

impl Diff<'_> {
    /// Layers that changed alike stand together.
    fn changed<'i>(&self, out: &mut Styled, ids: impl Iterator<Item = &'i NodeId>) {
        let mut groups: HashMap<Styled, (usize, Vec<Styled>, usize)> = HashMap::default();
        for (order, id) in ids.enumerate() {
            let Some((old, new)) = self.before.node(id).zip(self.after.node(id)) else { continue };
            let props = self.prop_changes(&old.props, &new.props, "    ");
            if !props.is_empty() {
                let (_, labels, total) = groups.entry(props).or_insert((order, Vec::new(), 0));
                *total += 1;
                if labels.len() < MOST_ALIKE {
                    labels.push(label(&old));
                }
            }
        }
        let mut groups: Vec<_> = groups.into_iter().collect();
        groups.sort_by_key(|(_, (order, ..))| *order);
        for (props, (_, labels, total)) in groups {
            for label in &labels {
                out.paint(YELLOW, "~ ").append(label).end();
            }
            if total > labels.len() {
                out.paint(YELLOW, "~ ").plain(format_args!("and {} more", total - labels.len())).end();
            }
            out.append(&props);
        }
    }

    fn prop_changes(&self, old: &Props, new: &Props, indent: &str) -> Styled {
        let (old, new) = (old.folded(), new.folded());
        let unset = old.iter().filter(|(key, _)| new.get(key).is_none());
        let mut out = Styled::new();
        for (key, _) in new.iter().chain(unset).filter(|(key, _)| old.get(key) != new.get(key)) {
            out.plain(format_args!("{indent}{key}: "));
            self.value(&mut out, RED, key, old.get(key));
            out.paint(DIM, " → ");
            self.value(&mut out, GREEN, key, new.get(key));
            out.end();
        }
        out
    }

    fn value(&self, out: &mut Styled, style: anstyle::Style, key: &str, value: Option<&Scalar>) {
        let Some(value) = value else {
            out.paint(DIM, "unset");
            return;
        };
        let text = shortened(&value.to_string(), MOST_VALUE_CHARS);
        if matches!(key, "text" | "name") {
            out.paint(style, format_args!("\"{text}\""));
        } else {
            out.swatch(self.catalog.resolve(&text).filter(|token| token.reference() == text))
                .paint(style, text);
        }
    }

    fn added(&mut self, out: &mut Styled, node: &NodeRecord) {
        // Under a new parent it is shown with that parent.
        if self.old_parents.above(node).is_some()
            && let Some(place) = self.new_parents.place(node)
        {
            self.new_layer(out, node, 0, Some(&place));
        }
    }

    /// A copy shows only how it differs from its source.
    fn new_layer(&self, out: &mut Styled, node: &NodeRecord, depth: usize, place: Option<&Styled>) {
        let source = self.sources.get(&node.id).and_then(|id| self.before.node(id));
        let indent = "  ".repeat(depth);
        let inner = format!("    {indent}");
        let props = match &source {
            Some(source) => self.prop_changes(&source.props, &node.props, &inner),
            None => self.stated_props(node, &inner),
        };
        if source.is_none()
            || place.is_some()
            || !props.is_empty()
            || self.parts.contains_key(node.id.as_str())
        {
            out.paint(GREEN, "+ ").plain(&indent).append(&label(node));
            if let Some(place) = place {
                if let Some(source) = &source {
                    out.plain(", a copy of ").append(&label(source)).plain(",");
                }
                out.plain(" in ").append(place);
            }
            out.end().append(&props);
        }
        for id in self.parts.get(node.id.as_str()).into_iter().flatten() {
            self.new_part(out, id, source.as_ref(), &indent);
        }
        let is_new = |id: &&NodeId| !id.contains('/') && self.before.node(id).is_none();
        for child in node.children.iter().filter(is_new).filter_map(|id| self.after.node(id)) {
            self.new_layer(out, &child, depth + 1, None);
        }
    }

    /// A part of a new instance starts out as that of the instance that was copied, or else as the component's.
    fn new_part(&self, out: &mut Styled, id: &str, source: Option<&NodeRecord>, indent: &str) {
        let Some(((_, part), new)) = id.split_once('/').zip(self.after.node(id)) else { return };
        let copied = source.and_then(|source| self.before.node(&format!("{}/{part}", source.id)));
        let old = copied.or_else(|| self.after.node(part)).unwrap_or_default();
        let props = self.prop_changes(&old.props, &new.props, &format!("      {indent}"));
        if !props.is_empty() {
            out.paint(GREEN, "+ ")
                .plain(format_args!("{indent}  "))
                .append(&label(&new))
                .end()
                .append(&props);
        }
    }

    fn stated_props(&self, node: &NodeRecord, indent: &str) -> Styled {
        let mut own = node.props.clone();
        for key in node.inherited.iter().map(|key| key.as_str()).chain(["name"]) {
            own.set(key, None);
        }
        let mut out = Styled::new();
        for (key, value) in own.folded().iter() {
            out.plain(format_args!("{indent}{key}: "));
            self.value(&mut out, GREEN, key, Some(value));
            out.end();
        }
        out
    }

    fn removed(&mut self, out: &mut Styled, node: &NodeRecord) {
        out.paint(RED, "- ").append(&label(node));
        let is_gone = |inner: &&Node| self.after.node(&inner.id).is_none();
        let inside =
            self.before.subtree(&node.id).map_or(0, |tree| tree.walk().skip(1).filter(is_gone).count());
        if inside > 0 {
            out.plain(format_args!(" and {} inside it", count(inside, "layer")));
        }
        if let Some(parent) = self.old_parents.above(node) {
            out.plain(", from ").append(&parent.label);
        }
        out.end();
    }

    fn moved(&mut self, out: &mut Styled, old: &NodeRecord, new: &NodeRecord) {
        if let Some((from, to)) = self.old_parents.place(old).zip(self.new_parents.place(new)) {
            out.paint(CYAN, "> ").append(&label(new)).plain(" moves from ").append(&from);
            out.plain(" to ").append(&to).end();
        }
    }
}

/// A document's parents, each read once: a read lists all its children, and each of them may have changed.
struct Parents<'a> {
    document: &'a Document,
    read: HashMap<NodeId, Option<Parent>>,
}

struct Parent {
    label: Styled,
    /// Each child's, counted from 1.
    positions: HashMap<NodeId, usize>,
}

impl<'a> Parents<'a> {
    fn of(document: &'a Document) -> Self {
        Self { document, read: HashMap::default() }
    }

    fn above(&mut self, node: &NodeRecord) -> Option<&Parent> {
        let read = |id: &NodeId| {
            let parent = self.document.node(id)?;
            Some(Parent { label: label(&parent), positions: parent.children.into_iter().zip(1..).collect() })
        };
        self.read.entry(node.parent.clone()?).or_insert_with_key(read).as_ref()
    }

    /// Such as `Card (card) at 2 of 3`.
    fn place(&mut self, node: &NodeRecord) -> Option<Styled> {
        let Parent { label, positions } = self.above(node)?;
        let mut place = label.clone();
        if let Some(position) = positions.get(&node.id) {
            place.plain(format_args!(" at {position} of {}", positions.len()));
        }
        Some(place)
    }
}
