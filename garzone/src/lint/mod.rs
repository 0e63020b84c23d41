//! The guard over what is already written: style sheets and documents. It needs no model.

mod baseline;
mod check;
mod ci;
mod document;
mod elsewhere;
mod families;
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
pub use run::{Settings, lint_paths};
pub use sheet::{fix_css, lint_css};
#[cfg(feature = "cli")]
pub(crate) use {check::Project, run::lint_projects};
