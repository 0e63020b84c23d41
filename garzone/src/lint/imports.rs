//! The local files that a style sheet imports.

use std::path::{Path, PathBuf};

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
        sheet.split(['\n', ';']).map(str::trim).for_each(follow);
    } else if sheet.contains("@import") {
        // The sheet's definitions are read too, which reports a failure.
        let _ = walk(sheet, |item| {
            if let Item::AtRule(rule) = item {
                follow(rule);
            }
        });
    }
    files
}

/// The path in `"a.css" print` or `url(a.css?v=1)`.
fn target(rule: &str) -> Option<&str> {
    let (_, rest) = rule.split_once(['"', '\'']).or_else(|| rule.split_once("url("))?;
    rest.split(['"', '\'', ')', '?', '#']).next().map(str::trim).filter(|name| !name.starts_with('/'))
}

/// Build tools let the extension be left out, and Sass also the `_` of a partial.
fn find(importer: &Path, name: &str) -> Option<PathBuf> {
    let (given, own) = (importer.parent()?.join(name), extension(importer));
    let last = given.file_name()?.to_str()?;
    let endings =
        [String::new(), format!(".{own}"), ".css".into(), format!("/_index.{own}"), format!("/index.{own}")];
    let names = endings.iter().flat_map(|end| [format!("{last}{end}"), format!("_{last}{end}")]);
    names.map(|name| given.with_file_name(name)).find(|file| file.is_file())
}
