//! Checks one file, and saves it if it was fixed.

use std::fs;
use std::path::Path;

use super::document::{fix_document, lint_document};
use super::elsewhere::Elsewhere;
use super::files::{File, Kind, MAX_SHEET_BYTES};
use super::finding::Finding;
use super::sheet;
use crate::document::Document;
use crate::error::{Error, ErrorKind, Result};
use crate::file::TrackedFile;
use crate::tokens::{Catalog, Options};

/// What some files are held to.
pub(crate) struct Project {
    pub tokens: Option<Catalog>,
    pub options: Options,
}

pub(super) enum Outcome {
    Checked { findings: Vec<Finding>, fixed: usize, waived: usize },
    Skipped(String),
}

pub(super) fn check_sheet(
    path: &Path,
    project: &Project,
    elsewhere: &Elsewhere<'_>,
    fix: bool,
) -> Result<Outcome> {
    let at_path = |error: Error| error.at(path.display());
    let catalog = project.tokens.as_ref().ok_or_else(|| {
        at_path(Error::new(
            ErrorKind::Config,
            "a style sheet needs tokens to check against; give a token file",
        ))
    })?;
    if fs::metadata(path).is_ok_and(|file| file.len() > MAX_SHEET_BYTES) {
        return Err(at_path(Error::invalid_input(format!("it is larger than {} MB", MAX_SHEET_BYTES >> 20))));
    }
    let check = |css: &str| sheet::check(css, catalog, &|name| elsewhere.sets(name)).map_err(at_path);
    let (mut file, css) = TrackedFile::read_text(path)?;
    let (mut checked, mut fixed) = (check(&css)?, 0);
    if fix && let (mended, count @ 1..) = checked.fixed(&css) {
        file.write(&mended)?;
        (checked, fixed) = (check(&mended)?, count);
    }
    Ok(Outcome::Checked { waived: checked.waived, findings: checked.into_findings(), fixed })
}

pub(super) fn check_document(file: &File, kind: Kind, project: &Project, fix: bool) -> Result<Outcome> {
    let at_path = |error: Error| error.at(file.path.display());
    let mut document = match Document::open(&file.path) {
        Err(error) if kind == Kind::Json && !file.is_named && error.kind() == ErrorKind::InvalidInput => {
            return Ok(Outcome::Skipped(".json with no readable design".into()));
        }
        opened => opened?,
    };
    if project.options != Options::default() {
        document.set_options(project.options.clone()).map_err(at_path)?;
    }
    match &project.tokens {
        Some(catalog) => document.set_tokens(catalog.clone()),
        None if !file.is_named && !document.has_tokens() => {
            return Ok(Outcome::Skipped("without tokens".into()));
        }
        None => {}
    }
    let fixed = if fix { fix_document(&mut document).map_err(at_path)? } else { 0 };
    if fixed > 0 {
        document.save()?;
    }
    Ok(Outcome::Checked { findings: lint_document(&document).map_err(at_path)?, fixed, waived: 0 })
}
