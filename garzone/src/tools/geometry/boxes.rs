//! A node's box in its parent: from the layout, else the host's `measure`, else its `bounds`, else plain props.

use std::sync::Arc;

use foldhash::HashMap;
use kurbo::{Affine, Rect, Size, Vec2};

use super::axis::{Axis, px};
use super::placing::{Placing, PlacingRules};
use super::stale::StaleBounds;
use crate::error::Result;
use crate::layout::{Layout, Margin, Positioning, Rules, Style};
use crate::tokens::Catalog;
use crate::tools::context::ToolContext;
use crate::tools::described::host_accepts_call;
use crate::tools::layouts::{Version, unless_too_large};
use crate::tools::working_copy::Slot;
use crate::tree::{Bounds, NodeId, NodeRecord, Scalar};

/// A node along one axis, in px, as far as that is known.
#[derive(Clone, Copy, Default)]
pub(in crate::tools) struct Span {
    /// Its `left` or `top`. For a node that flows, the one that would put it where it is.
    pub offset: Option<f64>,
    /// From that offset to the first edge that one sees. It is not 0 if the node is turned.
    pub lead: Option<f64>,
    /// The length of the upright box around it.
    pub extent: Option<f64>,
    /// Its `width` or `height`.
    pub size: Option<f64>,
    /// The offsets of its own two edges, as its children count them.
    pub room: Option<(f64, f64)>,
}

impl Span {
    pub fn start(self) -> Option<f64> {
        Some(self.offset? + self.lead?)
    }

    pub fn end(self) -> Option<f64> {
        Some(self.start()? + self.extent?)
    }
}

#[derive(Clone, Copy, Default)]
pub(in crate::tools) struct Geometry {
    spans: [Span; 2],
    /// From its own box to its parent's, if its offsets were 0.
    pub unplaced: Option<Affine>,
}

impl Geometry {
    pub fn along(&self, axis: Axis) -> Span {
        axis.of(self.spans)
    }

    /// From its own box to its parent's.
    pub fn transform(&self) -> Option<Affine> {
        let [x, y] = self.spans;
        Some(Affine::translate((x.offset?, y.offset?)) * self.unplaced?)
    }
}

/// One for each node, with the response's edits so far.
pub(in crate::tools) fn geometries(tools: &mut ToolContext<'_>, slots: &[Slot]) -> Result<Vec<Geometry>> {
    let rules = PlacingRules::of(tools);
    let (mut layouts, mut stale) = (HashMap::default(), None);
    let measured = if tools.has_layout() || slots.is_empty() { None } else { measure(tools, slots)? };
    let mut found = Vec::with_capacity(slots.len());
    for (at, &slot) in slots.iter().enumerate() {
        if let Some(geometry) = laid_out(tools, slot, &mut layouts)? {
            found.push(geometry);
            continue;
        }
        let node = tools.copy.effective(slot)?;
        let (bounds, has_place) = match measured.as_ref().and_then(|measured| measured[at]) {
            Some(bounds) => (Some(bounds), true),
            None if node.bounds.is_none() => (None, false),
            None => {
                let stale = match &mut stale {
                    Some(stale) => stale,
                    None => stale.insert(StaleBounds::of(tools, rules)?),
                };
                let (has_size, has_place) = stale.holds(tools, slot)?;
                (node.bounds.filter(|_| has_size), has_place)
            }
        };
        let is_free = rules.placing_of(tools, slot)? == Placing::Free;
        found.push(from_record(&node, is_free, rules.rules, bounds, has_place, &tools.catalog));
    }
    Ok(found)
}

/// What the props of a freely placed node tell by themselves.
pub(in crate::tools) fn stated_geometry(node: &NodeRecord, rules: Rules, catalog: &Catalog) -> Geometry {
    from_record(node, true, rules, None, false, catalog)
}

fn measure(tools: &mut ToolContext<'_>, slots: &[Slot]) -> Result<Option<Vec<Option<Bounds>>>> {
    // The host is never asked to measure an edit that it cannot apply.
    if !tools.can_check()? || !host_accepts_call(tools)? {
        return Ok(None);
    }
    let ids: Vec<NodeId> = slots.iter().map(|&slot| tools.copy.node(slot).id.clone()).collect();
    let change = tools.change_so_far();
    tools.copy.measure(&change, &ids).map(Some)
}

fn laid_out(
    tools: &mut ToolContext<'_>,
    slot: Slot,
    layouts: &mut HashMap<NodeId, Option<Arc<Layout>>>,
) -> Result<Option<Geometry>> {
    if !tools.has_layout() {
        return Ok(None);
    }
    let id = tools.copy.node(slot).id.clone();
    let mut top = tools.board_of(Version::Working, &id)?;
    // What is hidden has no box on its board, so it is laid out by itself.
    for above in tools.copy.lineage(slot)?.into_iter().rev() {
        let node = tools.copy.effective(above)?;
        if node.props.text("display") == Some("none") {
            top = Some(node.id.clone());
        }
    }
    let Some(top) = top else { return Ok(None) };
    if !layouts.contains_key(&top) {
        let layout = unless_too_large(tools.layout(Version::Working, &top))?;
        layouts.insert(top.clone(), layout);
    }
    Ok(layouts[&top].as_ref().and_then(|layout| from_layout(layout, layout.scene.find(&id)?)))
}

fn from_layout(layout: &Layout, node: usize) -> Option<Geometry> {
    let (scene, own) = (&layout.scene, &layout.boxes[node]);
    let (style, rules) = (&scene[node].style, scene.rules());
    // An instance has the type of its component, unless that is missing.
    if !own.is_enabled || scene[node].kind == "instance" {
        return None;
    }
    let border = |style: &Style| if rules == Rules::Css { style.arrangement.border } else { [0.0; 4] };
    let outer_border = scene[node].parent.map_or([0.0; 4], |parent| border(&scene[parent].style));
    let transform = layout.local_transform(node);
    let rect = Rect::from_center_size(own.transform.inverse() * own.bounds.center(), own.size);
    let seen = transform.transform_rect_bbox(rect);
    let corner = transform.translation() - style.placed_at(rules, Vec2::ZERO, own.size).translation();
    let spans = Axis::BOTH.map(|axis| {
        let (near, far, placement) = (axis.of([3, 0]), axis.of([1, 2]), &style.placement);
        let margin = if let Margin::Fixed(margin) = placement.margin[near] { margin.px } else { 0.0 };
        let offset = match (placement.positioning, placement.offsets[near]) {
            (Positioning::Absolute | Positioning::Relative, Some(stated)) if stated.percent == 0.0 => {
                stated.px
            }
            (Positioning::Relative, None) => 0.0,
            _ => axis.of([corner.x, corner.y]) - outer_border[near] - margin,
        };
        let (size, first) = (axis.of([own.size.width, own.size.height]), axis.of([rect.x0, rect.y0]));
        Span {
            offset: Some(offset),
            lead: Some(axis.of([seen.x0, seen.y0]) - outer_border[near] - offset),
            extent: Some(axis.of([seen.width(), seen.height()])),
            size: Some(size),
            room: Some((first, first + size - border(style)[near] - border(style)[far])),
        }
    });
    let unplaced = Affine::translate(-Vec2::new(spans[0].offset?, spans[1].offset?)) * transform;
    Some(Geometry { spans, unplaced: Some(unplaced) })
}

/// Degrees clockwise, unless they are in a form that only the host reads.
pub(in crate::tools) fn rotation(node: &NodeRecord) -> Option<f64> {
    match node.props.get("rotate") {
        Some(Scalar::Number(degrees)) => Some(*degrees),
        None => Some(0.0),
        Some(turn) if turn.as_str() == Some("none") => Some(0.0),
        Some(turn) => turn.as_str()?.trim_end_matches("deg").parse().ok(),
    }
}

/// `has_place` tells whether the `x` and `y` of `bounds` count, besides its size.
fn from_record(
    node: &NodeRecord,
    is_free: bool,
    rules: Rules,
    bounds: Option<Bounds>,
    has_place: bool,
    catalog: &Catalog,
) -> Geometry {
    let stated = |key: &str| px(&node.props, key, catalog);
    let is_upright = rotation(node) == Some(0.0);
    let size = stated("width").zip(stated("height")).map(Size::from);
    let turned = rotation(node).zip(size).filter(|_| !is_upright).map(|(rotation, size)| {
        let turn = Style { rotation, ..Style::default() }.placed_at(rules, Vec2::ZERO, size);
        (turn, turn.transform_rect_bbox(size.to_rect()))
    });
    // Some hosts give the box that a node has before it is turned.
    let bounds =
        bounds.filter(|bounds| turned.is_none() || size != Some(Size::new(bounds.width, bounds.height)));
    let spans = Axis::BOTH.map(|axis| {
        let start = bounds.filter(|_| has_place).map(|bounds| axis.of([bounds.x, bounds.y]));
        let measured = bounds.map(|bounds| axis.of([bounds.width, bounds.height]));
        let lead = turned.map(|(_, seen)| axis.of([seen.x0, seen.y0])).or(is_upright.then_some(0.0));
        let is_unstated = node.props.get(axis.offset_key()).or(node.props.get(axis.far_key())).is_none();
        let offset = stated(axis.offset_key())
            .filter(|_| is_free)
            .or(start.zip(lead).map(|(start, lead)| start - lead))
            .or((is_free && is_unstated).then_some(0.0));
        let size = stated(axis.size_key()).or(measured.filter(|_| is_upright));
        let extent =
            turned.map(|(_, seen)| axis.of([seen.width(), seen.height()])).or(size.filter(|_| is_upright));
        Span {
            offset,
            lead: start.zip(offset).map(|(start, offset)| start - offset).or(lead),
            extent: measured.or(extent),
            size,
            room: size.map(|size| (0.0, size)),
        }
    });
    let lead = spans[0].lead.zip(spans[1].lead).filter(|_| is_upright).map(Affine::translate);
    Geometry { spans, unplaced: turned.map(|(turn, _)| turn).or(lead) }
}
