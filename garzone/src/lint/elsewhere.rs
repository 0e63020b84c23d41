//! The custom properties that the other files of a run set: style sheets, scripts and markup.

use std::fs;
use std::sync::OnceLock;

use foldhash::HashSet;

use super::files::{File, MAX_SHEET_BYTES};
use super::own::defined_by;
use crate::cancel::Cancel;
use crate::css::sheet::{Item, walk};
use crate::paths::extension;
use crate::tree::Text;

/// The extensions of the files that are not linted, and may set a property.
const SOURCES: &[&str] = &[
    "js", "jsx", "mjs", "cjs", "ts", "tsx", "vue", "svelte", "astro", "html", "scss", "sass", "less", "pcss",
];

pub(super) struct Elsewhere<'a> {
    files: &'a [File],
    cancel: &'a Cancel,
    /// Read when the first property is in doubt, which in a clean project is never.
    names: OnceLock<HashSet<Text>>,
}

impl<'a> Elsewhere<'a> {
    pub fn new(files: &'a [File], cancel: &'a Cancel) -> Self {
        Self { files, cancel, names: OnceLock::new() }
    }

    pub fn sets(&self, property: &str) -> bool {
        self.names.get_or_init(|| self.read()).contains(property)
    }

    /// A file that cannot be read sets nothing. If it is a style sheet, its own check says why.
    fn read(&self) -> HashSet<Text> {
        let mut names = HashSet::default();
        for File { path, .. } in self.files.iter().take_while(|_| !self.cancel.is_cancelled()) {
            let extension = extension(path);
            let is_wanted = (extension == "css" || SOURCES.contains(&extension.as_str()))
                && path.metadata().is_ok_and(|found| found.is_file() && found.len() <= MAX_SHEET_BYTES);
            let Some(text) = is_wanted.then(|| fs::read_to_string(path).ok()).flatten() else { continue };
            if extension == "css" {
                let _ = walk(&text, |item| {
                    if let Item::Declaration(declaration) = item {
                        names.extend(defined_by(&declaration).map(Text::from));
                    }
                });
            } else {
                names.extend(named_outside_var(&text).map(Text::from));
            }
        }
        names
    }
}

/// Each `--name` that a source does not merely read, as in `setProperty("--name", …)` or `style="--name: …"`.
fn named_outside_var(source: &str) -> impl Iterator<Item = &str> {
    let is_name = |letter: char| letter.is_alphanumeric() || matches!(letter, '-' | '_');
    memchr::memmem::find_iter(source.as_bytes(), "--").filter_map(move |at| {
        let (before, rest) = source.split_at(at);
        let is_start = !before.ends_with(is_name) && !before.trim_end().ends_with("var(");
        is_start.then(|| rest.split(|letter| !is_name(letter)).next()).flatten()
    })
}
