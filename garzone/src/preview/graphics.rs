//! Outlines and images, and what stands in for those that a page cannot load.

use kurbo::{BezPath, Shape as _};

use super::escape::Escaped;
use crate::document::Shape;

/// Signs on a grid of 24, by the names that icon sets give them.
const GLYPHS: &[(&[&str], &str)] = &[
    (&["check", "done"], "M4 13l5 5L20 7"),
    (&["x", "close"], "M6 6l12 12M6 18L18 6"),
    (&["plus", "add"], "M12 4v16M4 12h16"),
    (&["minus", "remove"], "M4 12h16"),
    (&["star"], "M12 3l2.7 6.3 6.8.6-5.1 4.5 1.5 6.6-5.9-3.5-5.9 3.5 1.5-6.6-5.1-4.5 6.8-.6z"),
    (&["heart", "favorite"], "M12 20l-7.5-7.5a4.6 4.6 0 1 1 7.5-5.5a4.6 4.6 0 1 1 7.5 5.5z"),
    (&["user", "person"], "M8 8a4 4 0 1 0 8 0a4 4 0 1 0-8 0M5 21q0-6 7-6t7 6"),
    (&["house", "home"], "M4 10l8-7 8 7v11H4zM12 21v-6"),
    (&["menu"], "M4 6h16M4 12h16M4 18h16"),
    (&["search", "magnifying-glass"], "M3 10a7 7 0 1 0 14 0a7 7 0 1 0-14 0M15 15l6 6"),
    (&["ellipsis", "more-horizontal", "more-horiz", "dots-three"], "M4 12h1M11.5 12h1M19 12h1"),
    (&["chevron-down", "caret-down", "expand-more"], "M5 9l7 7 7-7"),
    (&["chevron-up", "caret-up", "expand-less"], "M5 15l7-7 7 7"),
    (&["chevron-right", "caret-right"], "M9 5l7 7-7 7"),
    (&["chevron-left", "caret-left"], "M15 5l-7 7 7 7"),
    (&["arrow-right", "arrow-forward"], "M4 12h16M14 6l6 6-6 6"),
    (&["arrow-left", "arrow-back"], "M20 12H4M10 6l-6 6 6 6"),
    (&["arrow-up", "arrow-upward"], "M12 20V4M6 10l6-6 6 6"),
    (&["arrow-down", "arrow-downward"], "M12 4v16M6 14l6 6 6-6"),
];
const ANY_ICON: &str = "M8 4h8q4 0 4 4v8q0 4-4 4H8q-4 0-4-4V8q0-4 4-4M11.5 12h1";
const ANY_IMAGE: &str = "M3 4h18v16H3zM3 17l6-6 5 5 3-3 4 4M16 8.5h.5";

pub(super) fn icon(name: &str) -> String {
    let name = name.to_lowercase().replace('_', "-");
    let path =
        GLYPHS.iter().find(|(names, _)| names.contains(&name.as_str())).map_or(ANY_ICON, |(_, path)| path);
    format!("<svg class=glyph viewBox=\"0 0 24 24\"><path d=\"{path}\"/></svg>")
}

/// The image itself if the document holds its pixels, and else a placeholder.
pub(super) fn image(src: &str, fit: Option<&str>) -> String {
    let is_embedded = ["png", "jpeg", "gif", "webp", "avif"]
        .iter()
        .any(|kind| src.starts_with(&format!("data:image/{kind};base64,")));
    if !is_embedded {
        return format!("<svg class=\"glyph picture\" viewBox=\"0 0 24 24\"><path d=\"{ANY_IMAGE}\"/></svg>");
    }
    let fit = fit.filter(|fit| matches!(*fit, "contain" | "fill")).unwrap_or("cover");
    format!("<img alt=\"\" style=\"object-fit:{fit}\" src=\"{}\">", Escaped(src))
}

/// Nothing if the path is malformed.
pub(super) fn outline(shape: &Shape) -> Option<String> {
    // An arc is cut into more curves the larger it is, without limit.
    let is_huge = |number: &str| number.split('.').next().is_some_and(|whole| whole.len() > 9);
    let mut exponents = shape.path.split(['e', 'E']).skip(1);
    if exponents.any(|rest| !rest.starts_with('-'))
        || shape.path.split(|c: char| !c.is_ascii_digit() && c != '.').any(is_huge)
    {
        return None;
    }
    let path = BezPath::from_svg(&shape.path).ok().filter(|path| path.is_finite() && !path.is_empty())?;
    let [x, y, width, height] = shape.view_box.unwrap_or_else(|| {
        let bounds = path.bounding_box();
        [bounds.x0, bounds.y0, bounds.width(), bounds.height()]
    });
    // A straight line has a box without height or width, in which nothing would be drawn.
    let [width, height] = [width, height].map(|side| if side > 0.0 { side } else { 1.0 });
    let rule = if shape.even_odd { "evenodd" } else { "nonzero" };
    Some(format!(
        "<svg class=outline viewBox=\"{x} {y} {width} {height}\" preserveAspectRatio=none><path fill-rule={rule} d=\"{}\"/></svg>",
        path.to_svg()
    ))
}
