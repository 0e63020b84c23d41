//! The guard over what is already written: style sheets and documents. It needs no model.

mod baseline;
mod ci;
mod document;
mod files;
mod finding;
mod judge;
mod own;
mod report;
mod run;
mod scope;
mod sheet;
mod text;
mod waiver;

pub use document::{fix_document, lint_document};
pub use finding::Finding;
pub use report::{Format, Report};
pub use run::{MAX_SHEET_BYTES, Settings, lint_paths};
#[cfg(feature = "cli")]
pub(crate) use run::{Project, lint_projects};
pub use sheet::{fix_css, lint_css};
