//! `removeNodes`, `moveNodes` and `wrapNodes`.

use super::instance_offsets::shifting_overrides;
use super::new_node::NewNode;
use super::place::{InsertionPoint, common_parent, first_node, parent_of};
use super::position::SeenPlaces;
use super::slots::{refuse_shown_by, resolve_movable};
use super::wrapper::wrap;
use crate::tools::args::Args;
use crate::tools::call_error::{CallResult, malformed};
use crate::tools::context::ToolContext;
use crate::tools::read::quote::quoted;
use crate::tools::working_copy::Slot;

/// The outermost of `nodeIds`, each with its parent, once it is clear that they may leave it.
fn leaving(tools: &mut ToolContext<'_>, args: &Args<'_>) -> CallResult<Vec<(Slot, Slot)>> {
    let slots = resolve_movable(tools, &args.require("nodeIds", Args::ids)?)?;
    let mut leaving = Vec::with_capacity(slots.len());
    for slot in tools.copy.outermost(&slots)? {
        let parent = tools.check_fence(slot).and_then(|()| parent_of(tools, slot));
        leaving.extend(tools.memory.faults.note(parent)?.map(|parent| (slot, parent)));
    }
    Ok(leaving)
}

pub(in crate::tools) fn remove_nodes(tools: &mut ToolContext<'_>, args: &Args<'_>) -> CallResult<String> {
    let nodes = leaving(tools, args)?;
    tools.copy.remove(&nodes)?;
    Ok("Done.".into())
}

pub(in crate::tools) fn move_nodes(tools: &mut ToolContext<'_>, args: &Args<'_>) -> CallResult<String> {
    let nodes = leaving(tools, args)?;
    let slots: Vec<Slot> = nodes.iter().map(|&(slot, _)| slot).collect();
    let parent = tools.resolve(&args.require("parentId", Args::text)?)?;
    refuse_shown_by(tools, parent, &slots)?;
    let InsertionPoint { parent, before } = InsertionPoint::in_parent(tools, parent, args)?;
    let lineage = tools.copy.lineage(parent)?;
    for &slot in &slots {
        let id = quoted(&tools.copy.node(slot).id);
        if lineage.contains(&slot) {
            malformed!("{id} cannot move into itself.");
        }
        if before == Some(slot) {
            malformed!("{id} cannot move before itself. Name the sibling that is to follow it.");
        }
    }
    // Only a move into a component is worth reading the whole subtrees for.
    let is_component = |&slot: &Slot| tools.copy.is_component(slot, &tools.host);
    let depth = if lineage.iter().any(is_component) { usize::MAX } else { 0 };
    let components = tools.copy.components_in(&slots, depth)?;
    tools.copy.refuse_cycle(components, parent)?;
    shifting_overrides(tools, &slots, |tools| {
        let seen = SeenPlaces::before_move(tools, &nodes, parent)?;
        tools.copy.relocate(&nodes, parent, before)?;
        Ok(format!("Done.{}", seen.restore(tools, parent)?))
    })
}

pub(in crate::tools) fn wrap_nodes(tools: &mut ToolContext<'_>, args: &Args<'_>) -> CallResult<String> {
    let around = first_node(tools, args, "nodeIds")?.map(|first| tools.copy.parent(first)).transpose()?;
    let frame =
        NewNode::from_args("frame".into(), args)?.build_in(tools, around.flatten(), &mut Vec::new())?;
    let slots = resolve_movable(tools, &args.require("nodeIds", Args::ids)?)?;
    let parent = common_parent(tools, &slots)?;
    refuse_shown_by(tools, parent, &slots)?;
    let slots = tools.copy.in_order(parent, &slots)?;
    let report = format!("Done. The new id is {}.", quoted(&frame.id));
    Ok(report + &shifting_overrides(tools, &slots, |tools| wrap(tools, frame, parent, slots.clone()))?)
}
