//! The frame of `wrapNodes`, fitted so that what it wraps lies as it did, unless the call says otherwise.

use std::sync::Arc;

use super::fit::check_new;
use super::longhands::Setting;
use super::place::InsertionPoint;
use super::position::{SeenPlaces, known, set_offset};
use super::set::{apply_computed, set_computed};
use super::sizes::{apply_keeping_sizes, check_fills};
use crate::error::Result;
use crate::guard::check_scalar;
use crate::tools::call_error::CallResult;
use crate::tools::context::ToolContext;
use crate::tools::geometry::{
    Axis, BoardBoxes, Geometry, Placing, PlacingRules, Span, TOLERANCE, geometries, is_flex, rely_on_places,
    rounded, spaces_children,
};
use crate::tools::working_copy::Slot;
use crate::tree::vocabulary::{longhands, shorthand_of};
use crate::tree::{Node, NodeRecord, Props, Scalar};

/// Puts `frame` in the place of `slots`, which are children of `parent` in its order, and them inside it. Gives
/// what the model should know of that.
pub(super) fn wrap(
    tools: &mut ToolContext<'_>,
    mut frame: Node,
    parent: Slot,
    slots: Vec<Slot>,
) -> CallResult<String> {
    check_new(&mut tools.memory.faults, "frame", true, &mut frame.props);
    let nodes = slots.iter().map(|&slot| tools.copy.effective(slot)).collect::<Result<Vec<_>>>()?;
    let (rules, outer) = (PlacingRules::of(tools), tools.copy.effective(parent)?);
    let placings: Vec<Placing> = nodes.iter().map(|node| rules.placing(node, &outer)).collect();
    let place = InsertionPoint::new(tools, parent, Some(slots[0]))?;
    let wrapper = Wrapper { rules, frame, place, slots, nodes };
    match placings.iter().find(|placing| **placing != Placing::Free) {
        None if tools.host.lists("left") => wrapper.around_free(tools).map(|()| String::new()),
        flow if wrapper.frame.props.iter().any(|(key, _)| asks_for_layout(key)) || !tools.has_layout() => {
            wrapper.around_flow(tools, &outer, flow == Some(&Placing::Flex)).map(|_| String::new())
        }
        flow => wrapper.keeping_boxes(tools, &outer, flow == Some(&Placing::Flex)),
    }
}

/// Whether a frame with this prop may be meant to move what it holds.
fn asks_for_layout(key: &str) -> bool {
    !(key.starts_with("background")
        || key.ends_with("Radius")
        || matches!(key, "name" | "boxShadow" | "color" | "opacity" | "overflow"))
}

struct Wrapper {
    rules: PlacingRules,
    frame: Node,
    place: InsertionPoint,
    slots: Vec<Slot>,
    nodes: Vec<Arc<NodeRecord>>,
}

impl Wrapper {
    /// Sets a prop that the host takes, unless the call gave it in any form.
    fn fill_in(&mut self, tools: &ToolContext<'_>, key: &str, value: Option<Scalar>) {
        let frame = &mut self.frame.props;
        let related = longhands(key).unwrap_or_default().iter().copied().chain(shorthand_of(key));
        let is_taken =
            value.as_ref().is_some_and(|value| tools.host.holds("frame", key, value, &tools.catalog));
        if is_taken && related.chain([key]).all(|key| frame.get(key).is_none()) {
            frame.set(key, value);
        }
    }

    /// Inserts the frame, and gives it with each node and the parent that it is to leave.
    fn insert(&mut self, tools: &mut ToolContext<'_>) -> CallResult<(Slot, Vec<(Slot, Slot)>)> {
        if self.rules.is_pencil() {
            let is_in_layout = is_flex(&tools.copy.effective(self.place.parent)?.props);
            check_fills(&mut tools.memory.faults, &self.frame, is_in_layout);
            // It is empty when it is inserted, and would get the size of an empty frame.
            Axis::BOTH.into_iter().for_each(|axis| self.fill_in(tools, axis.size_key(), Some("hug".into())));
        }
        self.place.insert(tools, self.frame.clone())?;
        let nodes = self.slots.iter().map(|&slot| (slot, self.place.parent)).collect();
        Ok((tools.resolve(&self.frame.id)?, nodes))
    }

    /// Where no sizing of the frame gives the nodes the room that they had, that room is stored in px.
    fn keeping_boxes(
        self,
        tools: &mut ToolContext<'_>,
        outer: &NodeRecord,
        is_in_flex: bool,
    ) -> CallResult<String> {
        let siblings = tools.copy.subtrees(&[self.place.parent], 1)?;
        let (seen, boxes) = (BoardBoxes::of(tools, &siblings[1..])?, geometries(tools, &self.slots)?);
        let slots = self.slots.clone();
        let frame = self.around_flow(tools, outer, is_in_flex)?;
        if seen.first_shift(tools)?.is_none() {
            return Ok(String::new());
        }
        if let Some(spread) =
            outer.props.text("justifyContent").filter(|justify| justify.starts_with("space-"))
            && slots.len() > 1
            && tools.copy.effective(frame)?.props.text("justifyContent") != Some(spread)
        {
            set_computed(tools, frame, "justifyContent", "space-between".into())?;
        }
        for axis in Axis::BOTH {
            let spans = || boxes.iter().map(|geometry| geometry.along(axis));
            let end = spans().filter_map(Span::end).reduce(f64::max);
            let extent =
                end.zip(spans().filter_map(Span::start).reduce(f64::min)).map(|(end, start)| end - start);
            if seen.first_shift(tools)?.is_some() {
                store_sizes(tools, axis, &[(frame, extent)])?;
                store_sizes(
                    tools,
                    axis,
                    &slots.iter().copied().zip(spans().map(|span| span.size)).collect::<Vec<_>>(),
                )?;
            }
        }
        rely_on_places(tools, &[frame])?;
        Ok(seen.shift_note(tools)?)
    }

    /// What the nodes ask of their parent, the frame must now ask for them.
    fn take_over_placement(&mut self, tools: &ToolContext<'_>, main: Axis) {
        let nodes = self.nodes.clone();
        let growth: f64 = nodes.iter().filter_map(|node| node.props.get("flexGrow")?.as_px()).sum();
        self.fill_in(tools, "flexGrow", (growth > 0.0).then_some(Scalar::Number(growth)));
        let align = nodes[0].props.get("alignSelf");
        let is_shared = nodes.iter().all(|node| node.props.get("alignSelf") == align);
        self.fill_in(tools, "alignSelf", align.filter(|_| is_shared).cloned());
        let margins = main.of([["marginLeft", "marginRight"], ["marginTop", "marginBottom"]]);
        for (key, node) in margins.into_iter().zip([&nodes[0], &nodes[nodes.len() - 1]]) {
            self.fill_in(
                tools,
                key,
                node.props.get(key).filter(|margin| margin.as_str() == Some("auto")).cloned(),
            );
        }
    }

    /// Gives the frame.
    fn around_flow(
        mut self,
        tools: &mut ToolContext<'_>,
        outer: &NodeRecord,
        is_in_flex: bool,
    ) -> CallResult<Slot> {
        if is_in_flex {
            self.take_over_placement(tools, Axis::main(&outer.props));
        }
        // The layout places the nodes first, and is then turned off.
        let is_block = self.rules.is_pencil() && self.frame.props.text("display") == Some("block");
        if is_block {
            self.frame.props.set("display", None);
        }
        if self.frame.props.text("display").is_none_or(|display| display == "none") {
            let display = match outer.props.get("display") {
                Some(display) if display.as_str() != Some("none") => Some(display.clone()),
                display => is_in_flex.then_some("flex").or(display.map(|_| "block")).map(Into::into),
            };
            self.fill_in(tools, "display", display);
            let main = Axis::main(&outer.props);
            let is_turned =
                self.frame.props.get("flexDirection").is_some() && Axis::main(&self.frame.props) != main;
            for key in ["flexDirection", "flexWrap", "alignItems", "gap", "rowGap", "columnGap"] {
                self.fill_in(tools, key, outer.props.get(key).cloned());
            }
            // The room between them is the parent's to give, so the frame takes all of it.
            let spread = outer.props.text("justifyContent").filter(|justify| justify.starts_with("space-"));
            let has_room = outer.props.get(main.size_key()).is_some_and(|size| size.as_str() != Some("hug"));
            if spread.is_some()
                && has_room
                && is_in_flex
                && !is_turned
                && outer.children.len() == self.slots.len()
            {
                self.fill_in(tools, "justifyContent", spread.map(Into::into));
                self.fill_in(tools, main.size_key(), Some("fill".into()));
            }
        }
        // In a frame that hugs, a node that fills would shrink to nothing.
        for key in ["width", "height"] {
            let fills = self.nodes.iter().any(|node| node.props.text(key) == Some("fill"));
            self.fill_in(tools, key, fills.then(|| "fill".into()));
        }
        let is_free =
            |(_, node): &(&Slot, &Arc<NodeRecord>)| self.rules.placing(node, outer) == Placing::Free;
        let free: Vec<_> =
            self.slots.iter().zip(&self.nodes).filter(is_free).map(|(&slot, _)| slot).collect();
        let seen = SeenPlaces::of(tools, &free, self.place.parent)?;
        let (frame, nodes) = self.insert(tools)?;
        tools.copy.relocate(&nodes, frame, None)?;
        seen.restore(tools, frame)?;
        let block: [Setting; 1] = [("display".into(), Some("block".into()))];
        if is_block {
            apply_keeping_sizes(tools, &[frame], &block)?;
        }
        Ok(frame)
    }

    fn around_free(mut self, tools: &mut ToolContext<'_>) -> CallResult<()> {
        let boxes = geometries(tools, &self.slots)?;
        rely_on_places(tools, &self.slots)?;
        // A .pen frame that states no layout is a row.
        let display = if spaces_children(&self.frame.props) { "flex" } else { "block" };
        self.fill_in(tools, "display", Some(display.into()));
        self.fill_in(tools, "position", self.nodes[0].props.get("position").cloned());
        let has_flow = is_flex(&self.frame.props);
        let mut shifts = Vec::new();
        for axis in Axis::BOTH {
            let spans: Vec<Span> = boxes.iter().map(|geometry| geometry.along(axis)).collect();
            let Some(start) = spans.iter().try_fold(f64::MAX, |start, span| Some(start.min(span.start()?)))
            else {
                continue;
            };
            self.fill_in(tools, axis.offset_key(), Some(rounded(start)));
            if has_flow {
                continue;
            }
            let mut ends = spans.iter().zip(&self.nodes);
            let end = match ends
                .try_fold(start, |end, (span, node)| span.end().map(|own| end.max(own)).ok_or(node))
            {
                Ok(end) => Some(end),
                Err(_) if !self.rules.is_pencil() || self.frame.props.get(axis.size_key()).is_some() => None,
                // Only an instance of a missing component has no box in a layout.
                Err(_) if tools.has_layout() => {
                    spans.iter().filter_map(|span| span.end().or(span.start())).reduce(f64::max)
                }
                Err(node) => Some(known(None, axis.size_key(), &node.id)?),
            };
            self.fill_in(tools, axis.size_key(), end.map(|end| rounded(end - start)));
            shifts.push((axis, start));
        }
        if has_flow {
            let mut theme = tools.theme_at(self.place.parent)?;
            theme.extend(tools.own_theme(&self.frame.record(None)));
            tools.under(&theme, |tools| self.line_up(tools, &boxes));
        }
        let (frame, nodes) = self.insert(tools)?;
        tools.copy.relocate(&nodes, frame, None)?;
        for (&slot, geometry) in self.slots.iter().zip(boxes) {
            if has_flow && tools.copy.effective(slot)?.props.text("position") == Some("absolute") {
                apply_computed(tools, slot, &[("position".into(), None)])?;
            }
            for &(axis, start) in &shifts {
                let props = &tools.copy.effective(slot)?.props;
                let Some(offset) = geometry.along(axis).offset else { continue };
                // A share of the old parent, or a distance from its far edge, means something else in the frame.
                let is_relative = |key| props.text(key).is_some_and(|value| value.ends_with('%'));
                let is_kept = props.get(axis.far_key()).is_none() && !is_relative(axis.offset_key());
                let is_stretched = props.get(axis.far_key()).and(props.get(axis.offset_key())).is_some();
                let size = geometry.along(axis).size.filter(|_| is_stretched || is_relative(axis.size_key()));
                set_offset(tools, slot, axis, is_kept.then_some(offset), offset - start)?;
                if let Some(size) = size {
                    apply_computed(tools, slot, &[(axis.size_key().into(), Some(rounded(size)))])?;
                }
            }
        }
        Ok(())
    }

    /// Makes a row or a column of free nodes, in the order that they are seen in.
    fn line_up(&mut self, tools: &ToolContext<'_>, boxes: &[Geometry]) {
        let edges = |axis: Axis| -> Option<Vec<(f64, Option<f64>)>> {
            boxes
                .iter()
                .map(|geometry| geometry.along(axis))
                .map(|span| Some((span.start()?, span.end())))
                .collect()
        };
        let spread = |values: Vec<f64>| {
            values.iter().copied().fold(f64::MIN, f64::max) - values.iter().copied().fold(f64::MAX, f64::min)
        };
        // How far their start, middle or end lie apart, for a share of 0, 0.5 or 1.
        let spread_at = |axis: Axis, share: f64| {
            let point = |(start, end): (f64, Option<f64>)| {
                Some(start + share * (end.or((share == 0.0).then_some(0.0))? - start))
            };
            edges(axis)?.into_iter().map(point).collect::<Option<Vec<_>>>().map(spread)
        };
        let [across, down] = Axis::BOTH.map(|axis| spread_at(axis, 0.5).or(spread_at(axis, 0.0)));
        self.fill_in(tools, "flexDirection", (down > across).then(|| "column".into()));
        let main = Axis::main(&self.frame.props);
        let alignments = [(0.0, "flex-start"), (0.5, "center"), (1.0, "flex-end")];
        let shared = alignments
            .iter()
            .find(|(share, _)| spread_at(main.other(), *share).is_some_and(|px| px < TOLERANCE));
        // CSS would stretch them.
        let align = shared.map_or("flex-start", |(_, align)| *align);
        self.fill_in(
            tools,
            "alignItems",
            (align != "flex-start" || !self.rules.is_pencil()).then(|| align.into()),
        );

        let Some(edges) = edges(main) else { return };
        let mut in_order: Vec<_> = edges.into_iter().zip(self.slots.iter().copied()).collect();
        in_order.sort_by(|a, b| a.0.0.total_cmp(&b.0.0));
        let gaps: Option<Vec<f64>> =
            in_order.windows(2).map(|pair| Some(pair[1].0.0 - pair[0].0.1?)).collect();
        let gap =
            gaps.and_then(|gaps| gaps.first().copied().filter(|gap| *gap > 0.0 && spread(gaps) < TOLERANCE));
        // A gap that is not on the scale is never snapped to it.
        let gap = gap.and_then(|gap| check_scalar("gap", &rounded(gap), &tools.catalog).ok());
        self.fill_in(tools, "gap", gap);
        if is_reversed(&self.frame.props) {
            in_order.reverse();
        }
        self.slots = in_order.into_iter().map(|(_, slot)| slot).collect();
    }
}

/// Sets each size that the node does not have by itself.
fn store_sizes(tools: &mut ToolContext<'_>, axis: Axis, sizes: &[(Slot, Option<f64>)]) -> CallResult<()> {
    let slots: Vec<Slot> = sizes.iter().map(|(slot, _)| *slot).collect();
    for (&(slot, was), now) in sizes.iter().zip(geometries(tools, &slots)?) {
        if let Some((was, _)) =
            was.zip(now.along(axis).size).filter(|(was, now)| (was - now).abs() > TOLERANCE)
        {
            set_computed(tools, slot, axis.size_key(), rounded(was))?;
        }
    }
    Ok(())
}

fn is_reversed(props: &Props) -> bool {
    props.text("flexDirection").is_some_and(|direction| direction.ends_with("reverse"))
}
