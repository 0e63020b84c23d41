//! What decides a node's place: its own offsets, or its parent.

use foldhash::HashSet;

use super::axis::Axis;
use crate::error::Result;
use crate::layout::Rules;
use crate::tools::context::ToolContext;
use crate::tools::layouts::Version;
use crate::tools::working_copy::Slot;
use crate::tree::vocabulary::PLACEMENT;
use crate::tree::{NodeRecord, Props};

#[derive(Clone, Copy, PartialEq)]
pub(in crate::tools) enum Placing {
    /// By its `left` and `top`.
    Free,
    Flex,
    Grid,
    /// Below the sibling before it, as a CSS block.
    Block,
}

/// How the host's props place nodes. It takes no layout to tell.
#[derive(Clone, Copy)]
pub(in crate::tools) struct PlacingRules {
    pub rules: Rules,
    pub has_canvas: bool,
    /// Whether the host is known to follow `rules`. Otherwise they are a guess from its props' names.
    pub are_stated: bool,
    has_flow: bool,
}

/// Whether the props lay children out in a row or a column.
pub(in crate::tools) fn is_flex(props: &Props) -> bool {
    let states = |key: &str| props.get(key).is_some();
    match props.text("display") {
        // This has taken the place of its layout, so the other props have to tell that.
        Some("none") => states("flexDirection"),
        display => display.is_some_and(|display| display.ends_with("flex")),
    }
}

/// Whether the props say how children are spaced.
pub(in crate::tools) fn spaces_children(props: &Props) -> bool {
    ["flexDirection", "gap", "alignItems", "justifyContent"].iter().any(|key| props.get(key).is_some())
}

/// Whether a child of a .pen frame that hugs along `axis` finds something to fill there. Across the flow, children
/// that do not fill give the frame a size. `fills` tells for each child in the flow whether it does.
pub(in crate::tools) fn has_room(frame: &Props, axis: Axis, fills: impl IntoIterator<Item = bool>) -> bool {
    axis != Axis::main(frame) && fills.into_iter().any(|fills| !fills)
}

/// The axes along which a child of a .pen frame finds no [room](has_room), if the children in `filling` fill too.
pub(in crate::tools) fn axes_without_room(
    tools: &mut ToolContext<'_>,
    frame: Slot,
    filling: &[Slot],
) -> Result<Vec<Axis>> {
    let (rules, outer) = (PlacingRules::of(tools), tools.copy.effective(frame)?);
    let hugs = |axis: &Axis| outer.props.get(axis.size_key()).is_none_or(|size| size.as_str() == Some("hug"));
    let mut axes: Vec<Axis> = Axis::BOTH
        .into_iter()
        .filter(|axis| rules.is_pencil() && is_flex(&outer.props) && hugs(axis))
        .collect();
    let (across, mut fills) = (Axis::main(&outer.props).other(), Vec::new());
    if axes.contains(&across) {
        let filling: HashSet<Slot> = filling.iter().copied().collect();
        for child in tools.copy.subtrees(&[frame], 1)?.into_iter().skip(1) {
            let node = tools.copy.effective(child)?;
            if rules.placing(&node, &outer) == Placing::Flex {
                fills.push(filling.contains(&child) || node.props.text(across.size_key()) == Some("fill"));
            }
            if fills.last() == Some(&false) {
                break;
            }
        }
    }
    axes.retain(|&axis| !has_room(&outer.props, axis, fills.iter().copied()));
    Ok(axes)
}

impl PlacingRules {
    pub fn of(tools: &mut ToolContext<'_>) -> Self {
        let (rules, has_canvas) =
            tools.with_source(Version::Working, |source| (source.rules(), source.has_canvas()));
        let has_source = tools.copy.draft().is_some_and(|draft| draft.source().is_some());
        let are_stated = has_source || tools.host.layout.is_some();
        Self { rules, has_canvas, are_stated, has_flow: tools.host.lists("display") }
    }

    pub fn is_pencil(self) -> bool {
        self.rules == Rules::Pencil
    }

    pub fn is_canvas(self, node: &NodeRecord) -> bool {
        self.has_canvas && node.parent.is_none()
    }

    /// How a node with these props lies in `parent`.
    pub fn placing(self, node: &NodeRecord, parent: &NodeRecord) -> Placing {
        let (position, display) = (node.props.text("position"), parent.props.text("display"));
        let has_place = || PLACEMENT.iter().any(|key| node.props.get(key).is_some());
        let is_implied_flex = || match display {
            Some("block") => false,
            Some("none") if !self.are_stated => spaces_children(&parent.props) && !has_place(),
            _ => self.are_stated && spaces_children(&parent.props),
        };
        let is_measured = !self.are_stated && node.bounds.or(parent.bounds).is_some();
        match () {
            _ if matches!(position, Some("absolute" | "fixed")) || self.is_canvas(parent) => Placing::Free,
            _ if is_flex(&parent.props) => Placing::Flex,
            _ if self.is_pencil() => Placing::Free,
            _ if display == Some("grid") => Placing::Grid,
            _ if is_implied_flex() => Placing::Flex,
            _ if position == Some("static") => Placing::Block,
            _ if has_place() || is_measured || !self.has_flow => Placing::Free,
            _ => Placing::Block,
        }
    }

    /// How a node lies in its parent. The root counts as free.
    pub fn placing_of(self, tools: &mut ToolContext<'_>, slot: Slot) -> Result<Placing> {
        let Some(parent) = tools.copy.parent(slot)? else { return Ok(Placing::Free) };
        Ok(self.placing(&*tools.copy.effective(slot)?, &*tools.copy.effective(parent)?))
    }

    /// Whether a frame is used as a canvas, as far as its first child tells. Then a block in it may be placed too.
    pub fn holds_free_nodes(self, tools: &mut ToolContext<'_>, parent: Slot) -> Result<bool> {
        let outer = tools.copy.effective(parent)?;
        let Some(first) = outer.children.first() else { return Ok(false) };
        let Some(first) = tools.copy.find(first)? else { return Ok(false) };
        Ok(self.placing(&*tools.copy.effective(first)?, &outer) == Placing::Free)
    }
}
