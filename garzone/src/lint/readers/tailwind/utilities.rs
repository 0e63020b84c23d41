//! The utilities that take a colour, a space, a radius or a font, and the property that each sets.

/// What a utility's value may be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Takes {
    /// A colour. Other values set something else, such as the width of a border.
    Color,
    /// A colour or an image.
    Background,
    /// A colour or a font size.
    Text,
    /// A whole shadow, or its colour.
    Shadow,
    Spacing,
    Radius,
    /// A weight or a family.
    Font,
    FontSize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Utility {
    pub takes: Takes,
    /// The property whose rule it is held to. Of a utility that sets several, one.
    pub property: &'static str,
    /// The part of the theme that is its alone, and comes before the shared colours or spacing.
    pub namespace: &'static str,
}

impl Utility {
    /// What `text` is with a size.
    pub const FONT_SIZE: Self = Self { takes: Takes::FontSize, property: "font-size", namespace: "text" };
    /// What `shadow` is with a colour.
    pub const SHADOW_COLOR: Self =
        Self { takes: Takes::Color, property: "shadow-color", namespace: "box-shadow-color" };

    /// The utility of a class such as `border-t-red-500`, with its root `border-t` and its value `red-500`.
    pub fn split(name: &str) -> Option<(Self, &str, &str)> {
        /// No root is longer, so a long class costs no more than a short one.
        const LONGEST: usize = 16;
        let ends = (1..=name.len().min(LONGEST)).rev();
        let mut ends = ends.filter(|&end| name.as_bytes().get(end).is_none_or(|&next| next == b'-'));
        ends.find_map(|end| {
            Some((Self::of(&name[..end])?, &name[..end], name.get(end + 1..).unwrap_or_default()))
        })
    }

    fn of(root: &str) -> Option<Self> {
        use Takes::*;
        let (takes, property, namespace) = match root {
            "bg" => (Background, "background-color", "background-color"),
            "text" => (Text, "color", "text-color"),
            "placeholder" => (Color, "color", "placeholder-color"),
            "caret" => (Color, "caret-color", "caret-color"),
            "accent" => (Color, "accent-color", "accent-color"),
            "decoration" => (Color, "text-decoration-color", "text-decoration-color"),
            "fill" => (Color, "fill", "fill"),
            "stroke" => (Color, "stroke", "stroke"),
            "outline" => (Color, "outline-color", "outline-color"),
            "divide" => (Color, "border-color", "divide-color"),
            // A ring is a shadow, and gradients paint text as often as boxes: they take colours of any role.
            "ring" | "inset-ring" => (Color, "ring-color", "ring-color"),
            "ring-offset" => (Color, "ring-offset-color", "ring-offset-color"),
            "from" | "via" | "to" => (Color, "stop-color", "color"),
            "scrollbar-thumb" | "scrollbar-track" => (Color, "scrollbar-color", "color"),
            "shadow" => (Shadow, "box-shadow", "shadow"),
            "inset-shadow" => (Shadow, "box-shadow", "inset-shadow"),
            "drop-shadow" => (Shadow, "box-shadow", "drop-shadow"),
            "text-shadow" => (Shadow, "text-shadow", "text-shadow"),
            "font" => (Font, "font-weight", "font-weight"),
            "gap" => (Spacing, "gap", "gap"),
            "gap-x" => (Spacing, "column-gap", "gap"),
            "gap-y" => (Spacing, "row-gap", "gap"),
            "space-x" => (Spacing, "margin-inline-end", "space"),
            "space-y" => (Spacing, "margin-block-end", "space"),
            "border" => (Color, "border-color", "border-color"),
            "rounded" => (Radius, "border-radius", "radius"),
            _ if let Some(side) = root.strip_prefix("border-") => (Color, of_side(side)?[2], "border-color"),
            _ if let Some(corner) = root.strip_prefix("rounded-") => (Radius, of_corner(corner)?, "radius"),
            _ if let Some(side) = root.strip_prefix('p') => (Spacing, of_side(side)?[0], "padding"),
            _ if let Some(side) = root.strip_prefix('m') => (Spacing, of_side(side)?[1], "margin"),
            _ => return None,
        };
        Some(Self { takes, property, namespace })
    }
}

/// The padding, the margin and the border colour of a side.
fn of_side(side: &str) -> Option<[&'static str; 3]> {
    Some(match side {
        "" => ["padding", "margin", "border-color"],
        "x" => ["padding-inline", "margin-inline", "border-inline-color"],
        "y" => ["padding-block", "margin-block", "border-block-color"],
        "t" => ["padding-top", "margin-top", "border-top-color"],
        "r" => ["padding-right", "margin-right", "border-right-color"],
        "b" => ["padding-bottom", "margin-bottom", "border-bottom-color"],
        "l" => ["padding-left", "margin-left", "border-left-color"],
        "s" => ["padding-inline-start", "margin-inline-start", "border-inline-start-color"],
        "e" => ["padding-inline-end", "margin-inline-end", "border-inline-end-color"],
        "bs" => ["padding-block-start", "margin-block-start", "border-block-start-color"],
        "be" => ["padding-block-end", "margin-block-end", "border-block-end-color"],
        _ => return None,
    })
}

fn of_corner(corner: &str) -> Option<&'static str> {
    Some(match corner {
        "t" | "r" | "b" | "l" | "s" | "e" => "border-radius",
        "tl" => "border-top-left-radius",
        "tr" => "border-top-right-radius",
        "br" => "border-bottom-right-radius",
        "bl" => "border-bottom-left-radius",
        "ss" => "border-start-start-radius",
        "se" => "border-start-end-radius",
        "ee" => "border-end-end-radius",
        "es" => "border-end-start-radius",
        _ => return None,
    })
}
