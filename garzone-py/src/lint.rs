//! The guard over style sheets and design files.

use std::path::PathBuf;

use garzone::lint::{Fixes, Format, Report, Settings, lint_paths};
use garzone::tokens::Options;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::calls::Calls;
use crate::catalog::{Keywords, catalog_from, flat_paths, options_over};
use crate::convert::{Object, argument, plain, record};
use crate::document::font_paths;
use crate::error::{OrRaise, exception};

/// Checks code, design files and the folders that hold them.
///
/// The keywords are the command's flags, such as `fix` and `update_baseline`, and the options of a catalog.
#[pyfunction(name = "lint")]
#[pyo3(signature = (*paths, tokens=None, baseline=None, fonts=None, **keywords))]
pub fn lint_files(
    paths: &Bound<'_, PyTuple>,
    tokens: Option<&Object<'_>>,
    baseline: Option<PathBuf>,
    fonts: Option<&Object<'_>>,
    keywords: Option<&Keywords<'_>>,
) -> PyResult<LintReport> {
    let py = paths.py();
    let paths: Vec<PathBuf> = flat_paths(paths)?.extract()?;
    let (given, options) = (plain(py, &Settings::default())?, PyDict::new(py));
    for (key, value) in keywords.into_iter().flatten() {
        if given.contains(&key)? { given.set_item(key, value) } else { options.set_item(key, value) }?;
    }
    let (options, calls) = (Some(&options).filter(|options| !options.is_empty()), Calls::default());
    let settings = Settings {
        tokens: tokens.map(|tokens| catalog_from(tokens, options)).transpose()?,
        options: options_over(&Options::default(), options)?,
        baseline,
        fonts: fonts.map(font_paths).transpose()?.unwrap_or_default(),
        cancel: calls.cancel(None),
        ..argument(&given, "lint's keywords")?
    };
    calls.finish(py, py.detach(|| lint_paths(paths, &settings))).map(LintReport)
}

/// The findings in the text of a style sheet.
#[pyfunction]
pub fn lint_css<'py>(css: &str, tokens: &Object<'py>) -> PyResult<Object<'py>> {
    let (py, catalog) = (tokens.py(), catalog_from(tokens, None)?);
    record(py, "Finding", &py.detach(|| garzone::lint::lint_css(css, &catalog)).or_raise(py)?)
}

/// The findings in the text of a file that need not exist. The extension of `filename` tells the language.
#[pyfunction]
pub fn lint_source<'py>(text: &str, filename: PathBuf, tokens: &Object<'py>) -> PyResult<Object<'py>> {
    let (py, catalog) = (tokens.py(), catalog_from(tokens, None)?);
    record(py, "Finding", &py.detach(|| garzone::lint::lint_source(text, filename, &catalog)).or_raise(py)?)
}

/// The sheet with each raw value bound that exactly one token has, if that keeps the look, and how many changed.
#[pyfunction]
#[pyo3(signature = (css, tokens, *, unsafe_fixes=false))]
pub fn fix_css(css: &str, tokens: &Object<'_>, unsafe_fixes: bool) -> PyResult<(String, usize)> {
    let (py, catalog) = (tokens.py(), catalog_from(tokens, None)?);
    py.detach(|| garzone::lint::fix_css_with(css, &catalog, Fixes::new(unsafe_fixes))).or_raise(py)
}

/// What `lint` found, and what it did not look at. It prints as the command's text report.
#[pyclass(frozen, eq, module = "garzone")]
#[derive(PartialEq)]
pub struct LintReport(Report);

#[pymethods]
impl LintReport {
    /// Whether every file could be checked, and nothing was found.
    #[getter]
    fn ok(&self) -> bool {
        self.exit_status() == 0
    }

    /// 2 if any file could not be checked, else 1 if there are findings, else 0.
    #[getter]
    fn exit_status(&self) -> u8 {
        self.0.exit_status()
    }

    /// In order of file and place. Those that were fixed, waived or in the baseline are only counted.
    #[getter]
    fn findings<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        record(py, "Finding", &self.0.findings)
    }

    /// The files that were checked.
    #[getter]
    fn checked(&self) -> &[String] {
        &self.0.checked
    }

    /// How many files were passed over, by the reason.
    #[getter]
    fn skipped<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        plain(py, &self.0.skipped)
    }

    /// One for each file that could not be checked or fixed.
    #[getter]
    fn errors(&self, py: Python<'_>) -> Vec<PyErr> {
        self.0.errors.iter().map(|error| exception(py, error)).collect()
    }

    /// How many values were changed.
    #[getter]
    fn fixed(&self) -> usize {
        self.0.fixed
    }

    /// How many of the findings have a fix that may change the look, by the reason.
    #[getter]
    fn withheld<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        plain(py, &self.0.withheld)
    }

    /// The fixes as a unified diff, if one was asked for.
    #[getter]
    fn diff(&self) -> Option<&str> {
        self.0.diff.as_deref()
    }

    /// How many findings a comment waived.
    #[getter]
    fn waived(&self) -> usize {
        self.0.waived
    }

    /// How many findings the baseline holds.
    #[getter]
    fn baselined(&self) -> usize {
        self.0.baselined
    }

    /// Sentences on what a check of layout could not look at.
    #[getter]
    fn unchecked(&self) -> &[String] {
        &self.0.unchecked
    }

    /// How many style values in code were `checked`, were `computed`, and lie `unread` in each kind of file.
    #[getter]
    fn coverage<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        plain(py, &self.0.coverage)
    }

    /// A sentence, if the run saw little of the styling.
    #[getter]
    fn warning(&self) -> Option<String> {
        self.0.coverage.warning()
    }

    /// The report as `text`, `json`, `github` or `sarif`.
    #[pyo3(signature = (format="text"))]
    fn render(&self, py: Python<'_>, format: &str) -> PyResult<String> {
        Ok(self.0.render(format.parse().or_raise(py)?))
    }

    /// Its JSON as a dict.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        plain(py, &self.0)
    }

    fn __bool__(&self) -> bool {
        self.ok()
    }

    fn __str__(&self) -> String {
        self.0.render(Format::Text)
    }

    fn __repr__(&self) -> String {
        format!("<LintReport {}>", self.0.summary())
    }
}
