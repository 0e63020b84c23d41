//! What the tests of scripts and classes share.

use std::fs;

use garzone::Catalog;
use garzone::lint::{Finding, Report, Settings, lint_paths};

use crate::folder;

/// A run over `files`, of which the first has the tokens. With it comes the last file's text after the run.
pub fn run(files: &[(&str, &str)], settings: Settings) -> (Report, String) {
    let folder = folder(files);
    let tokens = Catalog::load_with([folder.path().join(files[0].0)], settings.options.clone()).unwrap();
    let report = lint_paths([folder.path()], &Settings { tokens: Some(tokens), ..settings }).unwrap();
    (report, fs::read_to_string(folder.path().join(files[files.len() - 1].0)).unwrap())
}

pub fn findings(files: &[(&str, &str)]) -> Vec<Finding> {
    let (report, _) = run(files, Settings::default());
    assert_eq!(report.errors, []);
    report.findings
}

pub fn fixed(files: &[(&str, &str)]) -> String {
    let (report, text) = run(files, Settings { fix: true, ..Settings::default() });
    assert_eq!(report.errors, []);
    text
}

pub fn values(findings: &[Finding]) -> Vec<&str> {
    findings.iter().map(|finding| finding.value.as_str()).collect()
}
