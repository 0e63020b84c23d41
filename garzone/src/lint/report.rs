//! The result of a run over files.

use std::collections::BTreeMap;
use std::str::FromStr;

use serde::Serialize;

use super::finding::Finding;
use super::{ci, text};
use crate::error::{Error, Result};

/// What a run found, and what it did not look at.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Report {
    /// In order of file and place. Those that were fixed, waived or in the baseline are only counted.
    pub findings: Vec<Finding>,
    /// The files that were checked.
    pub checked: Vec<String>,
    /// How many files were passed over, by the reason.
    pub skipped: BTreeMap<String, usize>,
    /// One for each file that could not be checked or fixed. The others were checked all the same.
    pub errors: Vec<Error>,
    /// How many values were changed.
    pub fixed: usize,
    /// How many findings a comment waived.
    pub waived: usize,
    /// How many findings the baseline holds.
    pub baselined: usize,
}

/// A form of a [`Report`]. Each parses from its name in lower case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// For people, with repeats grouped.
    #[default]
    Text,
    /// The report's fields, and a `version`. It can serve as a baseline.
    Json,
    /// Annotations for GitHub Actions.
    Github,
    /// SARIF 2.1.0, for code scanning.
    Sarif,
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "text" => Ok(Self::Text),
            "json" => Ok(Self::Json),
            "github" => Ok(Self::Github),
            "sarif" => Ok(Self::Sarif),
            _ => {
                Err(Error::invalid_input(format!("unknown format {name:?}: use text, json, github or sarif")))
            }
        }
    }
}

/// The version of a JSON report, and so of a baseline.
pub(super) const VERSION: u32 = 1;

impl Report {
    /// 2 if any file could not be checked, else 1 if there are findings, else 0.
    pub fn exit_status(&self) -> u8 {
        if self.errors.is_empty() { u8::from(!self.findings.is_empty()) } else { 2 }
    }

    /// The whole report, errors included, ending with a newline.
    pub fn render(&self, format: Format) -> String {
        #[derive(Serialize)]
        struct Versioned<'a> {
            version: u32,
            #[serde(flatten)]
            report: &'a Report,
        }
        match format {
            Format::Text => text::render(self),
            Format::Json => json_line(&Versioned { version: VERSION, report: self }),
            Format::Github => ci::github(self),
            Format::Sarif => json_line(&ci::sarif(self)),
        }
    }

    /// One line of counts, such as `3 findings in 2 files. Skipped 1 file: 1 .scss.`
    pub fn summary(&self) -> String {
        let mut out =
            format!("{} in {}", count(self.findings.len(), "finding"), count(self.checked.len(), "file"));
        let fixable = self.findings.iter().filter(|finding| finding.fix.is_some()).count();
        for (number, what) in [
            (fixable, "fixable with --fix"),
            (self.fixed, "fixed"),
            (self.waived, "waived"),
            (self.baselined, "in the baseline"),
            (self.errors.len(), "failed"),
        ] {
            if number > 0 {
                out += &format!("; {number} {what}");
            }
        }
        out + "." + &self.skipped_note()
    }

    pub(super) fn skipped_note(&self) -> String {
        const MOST_REASONS: usize = 8;
        let mut reasons: Vec<_> = self.skipped.iter().collect();
        reasons.sort_by_key(|(_, number)| std::cmp::Reverse(**number));
        let listed: Vec<_> =
            reasons.iter().take(MOST_REASONS).map(|(why, number)| format!("{number} {why}")).collect();
        let rest = if reasons.len() > MOST_REASONS { ", and others" } else { "" };
        match self.skipped.values().sum() {
            0 => String::new(),
            total => {
                format!(" Skipped {}: {}{rest}.", count(total, "file"), text::printable(&listed.join(", ")))
            }
        }
    }
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn json_line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a report has only string keys") + "\n"
}
