//! A run over files and folders.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::baseline::Baseline;
use super::check::{CheckedFile, FileOutcome, Fixing, LayoutCheck, check_document, check_source};
use super::coverage::{estimate_file, has_no_reader};
use super::disk::real_path;
use super::external::ExternalProperties;
use super::files::{self, FileKind, ListedFile, Listing};
use super::finding::{Fixes, Withheld};
use super::parallel::in_parallel;
use super::project::{Project, by_config, repository_of};
use super::readers::language::Language;
use super::report::Report;
use super::settings::Settings;
use super::source::require_tokens;
use crate::document::catalog_of;
use crate::error::{Error, ErrorKind, Result};
use crate::paths::extension;
use crate::tokens::{Config, Options};

/// Lints code and documents, in parallel. Folders are walked, honouring `.gitignore`.
///
/// A file that cannot be checked is one of the report's `errors`, and does not stop the others. The run itself
/// fails if the tokens are empty, if the baseline cannot be read, or if no file at all was checked. It reads no
/// `garzone.toml` unless [`Settings::read_config`] is set.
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
    let listing = files::list(&paths.into_iter().collect::<Vec<_>>(), &settings.cancel);
    let Settings { tokens, options, .. } = settings;
    if settings.read_config {
        let tokens_of = |config: &Config| {
            let options = if *options == Options::default() { &config.options } else { options };
            let tokens = if tokens.is_some() { tokens.clone() } else { catalog_of(&config.tokens, options)? };
            Ok((tokens, options.clone()))
        };
        return lint_projects(listing, settings, by_config(settings, tokens_of));
    }
    let project = Arc::new(Project::new(tokens.clone(), options.clone(), settings, &Config::default())?);
    lint_projects(listing, settings, |_| Ok(project.clone()))
}

/// [`lint_paths`], with each file held to the project of its folder. `project_of` is asked once for each folder,
/// with one of its files.
pub(crate) fn lint_projects(
    Listing { files, errors, may_be_empty }: Listing,
    settings: &Settings,
    mut project_of: impl FnMut(&Path) -> Result<Arc<Project>>,
) -> Result<Report> {
    settings.validate()?;
    let load = |path: &PathBuf| Baseline::load(path, settings.update_baseline);
    let baseline = settings.baseline.as_ref().map(load).transpose()?;

    let (is_listed, here) = (errors.is_empty(), real_path(Path::new(".")));
    let mut report = Report { errors, diff: settings.diff.then(String::new), ..Report::default() };
    report.folder =
        repository_of(&here).and_then(|root| here.strip_prefix(root).ok()).unwrap_or(Path::new("")).into();
    let (mut projects, mut jobs, mut has_excluded_named) = (HashMap::default(), Vec::new(), false);
    for file in &files {
        settings.cancel.check()?;
        let kind = readable_kind(file);
        let unbuilt = Language::of(&file.path).filter(|language| !language.is_built());
        if let Err(why) = &kind
            && unbuilt.is_none()
            && !has_no_reader(&file.path)
        {
            report.add(&file.path, Ok(FileOutcome::Skipped(why.clone())));
            continue;
        }
        let load = || {
            let project = project_of(&file.path)?;
            project.tokens.iter().try_for_each(require_tokens).map(|()| project)
        };
        match (projects.entry(file.path.parent()).or_insert_with(load), kind, unbuilt) {
            (Err(error), ..) if report.errors.contains(error) => {}
            (Err(error), ..) => report.errors.push(error.clone()),
            (Ok(project), ..) if project.excludes(&file.path) => {
                has_excluded_named |= file.is_named;
                report.add(&file.path, Ok(FileOutcome::Skipped("excluded".into())));
            }
            (Ok(project), Ok(kind), _) => jobs.push((file, kind, project.clone())),
            (_, _, Some(language)) if file.is_named => {
                report.errors.push(language.refusal().at(file.path.display()))
            }
            (_, Err(why), _) => {
                report.coverage.add_unread(format!("{why} files"), estimate_file(&file.path));
                report.add(&file.path, Ok(FileOutcome::Skipped(why)));
            }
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
        FileKind::Source(language) => check_source(file, *language, project, &external, fixing),
        _ => check_document(file, *kind, project, fixing, settings.layout.then_some(&layout)),
    })?;
    for ((file, kind, _), outcome) in jobs.iter().zip(outcomes) {
        if outcome.is_err() && matches!(kind, FileKind::Source(_)) {
            report.coverage.add_unread("files that failed".into(), estimate_file(&file.path));
        }
        report.add(&file.path, outcome);
    }
    #[cfg(feature = "lint-code")]
    report.errors.extend(external.tailwind.errors());
    let may_be_empty = (may_be_empty || has_excluded_named) && report.errors.is_empty();
    if report.checked.is_empty() && !may_be_empty {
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
            Ok(FileOutcome::Checked(CheckedFile {
                mut findings,
                fixed,
                waived,
                coverage,
                diff,
                unchecked,
            })) => {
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
                self.coverage.add(coverage);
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
        [] => {
            format!("lint reads .pen and .json documents, and with a token file {}", Language::extensions())
        }
        [first] => (*first).to_owned(),
        [first, rest @ ..] => format!("{first} (and {} more failed)", rest.len()),
    };
    Error::new(kind, format!("no file was checked: {cause}.{}", report.skipped_note()))
}

/// How a file is read, or why it is skipped.
fn readable_kind(file: &ListedFile) -> Result<FileKind, String> {
    let is_built = |kind: &FileKind| !matches!(kind, FileKind::Source(language) if !language.is_built());
    let kind =
        files::kind_of(&file.path).filter(is_built).ok_or_else(|| match extension(&file.path).as_str() {
            "" => "without an extension".to_owned(),
            other => format!(".{other}"),
        })?;
    // A link may lead out of the folder, and a pipe may never end.
    if !file.is_named && !file.path.symlink_metadata().is_ok_and(|found| found.is_file()) {
        return Err("not a plain file".into());
    }
    Ok(kind)
}
