//! The custom properties that the files of a run set: style sheets, scripts and markup.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};

use super::definitions::{Definitions, Properties, SheetOwner};
use super::disk::{read_text, real_path};
use super::files::{ListedFile, list};
use super::habits::Habits;
use super::imports::{imported_by, with_their_imports};
use super::mentions::{Name, named_outside_var};
use super::own::defined_by;
use super::project::{folder_of, root_of};
use super::readers::language::Language;
use super::readers::spelling::variable_of;
use crate::cancel::Cancel;
use crate::css::sheet::{Item, walk};
use crate::error::{Error, Result};
use crate::paths::extension;
use crate::tokens::Catalog;
use crate::tree::Text;

/// The extensions of scripts, markup and Sass. No fix is safe while one of these cannot be read.
const SOURCES: &str = "js jsx mjs cjs ts tsx mts cts vue svelte astro mdx html htm ejs erb hbs njk twig liquid php \
                       scss sass less styl pcss postcss";
/// Those of prose, data and media. Any other small text file may be a template, and is read too.
const NOT_SOURCES: &str = "md markdown rst txt json jsonc json5 tokens pen yaml yml toml lock map snap log diff patch \
                           sarif png jpg jpeg gif webp avif ico woff woff2 ttf otf pdf";
const MAX_TEMPLATE_BYTES: u64 = 1 << 20;

/// Each part is read when it is first needed, which in a clean project is never.
pub(super) struct ExternalProperties<'a> {
    files: &'a [ListedFile],
    /// The tokens of each project, and the project of each file that is checked.
    catalogs: Vec<&'a Catalog>,
    projects: HashMap<&'a Path, usize>,
    /// Whether every path of the run could be listed.
    is_listed: bool,
    cancel: &'a Cancel,
    /// The rest of the project of each file that came alone, so that it is judged as in a whole run.
    around: OnceLock<Around>,
    #[cfg(feature = "lint-code")]
    pub tailwind: super::readers::tailwind::project::Themes,
    names: OnceLock<HashSet<Text>>,
    /// Those of each project.
    habits: Vec<OnceLock<Habits>>,
    resolved: OnceLock<(Properties, Vec<Error>)>,
}

#[derive(Default)]
struct Around {
    files: Vec<ListedFile>,
    projects: HashMap<PathBuf, usize>,
}

impl<'a> ExternalProperties<'a> {
    /// `checked` has each file that is checked against a catalog. Files of one project share the very catalog.
    pub fn new(
        files: &'a [ListedFile],
        checked: impl Iterator<Item = (&'a Path, &'a Catalog)>,
        is_listed: bool,
        cancel: &'a Cancel,
    ) -> Self {
        let (mut catalogs, mut numbers) = (Vec::new(), HashMap::default());
        let projects = checked.map(|(path, catalog)| {
            let number = numbers.entry(std::ptr::from_ref(catalog)).or_insert_with(|| {
                catalogs.push(catalog);
                catalogs.len() - 1
            });
            (path, *number)
        });
        let projects = projects.collect();
        Self {
            files,
            habits: vec![OnceLock::new(); catalogs.len()],
            catalogs,
            projects,
            is_listed,
            cancel,
            around: OnceLock::new(),
            #[cfg(feature = "lint-code")]
            tailwind: Default::default(),
            names: OnceLock::new(),
            resolved: OnceLock::new(),
        }
    }

    pub fn owner_of(&self, path: &Path) -> SheetOwner {
        SheetOwner::new(self.project_of(path).unwrap_or(usize::MAX), path)
    }

    fn project_of(&self, path: &Path) -> Option<usize> {
        self.projects.get(path).or_else(|| self.around().projects.get(path)).copied()
    }

    fn around(&self) -> &Around {
        self.around.get_or_init(|| {
            let mut folders = HashSet::default();
            let alone =
                self.files.iter().filter(|file| file.is_alone && folders.insert(folder_of(&file.path)));
            let roots = alone.filter_map(|file| {
                let project = *self.projects.get(&*file.path)?;
                Some((root_of(&file.path, self.catalogs[project])?, project))
            });
            let mut roots: Vec<_> = roots.collect();
            // A project within another claims its files first.
            roots.sort_unstable_by(|a, b| b.cmp(a));
            roots.dedup();
            let in_run =
                LazyCell::new(|| self.files.iter().map(|file| real_path(&file.path)).collect::<HashSet<_>>());
            let mut around = Around::default();
            for (root, project) in roots {
                for file in list(&[root], self.cancel).files {
                    if !in_run.contains(&file.path) && !around.projects.contains_key(&file.path) {
                        around.projects.insert(file.path.clone(), project);
                        around.files.push(file);
                    }
                }
            }
            around
        })
    }

    /// A file that cannot be read sets nothing. If it is a style sheet, its own check says why.
    pub fn sets(&self, property: &str) -> bool {
        let read = || {
            let mut names = HashSet::default();
            for (file, is_css) in self.sources() {
                let Ok(text) = file.read() else { continue };
                if is_css {
                    let _ = walk(&text, |item| {
                        if let Item::Declaration(declaration) = item {
                            names.extend(
                                defined_by(declaration.name, declaration.path.last().copied())
                                    .map(Text::from),
                            );
                        }
                    });
                } else {
                    names.extend(named_outside_var(&text).filter_map(Name::whole).map(Text::from));
                }
            }
            names
        };
        self.names.get_or_init(read).contains(property)
    }

    /// How the project of this file regularly uses its colours.
    pub fn habits(&self, file: &Path) -> Option<&Habits> {
        let project = self.project_of(file)?;
        Some(self.habits[project].get_or_init(|| {
            let files =
                self.sources().map(|(file, _)| file).filter(|file| Language::of(&file.path).is_some());
            let own = files.filter(|file| self.project_of(&file.path) == Some(project));
            Habits::of(self.catalogs[project], own.filter_map(|file| file.read().ok().map(Into::into)))
        }))
    }

    /// What the run and its token files define, and whether all of it could be read.
    pub fn properties(&self) -> (&Properties, bool) {
        let (properties, errors) = self.resolved.get_or_init(|| self.read());
        (properties, self.is_listed && errors.is_empty())
    }

    /// Why a file of the run, or a theme of its tokens, could not be read.
    pub fn errors(&self) -> impl Iterator<Item = Error> {
        let of_themes =
            self.catalogs.iter().filter_map(|catalog| catalog.varies(catalog.tokens().first()?).err());
        self.resolved.get().into_iter().flat_map(|(_, errors)| errors).cloned().chain(of_themes)
    }

    fn read(&self) -> (Properties, Vec<Error>) {
        let (mut definitions, mut results) = (Definitions::default(), Vec::new());
        let (mut token_sheets, mut imports) = (HashSet::default(), Vec::new());
        for (project, catalog) in self.catalogs.iter().enumerate() {
            results.push(definitions.read_token_sheets(catalog, project));
            token_sheets.extend(catalog.sheets().map(|sheet| real_path(&sheet.path)));
            imports.extend(catalog.sheets().flat_map(|sheet| imported_by(&sheet.path, &sheet.text)));
        }
        let has_variables =
            self.catalogs.iter().flat_map(|one| one.tokens()).any(|one| variable_of(one).is_some());
        let loaded_by_tokens = LazyCell::new(|| with_their_imports(token_sheets.iter().cloned()));
        let mut read = |path: &Path, text: &str| {
            if has_variables && has_extension(path, "scss sass less vue svelte astro") {
                match loaded_by_tokens.contains(&real_path(path)) {
                    true => definitions.assignments.read_token_sheet(text),
                    false => definitions.assignments.read(text),
                }
            }
            if !text.contains("--") {
                return Ok(());
            }
            if is_plain(path) {
                let catalog = self.project_of(path).map(|project| self.catalogs[project]);
                let read = definitions.read_sheet(text, &self.owner_of(path), catalog);
                return read.map_err(|error| error.at(path.display()));
            }
            if !token_sheets.contains(&real_path(path)) {
                definitions.read_source(text);
            }
            Ok(())
        };
        for (file, is_css) in self.sources() {
            let path = &*file.path;
            match file.read() {
                Ok(text) => {
                    // What an ordinary sheet imports and is missing may be made by the build.
                    imports.extend(
                        is_css.then(|| imported_by(path, &text)).into_iter().flatten().filter(Result::is_ok),
                    );
                    results.push(read(path, &text));
                }
                Err(error) if is_css || has_extension(path, SOURCES) => results.push(Err(error)),
                Err(_) => {}
            }
        }
        let known =
            LazyCell::new(|| self.sources().map(|(file, _)| real_path(&file.path)).collect::<HashSet<_>>());
        let mut followed = token_sheets.clone();
        while let Some(import) = imports.pop().filter(|_| !self.cancel.is_cancelled()) {
            results.push(import.and_then(|path| {
                let real = real_path(&path);
                if !followed.insert(real.clone()) || extension(&path) == "css" && known.contains(&real) {
                    return Ok(());
                }
                let (_, text) = read_text(&path)?;
                imports.extend(imported_by(&path, &text));
                if known.contains(&real) { Ok(()) } else { read(&path, &text) }
            }));
        }
        results.push(self.cancel.check());
        (definitions.resolve(), results.into_iter().filter_map(Result::err).collect())
    }

    /// Each file that may set a property, and whether it is CSS. Once cancelled, only some.
    fn sources(&self) -> impl Iterator<Item = (&ListedFile, bool)> {
        let files = self.files.iter().chain(&self.around().files);
        files.take_while(|_| !self.cancel.is_cancelled()).filter_map(|file| {
            let (path, is_css) = (&file.path, is_plain(&file.path));
            let may_be_template = || {
                path.extension().is_some()
                    && !has_extension(path, NOT_SOURCES)
                    && path.metadata().is_ok_and(|file| file.len() <= MAX_TEMPLATE_BYTES)
            };
            let is_wanted = is_css || has_extension(path, SOURCES) || may_be_template();
            (is_wanted && (file.text.is_some() || path.is_file())).then_some((file, is_css))
        })
    }
}

fn is_plain(path: &Path) -> bool {
    Language::of(path).is_some_and(Language::is_plain)
}

fn has_extension(path: &Path, extensions: &str) -> bool {
    let own = extension(path);
    extensions.split(' ').any(|known| known == own)
}
