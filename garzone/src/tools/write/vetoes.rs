//! Finds all that a draft has against a new subtree. It vetoes an insert as a whole, with only its first reason.

use crate::tools::call_error::{CallError, CallResult};
use crate::tools::context::ToolContext;
use crate::tools::working_copy::Slot;
use crate::tree::{Node, Props};

/// The most nodes that are tried.
const MAX_TRIED: usize = 500;

/// Notes a fault for each node and prop that is refused, by inserting them one by one. The call is void afterwards.
pub(super) fn note_vetoes(tools: &mut ToolContext<'_>, top: &Node, parent: Slot) -> CallResult<()> {
    let mut waiting = vec![(top, parent)];
    for _ in 0..MAX_TRIED {
        let Some((node, parent)) = waiting.pop() else { break };
        let inserted = insert_alone(tools, node, parent);
        let slot = tools.memory.faults.note(inserted)?;
        let holder = slot.filter(|_| node.kind == "frame").unwrap_or(parent);
        waiting.extend(node.children.iter().rev().map(|child| (child, holder)));
    }
    Ok(())
}

fn insert_alone(tools: &mut ToolContext<'_>, node: &Node, parent: Slot) -> CallResult<Slot> {
    let with = |props: Props| Node { id: node.id.clone(), kind: node.kind.clone(), props, ..Node::default() };
    match tools.copy.insert(parent, 0, with(node.props.clone())) {
        Err(CallError::Malformed(_)) => {}
        inserted => return inserted.and_then(|()| tools.resolve(&node.id)),
    }
    let (needed, others): (Vec<_>, Vec<_>) =
        node.props.iter().partition(|(key, _)| matches!(*key, "component" | "src"));
    tools.copy.insert(
        parent,
        0,
        with(needed.into_iter().map(|(key, value)| (key, value.clone())).collect()),
    )?;
    let slot = tools.resolve(&node.id)?;
    for (key, value) in others {
        let set = tools.copy.set(slot, key, Some(value.clone()), None);
        tools.memory.faults.note(set)?;
    }
    Ok(slot)
}
