//! The frame of `wrapNodes`, fitted so that what it wraps lies as it did, unless the call says otherwise.

use std::sync::Arc;

use super::fit::check_new;
use super::geometry::{Axis, flows, is_flex, rounded};
use crate::error::Result;
use crate::tools::call_error::CallResult;
use crate::tools::context::ToolContext;
use crate::tools::working_copy::{Precondition, Slot};
use crate::tree::vocabulary::{longhands, shorthand_of};
use crate::tree::{NodeRecord, Props, Scalar};

/// A wrapped node's offset, counted from the frame.
pub(super) type Shift = (Slot, &'static str, Scalar);

/// Fills in the props that the call left out, and gives the offsets to set once `slots` are inside.
pub(super) fn fit_wrapper(
    tools: &mut ToolContext<'_>,
    frame: &mut Props,
    parent: Slot,
    slots: &[Slot],
) -> CallResult<Vec<Shift>> {
    check_new("frame", true, frame)?;
    let nodes = slots.iter().map(|&slot| tools.copy.effective(slot)).collect::<Result<Vec<_>>>()?;
    let has_offset = |node: &Arc<NodeRecord>| ["left", "top"].iter().any(|key| node.props.get(key).is_some());
    let has_offsets = nodes.iter().any(has_offset);
    let outer = when_shown(tools.copy.effective(parent)?.props.clone(), has_offsets);
    if has_offsets && !nodes.iter().any(|node| flows(node, &outer)) {
        return Ok(enclose(tools, frame, slots, &nodes));
    }
    if frame.text("display").is_none_or(|display| display == "none") {
        for key in ["display", "flexDirection", "alignItems", "gap", "rowGap", "columnGap"] {
            fill_in(tools, frame, key, outer.get(key).cloned());
        }
    }
    // In a frame that hugs, a node that fills would shrink to nothing.
    for key in ["width", "height"] {
        let fills = nodes.iter().any(|node| node.props.text(key) == Some("fill"));
        fill_in(tools, frame, key, fills.then(|| "fill".into()));
    }
    Ok(Vec::new())
}

/// A parent's props as they will be once it shows. `display: none` has taken the place of its layout, so the
/// other props have to tell that.
fn when_shown(mut props: Props, children_have_offsets: bool) -> Props {
    if props.text("display") == Some("none") {
        let states = |key: &str| props.get(key).is_some();
        let spaces_children =
            ["gap", "rowGap", "columnGap", "alignItems", "justifyContent"].into_iter().any(states);
        let is_flex = states("flexDirection") || spaces_children && !children_have_offsets;
        props.set("display", Some(if is_flex { "flex" } else { "block" }.into()));
    }
    props
}

/// Puts the frame around freely placed nodes.
fn enclose(
    tools: &mut ToolContext<'_>,
    frame: &mut Props,
    slots: &[Slot],
    nodes: &[Arc<NodeRecord>],
) -> Vec<Shift> {
    // A .pen frame that states no layout is a row.
    let display = if frame.get("flexDirection").is_some() { "flex" } else { "block" };
    fill_in(tools, frame, "display", Some(display.into()));
    fill_in(tools, frame, "position", nodes[0].props.get("position").cloned());
    let mut shifts = Vec::new();
    for axis in [Axis::X, Axis::Y] {
        let (offset_key, size_key) = axis.keys();
        let offsets = nodes.iter().map(|node| axis.offset(node, &tools.catalog));
        let Some(offsets) = offsets.collect::<Option<Vec<_>>>() else { continue };
        let start = offsets.iter().copied().fold(f64::MAX, f64::min);
        let end = nodes
            .iter()
            .zip(&offsets)
            .try_fold(start, |end, (node, offset)| Some(end.max(offset + axis.size(node, &tools.catalog)?)));
        fill_in(tools, frame, offset_key, Some(rounded(start)));
        fill_in(tools, frame, size_key, end.filter(|_| !is_flex(frame)).map(|end| rounded(end - start)));
        for ((&slot, node), offset) in slots.iter().zip(nodes).zip(offsets) {
            tools.copy.require(slot, Precondition::Prop(offset_key.into()));
            if start != 0.0 && !flows(node, frame) {
                shifts.push((slot, offset_key, rounded(offset - start)));
            }
        }
    }
    shifts
}

/// Sets a prop that the host takes, unless the call gave it in any form.
fn fill_in(tools: &ToolContext<'_>, frame: &mut Props, key: &str, value: Option<Scalar>) {
    let related = longhands(key).unwrap_or_default().iter().copied().chain(shorthand_of(key));
    if tools.host.lists(key) && related.chain([key]).all(|key| frame.get(key).is_none()) {
        frame.set(key, value);
    }
}
