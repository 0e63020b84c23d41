//! What loading has to report.

use std::fmt;

use serde::Serialize;

/// What a [`Diagnostic`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum DiagnosticKind {
    /// A token could not be read, and was left out.
    Broken,
    /// Two tokens wanted one id or name.
    Collision,
    /// A file or an option was not used.
    Skipped,
    /// A token was left out, because only a theme that was not asked for defines it.
    OtherTheme,
    /// A bare size was read as px, and is more likely rem.
    NoUnit,
    /// A library that the design imports cannot be read, so its tokens are not known.
    MissingLibrary,
    /// The tokens are made of a design's raw values, and its file does not have them all yet.
    Extracted,
    /// Some values come from code that is not run, so those tokens are known only by name.
    Computed,
    /// Some colours have no role, so they pass on any colour prop.
    NoRole,
    /// The catalog lacks a role or a scale.
    Unguarded,
}

/// Something that a catalog's owner should know. The rest of the catalog works.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Diagnostic {
    /// What it is about.
    pub kind: DiagnosticKind,
    /// The file, if it is about one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The token's name, if it is about one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
    /// The text for a person.
    pub message: String,
}

impl Diagnostic {
    pub(super) fn new(kind: DiagnosticKind, message: impl Into<String>) -> Self {
        Self { kind, file: None, token: None, message: message.into() }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for place in [&self.file, &self.token].into_iter().flatten() {
            write!(f, "{place}: ")?;
        }
        f.write_str(&self.message)
    }
}

/// A role or scale that a catalog lacks, so that the guard is lenient there unless `strict` is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Unguarded {
    /// No colour is for text or icons.
    Text,
    /// No colour is for surfaces.
    Surface,
    /// No colour is for borders.
    Border,
    /// There is no spacing scale.
    Spacing,
    /// There is no radius scale.
    Radius,
    /// There is no type scale.
    FontSize,
}

impl fmt::Display for Unguarded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Text => "no text colours, so palette colours pass on text",
            Self::Surface => "no surface colours, so palette colours pass on backgrounds",
            Self::Border => "no border colours, so palette colours pass on borders",
            Self::Spacing => "no spacing scale, so any padding, margin or gap passes",
            Self::Radius => "no radius scale, so any radius passes",
            Self::FontSize => "no type scale, so any font size passes",
        })
    }
}
