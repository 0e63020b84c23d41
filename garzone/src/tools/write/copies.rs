//! A subtree of the working copy as a node to insert.

use compact_str::format_compact;
use foldhash::HashMap;

use crate::error::Result;
use crate::port::HostIds;
use crate::tools::call_error::{CallResult, malformed};
use crate::tools::context::ToolContext;
use crate::tools::geometry::{Placing, PlacingRules};
use crate::tools::read::quote::quoted;
use crate::tools::working_copy::Slot;
use crate::tree::vocabulary::PLACEMENT;
use crate::tree::{Node, NodeId, Props};

/// The id of the copy of each node.
pub(super) type Copies = HashMap<NodeId, NodeId>;

/// As in a design tool, the copy of a component is an instance of it. The subtree is loaded and known to be a tree
/// of bounded depth.
pub(super) fn copy(tools: &mut ToolContext<'_>, slot: Slot, copies: &mut Copies) -> Result<Node> {
    if !tools.copy.is_component(slot, &tools.host) || !tools.host.lists("component") {
        return copy_plainly(tools, slot, copies);
    }
    let (source, id) = (tools.copy.effective(slot)?, tools.new_id()?);
    for part in tools.copy.subtrees(&[slot], usize::MAX)?.into_iter().skip(1) {
        let part = &tools.copy.node(part).id;
        copies.insert(part.clone(), format_compact!("{id}/{part}"));
    }
    copies.insert(source.id.clone(), id.clone());
    let place = source.props.iter().filter(|(key, _)| PLACEMENT.contains(key));
    let place = place.map(|(key, value)| (key, value.clone()));
    let props = Props::from_iter([("component", source.id.clone().into())].into_iter().chain(place));
    let mut instance = Node { id, kind: "instance".into(), props, ..Node::default() };
    if let Some(parent) = tools.copy.parent(slot)? {
        drop_unused_offsets(tools, &mut instance, parent)?;
    }
    Ok(instance)
}

/// Takes from a new instance the offsets of its component, if they would have no effect in `parent`.
pub(super) fn drop_unused_offsets(
    tools: &mut ToolContext<'_>,
    instance: &mut Node,
    parent: Slot,
) -> Result<()> {
    let outer = tools.copy.effective(parent)?;
    if instance.props.get("position").is_none()
        && PlacingRules::of(tools).placing(&instance.record(None), &outer) != Placing::Free
    {
        PLACEMENT.into_iter().for_each(|key| _ = instance.props.set(key, None));
    }
    Ok(())
}

/// Like [`copy`], but the node itself is copied even if it is a component.
pub(super) fn copy_plainly(tools: &mut ToolContext<'_>, slot: Slot, copies: &mut Copies) -> Result<Node> {
    let source = tools.copy.effective(slot)?;
    let id = tools.new_id()?;
    copies.insert(source.id.clone(), id.clone());
    let mut children = Vec::new();
    for child in source.children.iter().filter(|_| source.kind != "instance") {
        if let Some(child) = tools.copy.find(child)? {
            children.push(copy(tools, child, copies)?);
        }
    }
    Ok(Node {
        id,
        kind: source.kind.clone(),
        props: source.props.clone(),
        children,
        copy_of: Some(source.id.clone()),
    })
}

/// Makes new nodes of the copy of an instance's part, unless the host has a node of its own for it, which it can clone.
pub(super) fn detach_parts(node: &mut Node, host: &HostIds<'_>) -> CallResult<()> {
    let is_instance = node.kind == "instance";
    if let Some(part) =
        node.copy_of.take_if(|source| source.contains('/') && (is_instance || host.of(source) == *source))
        && is_instance
    {
        malformed!(
            "{} is an instance inside another, which cannot be copied here. Insert a new one.",
            quoted(&part)
        );
    }
    node.children.iter_mut().try_for_each(|child| detach_parts(child, host))
}
