//! The guard over what is already written: style sheets and documents. It needs no model.

mod baseline;
mod cache;
mod check;
mod ci;
mod context;
mod definitions;
mod document;
mod external;
mod fallbacks;
mod files;
mod finding;
mod imports;
#[cfg(feature = "layout")]
mod layout;
mod libraries;
mod lines;
mod lookalikes;
mod own;
mod parallel;
mod reach;
mod readers;
mod render;
mod report;
mod run;
mod sheet;
mod syntax;
mod text;
mod waiver;

pub use document::{fix_document, fix_document_with, lint_document};
pub use finding::{Finding, Fixes, Withheld};
#[cfg(feature = "layout")]
pub use layout::lint_document_with_layout;
pub use render::Format;
pub use report::Report;
pub use run::{Settings, lint_paths};
pub use sheet::{fix_css, fix_css_with, lint_css};
#[cfg(feature = "cli")]
pub(crate) use {check::Project, run::lint_projects};
