//! All that a change does to a document, for the command's diff and the preview's marks.
//!
//! It is read from the documents before and after, since a document adds and drops things that no edit names.
//! The edits only tell what was copied and what was moved. No instance is expanded.

// Only the command shows every detail.
#![cfg_attr(not(feature = "cli"), allow(dead_code))]

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use super::snapshot::{ChildPosition, Layer, Snapshot, owner};
use crate::document::Document;
use crate::port::Change;
use crate::tokens::Token;
use crate::tree::{Edit, NodeId, NodeRecord, Props, Scalar};

pub struct Diff {
    /// Changed layers, then new, moved and removed ones, then dropped overrides.
    pub entries: Vec<DiffEntry>,
    /// The variables that the file gains without a token edit.
    pub variables: Vec<Token>,
}

pub struct DiffEntry {
    pub layer: Layer,
    pub effect: Effect,
    /// How many levels it lies inside the new layer that is listed before it.
    pub depth: usize,
    pub props: Vec<PropChange>,
}

pub enum Effect {
    Changed,
    /// A copy's props are compared with its `source`. A layer that comes with its new parent has no `position`.
    Added {
        source: Option<Layer>,
        position: Option<ChildPosition>,
    },
    /// A part of a copy or of a new instance. It differs from its source, or holds a part that does.
    Copied,
    Moved {
        from: ChildPosition,
        to: ChildPosition,
    },
    /// With `inside` layers. Below the top level, it is a layer of the source that a copy lacks.
    Removed {
        inside: usize,
        parent: Layer,
    },
    /// The part is gone from `instance`, and its override with it.
    OverrideDropped {
        instance: Layer,
    },
}

pub struct PropChange {
    pub key: String,
    pub old: Option<Scalar>,
    pub new: Option<Scalar>,
}

impl Diff {
    /// What `change` did to `before` to make it `after`.
    pub fn between(before: &Document, after: &Document, change: &Change) -> Self {
        let mut comparison = Comparison {
            before: Snapshot::new(before),
            after: Snapshot::new(after),
            inserted: HashMap::default(),
            moved: HashSet::default(),
            new_slots: HashMap::default(),
            entries: Vec::new(),
        };
        comparison.run(&change.edits);
        Self { entries: comparison.entries, variables: after.variables_gained(before, &change.token_edits) }
    }
}

#[derive(Clone, Copy)]
struct Inserted<'a> {
    /// The number of its edit.
    edit: usize,
    /// What it is a copy of, through any copies between.
    source: Option<&'a NodeId>,
}

/// One copied subtree, while its layers are paired with those of its source.
struct Pairing {
    edit: Option<usize>,
    source: NodeId,
    /// The source's layers that have a counterpart.
    paired: HashSet<NodeId>,
    /// Each layer of the copy, with the children that its source has.
    expected: Vec<(Layer, Vec<NodeId>)>,
}

struct Comparison<'a> {
    before: Snapshot<'a>,
    after: Snapshot<'a>,
    inserted: HashMap<&'a NodeId, Inserted<'a>>,
    /// The targets of moves, and the copies that were made of them afterwards.
    moved: HashSet<&'a NodeId>,
    /// The parts of each new instance that hold layers of its own.
    new_slots: HashMap<NodeId, Vec<NodeId>>,
    entries: Vec<DiffEntry>,
}

impl<'a> Comparison<'a> {
    fn run(&mut self, edits: &'a [Edit]) {
        let (mut set, mut placed) = (Vec::new(), Vec::new());
        for (number, edit) in edits.iter().enumerate() {
            match edit {
                Edit::Set { id, .. } => set.push(id.clone()),
                Edit::Move { id, .. } => {
                    self.moved.insert(id);
                    placed.push(id);
                }
                Edit::Insert { node, .. } => {
                    for node in node.walk() {
                        let copied = node.copy_of.as_ref();
                        let source =
                            copied.and_then(|id| self.inserted.get(id).map_or(Some(id), |new| new.source));
                        self.inserted.insert(&node.id, Inserted { edit: number, source });
                        if copied.is_some_and(|id| self.moved.contains(id)) {
                            self.moved.insert(&node.id);
                        }
                        // An id that was removed can be used again.
                        if self.before.states(&node.id) {
                            set.push(node.id.clone());
                            placed.push(&node.id);
                        }
                    }
                }
                Edit::Remove { .. } => {}
            }
        }
        // Setting a prop touches no other node, so the usual change needs no pass over the file.
        if edits.iter().all(|edit| matches!(edit, Edit::Set { key, .. } if key != "component")) {
            return distinct(&set).for_each(|id| self.changed(id));
        }
        let (before, after) = (self.before.document, self.after.document);
        let mut dropped = Vec::new();
        for instance in before.instances_unlike(after) {
            let mut gone = Vec::new();
            for part in distinct(&[before, after].map(|side| side.overridden_parts(&instance)).concat()) {
                match [before, after].map(|side| side.node(part).as_ref().map(own_props)) {
                    [_, None] => gone.push(part.clone()),
                    [old, new] if old != new => set.push(part.clone()),
                    _ => {}
                }
            }
            dropped.extend(self.not_carried_over(&instance, gone));
        }
        distinct(&set).for_each(|id| self.changed(id));
        self.added();
        distinct(placed).for_each(|id| self.moved(id));
        self.removed();
        for part in &dropped {
            let instance = self.after.layer(owner(part)).unwrap_or_default();
            self.dropped_override(part, instance, 0);
        }
    }

    /// Those of the parts that are `gone` whose overrides no new layer of the instance has. A swap hands them on, and
    /// so does a slot that gets copies of what it showed.
    fn not_carried_over(&self, instance: &str, mut gone: Vec<NodeId>) -> Vec<NodeId> {
        if gone.is_empty() {
            return gone;
        }
        let values = |node: NodeRecord| {
            let value = |(key, value): (&str, &Scalar)| format!("{} {key} {value}", node.kind);
            own_props(&node).iter().map(value).collect::<Vec<_>>()
        };
        let mut new = self.after.document.stated_in(instance);
        new.retain(|id| self.before.node(id).is_none());
        let mut counts: HashMap<String, usize> = HashMap::default();
        for value in new.iter().filter_map(|id| self.after.node(id)).flat_map(values) {
            *counts.entry(value).or_default() += 1;
        }
        let mut take =
            |value: &String| counts.get_mut(value).filter(|left| **left > 0).map(|left| *left -= 1).is_some();
        gone.retain(|part| {
            new.is_empty() || !self.before.node(part).map(values).unwrap_or_default().iter().all(&mut take)
        });
        gone
    }

    fn push(&mut self, node: &NodeRecord, effect: Effect, depth: usize, props: Vec<PropChange>) {
        self.entries.push(DiffEntry { layer: Layer::of(node), effect, depth, props });
    }

    fn changed(&mut self, id: &str) {
        let Some(new) = self.after.node(id) else { return };
        // An instance that was given another component has new parts, which start out as that component's.
        let in_component = || {
            let (_, part) = id.split_once('/').filter(|(instance, _)| self.before.states(instance))?;
            self.after.node(part)
        };
        let Some(old) = self.before.node(id).or_else(in_component) else { return };
        let props = prop_changes(&old.props, &new.props);
        if !props.is_empty() {
            self.push(&NodeRecord { id: id.into(), ..old }, Effect::Changed, 0, props);
        }
    }

    fn moved(&mut self, id: &str) {
        let Some((old, new)) = self.before.node(id).zip(self.after.node(id)) else { return };
        let Some((from, to)) = self.before.position(&old).zip(self.after.position(&new)) else { return };
        if (&from.parent.id, from.index, &from.previous) != (&to.parent.id, to.index, &to.previous) {
            self.push(&new, Effect::Moved { from, to }, 0, Vec::new());
        }
    }

    fn removed(&mut self) {
        // For each layer that is gone, the entry that counts it.
        let mut entry_of: HashMap<NodeId, usize> = HashMap::default();
        // The layers of a copy that became an instance are still there, as its parts.
        let mut parts = HashSet::default();
        for id in self.before.document.nodes_not_in(self.after.document) {
            let Some(node) = self.before.node(&id) else { continue };
            let Some(parent) = &node.parent else { continue };
            let is_instance = |node: Option<NodeRecord>| node.map(|node| node.kind == "instance");
            let is_converted = self.inserted.contains_key(parent)
                && [self.before.node(parent), self.after.node(parent)].map(is_instance)
                    == [Some(false), Some(true)];
            if is_converted || parts.contains(owner(parent)) {
                parts.insert(id);
                continue;
            }
            let entry = entry_of.get(owner(parent)).copied();
            entry_of.insert(id, entry.unwrap_or(self.entries.len()));
            if let Some(Effect::Removed { inside, .. }) = entry.map(|at| &mut self.entries[at].effect) {
                *inside += 1;
            } else {
                let parent = self.before.layer(parent).unwrap_or_default();
                self.push(&node, Effect::Removed { inside: 0, parent }, 0, Vec::new());
            }
        }
    }

    fn dropped_override(&mut self, part: &str, instance: Layer, depth: usize) {
        let Some(old) = self.before.node(part) else { return };
        self.push(
            &old,
            Effect::OverrideDropped { instance },
            depth,
            prop_changes(&own_props(&old), &Props::new()),
        );
    }

    fn added(&mut self) {
        let mut tops = Vec::new();
        for node in
            self.after.document.nodes_not_in(self.before.document).iter().filter_map(|id| self.after.node(id))
        {
            match &node.parent {
                Some(parent) if self.before.states(owner(parent)) => tops.push(node),
                Some(part) if part != owner(part) => {
                    self.new_slots.entry(owner(part).into()).or_default().push(part.clone());
                }
                _ => {}
            }
        }
        tops.iter().for_each(|node| self.new_layer(node, 0, true, None));
    }

    /// A layer that is no part of the copy around it, if there is one.
    fn new_layer(
        &mut self,
        node: &NodeRecord,
        depth: usize,
        has_position: bool,
        around: Option<&mut Pairing>,
    ) {
        let position = has_position.then(|| self.after.position(node)).flatten();
        let inserted = self.inserted.get(&node.id).copied();
        let Some(source) = inserted.and_then(|new| self.before.node(new.source?)) else {
            let mut props = own_props(node);
            props.set("name", None);
            self.push(
                node,
                Effect::Added { source: None, position },
                depth,
                prop_changes(&Props::new(), &props),
            );
            return self.inside(node, None, depth + 1, around);
        };
        let effect = Effect::Added { source: Some(Layer::of(&source)), position };
        self.push(node, effect, depth, prop_changes(&source.props, &node.props));
        let mut copy = Pairing {
            edit: inserted.map(|new| new.edit),
            source: source.id.clone(),
            paired: HashSet::default(),
            expected: Vec::new(),
        };
        self.inside(node, Some(&source), depth + 1, Some(&mut copy));
        for (parent, children) in copy.expected {
            for id in children.iter().filter(|id| !copy.paired.contains(*id)) {
                let Some(missing) = self.before.node(id) else { continue };
                let inside = self.count_unpaired(&missing, &copy.paired);
                self.push(
                    &missing,
                    Effect::Removed { inside, parent: parent.clone() },
                    depth + 1,
                    Vec::new(),
                );
            }
        }
    }

    fn count_unpaired(&self, node: &NodeRecord, paired: &HashSet<NodeId>) -> usize {
        let children = node.children.iter().filter(|id| !paired.contains(*id) && self.before.states(id));
        children
            .filter_map(|id| self.before.node(id))
            .map(|child| 1 + self.count_unpaired(&child, paired))
            .sum()
    }

    /// What lies inside a new layer, compared with what lies inside its `source`.
    fn inside(
        &mut self,
        node: &NodeRecord,
        source: Option<&NodeRecord>,
        depth: usize,
        mut copy: Option<&mut Pairing>,
    ) {
        self.parts(node, source, depth, copy.as_deref_mut());
        let is_new = |id: &&NodeId| self.after.states(id) && !self.before.states(id);
        let children: Vec<_> =
            node.children.iter().filter(is_new).filter_map(|id| self.after.node(id)).collect();
        let sources = match copy.as_deref_mut() {
            Some(copy) => self.pair(node, source, &children, copy),
            None => vec![None; children.len()],
        };
        let stays = |old: &NodeRecord| source.is_some_and(|source| old.parent.as_ref() == Some(&source.id));
        let staying = sources.iter().flatten().filter(|old| stays(old));
        let is_in_order = staying.filter_map(|old| self.before.position(old)).is_sorted_by_key(|at| at.index);
        for (child, old) in children.iter().zip(sources) {
            let Some(old) = old else {
                self.new_layer(child, depth, source.is_some(), copy.as_deref_mut());
                continue;
            };
            let has_moved = !stays(&old) || !is_in_order && self.moved.contains(&child.id);
            let places =
                has_moved.then(|| self.before.position(&old).zip(self.after.position(child))).flatten();
            let effect = places.map_or(Effect::Copied, |(from, to)| Effect::Moved { from, to });
            self.counterpart(child, &old.props, Some(&old), effect, depth, copy.as_deref_mut());
        }
    }

    /// For each of the `children` of `node`, the layer of the copy's source that it stands for.
    fn pair(
        &mut self,
        node: &NodeRecord,
        source: Option<&NodeRecord>,
        children: &[NodeRecord],
        copy: &mut Pairing,
    ) -> Vec<Option<NodeRecord>> {
        let mut expected = source.map(|source| source.children.clone()).unwrap_or_default();
        let mut by_name: HashMap<_, VecDeque<_>> = HashMap::default();
        let name = |node: &NodeRecord| (node.kind.clone(), node.props.text("name").map(str::to_owned));
        if node.kind == "instance" || !self.after.states(&node.id) {
            // The other children come from the component.
            expected.retain(|id| self.before.states(id));
        }
        // What an instance holds itself is copied with it, and no edit says which layer became which.
        if children.iter().any(|child| !self.inserted.contains_key(&child.id)) {
            for old in expected.iter().filter_map(|id| self.before.node(id)) {
                by_name.entry(name(&old)).or_default().push_back(old);
            }
        }
        if !expected.is_empty() {
            copy.expected.push((Layer::of(node), expected));
        }
        let source_of = |child: &NodeRecord| {
            let old = match self.inserted.get(&child.id) {
                None => by_name.get_mut(&name(child))?.pop_front()?,
                Some(new) if Some(new.edit) == copy.edit => {
                    self.before.node(new.source?).filter(|old| self.before.is_inside(old, &copy.source))?
                }
                Some(_) => return None,
            };
            copy.paired.insert(old.id.clone()).then_some(old)
        };
        children.iter().map(source_of).collect()
    }

    /// The parts of a new instance that it or its source overrides. The others are the component's.
    fn parts(
        &mut self,
        node: &NodeRecord,
        source: Option<&NodeRecord>,
        depth: usize,
        mut copy: Option<&mut Pairing>,
    ) {
        if node.kind != "instance" || !self.after.states(&node.id) {
            return;
        }
        let mut listed = self.after.document.overridden_parts(&node.id);
        listed.extend(self.new_slots.remove(&node.id).unwrap_or_default());
        listed
            .extend(source.into_iter().flat_map(|source| self.before.document.overridden_parts(&source.id)));
        let parts = listed.iter().filter_map(|id| Some(id.split_once('/')?.1));
        for part in distinct(parts) {
            let old = source.and_then(|source| self.before.node(&format!("{}/{part}", source.id)));
            match (self.after.node(&format!("{}/{part}", node.id)), old) {
                (Some(new), old) => {
                    let base = old.clone().or_else(|| self.after.node(part)).unwrap_or_default();
                    self.counterpart(
                        &new,
                        &base.props,
                        old.as_ref(),
                        Effect::Copied,
                        depth,
                        copy.as_deref_mut(),
                    );
                }
                (None, Some(old)) => self.dropped_override(&old.id, Layer::of(node), depth),
                (None, None) => {}
            }
        }
    }

    /// A part of a copy or of a new instance, which is listed only if there is something to say.
    fn counterpart(
        &mut self,
        node: &NodeRecord,
        old_props: &Props,
        source: Option<&NodeRecord>,
        effect: Effect,
        depth: usize,
        copy: Option<&mut Pairing>,
    ) {
        let props = prop_changes(old_props, &node.props);
        let is_alike = props.is_empty() && matches!(effect, Effect::Copied);
        self.push(node, effect, depth, props);
        let listed = self.entries.len();
        self.inside(node, source, depth + 1, copy);
        if is_alike && self.entries.len() == listed {
            self.entries.pop();
        }
    }
}

fn distinct<T: Copy + Eq + std::hash::Hash>(items: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
    let mut seen = HashSet::default();
    items.into_iter().filter(move |item| seen.insert(*item))
}

/// Those that do not come from a component.
fn own_props(node: &NodeRecord) -> Props {
    let mut own = node.props.clone();
    node.inherited.iter().for_each(|key| drop(own.set(key, None)));
    own
}

fn prop_changes(old: &Props, new: &Props) -> Vec<PropChange> {
    let (old, new) = (old.folded(), new.folded());
    let unset = old.iter().filter(|(key, _)| new.get(key).is_none());
    let keys = new.iter().chain(unset).map(|(key, _)| key).filter(|key| old.get(key) != new.get(key));
    keys.map(|key| PropChange { key: key.into(), old: old.get(key).cloned(), new: new.get(key).cloned() })
        .collect()
}
