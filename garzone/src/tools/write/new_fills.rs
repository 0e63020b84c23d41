//! Gives new nodes of a .pen file the sizes that CSS would, where they would have none or a senseless one: those that
//! are to fill a frame which hugs, and those that need room and ask for no size.

use super::sizes::{apply_keeping_sizes, fills, hugs};
use crate::tools::call_error::{CallResult, malformed};
use crate::tools::context::ToolContext;
use crate::tools::geometry::{Axis, axes_without_room, has_room, is_flex};
use crate::tools::read::quote::quoted;
use crate::tools::working_copy::Slot;
use crate::tree::vocabulary::THICKEST_HAIRLINE;
use crate::tree::{Node, NodeId, Props, Scalar};

/// What is left to do once the nodes are inserted.
#[derive(Default)]
pub(super) struct NewFills {
    /// Siblings that hug until their parent is measured around them, outer ones first.
    waiting: Vec<(Vec<NodeId>, Axis)>,
    /// The nodes that hug for good, as they were to fill along the flow.
    hugging: Vec<(NodeId, Axis)>,
}

impl NewFills {
    /// Takes out of a new subtree each `fill` that would have nothing to fill.
    pub fn take(tools: &mut ToolContext<'_>, node: &mut Node, parent: Slot) -> CallResult<Self> {
        let mut found = Self::default();
        let may_fill = |node: &Node| {
            Axis::BOTH.into_iter().any(|axis| fills(&node.props, axis) || needs_room(node, axis))
        };
        if tools.has_layout() && node.walk().any(may_fill) {
            let (outer, lacking) = (tools.copy.effective(parent)?, axes_without_room(tools, parent, &[])?);
            found.visit(tools, &outer.props, is_flex(&outer.props), &lacking, std::slice::from_mut(node))?;
        }
        Ok(found)
    }

    /// `lacking` has the axes along which `frame` gives `children` no room.
    fn visit(
        &mut self,
        tools: &mut ToolContext<'_>,
        frame: &Props,
        has_flow: bool,
        lacking: &[Axis],
        children: &mut [Node],
    ) -> CallResult<()> {
        let main = Axis::main(frame);
        for &axis in lacking {
            let is_measurable =
                axis != main && children.iter().any(|child| flows(child) && has_content(child));
            let mut ids = Vec::new();
            for child in children.iter_mut().filter(|child| flows(child) && fills(&child.props, axis)) {
                if has_content(child) {
                    child.props.set(axis.size_key(), None);
                    ids.push(child.id.clone());
                } else if !is_measurable {
                    tools.memory.faults.note::<()>(nothing_to_fill(child, axis))?;
                }
            }
            match axis == main {
                true => self.hugging.extend(ids.into_iter().map(|id| (id, axis))),
                false => self.waiting.extend((!ids.is_empty()).then_some((ids, axis))),
            }
        }
        let across = main.other();
        let may_stretch = has_flow && !lacking.contains(&across);
        for child in children {
            let has_flow = child.kind == "frame" && child.props.text("display") != Some("block");
            let is_lacking = |&axis: &Axis| {
                let filling = || {
                    child.children.iter().filter(|inner| flows(inner)).map(|inner| fills(&inner.props, axis))
                };
                has_flow
                    && hugs(&child.props, axis)
                    && filling().any(|fills| fills)
                    && !has_room(&child.props, axis, filling())
            };
            let mut lacking: Vec<Axis> = Axis::BOTH.into_iter().filter(is_lacking).collect();
            // In CSS a frame without a size stretches across its parent. That is done where hugging makes no sense.
            let is_meant =
                (lacking.contains(&across) || needs_room(child, across)) && frame.get("alignItems").is_none();
            let is_open = may_stretch && flows(child) && child.props.get(across.size_key()).is_none();
            if is_open && (is_meant || is_rule(child, across)) {
                child.props.set(across.size_key(), Some("fill".into()));
                lacking.retain(|axis| *axis != across);
            }
            self.visit(tools, &child.props, has_flow, &lacking, &mut child.children)?;
        }
        Ok(())
    }

    /// Lets the waiting nodes fill, which stores the size that their parent has around them.
    pub fn finish(self, tools: &mut ToolContext<'_>) -> CallResult<()> {
        for (ids, axis) in self.waiting {
            let slots = tools.resolve_all(&ids)?;
            apply_keeping_sizes(tools, &slots, &[(axis.size_key().into(), Some("fill".into()))])?;
        }
        if let Some((id, axis)) = self.hugging.first() {
            let (id, key) = (quoted(id), axis.size_key());
            let others = match self.hugging.len() - 1 {
                0 => String::new(),
                more => format!(" So do {more} more."),
            };
            tools.memory.notes.push(format!("{id} hugs, as its parent has no {key} to fill.{others}"));
        }
        Ok(())
    }
}

fn flows(node: &Node) -> bool {
    node.props.text("position") != Some("absolute")
}

/// Whether a node without a size along `axis` spreads its children along it or is a divider, or holds such a node.
fn needs_room(node: &Node, axis: Axis) -> bool {
    let is_along = axis == Axis::main(&node.props);
    let spreads =
        node.props.text("justifyContent").is_some_and(|how| how.starts_with("space-") || how == "flex-end");
    let holds_one = || node.children.iter().any(|child| flows(child) && needs_room(child, axis));
    node.props.get(axis.size_key()).is_none()
        && (is_rule(node, axis)
            || node.kind == "frame"
                && if is_along { spreads } else { node.props.get("alignItems").is_none() && holds_one() })
}

/// Whether it is a divider that runs along `axis`.
fn is_rule(node: &Node, axis: Axis) -> bool {
    let thickness = node.props.get(axis.other().size_key()).and_then(Scalar::as_px);
    matches!(node.kind.as_str(), "frame" | "rectangle")
        && node.children.is_empty()
        && thickness.is_some_and(|px| px <= THICKEST_HAIRLINE)
}

/// Whether it has a size of its own to hug.
fn has_content(node: &Node) -> bool {
    matches!(node.kind.as_str(), "text" | "instance")
        || !node.children.is_empty() && node.props.text("display") != Some("block")
}

fn nothing_to_fill<T>(node: &Node, axis: Axis) -> CallResult<T> {
    let (id, key) = (quoted(&node.id), axis.size_key());
    malformed!("{id} has no {key} to fill, since its parent hugs. Give {key} in px to one of the two.")
}
