//! What sticks out of its box, its parent or its board, and text and icons that a clip hides.

use kurbo::Rect;

use super::defect::{Defect, TOLERANCE, axis_of};
use super::drawn::DrawnBoard;
use crate::layout::{Content, Flow, Margin, Positioning, Rules, Sizing};

pub(super) fn find(board: &DrawnBoard<'_>, found: &mut Vec<(usize, Defect)>) {
    let (scene, doubts) = (&board.layout.scene, doubts(board));
    // By axis, whether the node or an ancestor sticks out. Its content then leaves the board for the same cause.
    let mut is_out = vec![[false; 2]; scene.nodes().len()];
    // The nearest of the node and its ancestors whose edges can be seen.
    let mut painted = vec![0; is_out.len()];
    for node in 0..is_out.len() {
        let has_paint = !board.style(node).fills.is_empty() || !board.style(node).strokes.is_empty();
        painted[node] = scene[node].parent.filter(|_| !has_paint).map_or(node, |parent| painted[parent]);
        is_out[node] = scene[node].parent.map_or([false; 2], |parent| is_out[parent]);
        if !board.is_shown(node) {
            continue;
        }
        let letters = board.drawn_text(node).and_then(|_| board.lines(node).reduce(|a, b| a.union(b)));
        let mut worst: [Option<(f64, Defect)>; 2] = [None; 2];
        let mut compare = |rect: Rect, clip: Rect, container: usize, doubt: [f64; 2], axes: [bool; 2]| {
            for (side, px) in excess(board, node, rect, clip, container).into_iter().enumerate() {
                let axis = axis_of(side);
                let is_meant =
                    matches!(board.style(node).placement.margin[side], Margin::Fixed(by) if by.px < 0.0);
                let counts = axes[axis] && !is_meant && !board.lacks_size(container)[axis];
                if counts && px > TOLERANCE + doubt[axis] && worst[axis].is_none_or(|(most, _)| px > most) {
                    worst[axis] = Some((px, Defect::Outside { container, side, px }));
                }
            }
        };
        if let Some(letters) = letters {
            compare(letters, board.inner_clip(node), node, doubts[node], [true; 2]);
        }
        let own = board.layout.boxes[node].size.to_rect();
        let flows = board.style(node).placement.positioning != Positioning::Absolute;
        let extent = match letters {
            // The room above and below the letters shows nothing.
            Some(letters) if flows && board.style(node).fills.is_empty() => {
                Some(Rect { y0: letters.y0, y1: letters.y1, ..own })
            }
            _ if flows => Some(own).filter(|own| own.area() > 0.0 && !board.style(node).arrangement.is_group),
            _ => letters,
        };
        if let (Some(extent), Some(parent)) = (extent, scene[node].parent) {
            let doubt = [0, 1].map(|axis| doubts[parent][axis].max(doubts[node][axis]));
            if !board.style(parent).arrangement.is_group {
                compare(extent, board.clip(node), parent, doubt, [true; 2]);
            }
            for outer in [painted[parent], 0] {
                if outer != parent && !board.style(outer).arrangement.is_group {
                    compare(extent, board.clip(node), outer, doubt, is_out[node].map(|is_out| !is_out));
                }
            }
        }
        for (axis, worst) in worst.into_iter().enumerate() {
            is_out[node][axis] |= worst.is_some();
            found.extend(worst.map(|(_, defect)| (node, defect)));
        }
        // Decoration is often cut on purpose, so an icon counts only once nothing of it is left.
        let is_hidden_icon = matches!(board.style(node).content, Content::Icon(_))
            && own.area() > 0.0
            && board.on_board(node, own).intersect(board.clip(node)).area() == 0.0;
        let content = letters.or(is_hidden_icon.then_some(own));
        found.extend(content.and_then(|rect| cut(board, node, rect, &doubts)).map(|defect| (node, defect)));
    }
}

/// How far the visible part of `rect`, in the node's own box, reaches past each side of `container`.
fn excess(board: &DrawnBoard<'_>, node: usize, rect: Rect, clip: Rect, container: usize) -> [f64; 4] {
    let (own, around) = (&board.layout.boxes[node], &board.layout.boxes[container]);
    let whole = own.transform.transform_rect_bbox(rect);
    let (visible, inward) = (whole.intersect(clip), around.transform.inverse());
    if visible.area() == 0.0 {
        return [0.0; 4];
    }
    let mut inner = (inward * own.transform).transform_rect_bbox(rect);
    if visible != whole {
        inner = inner.intersect(inward.transform_rect_bbox(visible));
    }
    past(inner, around.size.to_rect())
}

fn past(inner: Rect, outer: Rect) -> [f64; 4] {
    [outer.y0 - inner.y0, inner.x1 - outer.x1, inner.y1 - outer.y1, outer.x0 - inner.x0]
}

fn cut(board: &DrawnBoard<'_>, node: usize, content: Rect, doubts: &[Doubt]) -> Option<Defect> {
    let (whole, clip) = (board.on_board(node, content), board.inner_clip(node));
    if clip.contains_rect(whole) {
        return None;
    }
    let clips = std::iter::once(node)
        .chain(board.layout.scene.ancestors(node))
        .filter(|&above| board.style(above).clips);
    let mut worst: Option<(usize, usize, f64)> = None;
    for container in clips {
        if board.lacks_size(container) != [false; 2] {
            return None;
        }
        for (side, px) in past(whole, board.layout.boxes[container].bounds).into_iter().enumerate() {
            let doubt = doubts[container][axis_of(side)].max(doubts[node][axis_of(side)]);
            if px > TOLERANCE + doubt && worst.is_none_or(|(.., most)| px > most) {
                worst = Some((container, side, px));
            }
        }
    }
    let share = 1.0 - whole.intersect(clip).area() / whole.area();
    worst.map(|(container, side, px)| Defect::Cut { container, side, px, share })
}

/// By how many px a width and a height may be too large, because fonts are missing.
type Doubt = [f64; 2];

/// For each node, that of its text, or of its flowing children together.
fn doubts(board: &DrawnBoard<'_>) -> Vec<Doubt> {
    let scene = &board.layout.scene;
    let mut doubts = vec![Doubt::default(); scene.nodes().len()];
    for node in (0..doubts.len()).rev() {
        if let Some(text) = board.layout.boxes[node].text.as_ref().filter(|text| text.doubt > 0.0) {
            let widths = text.lines.iter().map(Rect::width);
            let wraps = board.text(node).is_some_and(|block| block.wraps) && text.room.width() > 0.0;
            let fewest =
                (widths.clone().sum::<f64>() * (1.0 - text.doubt) / text.room.width()).ceil().max(1.0);
            let spare_lines = if wraps { (text.lines.len() as f64 - fewest).max(0.0) } else { 0.0 };
            let line_height = text.lines.first().map_or(0.0, Rect::height);
            doubts[node] = [text.doubt * widths.fold(0.0, f64::max), spare_lines * line_height];
        }
        let Some(parent) = scene[node].parent else { continue };
        let (placement, along) =
            (&board.style(node).placement, usize::from(board.style(parent).arrangement.flow != Flow::Row));
        for axis in (0..2).filter(|_| placement.positioning != Positioning::Absolute) {
            let follows_content = match placement.size[axis] {
                Sizing::Fixed(_) => false,
                Sizing::Fill(_) => scene.rules() == Rules::Css,
                Sizing::Hug(_) | Sizing::Auto => true,
            };
            let own = if follows_content { doubts[node][axis] } else { 0.0 };
            let sum = &mut doubts[parent][axis];
            *sum = if axis == along { *sum + own } else { sum.max(own) };
        }
    }
    doubts
}
