//! Checks one file, and fixes it if that was asked for.

use std::path::{Path, PathBuf};

use super::baseline::Baseline;
use super::coverage::Coverage;
use super::disk::read_text;
use super::document::{apply_fixes, lint_document};
use super::external::ExternalProperties;
use super::files::{FileKind, ListedFile, display};
use super::finding::{Finding, Fixes};
use super::project::Project;
use super::readers::language::Language;
use super::safety::Source;
use super::source::{self, CheckedSource};
use super::unified_diff::unified_diff;
use crate::cancel::Cancel;
use crate::document::Document;
use crate::error::{Error, ErrorKind, Result};
use crate::tokens::Options;

/// How a run fixes.
#[derive(Clone, Copy)]
pub(super) struct Fixing<'a> {
    pub fixes: Fixes,
    /// Nothing is written.
    pub only_diff: bool,
    pub baseline: Option<&'a Baseline>,
}

impl Fixing<'_> {
    /// Whether each of a file's findings may be fixed: those of the baseline may not.
    fn allowed(&self, path: &Path, findings: &[Finding]) -> Vec<bool> {
        match self.baseline {
            Some(baseline) => baseline.knows(&display(path), findings).map(|is_known| !is_known).collect(),
            None => vec![true; findings.len()],
        }
    }
}

/// How a run checks layout.
#[cfg_attr(not(feature = "layout"), allow(dead_code))]
pub(super) struct LayoutCheck<'a> {
    pub fonts: &'a [PathBuf],
    pub cancel: &'a Cancel,
}

pub(super) enum FileOutcome {
    Checked(CheckedFile),
    Skipped(String),
}

#[derive(Default)]
pub(super) struct CheckedFile {
    pub findings: Vec<Finding>,
    pub fixed: usize,
    pub waived: usize,
    pub coverage: Coverage,
    pub diff: String,
    pub unchecked: Vec<String>,
}

pub(super) fn check_source(
    file: &ListedFile,
    language: Language,
    project: &Project,
    external: &ExternalProperties<'_>,
    fixing: Option<Fixing<'_>>,
) -> Result<FileOutcome> {
    let path = &*file.path;
    let at_path = |error: Error| error.at(path.display());
    let catalog = match &project.tokens {
        Some(catalog) => catalog,
        // A folder of designs may hold a script or a page.
        None if !file.is_named && (file.is_alone || language != Language::Css) => {
            return Ok(FileOutcome::Skipped("without tokens".into()));
        }
        None => {
            let message = "a style sheet needs tokens to check against; give a token file";
            return Err(at_path(Error::new(ErrorKind::Config, message)));
        }
    };
    let check = |text: &str| {
        let (external, disabled) = (Some(external), &*project.disabled);
        source::check(Source { text, language, path: Some(path), catalog, external, disabled })
            .map_err(at_path)
    };
    let (saved, text) = match &file.text {
        Some(text) => (None, text.clone()),
        None => read_text(path).map(|(saved, text)| (Some(saved), text))?,
    };
    // Qt's translations share an extension with TypeScript.
    if language == Language::Script && text.trim_start_matches('\u{feff}').starts_with("<?xml") {
        return Ok(FileOutcome::Skipped(".ts with translations".into()));
    }
    let (mut checked, mut file) = (check(&text)?, CheckedFile::default());
    if let Some(fixing) = fixing
        && let (mended, count @ 1..) =
            checked.fixed(&text, fixing.fixes, fixing.allowed(path, &checked.findings))
    {
        match saved.filter(|_| !fixing.only_diff) {
            None => file.diff = unified_diff(path, &text, &mended),
            Some(mut saved) => {
                // A text that no longer parses is not saved.
                checked = check(&mended).map_err(|error| error.at("cannot fix"))?;
                saved.write(&mended)?;
                file.fixed = count;
            }
        }
    }
    let CheckedSource { findings, waived, coverage, follows_habit, .. } = checked;
    file.unchecked.extend(follows_habit.then(|| super::habits::NOTE.to_owned()));
    Ok(FileOutcome::Checked(CheckedFile { findings, waived, coverage, ..file }))
}

pub(super) fn check_document(
    file: &ListedFile,
    kind: FileKind,
    project: &Project,
    fixing: Option<Fixing<'_>>,
    layout: Option<&LayoutCheck<'_>>,
) -> Result<FileOutcome> {
    let at_path = |error: Error| error.at(file.path.display());
    let is_on = |finding: &Finding| {
        !project.disabled.iter().any(|kind| kind == finding.rule() || kind == finding.reason.as_str())
    };
    let mut document = match Document::open(&file.path) {
        Err(error) if kind == FileKind::Json && !file.is_named && error.kind() == ErrorKind::InvalidInput => {
            return Ok(FileOutcome::Skipped(".json with no readable design".into()));
        }
        opened => opened?,
    };
    if project.options != Options::default() {
        document.set_options(project.options.clone()).map_err(at_path)?;
    }
    match &project.tokens {
        Some(catalog) => document.set_tokens(catalog.clone()),
        None if !file.is_named && !document.has_tokens() && layout.is_none() => {
            return Ok(FileOutcome::Skipped("without tokens".into()));
        }
        None => {}
    }
    let (mut checked, has_values_checked) =
        (CheckedFile::default(), layout.is_none() || document.has_tokens());
    if has_values_checked {
        checked.findings = lint_document(&document).map_err(at_path)?;
        checked.findings.retain(is_on);
    }
    // The lines of problems are those of the file, which a diff leaves as it is.
    #[cfg(feature = "layout")]
    let unfixed = layout.and(fixing).filter(|fixing| fixing.only_diff).map(|_| document.clone());
    if let Some(fixing) = fixing.filter(|_| has_values_checked) {
        let before = fixing.only_diff.then(|| document.to_text());
        let allowed = checked.findings.iter().zip(fixing.allowed(&file.path, &checked.findings));
        let allowed = allowed.filter_map(|(finding, is_allowed)| is_allowed.then_some(finding));
        let count = apply_fixes(&mut document, allowed, fixing.fixes).map_err(at_path)?;
        match before {
            _ if count == 0 => {}
            Some(before) => checked.diff = unified_diff(&file.path, &before, &document.to_text()),
            None => {
                document.save()?;
                (checked.findings, checked.fixed) = (lint_document(&document).map_err(at_path)?, count);
            }
        }
    }
    #[cfg(feature = "layout")]
    if let Some(LayoutCheck { fonts, cancel }) = layout {
        let mut document = unfixed.unwrap_or(document);
        document.set_fonts(*fonts)?;
        checked.unchecked =
            super::layout::add_problems(&mut checked.findings, &document, cancel).map_err(at_path)?;
    }
    checked.findings.retain(is_on);
    Ok(FileOutcome::Checked(checked))
}
