//! A run over files and folders.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::baseline::Baseline;
use super::check::{CheckedFile, FileOutcome, Fixing, LayoutCheck, Project, check_document, check_sheet};
use super::external::ExternalProperties;
use super::files::{self, FileKind, ListedFile};
use super::finding::{Fixes, Withheld};
use super::parallel::in_parallel;
use super::report::Report;
use super::sheet;
use crate::cancel::Cancel;
use crate::error::{Error, ErrorKind, Result};
use crate::paths::extension;
use crate::tokens::{Catalog, Options};

/// How [`lint_paths`] runs.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The tokens to check against. Style sheets need them; without them a document is held to its own.
    pub tokens: Option<Catalog>,
    /// How a document's own tokens are read and enforced.
    pub options: Options,
    /// Binds each raw value that exactly one token has, if that cannot change the look, and saves the files.
    pub fix: bool,
    /// Fixes, and also makes the fixes that would be [withheld](Withheld).
    pub unsafe_fixes: bool,
    /// Gives the fixes as the report's `diff`, and writes nothing.
    pub diff: bool,
    /// A file of known findings, which are then only counted, and never fixed. A saved JSON report will do.
    pub baseline: Option<PathBuf>,
    /// First writes this run's findings to `baseline`, which need not exist yet.
    pub update_baseline: bool,
    /// Also finds the [problems](crate::Problem) of designs, which then need no tokens.
    pub layout: bool,
    /// Folders or files of fonts for that, which come before the installed ones.
    pub fonts: Vec<PathBuf>,
    /// Stops the run between files. What was fixed by then stays fixed, and the baseline is left alone.
    pub cancel: Cancel,
}

/// Lints style sheets and documents, in parallel. Folders are walked, honouring `.gitignore`.
///
/// A file that cannot be checked is one of the report's `errors`, and does not stop the others. The run itself
/// fails if the tokens are empty, if the baseline cannot be read, or if no file at all was checked. It reads no
/// `garzone.toml`: every file is held to `settings`.
///
/// ```no_run
/// use garzone::Catalog;
/// use garzone::lint::{Format, Settings, lint_paths};
///
/// let settings = Settings { tokens: Some(Catalog::load(["tokens.json"])?), ..Settings::default() };
/// let report = lint_paths(["src", "app.pen"], &settings)?;
/// print!("{}", report.render(Format::Text));
/// # Ok::<(), garzone::Error>(())
/// ```
pub fn lint_paths<P: AsRef<Path>>(paths: impl IntoIterator<Item = P>, settings: &Settings) -> Result<Report> {
    let project = Arc::new(Project { tokens: settings.tokens.clone(), options: settings.options.clone() });
    lint_projects(paths, settings, |_| Ok(project.clone()))
}

/// [`lint_paths`], with each file held to the project of its folder. `project_of` is asked once for each folder,
/// with one of its files.
pub(crate) fn lint_projects<P: AsRef<Path>>(
    paths: impl IntoIterator<Item = P>,
    settings: &Settings,
    mut project_of: impl FnMut(&Path) -> Result<Arc<Project>>,
) -> Result<Report> {
    if settings.update_baseline && settings.baseline.is_none() {
        return Err(Error::new(ErrorKind::Config, "there is no baseline to update; name its file"));
    }
    if settings.update_baseline && settings.diff {
        return Err(Error::new(ErrorKind::Config, "a diff writes nothing, so it cannot update the baseline"));
    }
    if settings.layout && cfg!(not(feature = "layout")) {
        return Err(Error::new(ErrorKind::Config, "this build has no layout; turn on the feature `layout`"));
    }
    let load = |path: &PathBuf| Baseline::load(path, settings.update_baseline);
    let baseline = settings.baseline.as_ref().map(load).transpose()?;

    let paths: Vec<P> = paths.into_iter().collect();
    let (files, errors) = files::list(&paths.iter().map(AsRef::as_ref).collect::<Vec<_>>(), &settings.cancel);
    let is_listed = errors.is_empty();
    let mut report = Report { errors, diff: settings.diff.then(String::new), ..Report::default() };
    let (mut projects, mut jobs) = (HashMap::default(), Vec::new());
    for file in &files {
        settings.cancel.check()?;
        let kind = match readable_kind(file) {
            Ok(kind) => kind,
            Err(why) => {
                report.add(&file.path, Ok(FileOutcome::Skipped(why)));
                continue;
            }
        };
        let load = || {
            let project = project_of(&file.path)?;
            project.tokens.iter().try_for_each(sheet::require_tokens).map(|()| project)
        };
        match projects.entry(file.path.parent()).or_insert_with(load) {
            Ok(project) => jobs.push((file, kind, project.clone())),
            Err(error) if report.errors.contains(error) => {}
            Err(error) => report.errors.push(error.clone()),
        }
    }
    let catalogs = jobs.iter().filter_map(|(file, _, project)| Some((&*file.path, project.tokens.as_ref()?)));
    let external = ExternalProperties::new(&files, catalogs, is_listed, &settings.cancel);
    let fixing = (settings.fix || settings.unsafe_fixes || settings.diff).then(|| Fixing {
        fixes: Fixes::new(settings.unsafe_fixes),
        only_diff: settings.diff,
        baseline: baseline.as_ref(),
    });
    let layout = LayoutCheck { fonts: &settings.fonts, cancel: &settings.cancel };
    let outcomes = in_parallel(&jobs, &settings.cancel, |(file, kind, project)| match kind {
        FileKind::Source(language) => check_sheet(&file.path, *language, project, &external, fixing),
        _ => check_document(file, *kind, project, fixing, settings.layout.then_some(&layout)),
    })?;
    for ((file, ..), outcome) in jobs.iter().zip(outcomes) {
        report.add(&file.path, outcome);
    }
    if report.checked.is_empty() {
        return Err(nothing_checked(&report));
    }
    if fixing.is_some() && report.findings.iter().any(|finding| finding.withheld == Some(Withheld::Unread)) {
        let reported: HashSet<_> = report.errors.iter().map(|error| error.message().to_owned()).collect();
        report.errors.extend(external.errors().filter(|error| !reported.contains(error.message())));
    }
    if let Some(mut baseline) = baseline {
        if settings.update_baseline {
            baseline.update(&report, settings.layout)?;
        }
        baseline.apply(&mut report);
    }
    for why in report.findings.iter().filter_map(|finding| finding.withheld) {
        *report.withheld.entry(why).or_default() += 1;
    }
    Ok(report)
}

impl Report {
    fn add(&mut self, path: &Path, outcome: Result<FileOutcome>) {
        match outcome {
            Ok(FileOutcome::Checked(CheckedFile { mut findings, fixed, waived, diff, unchecked })) => {
                let name: Arc<str> = files::display(path).into();
                findings.iter_mut().for_each(|finding| finding.file = Some(name.clone()));
                if self.findings.is_empty() {
                    self.findings = findings;
                } else {
                    self.findings.append(&mut findings);
                }
                self.checked.push(name.to_string());
                for note in unchecked {
                    if !self.unchecked.contains(&note) {
                        self.unchecked.push(note);
                    }
                }
                self.fixed += fixed;
                self.waived += waived;
                self.diff.iter_mut().for_each(|all| all.push_str(&diff));
            }
            Ok(FileOutcome::Skipped(why)) => *self.skipped.entry(why).or_default() += 1,
            Err(error) => self.errors.push(error),
        }
    }
}

fn nothing_checked(report: &Report) -> Error {
    let kind = report.errors.first().map_or(ErrorKind::InvalidInput, Error::kind);
    let causes: Vec<_> = report.errors.iter().map(Error::message).collect();
    let cause = match &causes[..] {
        [] => "lint reads .css files, and .pen and .json documents that have tokens".to_owned(),
        [first] => (*first).to_owned(),
        [first, rest @ ..] => format!("{first} (and {} more failed)", rest.len()),
    };
    Error::new(kind, format!("no file was checked: {cause}.{}", report.skipped_note()))
}

/// How a file is read, or why it is skipped.
fn readable_kind(file: &ListedFile) -> Result<FileKind, String> {
    let kind = files::kind_of(&file.path).ok_or_else(|| match extension(&file.path).as_str() {
        "" => "without an extension".to_owned(),
        other => format!(".{other}"),
    })?;
    // A link may lead out of the folder, and a pipe may never end.
    if !file.is_named && !file.path.symlink_metadata().is_ok_and(|found| found.is_file()) {
        return Err("not a plain file".into());
    }
    Ok(kind)
}
