//! What the rules around a declaration mean for it.

use std::sync::Arc;

use crate::tokens::words::words;

/// Within these, `name: value` describes a font, paper or the like, or is handed to a script by CSS Modules.
const DESCRIPTOR_RULES: &[&str] = &[
    "@font-",
    "@property",
    "@counter-style",
    "@color-profile",
    "@view-transition",
    "@page",
    ":export",
    ":import",
];

/// A rule with one of these words in it is about a theme.
const THEME_WORDS: &[&str] = &["dark", "light", "night", "dimmed", "contrast", "theme"];

/// What a finding says of the rules around it.
pub(super) fn selector(path: &[&str]) -> Arc<str> {
    const LONGEST: usize = 200;
    let heads = path.iter().map(|head| &head[..head.floor_char_boundary(LONGEST)]);
    heads.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ").into()
}

/// Whether tokens are not expected within these rules.
pub(super) fn is_exempt(path: &[&str]) -> bool {
    path.iter().filter(|head| head.starts_with(['@', ':'])).any(|head| {
        let head = head.to_ascii_lowercase();
        // Where the user has chosen the colours, a page is meant to use system colours.
        let forces_colors =
            head.contains("forced-colors") && !head.contains("none") && !head.contains("not ");
        forces_colors
            || head.contains("-ms-high-contrast")
            || DESCRIPTOR_RULES.iter().any(|rule| head.starts_with(rule))
    })
}

pub(super) fn has_theme_word(head: &str) -> bool {
    words(head).iter().any(|word| THEME_WORDS.contains(&word.as_str()))
}
