//! `alignNodes`: the parent's flex alignment, or the position of freely placed nodes.

use serde::Deserialize;

use super::geometry::{Axis, flows, rounded};
use super::set::set_computed;
use super::snap::{list_changes, snap_to_grid};
use crate::tools::args::Args;
use crate::tools::call_error::{CallResult, malformed};
use crate::tools::context::ToolContext;
use crate::tools::read::quote::quoted;
use crate::tools::working_copy::{Precondition, Slot};
use crate::tree::NodeRecord;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Edge {
    Left,
    CenterX,
    Right,
    Top,
    CenterY,
    Bottom,
}

#[derive(Clone, Copy)]
enum Goal {
    Start,
    Center,
    End,
    Distribute,
}

impl Edge {
    fn goal(self) -> (Axis, Goal) {
        match self {
            Self::Left => (Axis::X, Goal::Start),
            Self::CenterX => (Axis::X, Goal::Center),
            Self::Right => (Axis::X, Goal::End),
            Self::Top => (Axis::Y, Goal::Start),
            Self::CenterY => (Axis::Y, Goal::Center),
            Self::Bottom => (Axis::Y, Goal::End),
        }
    }
}

fn known(px: Option<f64>, key: &str, node: &NodeRecord) -> CallResult<f64> {
    match px {
        Some(px) => Ok(px),
        None => malformed!("The {key} of {} is not known. Set it in px first.", quoted(&node.id)),
    }
}

pub(in crate::tools) fn align_nodes(tools: &mut ToolContext<'_>, args: &Args<'_>) -> CallResult<String> {
    let slots = tools.resolve_all(&args.require("nodeIds", Args::ids)?)?;
    let edge = args.get::<Edge>("edge")?.map(Edge::goal);
    let distribute = args.get::<Axis>("distribute")?.map(|axis| (axis, Goal::Distribute));
    let grid = args.get("grid")?.unwrap_or(false);
    match (edge, distribute) {
        (None, None) if !grid => malformed!("Give edge, distribute or grid."),
        (Some((a, _)), Some((b, _))) if a == b => {
            malformed!("edge and distribute are on one axis. Give only one.")
        }
        _ => {}
    }
    let edits_before = tools.copy.edits().len();
    for (axis, goal) in edge.into_iter().chain(distribute) {
        align(tools, &slots, axis, goal)?;
    }
    if grid {
        snap_to_grid(tools, &slots)?;
    }
    Ok(list_changes(&tools.copy.edits()[edits_before..], tools.read_budget))
}

fn align(tools: &mut ToolContext<'_>, slots: &[Slot], axis: Axis, goal: Goal) -> CallResult<()> {
    let first = tools.copy.snapshot(slots[0]);
    let parent = tools.copy.parent(slots[0])?;
    let (Some(parent), true) =
        (parent, slots.iter().all(|&slot| tools.copy.node(slot).parent == first.parent))
    else {
        malformed!("Give nodes that have one parent. To align what is inside a frame, give its children.");
    };
    for &slot in slots {
        tools.copy.require(slot, Precondition::Parent);
    }
    let outer = tools.copy.effective(parent)?;
    let mut flowing = 0;
    for &slot in slots {
        flowing += usize::from(flows(&*tools.copy.effective(slot)?, &outer.props));
    }
    match flowing {
        0 => place_freely(tools, &outer, slots, axis, goal),
        count if count == slots.len() => align_flex(tools, parent, &outer, axis, goal),
        _ => malformed!(
            "Some of these nodes flow in their parent and some are placed freely. Align them apart."
        ),
    }
}

fn align_flex(
    tools: &mut ToolContext<'_>,
    parent: Slot,
    outer: &NodeRecord,
    axis: Axis,
    goal: Goal,
) -> CallResult<()> {
    let direction = outer.props.text("flexDirection").unwrap_or("row");
    let is_main_axis = direction.starts_with("row") == (axis == Axis::X);
    let is_reversed = is_main_axis && direction.ends_with("reverse");
    let value = match (goal, is_reversed) {
        (Goal::Start, false) | (Goal::End, true) => "flex-start",
        (Goal::End, false) | (Goal::Start, true) => "flex-end",
        (Goal::Center, _) => "center",
        (Goal::Distribute, _) if is_main_axis => "space-between",
        (Goal::Distribute, _) => {
            malformed!("The parent flows along the other axis. Distribute along that one.")
        }
    };
    tools.copy.require(parent, Precondition::Prop("flexDirection".into()));
    set_computed(tools, parent, if is_main_axis { "justifyContent" } else { "alignItems" }, value.into())
}

/// Several nodes line up with each other; one alone lines up with its parent.
fn place_freely(
    tools: &mut ToolContext<'_>,
    outer: &NodeRecord,
    slots: &[Slot],
    axis: Axis,
    goal: Goal,
) -> CallResult<()> {
    let (offset_key, size_key) = axis.keys();
    let catalog = tools.catalog.clone();
    let size = |node: &NodeRecord| match goal {
        Goal::Start => Ok(0.0),
        _ => known(axis.size(node, &catalog), size_key, node),
    };
    let mut spans = Vec::with_capacity(slots.len());
    for &slot in slots {
        let node = tools.copy.effective(slot)?;
        let is_placed = node.bounds.is_some()
            || ["position", "left", "top"].iter().any(|key| node.props.get(key).is_some());
        if !is_placed {
            malformed!(
                "{} has no position. Set display to flex on {} first.",
                quoted(&node.id),
                quoted(&outer.id)
            );
        }
        let offset = if slots.len() == 1 { Some(0.0) } else { axis.offset(&node, &catalog) };
        spans.push((slot, known(offset, offset_key, &node)?, size(&node)?));
        tools.copy.require(slot, Precondition::Prop(offset_key.into()));
        tools.copy.require(slot, Precondition::Prop(size_key.into()));
    }
    spans.sort_by(|a, b| a.1.total_cmp(&b.1));
    let (start, end) = match (spans.len(), goal) {
        (..3, Goal::Distribute) => malformed!("Distributing takes three nodes or more."),
        (1, _) => (0.0, size(outer)?),
        _ => (spans[0].1, spans.iter().map(|(_, offset, size)| offset + size).fold(f64::MIN, f64::max)),
    };
    let gap = (end - start - spans.iter().map(|span| span.2).sum::<f64>()) / (spans.len() as f64 - 1.0);
    let mut next = start;
    let is_alone = spans.len() == 1;
    for (slot, was, size) in spans {
        let offset = match goal {
            Goal::Start => start,
            Goal::Center => (start + end - size) / 2.0,
            Goal::End => end - size,
            Goal::Distribute => next,
        };
        next += size + gap;
        // A node that stays where it is keeps its token.
        if is_alone || offset != was {
            set_computed(tools, slot, offset_key, rounded(offset))?;
        }
    }
    Ok(())
}
