//! The keys of Tailwind's theme, and the functions that it adds to CSS.

use super::value::{Kind, Part, Parts};

/// Each section of a Tailwind 3 config that holds tokens, with its namespace in Tailwind 4.
pub(crate) const SECTIONS: [(&str, &str); 13] = [
    ("colors", "color"),
    ("textColor", "text-color"),
    ("backgroundColor", "background-color"),
    ("borderColor", "border-color"),
    ("spacing", "spacing"),
    ("padding", "padding"),
    ("margin", "margin"),
    ("gap", "gap"),
    ("borderRadius", "radius"),
    ("fontSize", "text"),
    ("fontFamily", "font"),
    ("fontWeight", "font-weight"),
    ("boxShadow", "shadow"),
];

/// The key that a path of `theme()` names: `color-red-500` for `colors.red.500` and for `--color-red-500`.
pub(crate) fn key_of_path(path: &str) -> Option<String> {
    if let Some(key) = path.strip_prefix("--") {
        return Some(key.to_owned());
    }
    let (dotted, bracketed) = path.trim_end_matches(']').split_once('[').unwrap_or((path, ""));
    let mut steps = dotted.split('.');
    let section = steps.next()?;
    let namespace = SECTIONS.iter().find(|(name, _)| *name == section)?.1;
    let steps = [namespace].into_iter().chain(steps).chain([bracketed]);
    Some(steps.filter(|step| !matches!(*step, "" | "DEFAULT")).collect::<Vec<_>>().join("-"))
}

/// A call of one of Tailwind's functions.
pub(crate) enum Call<'a> {
    /// `--spacing(4)`, with its count of units.
    Spacing(Parts<'a>),
    /// `--alpha(var(--ink) / 50%)`, with its colour and its alpha.
    Alpha(Parts<'a>, Part<'a>),
    /// `theme(colors.ink / 50%)` or `--theme(--color-ink)`, with its key if it is a token's, and its alpha.
    Theme(Option<String>, Option<&'a str>),
}

impl<'a> Call<'a> {
    pub(crate) fn of(part: Part<'a>) -> Option<Self> {
        let Kind::Function(name) = part.kind else { return None };
        match &**name {
            "--spacing" if !part.inside.is_empty() => Some(Self::Spacing(part.inside)),
            "--alpha" => {
                let (color, alpha) = part.inside.split_once('/');
                color.only().and(Some(Self::Alpha(color, alpha?.only()?)))
            }
            "theme" | "--theme" => {
                let argument = part.text().split_once('(')?.1.strip_suffix(')')?.split(',').next()?;
                let argument = argument.trim().trim_matches(['"', '\'']);
                let (path, alpha) = argument.split_once('/').unzip();
                let path = path.unwrap_or(argument).split_whitespace().next()?;
                Some(Self::Theme(key_of_path(path), alpha.map(str::trim)))
            }
            _ => None,
        }
    }
}
