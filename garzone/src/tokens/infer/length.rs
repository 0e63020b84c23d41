//! What a length measures, by its name. Its size is never read from the name.

use compact_str::CompactString;

use crate::tokens::words::has;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::tokens) enum Measure {
    Spacing,
    Radius,
    FontSize,
    /// A length of no scale, such as a width.
    Size,
    /// Nothing says that it is a length.
    Unknown,
}

pub(in crate::tokens) fn measure(words: &[CompactString]) -> Measure {
    let word = |at: usize| words.get(at).map_or("", CompactString::as_str);
    if has!(
        words,
        "opacity" | "weight" | "weights" | "ratio" | "factor" | "multiplier" | "duration" | "index"
    ) {
        return Measure::Unknown;
    }
    let is_type =
        has!(words, "font" | "fonts" | "typography" | "type" | "typescale" | "text" | "heading" | "body");
    let mut found = Measure::Unknown;
    for at in 0..words.len() {
        found = match (word(at.wrapping_sub(1)), word(at)) {
            ("line", "height" | "heights") | (_, "lineheight" | "leading" | "lh")
                if found != Measure::Spacing =>
            {
                return Measure::Unknown;
            }
            ("letter" | "word" | "paragraph" | "line", "spacing" | "spacings" | "space")
            | ("blur" | "spread" | "shadow", "radius")
            | (_, "tracking" | "letterspacing") => return Measure::Size,
            (
                _,
                "radius" | "radii" | "radiuses" | "corner" | "corners" | "rounded" | "rounding" | "roundness",
            )
            | (_, "borderradius") => Measure::Radius,
            (_, "space" | "spaces" | "spacing" | "spacings" | "spacer" | "gap" | "gaps" | "gutter")
            | (_, "padding" | "paddings" | "pad" | "margin" | "margins") => Measure::Spacing,
            ("font" | "text" | "type", "size" | "sizes")
            | ("size" | "sizes", "font")
            | ("font" | "type" | "typography", "scale")
            | (_, "fontsize" | "fs")
                if !has!(words, "icon") =>
            {
                Measure::FontSize
            }
            _ if !matches!(found, Measure::Unknown | Measure::Size) => found,
            (_, "size" | "sizes") if is_type && !has!(words, "icon" | "inline" | "block" | "min" | "max") => {
                Measure::FontSize
            }
            (_, "size" | "sizes" | "sizing" | "width" | "height" | "dimension" | "dimensions") => {
                Measure::Size
            }
            _ => found,
        };
    }
    // Tailwind's `text-lg`, and `font-md`.
    let is_bare_size = words.len() <= 4
        && has!(words[..words.len().min(2)], "text" | "font")
        && !has!(
            words,
            "shadow" | "indent" | "offset" | "decoration" | "underline" | "stroke" | "field" | "input"
        )
        && has!(
            words,
            "xxs" | "xs" | "sm" | "md" | "base" | "lg" | "xl" | "xxl" | "tiny" | "small" | "large"
        );
    if found == Measure::Unknown && is_bare_size { Measure::FontSize } else { found }
}
