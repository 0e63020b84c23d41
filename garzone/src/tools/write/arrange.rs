//! `removeNodes`, `moveNodes` and `wrapNodes`.

use super::insert::{Draft, report};
use super::place::{Place, common_parent, parent_of};
use crate::tools::args::Args;
use crate::tools::copy::Slot;
use crate::tools::fault::{Attempt, malformed};
use crate::tools::read::quote::quoted;
use crate::tools::scope::Tools;

/// The outermost of `nodeIds`, each with its parent, once it is clear that they may leave it.
fn leaving(tools: &mut Tools<'_>, args: &Args<'_>) -> Attempt<Vec<(Slot, Slot)>> {
    let slots = tools.resolve_all(&args.require("nodeIds", Args::ids)?)?;
    let mut leaving = Vec::with_capacity(slots.len());
    for slot in tools.copy.outermost(&slots)? {
        tools.check_fence(slot)?;
        leaving.push((slot, parent_of(tools, slot)?));
    }
    Ok(leaving)
}

pub(in crate::tools) fn remove_nodes(tools: &mut Tools<'_>, args: &Args<'_>) -> Attempt<String> {
    let nodes = leaving(tools, args)?;
    tools.copy.remove(&nodes)?;
    Ok("Done.".into())
}

pub(in crate::tools) fn move_nodes(tools: &mut Tools<'_>, args: &Args<'_>) -> Attempt<String> {
    let nodes = leaving(tools, args)?;
    let Place { parent, before } = Place::from_args(tools, args)?;
    let lineage = tools.copy.lineage(parent)?;
    for (slot, old_parent) in nodes {
        let id = quoted(&tools.copy.node(slot).id);
        if lineage.contains(&slot) {
            malformed!("{id} cannot move into itself.");
        }
        if before == Some(slot) {
            malformed!("{id} cannot move before itself. Name the sibling that is to follow it.");
        }
        tools.copy.relocate(slot, old_parent, parent, before)?;
    }
    Ok("Done.".into())
}

pub(in crate::tools) fn wrap_nodes(tools: &mut Tools<'_>, args: &Args<'_>) -> Attempt<String> {
    let mut frame = Draft::from_args("frame".into(), args)?.build(tools)?;
    let slots = tools.resolve_all(&args.require("nodeIds", Args::ids)?)?;
    let parent = common_parent(tools, &slots)?;
    let mut in_order = Vec::with_capacity(slots.len());
    for slot in slots {
        in_order.push((tools.copy.index_in(parent, slot)?, slot));
    }
    in_order.sort_unstable();

    // Nodes that flowed in their parent go on flowing the same way, unless the call says otherwise.
    let outer = &tools.copy.node(parent).props;
    if outer.text("display") == Some("flex") && frame.props.get("display").is_none() {
        for key in ["display", "flexDirection"] {
            if frame.props.get(key).is_none() && tools.host.supports(key) {
                frame.props.set(key, outer.get(key).cloned());
            }
        }
    }
    let report = report(&frame);
    let frame = Place::new(tools, parent, Some(in_order[0].1))?.insert(tools, frame)?;
    for (_, slot) in in_order {
        tools.copy.relocate(slot, parent, frame, None)?;
    }
    Ok(report)
}
