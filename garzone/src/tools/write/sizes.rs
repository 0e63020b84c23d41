//! Keeps a size on each node of a .pen file. There `fill` needs a layout on the parent, and `hug` one on the node.

use std::collections::BTreeMap;

use super::longhands::Setting;
use super::position::known;
use super::set::{apply, set_computed};
use crate::tools::call_error::{CallResult, malformed};
use crate::tools::context::ToolContext;
use crate::tools::faults::Faults;
use crate::tools::geometry::{
    Axis, Placing, PlacingRules, axes_without_room, geometries, has_room, is_flex, rely_on_places,
    rely_on_sizes, rounded,
};
use crate::tools::read::quote::quoted;
use crate::tools::working_copy::Slot;
use crate::tree::{Node, NodeId, NodeRecord, Props, Scalar, Text};

/// A prop that is to hold what the layout gives it now.
type Measured = (Slot, Axis, Measure);

#[derive(Clone, Copy, PartialEq)]
enum Measure {
    Size,
    Offset,
}

pub(super) fn fills(props: &Props, axis: Axis) -> bool {
    matches!(props.text(axis.size_key()), Some("fill" | "100%"))
}

pub(super) fn hugs(props: &Props, axis: Axis) -> bool {
    props
        .get(axis.size_key())
        .is_none_or(|size| matches!(size.as_str(), Some("hug" | "auto" | "fit-content")))
}

/// Sets prepared props, after storing the sizes and places that they would take away.
pub(super) fn apply_keeping_sizes(
    tools: &mut ToolContext<'_>,
    targets: &[Slot],
    settings: &[Setting],
) -> CallResult<()> {
    let may_unsize = |(key, _): &Setting| matches!(key.as_str(), "display" | "position" | "width" | "height");
    if settings.iter().any(may_unsize) && PlacingRules::of(tools).is_pencil() {
        let mut measured = Vec::new();
        targets.iter().try_for_each(|&slot| find_lost(tools, slot, settings, &mut measured))?;
        find_hugging_parents(tools, targets, settings, &mut measured)?;
        store(tools, &measured)?;
    }
    targets.iter().try_for_each(|&slot| apply(tools, slot, settings))
}

fn find_lost(
    tools: &mut ToolContext<'_>,
    slot: Slot,
    settings: &[Setting],
    measured: &mut Vec<Measured>,
) -> CallResult<()> {
    let Some(parent) = tools.copy.parent(slot)? else { return Ok(()) };
    let (rules, node, outer) =
        (PlacingRules::of(tools), tools.copy.effective(slot)?, tools.copy.effective(parent)?);
    let given = |key: &str| settings.iter().rfind(|(given, _)| given == key).map(|(_, value)| value.as_ref());
    let mut after = NodeRecord { props: node.props.clone(), ..NodeRecord::default() };
    settings.iter().for_each(|(key, value)| _ = after.props.set(key, value.clone()));
    let has_layout = match given("display").map(|display| display.and_then(Scalar::as_str)) {
        Some(Some("block")) => false,
        Some(Some("flex") | None) => true,
        _ => is_flex(&node.props) || given("flexDirection").is_some(),
    };
    let loses_layout = is_flex(&node.props) && !has_layout;
    let is_free = rules.placing(&after, &outer) == Placing::Free;
    let leaves_flow = is_free && rules.placing(&node, &outer) != Placing::Free;
    let (id, is_text) = (quoted(&node.id), node.props.get("text").is_some() || node.kind == "text");
    for axis in Axis::BOTH {
        let key = axis.size_key();
        let is_written = given(key).is_some_and(|value| value != node.props.get(key));
        // An override that is unset has its component's size again.
        let is_reset = given(key) == Some(None) && (node.kind == "instance" || node.id.contains('/'));
        let can_hug = is_text || node.kind == "group" || has_layout && !node.children.is_empty();
        if is_written && is_free && fills(&after.props, axis) {
            return cannot_fill(&node.id, axis);
        }
        if is_written && hugs(&after.props, axis) && !can_hug && !is_reset && node.kind != "instance" {
            malformed!("{id} has no content in a layout to take its {key} from. Give {key} in px.");
        }
        if is_written && !is_reset && hugs(&after.props, axis) && has_layout && tools.has_layout() {
            let mut flowing = Vec::new();
            for child in tools.copy.subtrees(&[slot], 1)?.into_iter().skip(1) {
                let inner = tools.copy.effective(child)?;
                let flows = rules.placing(&inner, &node) == Placing::Flex;
                flowing.extend(flows.then(|| (child, fills(&inner.props, axis))));
            }
            if !has_room(&after.props, axis, flowing.iter().map(|(_, fills)| *fills)) {
                let filling = flowing.into_iter().filter(|(_, fills)| *fills);
                measured.extend(filling.map(|(child, _)| (child, axis, Measure::Size)));
            }
        }
        if leaves_flow && fills(&after.props, axis) || loses_layout && !can_hug && hugs(&after.props, axis) {
            measured.push((slot, axis, Measure::Size));
        }
        if leaves_flow && after.props.get(axis.offset_key()).is_none() && tools.has_layout() {
            measured.push((slot, axis, Measure::Offset));
        }
    }
    if is_text && given("width").is_none() && hugs(&node.props, Axis::X) && !hugs(&after.props, Axis::Y) {
        measured.push((slot, Axis::X, Measure::Size));
    }
    if loses_layout {
        for child in tools.copy.subtrees(&[slot], 1)?.into_iter().skip(1) {
            let inner = tools.copy.effective(child)?;
            for axis in Axis::BOTH.into_iter().filter(|_| rules.placing(&inner, &node) != Placing::Free) {
                measured.extend(tools.has_layout().then_some((child, axis, Measure::Offset)));
                measured.extend(fills(&inner.props, axis).then_some((child, axis, Measure::Size)));
            }
        }
    }
    Ok(())
}

/// A frame that hugs keeps the size that it has, so that its children have something to fill.
fn find_hugging_parents(
    tools: &mut ToolContext<'_>,
    targets: &[Slot],
    settings: &[Setting],
    measured: &mut Vec<Measured>,
) -> CallResult<()> {
    let given: Props =
        settings.iter().filter_map(|(key, value)| Some((key.clone(), value.clone()?))).collect();
    if !Axis::BOTH.into_iter().any(|axis| fills(&given, axis)) || !tools.has_layout() {
        return Ok(());
    }
    let mut families = BTreeMap::<Slot, Vec<Slot>>::new();
    for &slot in targets {
        if let Some(parent) = tools.copy.parent(slot)? {
            families.entry(parent).or_default().push(slot);
        }
    }
    for (parent, children) in families {
        let axes = axes_without_room(tools, parent, &children)?.into_iter();
        measured.extend(axes.filter(|&axis| fills(&given, axis)).map(|axis| (parent, axis, Measure::Size)));
    }
    Ok(())
}

fn cannot_fill<T>(id: &NodeId, axis: Axis) -> CallResult<T> {
    let key = axis.size_key();
    malformed!("{} is placed freely, so its {key} cannot be fill. Give {key} in px.", quoted(id))
}

/// Measures all before it writes any.
fn store(tools: &mut ToolContext<'_>, measured: &[Measured]) -> CallResult<()> {
    let slots: Vec<Slot> = measured.iter().map(|(slot, ..)| *slot).collect();
    let found = geometries(tools, &slots)?;
    match measured.iter().any(|(.., measure)| *measure == Measure::Offset) {
        true => rely_on_places(tools, &slots)?,
        false => rely_on_sizes(tools, &slots)?,
    }
    for (&(slot, axis, measure), geometry) in measured.iter().zip(found) {
        let (key, px) = match measure {
            Measure::Size => (axis.size_key(), geometry.along(axis).size),
            Measure::Offset => (axis.offset_key(), geometry.along(axis).offset),
        };
        let px = known(px, key, &tools.copy.node(slot).id)?;
        set_computed(tools, slot, key, rounded(px))?;
    }
    Ok(())
}

/// The sizes that a copy of `source` needs in `parent`, where it may have nothing to fill.
pub(super) fn sizes_of_copy(
    tools: &mut ToolContext<'_>,
    source: Slot,
    parent: Slot,
) -> CallResult<Vec<(&'static str, Scalar)>> {
    let (node, outer) = (tools.copy.effective(source)?, tools.copy.effective(parent)?);
    let mut filled: Vec<Axis> = Axis::BOTH.into_iter().filter(|&axis| fills(&node.props, axis)).collect();
    if filled.is_empty() || node.parent.as_ref() == Some(&outer.id) {
        return Ok(Vec::new());
    }
    let rules = PlacingRules::of(tools);
    if rules.placing(&node, &outer) != Placing::Free {
        let lacking = axes_without_room(tools, parent, &[])?;
        filled.retain(|axis| lacking.contains(axis) && tools.has_layout());
    }
    if !rules.is_pencil() || filled.is_empty() {
        return Ok(Vec::new());
    }
    let geometry = geometries(tools, &[source])?[0];
    rely_on_sizes(tools, &[source])?;
    let size = |axis: Axis| {
        Ok((axis.size_key(), rounded(known(geometry.along(axis).size, axis.size_key(), &node.id)?)))
    };
    filled.into_iter().map(size).collect()
}

/// Gives the measured size of its component to each of these instances that takes `fill` from it and is placed freely.
pub(super) fn size_free_instances(tools: &mut ToolContext<'_>, instances: &[NodeId]) -> CallResult<()> {
    let rules = PlacingRules::of(tools);
    if !rules.is_pencil() || !tools.has_layout() {
        return Ok(());
    }
    let (mut wanted, mut slots) = (Vec::new(), Vec::new());
    for id in instances {
        let Some(slot) = tools.copy.find(id)? else { continue };
        let node = tools.copy.effective(slot)?;
        for axis in Axis::BOTH.into_iter().filter(|&axis| fills(&node.props, axis)) {
            let Some((parent, component)) = tools.copy.parent(slot)?.zip(tools.copy.source(slot)?) else {
                continue;
            };
            if rules.placing(&node, &*tools.copy.effective(parent)?) == Placing::Free {
                wanted.push((slot, component, axis));
                slots.extend([slot, component]);
            }
        }
    }
    if wanted.is_empty() {
        return Ok(());
    }
    let found = geometries(tools, &slots)?;
    for ((slot, component, axis), pair) in wanted.into_iter().zip(found.chunks(2)) {
        // A `fill` may name the size to fall back on.
        let [own, size] = [pair[0], pair[1]].map(|geometry| geometry.along(axis).size.filter(|px| *px > 0.0));
        if let (None, Some(px)) = (own, size) {
            rely_on_sizes(tools, &[component])?;
            set_computed(tools, slot, axis.size_key(), rounded(px))?;
        }
    }
    Ok(())
}

/// Notes a fault for each `fill` that a new node, or one inside it, has no layout for.
pub(super) fn check_fills(faults: &mut Faults, node: &Node, is_in_layout: bool) {
    let flows = is_in_layout && node.props.text("position") != Some("absolute");
    for key in Axis::BOTH.into_iter().filter(|&axis| !flows && fills(&node.props, axis)).map(Axis::size_key) {
        let id = quoted(&node.id);
        faults.add(&format!("{id} would be placed freely, so its {key} cannot be fill. Give {key} in px."));
    }
    let has_layout = node.props.text("display") != Some("block");
    node.children.iter().for_each(|child| check_fills(faults, child, has_layout));
}

/// Takes out the heights of new texts that have no width, since those can be written only once it is measured.
pub(super) fn take_heights(node: &mut Node, heights: &mut Vec<(NodeId, Scalar)>) {
    if node.kind == "text" && hugs(&node.props, Axis::X) && !hugs(&node.props, Axis::Y) {
        heights.extend(node.props.set("height", None).map(|height| (node.id.clone(), height)));
    }
    node.children.iter_mut().for_each(|child| take_heights(child, heights));
}

/// The sizes that nodes which were just inserted lack: of frames without a layout, and of texts with a height.
pub(super) fn sizes_of_new(
    tools: &mut ToolContext<'_>,
    free_frames: &[NodeId],
    heights: Vec<(NodeId, Scalar)>,
) -> CallResult<Vec<(NodeId, Text, Scalar)>> {
    let mut found = Vec::new();
    let mut store = |tools: &mut ToolContext<'_>, id: &NodeId, key: &str, value: Scalar| {
        found.push((id.clone(), key.into(), value.clone()));
        let slot = tools.resolve(id)?;
        set_computed(tools, slot, key, value)
    };
    let texts = heights.iter().map(|(id, _)| tools.resolve(id)).collect::<CallResult<Vec<_>>>()?;
    for ((id, height), geometry) in heights.into_iter().zip(geometries(tools, &texts)?) {
        let Some(width) = geometry.along(Axis::X).size else {
            malformed!("A text with a height needs a width. Give both in px, or neither.");
        };
        store(tools, &id, "width", rounded(width))?;
        store(tools, &id, "height", height)?;
    }
    // The inner ones come last, and the outer ones go around them.
    for id in free_frames.iter().rev() {
        let frame = tools.resolve(id)?;
        let (node, children) = (tools.copy.effective(frame)?, tools.copy.subtrees(&[frame], 1)?);
        let boxes = geometries(tools, &children[1..])?;
        for axis in Axis::BOTH.into_iter().filter(|&axis| hugs(&node.props, axis)) {
            match boxes.iter().try_fold(0.0, |end: f64, child| Some(end.max(child.along(axis).end()?))) {
                Some(end) if end > 0.0 => store(tools, id, axis.size_key(), rounded(end))?,
                _ => malformed!("A frame with display block needs a width and a height. Give both in px."),
            }
        }
    }
    Ok(found)
}

/// Whether a new frame has children, but neither a layout nor a size.
pub(super) fn is_unsized_frame(node: &Node) -> bool {
    node.props.text("display") == Some("block")
        && !node.children.is_empty()
        && Axis::BOTH.into_iter().any(|axis| hugs(&node.props, axis))
}
