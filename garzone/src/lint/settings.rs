//! How a run goes. The command's flags, C's JSON and Python's keywords are all read into this one struct.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::cancel::Cancel;
use crate::error::{Error, ErrorKind, Result};
use crate::tokens::{Catalog, Options};

/// How [`lint_paths`](super::lint_paths) runs. In JSON its keys may be in camel case.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
pub struct Settings {
    /// The tokens to check against. Code needs them; without them a document is held to its own.
    #[serde(skip)]
    #[cfg_attr(feature = "cli", arg(skip))]
    pub tokens: Option<Catalog>,
    /// How a document's own tokens are read and enforced.
    #[serde(skip_serializing)]
    #[cfg_attr(feature = "cli", arg(skip))]
    pub options: Options,
    /// Hold each file to its nearest `garzone.toml`, as the command does. `tokens`, and `options` that are not the
    /// default, take the place of that file's.
    #[serde(alias = "readConfig")]
    #[cfg_attr(feature = "cli", arg(skip))]
    pub read_config: bool,
    /// Bind each raw value that exactly one token has, if that looks the same in every theme, and save.
    #[cfg_attr(feature = "cli", arg(long))]
    pub fix: bool,
    /// Fix, and also bind the exact matches that may change the look.
    #[serde(alias = "unsafeFixes")]
    #[cfg_attr(feature = "cli", arg(long))]
    pub unsafe_fixes: bool,
    /// Give the fixes as a unified diff, and write nothing.
    #[cfg_attr(feature = "cli", arg(long, conflicts_with = "update_baseline"))]
    pub diff: bool,
    /// A file of known findings, such as a saved JSON report. They are then only counted, and never fixed.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub baseline: Option<PathBuf>,
    /// First write this run's findings to the baseline, which need not exist yet.
    #[serde(alias = "updateBaseline")]
    #[cfg_attr(feature = "cli", arg(long, requires = "baseline"))]
    pub update_baseline: bool,
    /// Kinds of finding to turn off, such as off-scale.
    #[cfg_attr(feature = "cli", arg(long, value_name = "KIND", value_delimiter = ','))]
    pub disable: Vec<String>,
    /// Paths to leave out, as patterns of a .gitignore in the working folder.
    #[cfg_attr(feature = "cli", arg(long, value_name = "PATTERN"))]
    pub exclude: Vec<String>,
    /// Also lay designs out, and find overflow, overlap, collapsed nodes and low contrast.
    #[cfg_attr(feature = "cli", arg(long))]
    pub layout: bool,
    /// Folders or files of fonts for the layout, which come before the installed ones.
    #[cfg_attr(feature = "cli", arg(long, value_name = "DIR", requires = "layout"))]
    pub fonts: Vec<PathBuf>,
    /// Stops the run between files. What was fixed by then stays fixed, and the baseline is left alone.
    #[serde(skip)]
    #[cfg_attr(feature = "cli", arg(skip))]
    pub cancel: Cancel,
}

impl Settings {
    pub(super) fn validate(&self) -> Result<()> {
        let fault = if self.update_baseline && self.baseline.is_none() {
            "there is no baseline to update; name its file"
        } else if self.update_baseline && self.diff {
            "a diff writes nothing, so it cannot update the baseline"
        } else if self.layout && cfg!(not(feature = "layout")) {
            "this build has no layout; turn on the feature `layout`"
        } else {
            return self.options.validate();
        };
        Err(Error::new(ErrorKind::Config, fault))
    }
}
