//! What a read adds to a node's line that is no prop: its computed box, an icon's set, and that it is a slot.

use super::quote::{push, quoted_up_to};
use crate::error::Result;
use crate::layout::{Content, Theme};
use crate::port::SlotKind;
use crate::tools::context::ToolContext;
use crate::tools::geometry::{Axis, geometries};
use crate::tools::working_copy::Slot;
use crate::tree::NodeId;

/// The most bytes of a box, as in ` (390x844 at 0,0)`.
pub(super) const BOX_BYTES: usize = 48;

/// ` (set "phosphor")`, unless the icon is from Lucide or its host does not tell.
pub(super) fn icon_set(tools: &ToolContext<'_>, id: &NodeId) -> String {
    let styled = tools.copy.draft().and_then(|draft| draft.source()?.styled(id, &Theme::new()));
    let set = styled.as_ref().and_then(|node| match &node.style.content {
        Content::Icon(icon) => icon.set.as_ref().filter(|set| !set.eq_ignore_ascii_case("lucide")),
        _ => None,
    });
    set.map_or_else(String::new, |set| format!(" (set {})", quoted_up_to(set, 40)))
}

/// ` (slot)` for a frame of an instance that is meant to get other children.
pub(super) fn slot_mark(tools: &ToolContext<'_>, id: &NodeId) -> &'static str {
    match tools.copy.draft().and_then(|draft| draft.slot(id)) {
        Some(SlotKind::Filled | SlotKind::Marked) => " (slot)",
        _ => "",
    }
}

/// The upright box around each node, in its parent, as far as it is known.
pub(super) fn boxes(tools: &mut ToolContext<'_>, slots: &[Slot]) -> Result<Vec<String>> {
    let short = |px: Option<f64>| px.filter(|px| px.abs() < 1e7).map(|px| (px * 10.0).round() / 10.0 + 0.0);
    let notes = geometries(tools, slots)?.into_iter().map(|geometry| {
        let [x, y] = Axis::BOTH.map(|axis| geometry.along(axis));
        let Some((width, height)) = short(x.extent).zip(short(y.extent)) else {
            return " (size unknown)".into();
        };
        let mut note = format!(" ({width}x{height}");
        if let Some((left, top)) = short(x.start()).zip(short(y.start())) {
            push(&mut note, format_args!(" at {left},{top}"));
        }
        note + ")"
    });
    Ok(notes.collect())
}
