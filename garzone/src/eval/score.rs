//! Compares the tree that a task left with the one that it started from.

use foldhash::HashMap;

use super::pattern::effective;
use super::task::Task;
use crate::guard::check_scalar;
use crate::tokens::Catalog;
use crate::tree::Node;
use crate::tree::vocabulary::shorthand_of;

fn by_id(root: &Node) -> HashMap<&str, &Node> {
    root.walk().map(|node| (node.id.as_str(), node)).collect()
}

impl Task {
    /// Whether the tree holds what was asked for.
    pub(super) fn is_done(&self, tree: &Node) -> bool {
        self.want.iter().all(|pattern| tree.walk().any(|node| pattern.matches(node)))
            && !tree.walk().any(|node| self.gone.contains(&node.id))
    }

    /// Each `id.prop` or `id.children` that changed though nobody asked.
    pub(super) fn out_of_scope(&self, before: &Node, after: &Node) -> Vec<String> {
        let now = by_id(after);
        let mut changes = Vec::new();
        // A node that is gone shows as a change of its parent's children.
        for (old, new) in before.walk().filter_map(|old| Some((old, *now.get(old.id.as_str())?))) {
            let keys = old.props.iter().chain(new.props.iter()).map(|(key, _)| match key {
                "background" => "backgroundColor",
                "border" => "borderColor",
                key => {
                    shorthand_of(key).filter(|shorthand| effective(new, shorthand).is_some()).unwrap_or(key)
                }
            });
            let mut aspects: Vec<&str> =
                keys.filter(|key| effective(old, key) != effective(new, key)).collect();
            let kept = old.children.iter().map(|child| &child.id).filter(|id| !self.gone.contains(id));
            if !kept.eq(new.children.iter().map(|child| &child.id).filter(|id| !self.gone.contains(id))) {
                aspects.push("children");
            }
            aspects.retain(|aspect| !self.want.iter().any(|pattern| pattern.names(&old.id, aspect)));
            changes.extend(aspects.into_iter().map(|aspect| format!("{}.{aspect}", old.id)));
        }
        changes.sort();
        changes.dedup();
        changes.retain(|change| !self.free.contains(change));
        changes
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
