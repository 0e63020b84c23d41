//! What a page marks of a change: the layers of its diff, and the same layers in instances.

use foldhash::{HashMap, HashSet};

use super::diff::{Diff, DiffEntry, Effect};
use super::escape::Escaped;
use super::snapshot::{Snapshot, owner};
use crate::document::{Document, Format};
use crate::port::Change;
use crate::tree::NodeId;

/// What happened to a node. Each is a class of the page.
const MARKS: [&str; 4] = ["changed", "added", "removed", "moved"];
const MOST_NOTES: usize = 100;

#[derive(Default)]
pub(super) struct Marks {
    by_id: HashMap<NodeId, &'static str>,
    /// What no outline can show, in words.
    notes: Vec<String>,
    /// The boards that hold a marked node on either side.
    pub boards: Vec<NodeId>,
}

/// The nodes that are drawn each on its own: those on a canvas, or else the root.
pub(super) fn boards(document: &Document) -> Vec<NodeId> {
    match document.node(document.root()) {
        Some(canvas) if document.format() == Format::Pen => canvas.children,
        _ => vec![document.root().clone()],
    }
}

impl Marks {
    pub fn between(before: &Document, after: &Document, change: &Change) -> Self {
        let (diff, mut marks) = (Diff::between(before, after, change), Self::default());
        let note = |name: &str, value: &str| format!("The variable {name} is added, with the value {value}.");
        marks.notes.extend(diff.variables.iter().map(|variable| note(&variable.name, &variable.value)));
        diff.entries.into_iter().for_each(|entry| marks.add(entry));
        let mut holders = marks.spread_to_instances(Snapshot::new(before), Snapshot::new(after));
        marks.boards = [boards(after), boards(before)].concat();
        marks.boards.retain(|board| holders.remove(board));
        marks
    }

    fn add(&mut self, DiffEntry { layer, effect, depth, props }: DiffEntry) {
        let [changed, added, removed, moved] = MARKS;
        let (id, mark) = match effect {
            Effect::Added { position: Some(_), .. } => (layer.id, added),
            Effect::Added { .. } => return,
            Effect::Changed | Effect::Copied | Effect::Moved { .. } if !props.is_empty() => {
                (layer.id, changed)
            }
            Effect::Changed | Effect::Copied => return,
            Effect::Moved { .. } => (layer.id, moved),
            Effect::Removed { .. } if depth == 0 => (layer.id, removed),
            Effect::Removed { parent, .. } => {
                self.notes.push(format!("In a copy, {} leaves out {}.", parent.title, layer.title));
                (parent.id, changed)
            }
            Effect::OverrideDropped { instance } => {
                self.notes.push(format!("{} loses its override of {}.", instance.title, layer.title));
                (instance.id, changed)
            }
        };
        self.by_id.entry(id).or_insert(mark);
    }

    /// Marks the parts of instances that follow a marked node, and gives all nodes that hold a marked one.
    fn spread_to_instances(&mut self, mut before: Snapshot<'_>, mut after: Snapshot<'_>) -> HashSet<NodeId> {
        let [changed, added, removed, moved] = MARKS;
        let (mut waiting, mut holders): (Vec<_>, HashSet<_>) =
            (self.by_id.keys().cloned().collect(), HashSet::default());
        while let Some(id) = waiting.pop() {
            let mut above = before.lineage(owner(&id));
            above.extend(after.lineage(owner(&id)));
            above.sort_unstable();
            above.dedup();
            for component in above {
                for instance in before.document.instances_of(&component) {
                    let is_part = id != component;
                    let part = if is_part { format!("{instance}/{id}").into() } else { instance.clone() };
                    if self.by_id.contains_key(&part) {
                        continue;
                    }
                    let mark = match (before.node(&part), after.node(&part)) {
                        (Some(old), Some(new)) if old.props != new.props => changed,
                        (Some(_), Some(_)) if is_part && self.of(&id) == Some(moved) => moved,
                        (None, Some(_)) => added,
                        (Some(_), None) if after.layer(instance).is_some() => removed,
                        _ => continue,
                    };
                    self.by_id.insert(part.clone(), mark);
                    waiting.push(part);
                }
                holders.insert(component);
            }
        }
        holders
    }

    pub fn of(&self, id: &str) -> Option<&'static str> {
        self.by_id.get(id).copied()
    }

    /// How many nodes have each mark, as HTML.
    pub fn legend(&self) -> String {
        let counts = MARKS.map(|mark| (mark, self.by_id.values().filter(|held| **held == mark).count()));
        let entries = counts.into_iter().filter(|(_, count)| *count > 0);
        let legend: String =
            entries.map(|(mark, count)| format!("<span class={mark}>{count} {mark}</span>")).collect();
        if legend.is_empty() { "<p>Nothing changed.</p>".into() } else { legend }
    }

    /// The notes, as HTML.
    pub fn notes(&self) -> String {
        let mut items: String =
            self.notes.iter().take(MOST_NOTES).map(|note| format!("<li>{}</li>", Escaped(note))).collect();
        if self.notes.len() > MOST_NOTES {
            items += &format!("<li>And {} more.</li>", self.notes.len() - MOST_NOTES);
        }
        if items.is_empty() { items } else { format!("<ul class=notes>{items}</ul>") }
    }
}
