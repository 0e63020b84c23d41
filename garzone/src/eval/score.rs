//! Compares the tree that a task left with the one that it started from.

use foldhash::HashMap;

use super::pattern::effective;
use super::task::Task;
use crate::document::Document;
use crate::error::Result;
use crate::guard::check_scalar;
use crate::tokens::Catalog;
use crate::tree::Node;

fn by_id(root: &Node) -> HashMap<&str, &Node> {
    root.walk().map(|node| (node.id.as_str(), node)).collect()
}

impl Task {
    /// Whether `document`, whose tree has gone from `before` to `tree`, holds what was asked for.
    pub(super) fn is_done(&self, before: &Node, tree: &Node, document: &Document) -> Result<bool> {
        if let Some(goal) = &self.goal {
            return goal.is_met(before, tree, document);
        }
        let catalog = document.catalog();
        Ok(self.want.iter().all(|pattern| pattern.is_found_in(tree, &catalog))
            && !tree.walk().any(|node| self.gone.contains(&node.id)))
    }

    /// Each `id.prop` or `id.children` that changed though nobody asked.
    pub(super) fn out_of_scope(&self, before: &Node, after: &Node, catalog: &Catalog) -> Vec<String> {
        let now = by_id(after);
        let mut changes = Vec::new();
        // A node that is gone shows as a change of its parent's children.
        for (old, new) in before.walk().filter_map(|old| Some((old, *now.get(old.id.as_str())?))) {
            let (old_props, new_props) = (old.props.folded(), new.props.folded());
            let keys = old_props.iter().chain(new_props.iter()).flat_map(|(key, _)| match key {
                "background" => vec!["backgroundColor"],
                "border" => vec!["borderColor", "borderWidth", "borderStyle"],
                key => vec![key],
            });
            let mut aspects: Vec<&str> =
                keys.filter(|key| effective(old, key, catalog) != effective(new, key, catalog)).collect();
            if !self.keeps_children(old, new) {
                aspects.push("children");
            }
            aspects.retain(|aspect| match &self.goal {
                Some(goal) => !goal.allows(before, after, &old.id, aspect),
                None => !self.want.iter().any(|pattern| pattern.names(&old.id, aspect)),
            });
            changes.extend(aspects.into_iter().map(|aspect| format!("{}.{aspect}", old.id)));
        }
        changes.sort();
        changes.dedup();
        changes
    }

    /// Whether the children are as they were, but for those that must go and the one that may come.
    fn keeps_children(&self, old: &Node, new: &Node) -> bool {
        let [old_ids, mut new_ids] = [old, new].map(|node| {
            let ids = node.children.iter().map(|child| &child.id);
            ids.filter(|id| !self.gone.contains(id)).collect::<Vec<_>>()
        });
        if self.free.contains(&format!("{}.children", old.id))
            && let Some(added) = new_ids.iter().position(|id| !old_ids.contains(id))
        {
            new_ids.remove(added);
        }
        old_ids == new_ids
    }
}

/// How many values the guard would refuse, of those that appear nowhere in the tree before.
pub(super) fn off_token_writes(before: &Node, after: &Node, catalog: &Catalog) -> usize {
    let refused = |root| {
        let props = Node::walk(root).flat_map(|node| node.props.iter());
        props.filter(|(key, value)| check_scalar(key, value, catalog).is_err()).collect::<Vec<_>>()
    };
    let known = refused(before);
    refused(after).iter().filter(|prop| !known.contains(prop)).count()
}
