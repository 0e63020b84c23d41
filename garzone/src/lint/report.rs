//! The result of a run over files.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Serialize;

use super::coverage::Coverage;
use super::finding::{Finding, Withheld};
use crate::error::Error;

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
    /// How many of the findings have a fix that may change the look, by the reason.
    pub withheld: BTreeMap<Withheld, usize>,
    /// The fixes as a unified diff, if one was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
    /// How many findings a comment waived.
    pub waived: usize,
    /// How many findings the baseline holds.
    pub baselined: usize,
    /// Sentences on what went unchecked, such as the nodes that a check of layout could not look at.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unchecked: Vec<String>,
    /// How much of the styling in code was checked.
    #[serde(skip_serializing_if = "Coverage::is_empty")]
    pub coverage: Coverage,
    /// The working folder within its git repository. GitHub wants paths from the repository's root.
    #[serde(skip)]
    pub folder: PathBuf,
}

/// The version of a JSON report, and so of a baseline.
pub(super) const VERSION: u32 = 1;

/// Of those on what went unchecked, in a summary.
const MOST_NOTES: usize = 3;

impl Report {
    /// 2 if any file could not be checked, else 1 if there are findings, else 0.
    pub fn exit_status(&self) -> u8 {
        if self.errors.is_empty() { u8::from(!self.findings.is_empty()) } else { 2 }
    }

    /// One line of counts, such as `3 findings in 2 files. Skipped 1 file: 1 .md.`, after the
    /// [warning](Coverage::warning) if there is one.
    pub fn summary(&self) -> String {
        self.coverage.warning().map_or_else(String::new, |warning| warning + " ") + &self.counts()
    }

    pub(super) fn counts(&self) -> String {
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
        out = out + "." + &self.withheld_note() + &self.skipped_note();
        out.extend(self.unchecked.iter().take(MOST_NOTES).flat_map(|note| [" ", note]));
        out
    }

    fn withheld_note(&self) -> String {
        let reasons =
            self.withheld.iter().map(|(why, number)| format!("{number} because {}", why.explanation()));
        let reasons = reasons.collect::<Vec<_>>().join(", ");
        match self.withheld.values().sum() {
            0_usize => String::new(),
            1 => format!(" 1 fix withheld, which --unsafe-fixes makes: {reasons}."),
            total => format!(" {total} fixes withheld, which --unsafe-fixes makes: {reasons}."),
        }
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
                format!(" Skipped {}: {}{rest}.", count(total, "file"), printable(&listed.join(", ")))
            }
        }
    }
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Someone else's text, with nothing that a terminal acts on.
pub(super) fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
