//! Sizes, and places in the parent, from taffy.
//!
//! Every answer that a node gives is remembered, since taffy's own cache forgets some and then takes exponential
//! time in deep trees. An answer from memory places no children, so a last pass runs each node whose children do not
//! lie as its parent last asked.

use std::iter::Copied;
use std::slice;

use kurbo::{Point, Rect, Size};
use taffy::{
    AvailableSpace, Baselines, CalcHandle, CollapsibleMarginSet, CoreStyle as _, LayoutBlockContainer,
    LayoutContainingBlock, LayoutFlexboxContainer, LayoutInput, LayoutOutput, LayoutPartialTree,
    MaybeResolve as _, RequestedAxis, RunMode, SizingMode, TraversePartialTree,
};

use super::length::Length;
use super::scene::Scene;
use super::style::{Align, Flow, Margin, Positioning, Rules, Sizing, Style};
use super::taffy_style;
use super::text_cache::TextCache;

/// How often a node may be worked out, on average, before the board counts as too intricate.
const MAX_RUNS_PER_NODE: usize = 64;
const SPARE_RUNS: usize = 500_000;
/// The most answers of one node that are remembered.
const MAX_ANSWERS: usize = 1_024;

const UNCONSTRAINED: LayoutInput = LayoutInput { run_mode: RunMode::PerformLayout, ..LayoutInput::HIDDEN };

/// What was worked out for one node. It holds for as long as the node and its descendants stay the same.
#[derive(Clone, Debug, Default)]
pub(super) struct Solved {
    /// In its parent: the top left corner of the room that it takes.
    pub corner: Point,
    /// Its box, unturned. Only a group's lies away from the origin.
    pub rect: Rect,
    /// The room of its text, in its own box.
    pub text: Rect,
    answers: Vec<(LayoutInput, Answer)>,
    /// What its parent last had it laid out under.
    wanted: Option<LayoutInput>,
    /// What its children are now placed for.
    applied: Option<LayoutInput>,
}

/// What matters of a [`LayoutOutput`].
#[derive(Clone, Copy, Debug)]
struct Answer {
    size: taffy::Size<f32>,
    baselines: Baselines,
    margins: [CollapsibleMarginSet; 2],
    collapses: bool,
}

/// taffy's ids are twice a node's number. The next odd one is its text, which CSS lays out as a first child.
fn taffy_id(node: usize) -> taffy::NodeId {
    (2 * node).into()
}

fn node_of(id: taffy::NodeId) -> (usize, bool) {
    (usize::from(id) / 2, usize::from(id) % 2 == 1)
}

/// Without the noise of 32 bits.
fn tidy(number: f32) -> f64 {
    if number.is_finite() { (f64::from(number) * 1e3).round() / 1e3 } else { 0.0 }
}

fn tidy_rect(layout: &taffy::Layout) -> Rect {
    let size = Size::new(tidy(layout.size.width), tidy(layout.size.height));
    Rect::from_origin_size((tidy(layout.location.x), tidy(layout.location.y)), size)
}

fn output(size: Size) -> LayoutOutput {
    LayoutOutput::from_outer_size(taffy::Size { width: size.width as f32, height: size.height as f32 })
}

/// Fills in `solved`, which has an entry for each node. Gives `false` if that takes too much work.
pub(super) fn solve(scene: &Scene, solved: &mut [Solved], texts: &mut TextCache) -> bool {
    let (count, is_css) = (solved.len(), scene.rules() == Rules::Css);
    let (mut items, mut starts) = (Vec::with_capacity(count), Vec::with_capacity(count + 1));
    for node in 0..count {
        starts.push(items.len());
        let has_text = is_css && scene[node].style.text().is_some_and(|block| !block.text.is_empty());
        items.extend(has_text.then(|| taffy::NodeId::from(2 * node + 1)));
        let is_item = |style: &Style| {
            !style.is_disabled && (is_css || style.placement.positioning != Positioning::Absolute)
        };
        items.extend(scene.children(node).filter(|&child| is_item(&scene[child].style)).map(taffy_id));
    }
    starts.push(items.len());
    let mut solver =
        Solver { scene, solved, texts, items, starts, runs_left: count * MAX_RUNS_PER_NODE + SPARE_RUNS };
    let size = solver.compute_child_layout(taffy_id(0), UNCONSTRAINED).size;
    if is_css {
        solver.solved[0].rect = Size::new(tidy(size.width), tidy(size.height)).to_rect();
    }
    let mut node = 0;
    while node < count {
        let Solved { wanted, applied, .. } = solver.solved[node];
        if node > 0 && scene[node].style.is_disabled {
            node = scene[node].end;
            continue;
        }
        if let Some(wanted) = wanted.filter(|wanted| Some(*wanted) != applied) {
            solver.run(node, wanted);
        }
        node += 1;
    }
    solver.runs_left > 0
}

struct Solver<'a> {
    scene: &'a Scene,
    solved: &'a mut [Solved],
    texts: &'a mut TextCache,
    /// The children that taffy lays out, of each node in turn, and where each node's start.
    items: Vec<taffy::NodeId>,
    starts: Vec<usize>,
    runs_left: usize,
}

impl<'a> Solver<'a> {
    fn style(&self, node: usize) -> &'a Style {
        &self.scene[node].style
    }

    fn around(&self, node: usize) -> Option<Flow> {
        self.scene[node].parent.map(|parent| self.style(parent).arrangement.flow)
    }

    fn items(&self, node: usize) -> &[taffy::NodeId] {
        &self.items[self.starts[node]..self.starts[node + 1]]
    }

    fn container_style(&self, id: taffy::NodeId) -> taffy::Style {
        match (node_of(id), self.scene.rules()) {
            ((_, true), _) => taffy::Style { display: taffy::Display::Block, ..taffy::Style::DEFAULT },
            ((node, _), Rules::Css) => taffy_style::css(self.style(node), self.around(node)),
            ((node, _), Rules::Pencil) => taffy_style::container(&self.style(node).arrangement),
        }
    }

    fn item_style(&self, id: taffy::NodeId) -> taffy::Style {
        let (node, _) = node_of(id);
        match self.scene.rules() {
            Rules::Css => self.container_style(id),
            Rules::Pencil => taffy_style::pencil_item(self.style(node), self.around(node)),
        }
    }

    /// `input` without what cannot matter to the node, so that more answers are found in memory.
    fn reduced(&self, node: usize, input: LayoutInput) -> LayoutInput {
        let (style, known) = (self.style(node), input.known_dimensions);
        if self.scene.rules() == Rules::Pencil {
            let if_fill = |axis: usize, known: Option<f32>| {
                known.filter(|_| matches!(style.placement.size[axis], Sizing::Fill(_)))
            };
            let known_dimensions =
                taffy::Size { width: if_fill(0, known.width), height: if_fill(1, known.height) };
            let is_width_only =
                input.axis == RequestedAxis::Horizontal && input.run_mode == RunMode::ComputeSize;
            let axis = if is_width_only && style.rotation == 0.0 { input.axis } else { RequestedAxis::Both };
            return LayoutInput { run_mode: input.run_mode, axis, known_dimensions, ..UNCONSTRAINED };
        }
        let placement = &style.placement;
        let is_relative = |length: &Length| length.percent != 0.0;
        let has_percent = style.arrangement.padding.iter().any(is_relative)
            || placement.min.iter().chain(&placement.max).flatten().any(is_relative)
            || placement.size.iter().any(|size| {
                matches!(size, Sizing::Fill(_)) || matches!(size, Sizing::Fixed(size) if is_relative(size))
            })
            || placement
                .margin
                .iter()
                .any(|margin| matches!(margin, Margin::Fixed(margin) if is_relative(margin)));
        // No height depends on the room that there is for it.
        let room = taffy::Size { width: input.available_space.width, height: AvailableSpace::MaxContent };
        LayoutInput {
            parent_size: if has_percent { input.parent_size } else { taffy::Size::NONE },
            available_space: room.zip_map(known, |room, known| known.map_or(room, AvailableSpace::Definite)),
            ..input
        }
    }

    fn run(&mut self, node: usize, input: LayoutInput) -> LayoutOutput {
        self.runs_left = self.runs_left.saturating_sub(1);
        let output = match self.scene.rules() {
            _ if self.runs_left == 0 => LayoutOutput::HIDDEN,
            Rules::Css => self.run_css(node, input),
            Rules::Pencil => self.run_pencil(node, input),
        };
        self.solved[node].applied = Some(input).filter(|input| input.run_mode == RunMode::PerformLayout);
        output
    }

    /// As browsers do, this settles the width before it lays anything out.
    fn run_css(&mut self, node: usize, mut input: LayoutInput) -> LayoutOutput {
        let (id, is_final) = (taffy_id(node), input.run_mode == RunMode::PerformLayout);
        let style = self.container_style(id);
        if self.items(node).is_empty() {
            return taffy::compute_leaf_layout(input, &style, taffy_style::resolve_calc, |_, _| {
                taffy::Size::ZERO
            });
        }
        let is_width_only = input.axis == RequestedAxis::Horizontal && !is_final;
        let stated: Option<f32> =
            style.size().width.maybe_resolve(input.parent_size.width, taffy_style::resolve_calc);
        if input
            .known_dimensions
            .width
            .or(stated.filter(|_| input.sizing_mode == SizingMode::InherentSize))
            .is_none()
        {
            let mut width_in = |width| {
                let available_space = taffy::Size { width, ..input.available_space };
                let (run_mode, axis) = (RunMode::ComputeSize, RequestedAxis::Horizontal);
                self.compute_child_layout(id, LayoutInput { run_mode, axis, available_space, ..input })
                    .size
                    .width
            };
            input.known_dimensions.width = match input.available_space.width {
                AvailableSpace::Definite(room) => Some(match width_in(AvailableSpace::MaxContent) {
                    most if most <= room => most,
                    most => width_in(AvailableSpace::MinContent).max(room).min(most),
                }),
                room => (!is_width_only).then(|| width_in(room)),
            };
            input.known_dimensions_are_definite.width = true;
        }
        if let Some(width) = input.known_dimensions.width {
            if is_width_only {
                return output(Size::new(width.into(), 0.0));
            }
            input.available_space.width = AvailableSpace::Definite(width);
        }
        let mut output = match self.style(node).arrangement.flow {
            Flow::Block => taffy::compute_block_layout(self, id, input, None),
            _ => taffy::compute_flexbox_layout(self, id, input),
        };
        if is_final {
            taffy::compute_oof_layout(self, id, &mut output);
        }
        output
    }

    fn run_css_text(&mut self, node: usize, input: LayoutInput) -> LayoutOutput {
        let Some(block) = self.style(node).text() else { return LayoutOutput::HIDDEN };
        let (text, known) = (self.texts.get(block, Rules::Css), input.known_dimensions);
        let width = match (known.width, input.available_space.width) {
            (Some(width), _) => width.into(),
            (_, AvailableSpace::MinContent) => text.shaped.min_width(),
            (_, AvailableSpace::Definite(room)) if f64::from(room) < text.shaped.max_width() => {
                text.shaped.min_width().max(room.into())
            }
            _ => text.shaped.max_width(),
        };
        if input.run_mode == RunMode::PerformLayout {
            let lines = text.lines(tidy(width as f32));
            let height = known.height.map_or(lines.boxes.last().map_or(0.0, |line| line.y1), f64::from);
            let baselines = Baselines::from_first(Some(lines.first_baseline as f32));
            return LayoutOutput { baselines, ..output(Size::new(width, height)) };
        }
        let is_unasked = input.axis == RequestedAxis::Horizontal;
        let height = known.height.map(f64::from).or(is_unasked.then_some(0.0));
        output(Size::new(width, height.unwrap_or_else(|| text.shaped.size(width).height)))
    }

    fn run_pencil(&mut self, node: usize, input: LayoutInput) -> LayoutOutput {
        let (style, is_final) = (self.style(node), input.run_mode == RunMode::PerformLayout);
        let flows = node > 0 && style.placement.positioning != Positioning::Absolute;
        let is_free = style.arrangement.flow == Flow::Free;
        let given = [input.known_dimensions.width, input.known_dimensions.height];
        let [width, height] = [0, 1].map(|axis| match style.placement.size[axis] {
            Sizing::Fixed(size) => Some(size.px),
            // In a parent that hugs, it adds nothing.
            Sizing::Fill(_) if flows => Some(given[axis].map_or(0.0, tidy)),
            Sizing::Fill(fallback) => fallback.or(style.text().is_none().then_some(0.0)),
            Sizing::Hug(fallback) if self.items(node).is_empty() && style.text().is_none() => fallback,
            Sizing::Hug(_) | Sizing::Auto => None,
        });
        let is_width_only = input.axis == RequestedAxis::Horizontal;
        let mut rect = match (width, height, style.text()) {
            (Some(width), _, _) if is_width_only => Rect::new(0.0, 0.0, width, 0.0),
            (Some(width), Some(height), _) if !is_final => Rect::new(0.0, 0.0, width, height),
            (.., Some(block)) => {
                let text = &self.texts.get(block, Rules::Pencil).shaped;
                let width = width.unwrap_or(text.max_width());
                let needed = text.size(width).height;
                let height = height.unwrap_or(needed);
                let top = match style.arrangement.vertical_align {
                    Some(Align::Center) => (height - needed) / 2.0,
                    Some(Align::End) => height - needed,
                    _ => 0.0,
                };
                if is_final {
                    self.solved[node].text = Rect::new(0.0, top, width, top + needed);
                }
                Rect::new(0.0, 0.0, width, height)
            }
            _ if is_free => Rect::new(0.0, 0.0, width.unwrap_or(0.0), height.unwrap_or(0.0)),
            _ => self.run_pencil_flow(node, input, [width, height]).to_rect(),
        };
        if is_final || style.arrangement.is_group {
            let extent = self.place_freely(node);
            rect = extent.filter(|_| style.arrangement.is_group).unwrap_or(rect);
        }
        if is_final {
            self.solved[node].rect = rect;
        }
        output(style.turn().transform_rect_bbox(rect).size())
    }

    /// Settles the width before the height, since a text that fills it may wrap.
    fn run_pencil_flow(
        &mut self,
        node: usize,
        input: LayoutInput,
        [mut width, mut height]: [Option<f64>; 2],
    ) -> Size {
        let mut run = |run_mode, axis, size: [Option<f64>; 2]| {
            let [width, height] = size.map(|side| side.map(|side| side as f32));
            let known_dimensions = taffy::Size { width, height };
            let available_space = known_dimensions.map(AvailableSpace::from);
            let input = LayoutInput { run_mode, axis, known_dimensions, available_space, ..UNCONSTRAINED };
            taffy::compute_flexbox_layout(self, taffy_id(node), input).size.map(tidy)
        };
        if width.is_none() {
            width = Some(run(RunMode::ComputeSize, RequestedAxis::Horizontal, [None, height]).width);
        }
        if input.run_mode == RunMode::PerformLayout {
            height = height.or(Some(run(input.run_mode, RequestedAxis::Both, [width, height]).height));
        } else if height.is_none() && input.axis != RequestedAxis::Horizontal {
            height = Some(run(input.run_mode, RequestedAxis::Vertical, [width, None]).height);
        }
        Size::new(width.unwrap_or(0.0), height.unwrap_or(0.0))
    }

    /// Lays out the children that lie at their own offsets, and gives the box around them.
    fn place_freely(&mut self, node: usize) -> Option<Rect> {
        let (scene, mut extent) = (self.scene, None::<Rect>);
        for child in scene.children(node) {
            let style = self.style(child);
            if style.is_disabled || style.placement.positioning != Positioning::Absolute {
                continue;
            }
            self.compute_child_layout(taffy_id(child), UNCONSTRAINED);
            let room = style.turn().transform_rect_bbox(self.solved[child].rect) + style.placement.offset();
            self.solved[child].corner = room.origin();
            extent = Some(extent.map_or(room, |extent| extent.union(room)));
        }
        extent
    }
}

impl TraversePartialTree for Solver<'_> {
    type ChildIter<'a>
        = Copied<slice::Iter<'a, taffy::NodeId>>
    where
        Self: 'a;

    fn child_ids(&self, parent: taffy::NodeId) -> Self::ChildIter<'_> {
        let (node, is_text) = node_of(parent);
        if is_text { &[] } else { self.items(node) }.iter().copied()
    }

    fn child_count(&self, parent: taffy::NodeId) -> usize {
        self.child_ids(parent).len()
    }

    fn get_child_id(&self, parent: taffy::NodeId, index: usize) -> taffy::NodeId {
        self.items(node_of(parent).0)[index]
    }
}

impl LayoutPartialTree for Solver<'_> {
    type CoreContainerStyle<'a>
        = taffy::Style
    where
        Self: 'a;
    type CustomIdent = <taffy::Style as taffy::CoreStyle>::CustomIdent;

    fn get_core_container_style(&self, id: taffy::NodeId) -> taffy::Style {
        self.container_style(id)
    }

    fn resolve_calc_value(&self, handle: CalcHandle, whole: f32) -> f32 {
        taffy_style::resolve_calc(handle, whole)
    }

    fn set_unrounded_layout(&mut self, id: taffy::NodeId, layout: &taffy::Layout) {
        let ((node, is_text), room) = (node_of(id), tidy_rect(layout));
        let solved = &mut self.solved[node];
        if is_text {
            solved.text = room;
            return;
        }
        solved.corner = room.origin();
        if self.scene.rules() == Rules::Css {
            solved.rect = Size::new(tidy(layout.size.width), tidy(layout.size.height)).to_rect();
        }
    }

    fn compute_child_layout(&mut self, id: taffy::NodeId, input: LayoutInput) -> LayoutOutput {
        let (node, is_text) = node_of(id);
        if is_text {
            return self.run_css_text(node, input);
        }
        let input = self.reduced(node, input);
        if input.run_mode == RunMode::PerformLayout {
            self.solved[node].wanted = Some(input);
        }
        let known = self.solved[node]
            .answers
            .iter()
            .rev()
            .find(|(asked, _)| *asked == input)
            .map(|(_, answer)| *answer);
        let Answer { size, baselines, margins: [top_margin, bottom_margin], collapses } = known
            .unwrap_or_else(|| {
                let output = self.run(node, input);
                let margins = [output.top_margin, output.bottom_margin];
                let answer = Answer {
                    size: output.size,
                    baselines: output.baselines,
                    margins,
                    collapses: output.margins_can_collapse_through,
                };
                let answers = &mut self.solved[node].answers;
                if answers.len() == MAX_ANSWERS {
                    answers.drain(..MAX_ANSWERS / 2);
                }
                answers.push((input, answer));
                answer
            });
        LayoutOutput {
            baselines,
            top_margin,
            bottom_margin,
            margins_can_collapse_through: collapses,
            ..LayoutOutput::from_outer_size(size)
        }
    }
}

macro_rules! styles {
    ($($trait:ident { $($name:ident $getter:ident = $style:ident,)+ })+) => {$(
        impl $trait for Solver<'_> {
            $(
                type $name<'a> = taffy::Style where Self: 'a;

                fn $getter(&self, id: taffy::NodeId) -> taffy::Style {
                    self.$style(id)
                }
            )+
        }
    )+};
}

styles! {
    LayoutFlexboxContainer {
        FlexboxContainerStyle get_flexbox_container_style = container_style,
        FlexboxItemStyle get_flexbox_child_style = item_style,
    }
    LayoutBlockContainer {
        BlockContainerStyle get_block_container_style = container_style,
        BlockItemStyle get_block_child_style = item_style,
    }
}

/// An absolute node's containing block is its parent, so none is handed up.
impl LayoutContainingBlock for Solver<'_> {
    type OofItemStyle<'a>
        = taffy::Style
    where
        Self: 'a;

    fn get_oof_item_style(&self, id: taffy::NodeId) -> taffy::Style {
        self.item_style(id)
    }

    fn clear_hoisted_children(&mut self, _: taffy::NodeId) {}

    fn add_hoisted_children(&mut self, _: taffy::NodeId, _: &[taffy::NodeId]) {}
}
