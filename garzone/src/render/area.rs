//! The areas that a node's outline and strokes cover, in its own box.

use kurbo::{Affine, BezPath, Insets, Join, PathEl, Rect, Shape as _, Size, StrokeOpts, Vec2};
use vello_cpu::RenderContext;
use vello_cpu::peniko::Fill as FillRule;

use crate::layout::{Outline, Stroke, StrokeAlign, Style, rounded_rectangle};

/// A line with more dashes than this is drawn solid, as it would look.
const MAX_DASHES: f64 = 20_000.0;

/// A part of the plane.
#[derive(Clone)]
pub enum Area {
    Rect(Rect),
    Path(BezPath, FillRule),
}

impl Area {
    /// What a node's outline holds.
    pub fn of(style: &Style, size: Size) -> Self {
        match style.outline {
            Outline::Rectangle => Self::grown(style, size, [0.0; 4]),
            Outline::Path { even_odd: true, .. } => Self::Path(style.path_in(size), FillRule::EvenOdd),
            _ => Self::Path(style.path_in(size), FillRule::NonZero),
        }
    }

    /// A rectangle with each side moved out by so much. Round corners keep their centres, and sharp ones stay sharp.
    pub fn grown(style: &Style, size: Size, by: [f64; 4]) -> Self {
        match grown_corners(style, size, by) {
            (rect, radii) if radii == [Vec2::ZERO; 4] => Self::Rect(rect),
            (rect, radii) => Self::Path(rounded_rectangle(rect, radii), FillRule::NonZero),
        }
    }

    pub fn into_path(self) -> BezPath {
        match self {
            Self::Rect(rect) => rect.to_path(0.0),
            Self::Path(path, _) => path,
        }
    }

    /// This without `hole`, which lies inside it.
    pub fn without(self, hole: Self) -> Self {
        let mut path = self.into_path();
        // Wound the other way, or an edge that both share would be covered twice and show as a hairline.
        path.extend(hole.into_path().reverse_subpaths());
        Self::Path(path, FillRule::EvenOdd)
    }

    /// Fills it with the paint that is set.
    pub fn fill(&self, context: &mut RenderContext) {
        match self {
            Self::Rect(rect) => context.fill_rect(rect),
            Self::Path(path, rule) => {
                context.set_fill_rule(*rule);
                context.fill_path(path);
            }
        }
    }

    pub fn bounds(&self) -> Rect {
        match self {
            Self::Rect(rect) => *rect,
            Self::Path(path, _) => path.control_box(),
        }
    }
}

pub fn grown_corners(style: &Style, size: Size, [top, right, bottom, left]: [f64; 4]) -> (Rect, [Vec2; 4]) {
    let rect = size.to_rect() + Insets::new(left, top, right, bottom);
    let rect = Rect { x1: rect.x1.max(rect.x0), y1: rect.y1.max(rect.y0), ..rect };
    let mut radii = style.radii_in(size);
    for (radius, (x, y)) in radii.iter_mut().zip([(left, top), (right, top), (right, bottom), (left, bottom)])
    {
        let grown = Vec2::new((radius.x + x).min(rect.width()), (radius.y + y).min(rect.height()));
        *radius = if radius.x.min(radius.y).min(grown.x).min(grown.y) > 0.0 { grown } else { Vec2::ZERO };
    }
    (rect, radii)
}

/// The share of a stroke's width that lies outside the outline.
fn outer_share(align: StrokeAlign) -> f64 {
    match align {
        StrokeAlign::Inside => 0.0,
        StrokeAlign::Center => 0.5,
        StrokeAlign::Outside => 1.0,
    }
}

/// How far a stroke can reach past a node's box.
pub fn stroke_reach(style: &Style, stroke: &Stroke) -> f64 {
    let widest = stroke.widths.into_iter().fold(0.0, f64::max);
    // A mitre can be four times as long as the stroke is wide.
    widest * if style.outline == Outline::Rectangle { outer_share(stroke.align) } else { 4.0 }
}

/// What a stroke covers, and the area that it is to be cut to. Curves stray by at most `tolerance`.
pub fn stroke_area(
    style: &Style,
    size: Size,
    stroke: &Stroke,
    tolerance: f64,
) -> Option<(Area, Option<Area>)> {
    let widest = stroke.widths.into_iter().fold(0.0, f64::max);
    if widest <= 0.0 {
        return None;
    }
    let traced = |path: &BezPath, width: f64| {
        let period: f64 = stroke.dashes.iter().sum();
        let is_dashed = stroke.dashes.iter().all(|length| *length >= 0.0)
            && period > 0.0
            && path.perimeter(1.0) / period * stroke.dashes.len() as f64 <= MAX_DASHES;
        let line = kurbo::Stroke::new(width).with_caps(stroke.cap).with_join(stroke.join);
        let line = if is_dashed { line.with_dashes(0.0, &stroke.dashes) } else { line };
        Area::Path(kurbo::stroke(path, &line, &StrokeOpts::default(), tolerance), FillRule::NonZero)
    };
    if style.outline == Outline::Rectangle {
        let edge = |share: f64| Area::grown(style, size, stroke.widths.map(|width| width * share));
        let outer = outer_share(stroke.align);
        let ring = edge(outer).without(edge(outer - 1.0));
        let has_mitres = stroke.join == Join::Miter || stroke.align == StrokeAlign::Inside;
        return Some(match stroke.dashes.is_empty() && has_mitres {
            true => (ring, None),
            false if stroke.widths == [widest; 4] && has_mitres => {
                (traced(&edge(outer - 0.5).into_path(), widest), None)
            }
            false if stroke.dashes.is_empty() => {
                (traced(&edge(0.0).into_path(), 2.0 * widest * outer), Some(ring))
            }
            false => (traced(&edge(outer - 0.5).into_path(), widest), Some(ring)),
        });
    }
    let path = style.path_in(size);
    let is_closed = path.elements().last() == Some(&PathEl::ClosePath) || style.outline == Outline::Ellipse;
    Some(match stroke.align {
        StrokeAlign::Inside if is_closed => (traced(&path, 2.0 * widest), Some(Area::of(style, size))),
        StrokeAlign::Outside if is_closed => {
            let line = traced(&path, 2.0 * widest);
            let outside = Area::Rect(line.bounds().inflate(1.0, 1.0)).without(Area::of(style, size));
            (line, Some(outside))
        }
        _ => (traced(&path, widest), None),
    })
}

/// A node's outline, grown by a shadow's spread.
pub fn spread(style: &Style, size: Size, by: f64) -> Area {
    match Area::of(style, (size + Size::new(2.0 * by, 2.0 * by)).max(Size::ZERO)) {
        Area::Path(path, rule) if style.outline != Outline::Rectangle => {
            Area::Path(Affine::translate((-by, -by)) * path, rule)
        }
        _ => Area::grown(style, size, [by; 4]),
    }
}
