//! The keys of a style object.

use crate::guard::stored::is_guarded;
use crate::tokens::Catalog;
use crate::tree::Text;

/// The property that a key sets, if that is a custom property or one in which a token may stand.
pub fn css_name(key: &str, catalog: &Catalog) -> Option<Text> {
    if key.starts_with("--") {
        return Some(key.into());
    }
    if !key.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'-') {
        return None;
    }
    let mut name = Text::default();
    for letter in unabridged(key).chars() {
        name.extend(letter.is_ascii_uppercase().then_some('-'));
        name.push(letter.to_ascii_lowercase());
    }
    // React Native's `shadowRadius` is a blur.
    let is_blur = name.ends_with("radius") && !name.contains("border");
    (!is_blur && is_guarded(&name, catalog)).then_some(name)
}

/// Whether a key is one of CSS's own, and not just named like one, as `labelColor` is.
pub fn is_common_property(key: &str) -> bool {
    let is_border = key.strip_prefix("border").is_some_and(|rest| {
        matches!(rest.trim_end_matches("Color"), "" | "Top" | "Right" | "Bottom" | "Left" | "Radius")
    });
    is_border
        || matches!(key, "color" | "background" | "backgroundColor" | "backgroundImage" | "caretColor")
        || matches!(key, "outlineColor" | "boxShadow" | "textShadow" | "fill" | "stroke" | "fontSize")
}

/// What the short keys of `sx` stand for.
fn unabridged(key: &str) -> &str {
    match key {
        "bg" => "background",
        "bgcolor" | "bgColor" => "background-color",
        "p" => "padding",
        "px" | "paddingX" | "paddingHorizontal" => "padding-inline",
        "py" | "paddingY" | "paddingVertical" => "padding-block",
        "pt" => "padding-top",
        "pr" => "padding-right",
        "pb" => "padding-bottom",
        "pl" => "padding-left",
        "m" => "margin",
        "mx" | "marginX" | "marginHorizontal" => "margin-inline",
        "my" | "marginY" | "marginVertical" => "margin-block",
        "mt" => "margin-top",
        "mr" => "margin-right",
        "mb" => "margin-bottom",
        "ml" => "margin-left",
        _ => key,
    }
}

/// Whether React leaves a number without `px`, of the properties that have a [`css_name`].
pub fn is_unitless(name: &str) -> bool {
    const UNITLESS: &[&str] = &[
        "aspect-ratio",
        "border-image-width",
        "flex",
        "flex-grow",
        "flex-shrink",
        "font-weight",
        "line-height",
        "opacity",
        "order",
        "scale",
        "stroke-width",
        "z-index",
    ];
    name.starts_with("--") || UNITLESS.contains(&name)
}

/// Whether a key names a breakpoint or a state, under which a property has one of its values.
pub fn is_condition(key: &str) -> bool {
    let size = key.trim_start_matches(|first: char| first.is_ascii_digit());
    matches!(size, "xs" | "sm" | "md" | "lg" | "xl" | "base" | "default") || key.starts_with([':', '@', '_'])
}
