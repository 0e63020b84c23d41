//! Lets a new text of a .pen file wrap where it would in CSS. There it wraps only if it has a width.

use super::sizes::{apply_keeping_sizes, hugs};
use crate::tools::call_error::CallResult;
use crate::tools::context::ToolContext;
use crate::tools::geometry::{Axis, Placing, PlacingRules, TOLERANCE, geometries, px, rely_on_sizes};
use crate::tools::working_copy::Slot;
use crate::tree::{NodeId, Props};

/// A shorter text is a label, which is better reported than broken.
const SHORTEST: usize = 24;
/// The most texts that one write measures for this.
const MAX_TEXTS: usize = 64;

/// Whether a text with these props is long, and stays on one line.
pub(super) fn may_need_wrapping(props: &Props) -> bool {
    props.get("width").is_none() && props.text("text").is_some_and(|text| text.len() >= SHORTEST)
}

/// Makes each of these texts fill its parent if it is too wide for it, and likewise the new frames that hug it.
pub(super) fn wrap_long_texts(tools: &mut ToolContext<'_>, texts: &[NodeId]) -> CallResult<()> {
    if texts.is_empty() || !tools.has_layout() || !PlacingRules::of(tools).is_pencil() {
        return Ok(());
    }
    let mut wrapped = 0;
    for id in texts.iter().take(MAX_TEXTS) {
        let text = tools.resolve(id)?;
        let Some((chain, frame)) = hugging_chain(tools, text)? else { continue };
        if !is_too_wide(tools, chain[chain.len() - 1], frame)? {
            continue;
        }
        rely_on_sizes(tools, &[frame])?;
        let outer = tools.copy.effective(chain.get(1).copied().unwrap_or(frame))?;
        let across = if Axis::main(&outer.props) == Axis::X { "justifyContent" } else { "alignItems" };
        if outer.props.text(across) == Some("center")
            && tools.copy.effective(text)?.props.get("textAlign").is_none()
        {
            apply_keeping_sizes(tools, &[text], &[("textAlign".into(), Some("center".into()))])?;
        }
        for slot in chain.into_iter().rev() {
            apply_keeping_sizes(tools, &[slot], &[("width".into(), Some("fill".into()))])?;
        }
        wrapped += 1;
    }
    tools
        .memory
        .notes
        .extend((wrapped > 0).then(|| format!("Long texts that now fill and wrap: {wrapped}.")));
    Ok(())
}

/// The text and the new frames around it that have no width, innermost first, and the first frame that has one.
fn hugging_chain(tools: &mut ToolContext<'_>, text: Slot) -> CallResult<Option<(Vec<Slot>, Slot)>> {
    let (rules, mut chain) = (PlacingRules::of(tools), Vec::new());
    for slot in tools.copy.lineage(text)? {
        let node = tools.copy.effective(slot)?;
        if !hugs(&node.props, Axis::X) {
            return Ok((!chain.is_empty()).then_some((chain, slot)));
        }
        let is_open = tools.copy.is_new(slot) && node.props.get("width").is_none();
        if !is_open || rules.placing_of(tools, slot)? != Placing::Flex {
            break;
        }
        chain.push(slot);
    }
    Ok(None)
}

/// Whether `child` is what makes the content of `frame` wider than the room inside it.
fn is_too_wide(tools: &mut ToolContext<'_>, child: Slot, frame: Slot) -> CallResult<bool> {
    let (rules, outer) = (PlacingRules::of(tools), tools.copy.effective(frame)?);
    let mut slots = vec![frame, child];
    if Axis::main(&outer.props) == Axis::X {
        for other in tools.copy.subtrees(&[frame], 1)?.into_iter().skip(1).filter(|&other| other != child) {
            let node = tools.copy.effective(other)?;
            let flows =
                rules.placing(&node, &outer) == Placing::Flex && node.props.text("display") != Some("none");
            slots.extend(flows.then_some(other));
        }
    }
    let widths = geometries(tools, &slots)?.into_iter().map(|geometry| geometry.along(Axis::X).size);
    let Some(widths) = widths.collect::<Option<Vec<f64>>>() else { return Ok(false) };
    let (own, others) = (widths[1], &widths[2..]);
    let length = |key: &str| px(&outer.props, key, &tools.catalog).unwrap_or(0.0);
    let taken: f64 = others.iter().map(|width| width + length("gap")).sum();
    let room = widths[0] - length("paddingLeft") - length("paddingRight") - taken;
    Ok(room > 0.0 && own > room + TOLERANCE && others.iter().all(|width| *width < own))
}
