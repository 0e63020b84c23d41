//! The props that a model may write, and how shorthands relate to their longhands.

/// What a prop holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    /// Words that are never read as CSS.
    Content,
    /// One of these keywords.
    Keyword(&'static [&'static str]),
    /// A length, where a bare number counts px.
    Length,
    /// A length, `fill` or `hug`.
    Size,
    /// A number without a unit, or a keyword.
    Number,
    /// A colour.
    Color,
    /// Several values that make sense only together, such as a shadow.
    Composite,
}

/// The built-in node types.
pub const TYPES: &[&str] = &["frame", "text", "icon", "image", "instance"];

/// The keywords of `borderStyle`.
pub const BORDER_STYLES: &[&str] = &["solid", "dashed", "dotted", "double", "none"];

macro_rules! vocabulary {
    ($($holds:expr => $($key:literal)+;)+) => {
        /// Every prop of the vocabulary.
        pub const PROPS: &[&str] = &[$($($key,)+)+];

        /// What `key` holds, or `None` if it is outside the vocabulary.
        pub fn holds(key: &str) -> Option<Holds> {
            use Holds::*;
            match key {
                $($($key)|+ => Some($holds),)+
                _ => None,
            }
        }
    };
}

vocabulary! {
    Content => "name" "text" "icon" "src" "component" "fontFamily";
    Keyword(&["flex", "block", "none", "grid", "inline", "inline-block", "inline-flex"]) => "display";
    Keyword(&["row", "column", "row-reverse", "column-reverse"]) => "flexDirection";
    Keyword(&["nowrap", "wrap"]) => "flexWrap";
    Keyword(&["flex-start", "center", "flex-end", "space-between", "space-around", "space-evenly"])
        => "justifyContent";
    Keyword(&["flex-start", "center", "flex-end", "stretch", "baseline"]) => "alignItems" "alignSelf";
    Keyword(&["static", "relative", "absolute", "fixed", "sticky"]) => "position";
    Keyword(&["visible", "hidden", "auto", "scroll"]) => "overflow";
    Keyword(&["visible", "hidden"]) => "visibility";
    Keyword(&["left", "center", "right", "justify"]) => "textAlign";
    Keyword(&["top", "middle", "bottom"]) => "verticalAlign";
    Keyword(&["normal", "italic"]) => "fontStyle";
    Keyword(&["none", "underline", "line-through"]) => "textDecoration";
    Keyword(&["none", "uppercase", "lowercase", "capitalize"]) => "textTransform";
    Keyword(&["cover", "contain", "fill"]) => "objectFit";
    Keyword(BORDER_STYLES) => "borderStyle";
    Size => "width" "height";
    Length => "minWidth" "maxWidth" "minHeight" "maxHeight" "left" "top" "right" "bottom"
        "gap" "rowGap" "columnGap"
        "padding" "paddingTop" "paddingRight" "paddingBottom" "paddingLeft"
        "margin" "marginTop" "marginRight" "marginBottom" "marginLeft"
        "borderWidth" "borderTopWidth" "borderRightWidth" "borderBottomWidth" "borderLeftWidth"
        "borderRadius" "borderTopLeftRadius" "borderTopRightRadius" "borderBottomRightRadius"
        "borderBottomLeftRadius" "strokeWidth" "fontSize" "letterSpacing";
    Number => "opacity" "flexGrow" "fontWeight" "lineHeight" "rotate";
    Color => "color" "backgroundColor" "borderColor" "fill" "stroke";
    Composite => "background" "backgroundImage" "boxShadow"
        "border" "borderTop" "borderRight" "borderBottom" "borderLeft";
}

pub(crate) const PADDINGS: [&str; 4] = ["paddingTop", "paddingRight", "paddingBottom", "paddingLeft"];
pub(crate) const BORDER_WIDTHS: [&str; 4] =
    ["borderTopWidth", "borderRightWidth", "borderBottomWidth", "borderLeftWidth"];
pub(crate) const CORNERS: [&str; 4] =
    ["borderTopLeftRadius", "borderTopRightRadius", "borderBottomRightRadius", "borderBottomLeftRadius"];

/// Each shorthand whose values spread over its longhands as CSS spreads them over the sides of a box.
pub const SHORTHANDS: &[(&str, &[&str])] = &[
    ("padding", &PADDINGS),
    ("margin", &["marginTop", "marginRight", "marginBottom", "marginLeft"]),
    ("gap", &["rowGap", "columnGap"]),
    ("borderWidth", &BORDER_WIDTHS),
    ("borderRadius", &CORNERS),
];

/// The props that say where a node is, which an instance does not take from its component.
pub(crate) const PLACEMENT: [&str; 5] = ["position", "left", "top", "right", "bottom"];

/// The longhands of one of the [`SHORTHANDS`].
pub fn longhands(key: &str) -> Option<&'static [&'static str]> {
    SHORTHANDS.iter().find(|(shorthand, _)| *shorthand == key).map(|(_, longhands)| *longhands)
}

/// The one of the [`SHORTHANDS`] that `key` is a longhand of.
pub fn shorthand_of(key: &str) -> Option<&'static str> {
    SHORTHANDS.iter().find(|(_, longhands)| longhands.contains(&key)).map(|(shorthand, _)| *shorthand)
}

/// Whether setting `shorthand` resets `key` in CSS.
pub fn covers(shorthand: &str, key: &str) -> bool {
    match shorthand {
        "border" => key != shorthand && key.starts_with("border") && !key.ends_with("Radius"),
        "background" | "borderTop" | "borderRight" | "borderBottom" | "borderLeft" => {
            matches!(key.strip_prefix(shorthand), Some("Color" | "Image" | "Width"))
        }
        _ => longhands(shorthand).is_some_and(|longhands| longhands.contains(&key)),
    }
}
