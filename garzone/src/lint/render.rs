//! A report in each of its formats.

use std::str::FromStr;

use serde::Serialize;

use super::report::{Report, VERSION};
use super::{ci, text};
use crate::error::{Error, Result};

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

impl Report {
    /// The whole report, errors included, ending with a newline.
    pub fn render(&self, format: Format) -> String {
        #[derive(Serialize)]
        struct Versioned<'a> {
            version: u32,
            #[serde(skip_serializing_if = "Option::is_none")]
            warning: Option<String>,
            #[serde(flatten)]
            report: &'a Report,
        }
        match format {
            Format::Text => text::render(self),
            Format::Json => {
                json_line(&Versioned { version: VERSION, warning: self.coverage.warning(), report: self })
            }
            Format::Github => ci::github(self),
            Format::Sarif => json_line(&ci::sarif(self)),
        }
    }
}

fn json_line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a report has only string keys") + "\n"
}
