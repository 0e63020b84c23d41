//! Tokens Studio: sets, the themes that choose among them, and colour modifiers.

use foldhash::HashMap;

use super::json::Json;
use super::literal::{self, Text};
use super::pointer::Documents;
use super::{Import, Origin, tree};
use crate::tokens::words::words;

/// A set: its name, its tokens and its file.
pub(super) type Set<'a> = (&'a str, &'a Json<'a>, Origin);

/// Whether the top keys of `root` are sets, and so no part of any path.
pub(super) fn is_export(root: &Json<'_>) -> bool {
    if root.get("$themes").is_some() || root.at("$metadata").get("tokenSetOrder").is_some() {
        return true;
    }
    // An export may leave both out. Then its references show where paths start, or else the default set's name.
    match tree::first_reference(root) {
        Some(start) => {
            root.get(start).is_none() && root.entries().iter().any(|(_, set)| is_set_of(set, start))
        }
        None => root.get("global").is_some_and(has_plain_types),
    }
}

fn is_set_of(set: &Json<'_>, group: &str) -> bool {
    set.get(group).is_some() && has_plain_types(set)
}

/// Only Tokens Studio writes `type` beside `value`.
fn has_plain_types(node: &Json<'_>) -> bool {
    (node.at("type").str().is_some() && node.get("value").is_some())
        || node.entries().iter().any(|(_, child)| has_plain_types(child))
}

/// Reads a one-file export.
pub(super) fn read_export(import: &mut Import, origin: &Origin, root: &Json<'_>) {
    let sets = root.entries().iter().filter(|(name, _)| !name.starts_with('$'));
    let sets = sets.map(|(name, set)| (&**name, set, origin.clone())).collect();
    read_sets(import, sets, root.at("$themes"), root.at("$metadata"));
}

/// Reads the sets that one theme of each group selects; without themes, all of them.
pub(super) fn read_sets(import: &mut Import, mut sets: Vec<Set<'_>>, themes: &Json<'_>, metadata: &Json<'_>) {
    let order: HashMap<_, _> =
        metadata.at("tokenSetOrder").items().iter().filter_map(Json::str).zip(0..).collect();
    sets.sort_by_key(|(name, ..)| order.get(name).copied().unwrap_or(usize::MAX));
    let selected = selected_sets(import, themes);
    if !selected.is_empty() {
        sets.retain(|(name, ..)| selected.contains_key(name));
        sets.sort_by_key(|(name, ..)| selected[name]);
    }
    for (name, set, origin) in sets {
        let origin = match selected.get(name) {
            Some(is_enabled) => Origin { private: !is_enabled, layered: true, ..origin },
            None => Origin { file: origin.file, layered: true, ..import.themes.origin_of_path(name) },
        };
        tree::read(import, &origin, set, &Documents::new(&[set]));
    }
}

/// Each selected set, and whether it is enabled rather than only a source for references.
fn selected_sets<'a>(import: &mut Import, themes: &'a Json<'a>) -> HashMap<&'a str, bool> {
    let mut groups: HashMap<_, Vec<_>> = HashMap::default();
    for theme in themes.items() {
        groups.entry(theme.at("group").str().map(words)).or_default().push(theme);
    }
    let mut selected = HashMap::default();
    for themes in groups.into_values() {
        let group = themes[0].at("group").str();
        let names = themes.iter().map(|theme| theme.at("name").str().unwrap_or_default());
        let theme = themes[import.themes.pick(group, names).unwrap_or(0)];
        for (set, status) in theme.at("selectedTokenSets").entries() {
            if let Some(status @ ("enabled" | "source")) = status.str() {
                *selected.entry(&**set).or_default() |= status == "enabled";
            }
        }
    }
    selected
}

/// `color` after its modifier, if it has one.
pub(super) fn modified(color: String, modifier: &Json<'_>) -> Text {
    let Some(kind) = modifier.at("type").str() else { return Ok(color) };
    let amount = literal::to_css(modifier.at("value"), &Documents::default())?;
    let space = modifier.at("space").str().unwrap_or("srgb");
    let mix =
        |space: &str, other: &str| format!("color-mix(in {space}, {color}, {other} calc({amount} * 100%))");
    let lighter = format!("calc(l + (100 - l) * {amount})");
    let darker = format!("calc(l * (1 - {amount}))");
    Ok(match (kind, space) {
        ("alpha", _) => format!("rgba({color}, {amount})"),
        ("mix", _) => mix("srgb", modifier.at("color").str().ok_or("is mixed with no colour")?),
        ("lighten", "hsl") => format!("hsl(from {color} h s {lighter})"),
        ("darken", "hsl") => format!("hsl(from {color} h s {darker})"),
        ("lighten", _) => mix(if space == "p3" { "display-p3" } else { space }, "white"),
        ("darken", _) => mix(if space == "p3" { "display-p3" } else { space }, "black"),
        _ => return Err(format!("has the unknown modifier `{kind}`")),
    })
}
