//! The words that design systems use for colours.

use crate::tokens::Role;

/// Whether the word says anything about a colour's role.
pub(super) fn is_known(word: &str) -> bool {
    slot(word).is_some() || hint(word).is_some() || is_brand(word) || is_hue(word)
}

/// A word that names where a colour goes.
pub(super) fn slot(word: &str) -> Option<Role> {
    Some(match word {
        "text" | "txt" | "fg" | "foreground" | "textcolor" | "fgcolor" => Role::Text,
        "bg" | "background" | "backgrounds" | "surface" | "surfaces" | "bgcolor" | "backgroundcolor" => {
            Role::Surface
        }
        "border" | "borders" | "stroke" | "outline" | "divider" | "separator" | "bordercolor" => Role::Border,
        "icon" | "icons" | "iconcolor" => Role::Icon,
        _ => return None,
    })
}

/// A word that suggests where a colour goes, if no other names it.
pub(super) fn hint(word: &str) -> Option<Role> {
    Some(match word {
        "content" | "font" | "link" | "links" | "placeholder" | "heading" | "headings" | "title"
        | "caption" | "label" | "caret" | "anchor" | "subtext" | "typography" => Role::Text,
        "canvas" | "layer" | "field" | "container" | "fill" | "filled" | "overlay" | "backdrop" | "scrim"
        | "card" | "panel" | "popover" | "paper" | "page" | "blanket" | "mask" | "skeleton" | "track" => {
            Role::Surface
        }
        "ring" | "line" | "hairline" | "rule" | "keyline" => Role::Border,
        _ => return None,
    })
}

/// Whether the two words name a component, so that the first is no slot: `text-field`.
pub(super) fn is_component(word: &str, next: &str) -> bool {
    matches!(
        (word, next),
        ("text", "field" | "area" | "box" | "input" | "highlight" | "selection")
            | ("icon" | "outline", "button" | "btn")
    )
}

/// A word for colours that no role fits.
pub(super) fn is_decoration(word: &str) -> bool {
    matches!(
        word,
        "shadow" | "shadows" | "chart" | "charts" | "gradient" | "glow" | "dataviz" | "illustration"
    )
}

/// A brand or status word.
pub(super) fn is_brand(word: &str) -> bool {
    matches!(
        word,
        "accent" | "accents" | "brand" | "primary" | "secondary" | "tertiary" | "interactive" | "action"
    ) || matches!(
        word,
        "cta" | "status" | "support" | "feedback" | "success" | "positive" | "warning" | "warn"
    ) || matches!(
        word,
        "caution" | "attention" | "danger" | "error" | "critical" | "negative" | "destructive"
    ) || matches!(word, "info" | "information" | "informative" | "notice" | "alert")
}

/// A word for the group of raw colours that a system builds on.
pub(super) fn is_palette(word: &str) -> bool {
    matches!(word, "palette" | "palettes" | "primitive" | "primitives" | "ref" | "swatch")
}

/// The name of a hue or a grey.
pub(super) fn is_hue(word: &str) -> bool {
    match word {
        "slate" | "zinc" | "stone" | "amber" | "emerald" | "sky" | "rose" | "mint" | "sand" | "mauve" => true,
        "transparent" => true,
        // Most words of most names are short or one of these, which spares the lookup.
        "color" | "base" => false,
        _ => word.len() > 2 && cssparser::color::parse_named_color(word).is_ok(),
    }
}
