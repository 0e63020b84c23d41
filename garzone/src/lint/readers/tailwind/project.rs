//! Finds out whether a file belongs to a Tailwind project, and with which theme.
//!
//! Only the folders above the file count, so it gets the same theme alone as in a whole run.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;

use super::class::Version;
use super::theme::{Setup, Theme};
use crate::error::{Error, Result};
use crate::file::TrackedFile;
use crate::guard::stored::is_on_scale;
use crate::paths::{extension, normalized};
use crate::tokens::{Catalog, Language};

const CONFIG_EXTENSIONS: [&str; 6] = ["js", "cjs", "mjs", "ts", "cts", "mts"];
/// The packages that only Tailwind 4 has.
const PACKAGES_OF_FOUR: [&str; 3] = ["@tailwindcss/vite", "@tailwindcss/postcss", "@tailwindcss/cli"];
/// A larger file is made by a build, and sets nothing up.
const MAX_BYTES: u64 = 1 << 20;

/// What shows that the files in a folder are Tailwind's.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Signs {
    config: Option<PathBuf>,
    /// The folder of the nearest package that depends on Tailwind, and whether on Tailwind 4.
    package: Option<(PathBuf, bool)>,
}

/// The themes of a run. Each is read when a file first needs it.
#[derive(Default)]
pub struct Themes(Mutex<Known>);

#[derive(Default)]
struct Known {
    signs: HashMap<PathBuf, Signs>,
    /// By the address of the catalog too. Files of one project share the very catalog.
    themes: HashMap<(usize, Signs), Option<Arc<Theme>>>,
    errors: Vec<Error>,
}

impl Themes {
    fn of(&self, file: &Path, catalog: &Catalog) -> Option<Arc<Theme>> {
        let known = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let signs = known.signs_of_file(file);
        let read = |(_, signs): &(usize, Signs)| {
            read_theme(signs, catalog).unwrap_or_else(|error| {
                known.errors.push(error);
                None
            })
        };
        known.themes.entry((std::ptr::from_ref(catalog).addr(), signs)).or_insert_with_key(read).clone()
    }

    /// Why the classes of some files went unchecked.
    pub fn errors(&self) -> Vec<Error> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).errors.clone()
    }
}

/// The theme of one file, which is looked for when its first class is met.
pub struct FileTheme<'a> {
    catalog: &'a Catalog,
    path: Option<&'a Path>,
    of_run: Option<&'a Themes>,
    theme: OnceCell<Result<Option<Arc<Theme>>>>,
}

impl<'a> FileTheme<'a> {
    pub fn new(catalog: &'a Catalog, path: Option<&'a Path>, of_run: Option<&'a Themes>) -> Self {
        Self { catalog, path, of_run, theme: OnceCell::new() }
    }

    /// `None` in a project without Tailwind.
    pub fn get(&self) -> Option<&Arc<Theme>> {
        let find = || match (self.path, self.of_run) {
            (Some(file), Some(themes)) => Ok(themes.of(file, self.catalog)),
            (Some(file), None) => read_theme(&Known::default().signs_of_file(file), self.catalog),
            (None, _) => read_theme(&Signs::default(), self.catalog),
        };
        self.theme.get_or_init(find).as_ref().ok()?.as_ref()
    }

    /// The tokens with Tailwind's default scales, if they are a theme that extends those and the property is on one.
    pub fn scales_for(&self, property: &str) -> Option<&Catalog> {
        let is_held = self.catalog.has_tailwind_keys() && is_on_scale(property, self.catalog);
        is_held.then(|| self.get()).flatten().map(|theme| &theme.catalog)
    }

    /// Fails if a text that is in no run needed a theme that cannot be read. A run reports that once for all files.
    pub fn check(&self) -> Result<()> {
        self.theme.get().and_then(|theme| theme.as_ref().err()).cloned().map_or(Ok(()), Err)
    }
}

impl Known {
    fn signs_of_file(&mut self, file: &Path) -> Signs {
        let file = std::path::absolute(file).map(|file| normalized(&file)).unwrap_or_default();
        file.parent().map(|folder| self.signs_of(folder)).unwrap_or_default()
    }

    fn signs_of(&mut self, folder: &Path) -> Signs {
        if let Some(signs) = self.signs.get(folder) {
            return signs.clone();
        }
        let above = folder.parent().filter(|_| !folder.join(".git").exists());
        let above = above.map(|parent| self.signs_of(parent)).unwrap_or_default();
        let mut configs =
            CONFIG_EXTENSIONS.iter().map(|ending| folder.join(format!("tailwind.config.{ending}")));
        let signs = Signs {
            config: configs.find(|path| path.is_file()).or(above.config),
            package: needs_four(&folder.join("package.json"))
                .map(|is_four| (folder.into(), is_four))
                .or(above.package),
        };
        self.signs.insert(folder.into(), signs.clone());
        signs
    }
}

/// Whether the package depends on Tailwind 4 or on Tailwind 3, if it does on either.
fn needs_four(manifest: &Path) -> Option<bool> {
    let manifest: serde_json::Value =
        serde_json::from_str(read(manifest).ok()?.trim_start_matches('\u{feff}')).ok()?;
    let lists = ["dependencies", "devDependencies", "peerDependencies"];
    let range = |package: &str| lists.iter().find_map(|list| manifest[list][package].as_str());
    if PACKAGES_OF_FOUR.iter().any(|package| range(package).is_some()) {
        return Some(true);
    }
    // A range such as `catalog:` names no version. Tailwind 4 then shows in the style sheets.
    Some(range("tailwindcss")?.chars().find(char::is_ascii_digit).is_some_and(|major| major >= '4'))
}

fn read(path: &Path) -> Result<String> {
    match path.metadata() {
        Ok(file) if file.is_file() && file.len() <= MAX_BYTES => Ok(TrackedFile::read_text(path)?.1),
        Ok(_) => Err(Error::invalid_input("it is no plain file of at most 1 MB").at(path.display())),
        Err(cause) => Err(Error::io(path, &cause)),
    }
}

fn read_theme(signs: &Signs, catalog: &Catalog) -> Result<Option<Arc<Theme>>> {
    let has_four_in_tokens = catalog.sheets().any(|sheet| sets_up_four(&sheet.text));
    let sheets = match &signs.package {
        Some((folder, is_four)) if *is_four || has_four_in_tokens || signs.config.is_none() => {
            sheets_in(folder, catalog)
        }
        _ => Vec::new(),
    };
    let keyed = || catalog.tokens().iter().filter(|token| !token.tailwind.is_empty());
    let has_config_in_tokens = keyed().any(|token| token.language == Some(Language::Tailwind));
    let is_four = has_four_in_tokens || !sheets.is_empty() || matches!(signs.package, Some((_, true)));
    let version = if is_four || !has_config_in_tokens && keyed().next().is_some() {
        Version::Four
    } else if *signs != Signs::default()
        || has_config_in_tokens
        || catalog.sheets().any(|sheet| sheet.text.contains("@tailwind "))
    {
        Version::Three
    } else {
        return Ok(None);
    };
    // Tailwind 4 reads a config only when it is told to.
    let mut texts = catalog.sheets().map(|sheet| &*sheet.text).chain(sheets.iter().map(|(_, text)| &**text));
    let has_config = version == Version::Three || texts.any(|text| text.contains("@config "));
    drop(texts);
    let config = signs.config.as_ref().filter(|_| has_config);
    let config = config.map(|path| read(path).map(|text| (path.clone(), text))).transpose()?;
    Theme::new(catalog, &Setup { version, config, sheets }).map(|theme| Some(Arc::new(theme)))
}

fn sets_up_four(css: &str) -> bool {
    let imports = ["\"tailwindcss\"", "'tailwindcss'", "tailwindcss/theme"];
    ["@theme ", "@theme{"].iter().chain(&imports).any(|mark| css.contains(mark))
}

/// The sheets of a package that import Tailwind 4 or have a `@theme`, but for the token files.
fn sheets_in(folder: &Path, catalog: &Catalog) -> Vec<(PathBuf, String)> {
    let mut walk = ignore::WalkBuilder::new(folder);
    walk.require_git(false).filter_entry(|entry| entry.file_name() != "node_modules");
    let paths =
        walk.build().flatten().map(ignore::DirEntry::into_path).filter(|path| extension(path) == "css");
    let texts = paths.filter_map(|path| read(&path).ok().map(|text| (path, text)));
    let is_new = |text: &str| !catalog.sheets().any(|sheet| sheet.text == text);
    // Tailwind's output starts with its licence.
    let mut sheets: Vec<_> = texts
        .filter(|(_, text)| sets_up_four(text) && !text.starts_with("/*! tailwindcss") && is_new(text))
        .collect();
    sheets.sort();
    sheets
}
