//! What the rules around a declaration mean for it.

use std::sync::Arc;

use crate::tokens::Catalog;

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

/// Under a rule with one of these in it, tokens may hold other values than the catalog's.
const THEME_NAMES: &[&str] = &["dark", "light", "night", "dimmed", "contrast", "print"];
/// So they may under one of these, unless the rule names the catalog's own theme.
const THEME_SWITCHES: &[&str] = &["theme", "color-scheme", "color-mode"];

/// The rules around the latest declaration. They are read once for all the declarations within them.
#[derive(Default)]
pub(super) struct Scope<'i> {
    innermost: Option<&'i str>,
    pub selector: Arc<str>,
    /// Whether tokens are not expected here.
    pub is_exempt: bool,
    /// Whether tokens may hold other values here than the catalog's.
    pub is_other_theme: bool,
    /// Whether what is defined here holds for the whole page.
    pub is_root: bool,
}

impl<'i> Scope<'i> {
    pub fn enter(&mut self, path: &[&'i str], catalog: &Catalog) {
        let innermost = path.last().copied();
        // Heads are slices of the sheet, so one that lies in the same place is the same rule's.
        if innermost.map(std::ptr::from_ref) != self.innermost.map(std::ptr::from_ref) {
            *self = Self {
                innermost,
                selector: selector(path),
                is_exempt: is_exempt(path),
                is_other_theme: is_other_theme(path, catalog),
                is_root: innermost.is_some_and(|head| head.contains(":root") || head.starts_with("@theme")),
            };
        }
    }
}

fn selector(path: &[&str]) -> Arc<str> {
    const LONGEST: usize = 200;
    let heads = path.iter().map(|head| &head[..head.floor_char_boundary(LONGEST)]);
    heads.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ").into()
}

fn is_exempt(path: &[&str]) -> bool {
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

fn is_other_theme(path: &[&str], catalog: &Catalog) -> bool {
    let own = catalog.options().theme.as_deref().map(str::to_ascii_lowercase);
    let offered: Vec<_> =
        catalog.themes().iter().map(|name| name.to_ascii_lowercase().replace(' ', "-")).collect();
    path.iter().map(|head| head.to_ascii_lowercase()).any(|head| {
        let has_word = |word: &str| {
            head.match_indices(word)
                .any(|(at, _)| !head[..at].ends_with(|before: char| before.is_ascii_alphabetic()))
        };
        let own = own.as_deref().filter(|own| has_word(own) && !head.contains("not"));
        let mut names = THEME_NAMES.iter().copied().chain(offered.iter().map(String::as_str));
        names.any(|name| !name.is_empty() && has_word(name) && !own.is_some_and(|own| own.contains(name)))
            || own.is_none() && THEME_SWITCHES.iter().any(|word| has_word(word))
    })
}
