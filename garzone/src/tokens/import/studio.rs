//! Tokens Studio: sets, the themes that choose among them, and colour modifiers.

use foldhash::{HashMap, HashSet};

use super::json::Json;
use super::pointer::Documents;
use super::state::Import;
use super::tree;
use crate::tokens::variable::{Provenance, Rank};
use crate::tokens::words::words;

/// A set: its name, its tokens and its file.
pub(super) type Set<'a> = (&'a str, &'a Json<'a>, Provenance);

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
pub(super) fn read_export(import: &mut Import, provenance: &Provenance, root: &Json<'_>) {
    let sets = root.entries().iter().filter(|(name, _)| !name.starts_with('$'));
    let sets = sets.map(|(name, set)| (&**name, set, provenance.clone())).collect();
    read_sets(import, sets, root.at("$themes"), root.at("$metadata"));
}

/// Reads the sets that one theme of each group selects; without themes, all of them.
pub(super) fn read_sets(import: &mut Import, mut sets: Vec<Set<'_>>, themes: &Json<'_>, metadata: &Json<'_>) {
    let order: HashMap<_, _> =
        metadata.at("tokenSetOrder").items().iter().filter_map(Json::str).zip(0..).collect();
    sets.sort_by_key(|(name, ..)| order.get(name).copied().unwrap_or(usize::MAX));
    // Penpot says which sets and themes are switched on.
    let listed = |key| metadata.at(key).items().iter().filter_map(Json::str).collect::<HashSet<_>>();
    let active = listed("activeSets");
    let selected = selected_sets(import, themes, &listed("activeThemes"), &active);
    if !selected.is_empty() {
        sets.retain(|(name, ..)| selected.contains_key(name));
        sets.sort_by_key(|(name, ..)| selected[name]);
    }
    for (name, set, provenance) in sets {
        let provenance = match selected.get(name) {
            Some(is_enabled) => Provenance { private: !is_enabled, layered: true, ..provenance },
            None if active.contains(name) => Provenance { layered: true, ..provenance },
            None if !active.is_empty() => {
                let rank = import.themes.provenance_of_path(name).rank.max(import.themes.rank_of_rule(name));
                if rank < Rank::NearChosen && !import.themes.wants_all {
                    continue;
                }
                Provenance { rank, layered: true, ..provenance }
            }
            None => {
                Provenance { file: provenance.file, layered: true, ..import.themes.provenance_of_path(name) }
            }
        };
        tree::read(import, &provenance, set, &Documents::new(&[set]));
    }
}

/// Each selected set, and whether it is enabled rather than only a source for references.
fn selected_sets<'a>(
    import: &mut Import,
    themes: &'a Json<'a>,
    active_themes: &HashSet<&str>,
    active_sets: &HashSet<&'a str>,
) -> HashMap<&'a str, bool> {
    let mut groups: HashMap<_, Vec<_>> = HashMap::default();
    for theme in themes.items() {
        groups.entry(theme.at("group").str().map(words)).or_default().push(theme);
    }
    let (mut selected, mut is_picked) = (HashMap::default(), import.themes.wants_all);
    for themes in groups.into_values() {
        let group = themes[0].at("group").str();
        let names = themes.iter().map(|theme| theme.at("name").str().unwrap_or_default());
        let picked = import.themes.pick(group, names.clone());
        is_picked |= picked.is_some();
        let is_active =
            |name: &str| active_themes.contains(&*format!("{}/{name}", group.unwrap_or_default()));
        let chosen = picked.or_else(|| names.clone().position(is_active)).unwrap_or(0);
        let wanted = import.themes.wanted(&themes, chosen);
        for (set, status) in wanted.iter().flat_map(|theme| theme.at("selectedTokenSets").entries()) {
            if let Some(status @ ("enabled" | "source")) = status.str() {
                *selected.entry(&**set).or_default() |= status == "enabled";
            }
        }
    }
    if !is_picked && !selected.is_empty() && !active_sets.is_empty() {
        selected = active_sets.iter().map(|&set| (set, true)).collect();
    }
    selected
}
