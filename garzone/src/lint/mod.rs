//! The guard over what is already written: code and documents. It needs no model.

mod assignments;
mod baseline;
mod cache;
mod check;
mod ci;
mod context;
mod coverage;
mod definitions;
mod disk;
mod document;
mod external;
mod fallbacks;
mod files;
mod finding;
mod habits;
mod idioms;
mod imports;
#[cfg(feature = "layout")]
mod layout;
mod libraries;
mod lines;
mod lookalikes;
mod mentions;
mod own;
mod parallel;
mod project;
mod reach;
mod readers;
mod render;
mod report;
mod run;
mod safety;
mod settings;
mod source;
mod syntax;
mod text;
mod unified_diff;
mod waiver;

pub use coverage::Coverage;
pub use document::{fix_document, fix_document_with, lint_document};
pub use finding::{Finding, Fixes, Withheld};
#[cfg(feature = "layout")]
pub use layout::lint_document_with_layout;
pub use render::Format;
pub use report::Report;
pub use run::lint_paths;
pub use settings::Settings;
pub use source::{fix_css, fix_css_with, lint_css, lint_source};
#[cfg(feature = "cli")]
pub(crate) use {
    disk::{MAX_SHEET_BYTES, real_path},
    files::{ListedFile, Listing, list},
    project::by_config,
    readers::language::Language,
    run::lint_projects,
};
