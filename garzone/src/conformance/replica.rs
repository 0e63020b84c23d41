//! A copy of part of the host's tree, which takes edits the right way and is then held against the host.

use foldhash::HashMap;

use super::report::{CheckResult, NotPassed, require};
use crate::port::{ToolPort, read_checked};
use crate::tree::{Edit, MAX_DEPTH, Node, NodeId, NodeRecord, Scalar, Text};

/// More than this is no document for a test, and may be a tree without end.
const MAX_NODES: usize = 1_000_000;

#[derive(Default)]
pub(super) struct Replica {
    /// Every id that was ever here, parents first.
    pub ids: Vec<NodeId>,
    nodes: HashMap<NodeId, NodeRecord>,
    /// Props that were unset, with what they held. A host may show a default in their place.
    unset: Vec<(NodeId, Text, Scalar)>,
}

impl Replica {
    /// Reads a subtree, and requires it to be one.
    pub fn read(port: &mut dyn ToolPort, root: &NodeId) -> CheckResult<Self> {
        let mut replica = Self::default();
        let mut level = vec![(root.clone(), None)];
        for _ in 0..=MAX_DEPTH {
            let ids: Vec<NodeId> = level.iter().map(|(id, _)| id.clone()).collect();
            let mut next = Vec::new();
            for ((id, listed_by), record) in level.into_iter().zip(read_checked(port, &ids)?) {
                let Some(record) = record else {
                    let place =
                        listed_by.map(|parent| format!(", a child of {parent:?},")).unwrap_or_default();
                    return Err(NotPassed::Wrong(format!("{id:?}{place} reads as null")));
                };
                require!(!replica.nodes.contains_key(&id), "{id:?} is listed twice, or is its own ancestor");
                if let Some(parent) = listed_by {
                    let said = shown(&record.parent);
                    require!(
                        record.parent.as_ref() == Some(&parent),
                        "{id:?} is a child of {parent:?}, but its parent is {said}; ids must be unique, also across pages"
                    );
                }
                next.extend(record.children.iter().map(|child| (child.clone(), Some(id.clone()))));
                replica.add(record);
            }
            if next.is_empty() {
                return Ok(replica);
            }
            require!(replica.ids.len() + next.len() <= MAX_NODES, "there are more than {MAX_NODES} nodes");
            level = next;
        }
        Err(NotPassed::Wrong(format!("the tree is more than {MAX_DEPTH} levels deep")))
    }

    pub fn get(&self, id: &str) -> Option<&NodeRecord> {
        self.nodes.get(id)
    }

    pub fn records(&self) -> impl Iterator<Item = &NodeRecord> {
        self.ids.iter().filter_map(|id| self.get(id))
    }

    pub fn add(&mut self, record: NodeRecord) {
        self.ids.push(record.id.clone());
        self.nodes.insert(record.id.clone(), record);
    }

    pub fn apply(&mut self, edit: &Edit) {
        match edit {
            Edit::Set { id, key, value, .. } => {
                let was = self.nodes.get_mut(id).and_then(|node| node.props.set(key, value.clone()));
                self.unset.extend(was.filter(|_| value.is_none()).map(|was| (id.clone(), key.clone(), was)));
            }
            Edit::Insert { parent, index, node } => {
                self.add_subtree(node, parent);
                self.attach(&node.id, parent, *index);
            }
            Edit::Move { id, parent, index } => {
                self.detach(id);
                self.attach(id, parent, *index);
            }
            Edit::Remove { id } => {
                self.detach(id);
                let mut leaving = vec![id.clone()];
                while let Some(id) = leaving.pop() {
                    leaving.extend(self.nodes.remove(&id).into_iter().flat_map(|node| node.children));
                }
            }
        }
    }

    fn add_subtree(&mut self, node: &Node, parent: &NodeId) {
        self.add(node.record(Some(parent.clone())));
        node.children.iter().for_each(|child| self.add_subtree(child, &node.id));
    }

    fn detach(&mut self, id: &NodeId) {
        let parent = self.get(id).and_then(|node| node.parent.clone());
        if let Some(parent) = parent.and_then(|parent| self.nodes.get_mut(&parent)) {
            parent.children.retain(|child| child != id);
        }
    }

    fn attach(&mut self, id: &NodeId, parent: &NodeId, index: usize) {
        if let Some(node) = self.nodes.get_mut(id) {
            node.parent = Some(parent.clone());
        }
        if let Some(parent) = self.nodes.get_mut(parent) {
            parent.children.insert(index.min(parent.children.len()), id.clone());
        }
    }

    /// Requires the host to read as the replica does. It may show more props, such as its defaults.
    pub fn matches(&self, port: &mut dyn ToolPort) -> CheckResult {
        self.each_pair(port, |expected, seen| {
            let id = &seen.id;
            for (key, value) in expected.props.iter() {
                let held = seen.props.get(key);
                require!(
                    held.is_some_and(|held| is_same(held, value)),
                    "{key} of {id:?} should be {}, but is {}",
                    shown(value),
                    shown(held)
                );
            }
            for (_, key, was) in self.unset.iter().filter(|(unset_on, ..)| unset_on == id) {
                let is_gone =
                    |held: &Scalar| !is_same(held, was) && !matches!(held.as_str(), Some("" | "null"));
                let held = seen.props.get(key);
                require!(held.is_none_or(is_gone), "{key} of {id:?} should be unset, but is {}", shown(held));
            }
            Ok(())
        })
    }

    /// Requires the host to read exactly as the replica does, apart from layout.
    pub fn compare(&self, port: &mut dyn ToolPort) -> CheckResult {
        self.each_pair(port, |NodeRecord { id, props, .. }, seen| {
            require!(
                *props == seen.props,
                "the props of {id:?} were {}, but are {}",
                shown(props),
                shown(&seen.props)
            );
            Ok(())
        })
    }

    fn each_pair(
        &self,
        port: &mut dyn ToolPort,
        check_props: impl Fn(&NodeRecord, &NodeRecord) -> CheckResult,
    ) -> CheckResult {
        for (id, seen) in self.ids.iter().zip(read_checked(port, &self.ids)?) {
            let (expected, seen) = match (self.get(id), seen) {
                (Some(expected), Some(seen)) => (expected, seen),
                (Some(_), None) => {
                    return Err(NotPassed::Wrong(format!("{id:?} should be there, but reads as null")));
                }
                (None, Some(_)) => {
                    return Err(NotPassed::Wrong(format!("{id:?} was removed, but can still be read")));
                }
                (None, None) => continue,
            };
            let differs = |what, expected: String, seen: String| {
                require!(expected == seen, "the {what} of {id:?} should be {expected}, not {seen}");
                Ok(())
            };
            differs("type", shown(&expected.kind), shown(&seen.kind))?;
            differs("parent", shown(&expected.parent), shown(&seen.parent))?;
            differs("children", shown(&expected.children), shown(&seen.children))?;
            check_props(expected, &seen)?;
        }
        Ok(())
    }
}

/// `8` and `"8px"` are one value. So is what a host's 32-bit floats or its sums of page coordinates make of it.
pub(super) fn is_same(a: &Scalar, b: &Scalar) -> bool {
    a == b || a.as_px().zip(b.as_px()).is_some_and(|(a, b)| (a - b).abs() <= 1e-6 * a.abs().max(1e3))
}

pub(super) fn shown(value: impl serde::Serialize) -> String {
    serde_json::to_string(&value).unwrap_or_default()
}
