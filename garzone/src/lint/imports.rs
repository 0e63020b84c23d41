//! The local files that a style sheet imports.

use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::disk::{read_text, real_path};
use crate::css::sheet::{Item, walk};
use crate::error::{Error, Result};
use crate::paths::extension;

/// Each file that `sheet` imports, or an error for a relative path that leads to none. Any other name that is not
/// found is taken for a package's or a server's.
pub(super) fn imported_by(path: &Path, sheet: &str) -> Vec<Result<PathBuf>> {
    const RULES: [&str; 3] = ["@import", "@use", "@forward"];
    let mut files = Vec::new();
    let mut follow = |rule: &str| {
        let Some(name) = RULES.iter().find_map(|start| target(rule.strip_prefix(start)?)) else { return };
        match find(path, name) {
            Some(file) => files.push(Ok(file)),
            None if name.starts_with('.') => {
                let message = format!("it imports {name}, which does not exist");
                files.push(Err(Error::invalid_input(message).at(path.display())));
            }
            None => {}
        }
    };
    if extension(path) != "css" {
        // A `//` comment hides the next statement from a parser of CSS.
        sheet.split(['\n', '\r', ';']).map(str::trim).for_each(follow);
    } else if sheet.contains("@import") {
        // The sheet's definitions are read too, which reports a failure.
        let _ = walk(sheet, |item| {
            if let Item::AtRule(rule, _) = item {
                follow(rule);
            }
        });
    }
    files
}

/// The real paths of these sheets, and of all that they load.
pub(super) fn with_their_imports(sheets: impl Iterator<Item = PathBuf>) -> HashSet<PathBuf> {
    let (mut found, mut next) = (HashSet::default(), sheets.collect::<Vec<_>>());
    while let Some(path) = next.pop() {
        if found.insert(real_path(&path))
            && let Ok((_, text)) = read_text(&path)
        {
            next.extend(imported_by(&path, &text).into_iter().flatten());
        }
    }
    found
}

/// The variables of Sass or Less that loading a sheet makes visible, as they are named there. `text` is read if not given.
#[cfg(feature = "lint-code")]
pub(super) fn exported_variables(path: &Path, text: Option<&str>) -> HashSet<String> {
    let (mut names, mut seen) = (HashSet::default(), HashSet::default());
    let mut next = vec![(path.to_owned(), text.map(str::to_owned), String::new())];
    while let Some((path, text, prefix)) = next.pop() {
        let is_new = seen.insert(real_path(&path));
        let text =
            is_new.then(|| text.or_else(|| Some(read_text(&path).ok()?.1))).flatten().unwrap_or_default();
        for statement in text.trim_start_matches('\u{feff}').split(['\n', '\r', ';']).map(str::trim) {
            let loaded = ["@import", "@forward"].iter().find_map(|rule| statement.strip_prefix(rule));
            let is_partial = statement.split(' ').any(|word| matches!(word, "show" | "hide"));
            match loaded {
                Some(rule) if !is_partial => {
                    let own = rule.split_once(" as ").and_then(|(_, rest)| rest.split_once('*'));
                    let prefix = [prefix.as_str(), own.map_or("", |(own, _)| own.trim())].concat();
                    next.extend(target(rule).and_then(|name| Some((find(&path, name)?, None, prefix))))
                }
                None if statement.starts_with(['$', '@']) => {
                    let name = statement.split_once(':').map(|(name, _)| name.trim_end().split_at(1));
                    names.extend(name.map(|(mark, name)| [mark, prefix.as_str(), name].concat()));
                }
                _ => {}
            }
        }
    }
    names
}

/// The path in `"a.css" print` or `url(a.css?v=1)`.
fn target(rule: &str) -> Option<&str> {
    let (_, rest) = rule.split_once(['"', '\'']).or_else(|| rule.split_once("url("))?;
    rest.split(['"', '\'', ')', '?', '#']).next().map(str::trim).filter(|name| !name.starts_with('/'))
}

/// Build tools let the extension be left out, and Sass also the `_` of a partial.
pub(super) fn find(importer: &Path, name: &str) -> Option<PathBuf> {
    let (given, own) = (importer.parent()?.join(name), extension(importer));
    let last = given.file_name()?.to_str()?;
    let endings = [own.as_str(), "scss", "sass", "less", "css"];
    let endings =
        endings.iter().flat_map(|own| [format!(".{own}"), format!("/_index.{own}"), format!("/index.{own}")]);
    let endings = std::iter::once(String::new()).chain(endings);
    let names = endings.flat_map(|end| [format!("{last}{end}"), format!("_{last}{end}")]);
    names.map(|name| given.with_file_name(name)).find(|file| file.is_file())
}
