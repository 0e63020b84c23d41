//! `alignNodes`: the parent's flex alignment, or the position of freely placed nodes.

use serde::Deserialize;

use super::position::{known, set_offset};
use super::set::{apply_computed, set_computed};
use super::snap::{list_changes, snap_to_grid};
use crate::tools::args::Args;
use crate::tools::call_error::{CallResult, malformed};
use crate::tools::context::ToolContext;
use crate::tools::geometry::{
    Axis, BoardBoxes, Placing, PlacingRules, geometries, rely_on_places, rely_on_sizes,
};
use crate::tools::read::quote::quoted;
use crate::tools::working_copy::{Precondition, Slot};
use crate::tree::{Edit, NodeRecord};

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

#[derive(Clone, Copy, PartialEq)]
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

pub(in crate::tools) fn align_nodes(tools: &mut ToolContext<'_>, args: &Args<'_>) -> CallResult<String> {
    let slots = tools.resolve_all(&args.require("nodeIds", Args::ids)?)?;
    let edge = args.get::<Edge>("edge")?.map(Edge::goal);
    let distribute = args.get::<Axis>("distribute")?.map(|axis| (axis, Goal::Distribute));
    let step = args.get::<f64>("step")?.filter(|px| *px > 0.0);
    let grid = args.get("grid")?.unwrap_or(step.is_some());
    match (edge, distribute) {
        (None, None) if !grid => malformed!("Give edge, distribute or grid."),
        (Some((a, _)), Some((b, _))) if a == b => {
            malformed!("edge and distribute are on one axis. Give only one.")
        }
        _ => {}
    }
    let edits_before = tools.copy.edits().len();
    let seen = BoardBoxes::of(tools, if grid { &[] } else { &slots })?;
    for (axis, goal) in edge.into_iter().chain(distribute) {
        align(tools, &slots, axis, goal)?;
    }
    let notes = if grid { snap_to_grid(tools, &slots, step)? } else { String::new() };
    let mut report =
        list_changes(&tools.copy.edits()[edits_before..], tools.read_budget.saturating_sub(notes.len()));
    report += &notes;
    let has_flow_edit = tools.copy.edits()[edits_before..]
        .iter()
        .any(|edit| matches!(edit, Edit::Set { key, .. } if key == "alignItems" || key == "justifyContent"));
    if has_flow_edit && !seen.is_empty() && seen.first_shift(tools)?.is_none() {
        report += "\nNone of them moved: they were there already, or fill the room. A text's lines follow its textAlign.";
    }
    Ok(report)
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
    let rules = PlacingRules::of(tools);
    let mut placings = Vec::with_capacity(slots.len());
    for &slot in slots {
        let node = tools.copy.effective(slot)?;
        let (id, parent_id) = (quoted(&node.id), quoted(&outer.id));
        placings.push(match rules.placing(&node, &outer) {
            Placing::Grid => malformed!("{id} is a cell of a grid, which decides its place. It cannot be aligned."),
            Placing::Block if !rules.holds_free_nodes(tools, parent)? => malformed!(
                "{id} has no position. First call setProp {{\"nodeIds\": [{parent_id}], \"props\": {{\"display\": \"flex\"}}}}."
            ),
            placing => placing,
        });
    }
    match placings.iter().filter(|placing| **placing == Placing::Flex).count() {
        0 => place_freely(tools, parent, slots, axis, goal),
        count if count == slots.len() => align_flex(tools, parent, &outer, slots, axis, goal),
        _ => malformed!(
            "Some of these nodes flow in their parent and some are placed freely. Align them apart."
        ),
    }
}

fn align_flex(
    tools: &mut ToolContext<'_>,
    parent: Slot,
    outer: &NodeRecord,
    slots: &[Slot],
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
    // A node's own alignment would win over its parent's.
    for &slot in slots.iter().filter(|_| !is_main_axis) {
        apply_computed(tools, slot, &[("alignSelf".into(), None)])?;
    }
    set_computed(tools, parent, if is_main_axis { "justifyContent" } else { "alignItems" }, value.into())
}

/// A node along one axis, as it is seen.
struct Item {
    slot: Slot,
    /// `None` if it has yet to be placed.
    offset: Option<f64>,
    lead: f64,
    start: f64,
    extent: f64,
}

/// Several nodes line up with each other; one alone lines up with its parent.
fn place_freely(
    tools: &mut ToolContext<'_>,
    parent: Slot,
    slots: &[Slot],
    axis: Axis,
    goal: Goal,
) -> CallResult<()> {
    if goal == Goal::Distribute && slots.len() < 3 {
        malformed!("Distributing takes three nodes or more.");
    }
    let (rules, is_alone) = (PlacingRules::of(tools), slots.len() == 1);
    let mut items = Vec::with_capacity(slots.len());
    for (&slot, geometry) in slots.iter().zip(geometries(tools, slots)?) {
        let is_free = rules.placing_of(tools, slot)? == Placing::Free;
        let (span, id) = (geometry.along(axis), &tools.copy.node(slot).id);
        let lead = known(span.lead, "size", id)?;
        let start = if is_alone { 0.0 } else { known(span.start(), axis.offset_key(), id)? };
        let extent = if goal == Goal::Start { 0.0 } else { known(span.extent, axis.size_key(), id)? };
        items.push(Item { slot, offset: span.offset.filter(|_| is_free), lead, start, extent });
    }
    rely_on_places(tools, slots)?;
    items.sort_by(|a, b| a.start.total_cmp(&b.start));
    let (start, end) = if is_alone {
        let room = geometries(tools, &[parent])?[0].along(axis).room;
        let first = room.map_or(0.0, |(first, _)| first);
        if goal == Goal::Start {
            (first, first)
        } else {
            rely_on_sizes(tools, &[parent])?;
            (first, known(room.map(|(_, last)| last), axis.size_key(), &tools.copy.node(parent).id)?)
        }
    } else {
        (items[0].start, items.iter().map(|item| item.start + item.extent).fold(f64::MIN, f64::max))
    };
    let starts: Vec<f64> = match goal {
        Goal::Start => vec![start; items.len()],
        Goal::Center => items.iter().map(|item| (start + end - item.extent) / 2.0).collect(),
        Goal::End => items.iter().map(|item| end - item.extent).collect(),
        Goal::Distribute => distributed(&items, start, end)?,
    };
    items
        .iter()
        .zip(starts)
        .try_for_each(|(item, start)| set_offset(tools, item.slot, axis, item.offset, start - item.lead))
}

/// Starts that leave equal gaps. Nodes may overlap, but no edge may come to pass the same edge of the next.
fn distributed(items: &[Item], start: f64, end: f64) -> CallResult<Vec<f64>> {
    let gap = (end - start - items.iter().map(|item| item.extent).sum::<f64>()) / (items.len() - 1) as f64;
    if gap < 0.0 && items.iter().any(|item| item.extent + gap < 0.5) {
        malformed!(
            "These nodes have no room to be distributed. Leave out the largest, or move the last one further out."
        );
    }
    Ok(items
        .iter()
        .scan(start, |next, item| Some(std::mem::replace(next, *next + item.extent + gap)))
        .collect())
}
