//! A ready-made [`ToolPort`](crate::ToolPort) over a design file, with undo and redo.
//!
//! A document is its file's own text, cut into nodes. Reads translate that text, and edits splice it, so
//! what an edit does not touch is saved byte for byte.

#[cfg(feature = "layout")]
mod board_cache;
#[cfg(feature = "layout")]
mod bounds;
mod catalog;
mod change;
mod check;
#[cfg(feature = "preview")]
mod compare;
mod content;
mod convert;
mod design_file;
mod draft;
mod editor;
mod extract;
mod extraction;
#[cfg(feature = "layout")]
mod followers;
mod format;
mod habits;
mod history;
mod imports;
mod insert;
mod json;
mod layered;
mod libraries;
mod members;
mod native;
mod native_tokens;
mod native_values;
mod overrides;
mod parse;
mod pen;
#[cfg(feature = "render")]
mod picture;
mod port;
#[cfg(feature = "layout")]
mod problems;
mod query;
mod scene;
mod slots;
mod store;
mod survey;
mod swap;
mod themed_values;
mod themes;
#[cfg(feature = "lint")]
mod token_files;
mod tokens;
mod usage;

pub use design_file::Document;
pub use extract::{BoundToken, Extraction, NearTwin};
pub use format::{Format, Shape, Theme, ThemeAxis};
pub use query::{Position, Stated};
#[cfg(feature = "lint")]
pub(crate) use token_files::catalog_of;
