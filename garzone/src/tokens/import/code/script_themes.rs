//! The tokens among a script's exports.

use std::path::Path;

use super::super::state::Import;
use super::super::theme::{is_default, is_variant};
use super::data::{Data, Group};
use super::script_values::{Module, Scripts};
use super::sources::Sources;
use crate::tokens::variable::{Provenance, Rank};
use crate::tokens::words::{has, words};
use crate::tokens::{Language, Variable, id};

/// Code gets the theme that is in force under this name, whatever it was exported as.
const THEME: &str = "theme";

pub(super) fn read(
    import: &mut Import,
    provenance: &Provenance,
    scripts: &mut Scripts<'_, '_>,
    module: &Module,
    path: &Path,
) {
    let file = path.file_name().unwrap_or_default().to_string_lossy();
    let stem = file.split('.').next().filter(|stem| *stem != "index").unwrap_or(THEME);
    let (sources, provenance) = (scripts.sources, Provenance { layered: true, ..provenance.clone() });
    let exports = module.exports.group().map_or(&[][..], |exports| &exports.entries);
    for (export, value) in exports {
        let is_default_export = &**export == "default";
        let name = if is_default_export { module.default_name.as_deref().unwrap_or(stem) } else { export };
        let theme = theme_name(name);
        let value = if theme.is_some() { scripts.result_of(value) } else { value.clone() };
        let mut add = |name: &str, theme: &str, value: &Data| {
            let provenance = match theme {
                "" => provenance.clone(),
                _ => {
                    let rank = import.themes.rank_of_rule(theme);
                    let rank =
                        if is_default_export && name == THEME { rank.max(Rank::Default) } else { rank };
                    let theme = matches!(rank, Rank::Other | Rank::NearChosen).then(|| theme.into());
                    Provenance { rank, theme, ..provenance.clone() }
                }
            };
            add_all(import, &provenance, sources, name, value);
        };
        match (theme, value.map()) {
            (Some(_), Some(themes)) if holds_themes(name, themes) => {
                for (name, theme) in &themes.entries {
                    add(THEME, &theme_name(name).unwrap_or_else(|| words(name).join("-")), theme);
                }
            }
            (Some(theme), Some(_)) => add(THEME, &theme, &value),
            (Some(_), None) if matches!(value, Data::Computed(_)) => {
                sources.note_unread(path, format!("`{name:.60}` is computed, so its tokens are not known"));
            }
            _ => add(name, "", &value),
        }
    }
}

/// The `dark` of `dark`, `darkTheme` or `buildDarkTheme`, and the empty name of `theme`; none for other names.
fn theme_name(name: &str) -> Option<String> {
    let all = words(name);
    let is_filler = |word: &str| {
        matches!(word, "theme" | "themes" | "build" | "create" | "get" | "make" | "base" | "app" | "options")
    };
    let own: Vec<_> = all.iter().map(|word| word.as_str()).filter(|word| !is_filler(word)).collect();
    // `themeColors` is a part of a theme.
    let is_named = all.last().is_some_and(|last| matches!(last.as_str(), "theme" | "themes" | "options"));
    let is_plain = !own.is_empty() && own.iter().all(|word| is_variant(word) || is_default(word));
    (is_named && has!(all, "theme" | "themes") || is_plain).then(|| own.join("-"))
}

/// Whether each member is a theme of its own, as in `{light: {…}, dark: {…}}`.
fn holds_themes(name: &str, group: &Group) -> bool {
    let is_named =
        has!(words(name), "themes") || group.entries.iter().all(|(key, _)| theme_name(key).is_some());
    is_named && group.entries.iter().all(|(_, member)| member.map().is_some())
}

fn add_all(import: &mut Import, provenance: &Provenance, sources: &Sources<'_>, name: &str, value: &Data) {
    if !sources.spend(1000 + name.len()) {
        return;
    }
    // Panda and Chakra wrap each token as `{value: …}`.
    let value = value.get("value").filter(|inner| inner.map().is_none()).unwrap_or(value);
    let is_stack = |list: &Group| {
        list.separator.is_some()
            && has!(words(name), "font" | "fonts" | "family" | "families")
            && !has!(words(name), "size" | "sizes" | "weight" | "weights")
    };
    if let Some(group) = value.group().filter(|group| !is_stack(group)) {
        // MUI and Chakra keep the styles of single components in the theme.
        let members =
            group.entries.iter().filter(|(key, _)| !matches!(&**key, "components" | "overrides" | "styles"));
        for (key, member) in members {
            let is_word = !key.starts_with(|first: char| first.is_ascii_digit())
                && key.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, '_' | '$'));
            let name = match key.parse::<f64>() {
                _ if is_word => format!("{name}.{key}"),
                Ok(number) if number.to_string() == **key => format!("{name}[{key}]"),
                _ => format!("{name}[\"{key}\"]"),
            };
            add_all(import, provenance, sources, &name, member);
        }
    } else if let Some(variable) = value.variable(name).filter(|_| sources.spend(value.bytes())) {
        let path = name.strip_prefix(THEME).filter(|rest| rest.starts_with(['.', '['])).unwrap_or(name);
        import.add(
            Variable { id: Some(id::from_name(path)), language: Some(Language::Script), ..variable },
            provenance,
        );
    }
}
