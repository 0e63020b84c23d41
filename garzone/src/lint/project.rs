//! What a group of files is held to, and where their project begins.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::disk::real_path;
use super::settings::Settings;
use crate::error::{Error, ErrorKind, Result};
use crate::guard::Reason;
use crate::layout::problems::ProblemKind;
use crate::tokens::{Catalog, Config, Options};

const REASONS: [Reason; 9] = {
    use Reason::*;
    [RawColour, WrongRole, PrimitiveToken, WrongKind, UnknownToken, OffScale, RawLength, Unparseable, Layout]
};

pub(crate) struct Project {
    pub tokens: Option<Catalog>,
    pub options: Options,
    /// The kinds of finding that are turned off.
    pub disabled: Vec<String>,
    excluded: Vec<Gitignore>,
}

impl Project {
    /// What `settings` and `config` turn off or leave out adds up.
    pub fn new(
        tokens: Option<Catalog>,
        options: Options,
        settings: &Settings,
        config: &Config,
    ) -> Result<Self> {
        let in_config = |error: Error| error.at(config.path.display());
        check_kinds(&settings.disable)?;
        check_kinds(&config.lint.disable).map_err(in_config)?;
        let own = matcher(Path::new("."), &settings.exclude)?;
        let configured = matcher(folder_of(&config.path), &config.lint.exclude).map_err(in_config)?;
        let disabled = [&settings.disable[..], &config.lint.disable].concat();
        Ok(Self { tokens, options, disabled, excluded: own.into_iter().chain(configured).collect() })
    }

    pub(super) fn excludes(&self, file: &Path) -> bool {
        self.excluded.iter().any(|patterns| {
            let file = real_path(folder_of(file)).join(file.file_name().unwrap_or_default());
            let within = file.strip_prefix(patterns.path());
            within.is_ok_and(|file| patterns.matched_path_or_any_parents(file, false).is_ignore())
        })
    }
}

/// Gives each file the project of its nearest `garzone.toml`. `tokens_of` is asked once for each of those.
pub(crate) fn by_config(
    settings: &Settings,
    mut tokens_of: impl FnMut(&Config) -> Result<(Option<Catalog>, Options)>,
) -> impl FnMut(&Path) -> Result<Arc<Project>> {
    let mut loaded: HashMap<PathBuf, Result<Arc<Project>>> = HashMap::default();
    move |file| {
        let config =
            Config::governing(file.ancestors().find(|path| path.exists()).unwrap_or(Path::new(".")))?;
        let load = || {
            let (tokens, options) = tokens_of(&config)?;
            Project::new(tokens, options, settings, &config).map(Arc::new)
        };
        loaded.entry(config.path.clone()).or_insert_with(load).clone()
    }
}

fn check_kinds(kinds: &[String]) -> Result<()> {
    let known =
        || REASONS.iter().map(|one| one.as_str()).chain(ProblemKind::ALL.iter().map(|one| one.as_str()));
    match kinds.iter().find(|kind| !known().any(|known| known == *kind)) {
        None => Ok(()),
        Some(kind) => {
            let known = known().collect::<Vec<_>>().join(", ");
            let message = format!("cannot disable {kind:?}: the kinds of finding are {known}");
            Err(Error::new(ErrorKind::Config, message))
        }
    }
}

fn matcher(folder: &Path, patterns: &[String]) -> Result<Option<Gitignore>> {
    if patterns.is_empty() {
        return Ok(None);
    }
    let refuse = |cause: ignore::Error| Error::new(ErrorKind::Config, format!("cannot exclude: {cause}"));
    let mut builder = GitignoreBuilder::new(real_path(folder));
    for pattern in patterns {
        let anchored = pattern.strip_prefix('.').filter(|rest| rest.starts_with('/'));
        builder.add_line(None, anchored.unwrap_or(pattern)).map_err(refuse)?;
    }
    builder.build().map(Some).map_err(refuse)
}

pub(super) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The root of the git repository that an absolute path lies in.
pub(super) fn repository_of(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|above| above.join(".git").exists())
}

/// The folder that a whole run over this file's project would cover: that of its `garzone.toml`, else its repository,
/// else the working folder, if that holds the file and its token sheets.
pub(super) fn root_of(file: &Path, catalog: &Catalog) -> Option<PathBuf> {
    // The file of a text on stdin need not exist yet, nor its folder.
    let folder =
        std::path::absolute(file).ok()?.ancestors().skip(1).find_map(|above| above.canonicalize().ok())?;
    let configured = folder.ancestors().find(|above| above.join(Config::FILE_NAME).is_file());
    configured.or_else(|| repository_of(&folder)).map(Path::to_owned).or_else(|| {
        let here = real_path(Path::new("."));
        let is_project = here.parent().is_some() && std::env::home_dir().is_none_or(|home| home != here);
        let has_tokens = catalog.sheets().all(|sheet| real_path(&sheet.path).starts_with(&here));
        (is_project && has_tokens && folder.starts_with(&here)).then_some(here)
    })
}
